import { randomUUID } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";
import { expect } from "vitest";

/** Long enough that no report is late on a busy machine. Tests of lateness set their own. */
export const PATIENT = { HSP_HOOK_BUDGET_MS: "120000" };

/** Plays a host's part for one agent: its hooks, through `connection` or else as commands, around real changes. */
export function agentIn(box, { connection, env = {}, ...sender } = {}) {
  const send = async (kind, fields = {}) => {
    const payload = { session_id: "session", cwd: box.root, ...sender, ...fields };
    if (connection) return connection.call("hsp_hook", { kind, ...payload });
    const { status, stdout, stderr } = await box.hsp(["hook", "stdin", kind], { env, input: JSON.stringify(payload) });
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    return stdout;
  };
  /** What the model would hear. */
  const hook = async (kind, fields) => {
    const answer = JSON.parse((await send(kind, fields)) || "{}");
    return answer.hookSpecificOutput?.additionalContext ?? answer.reason ?? "";
  };
  const around = async (tool_name, tool_input, action, more = {}) => {
    const call = { tool_name, tool_input, tool_use_id: randomUUID() };
    await hook("tool.before", call);
    await action();
    return hook("tool.after", { ...call, ...more });
  };
  const write = (name, text, more) =>
    around("Write", { file_path: box.path(name) }, () => box.write({ [name]: text }), more);
  return {
    send,
    hook,
    around,
    write,
    replace(name, old, text, more) {
      expect(box.read(name)).toContain(old);
      return write(name, box.read(name).replace(old, text), more);
    },
    shell: (command, action) => around("Bash", { command }, action),
    /** Makes harmless tool calls until a report arrives. */
    async nextReport() {
      for (const deadline = Date.now() + 100_000; Date.now() < deadline; await pause(100)) {
        const report = await hook("tool.after", { tool_name: "Grep" });
        if (report) return report;
      }
      throw new Error("no report arrived");
    },
  };
}
