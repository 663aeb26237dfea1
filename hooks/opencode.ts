import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";

import type { HookKind } from "../core/api/index.ts";

const WATCHED = /^(edit|write|multiedit|apply_patch|patch|bash|read|grep|hsp_lsp_confirm)$/;
const TIMEOUT_MS = 600_000;

interface ToolCall {
  tool: string;
  sessionID: string;
  callID: string;
}

interface Answer {
  additionalContext?: string;
  permissionDecisionReason?: string;
}

/**
 * OpenCode's plugin, which it runs unbundled. It adds what the hooks say to tool results, and says which session makes
 * each call. Users' configs name this path. It is no hook of HSP's, and so has no default export.
 */
export const Hsp = async ({ directory }: { directory: string }) => {
  /** By call, what was said before it. Only its result can carry that to the model. */
  const held = new Map<string, string>();
  const hook = (kind: HookKind, { tool, sessionID, callID }: ToolCall, fields: object) =>
    runHook(kind, { session_id: sessionID, cwd: directory, tool_name: tool, tool_use_id: callID, ...fields });
  return {
    async "tool.execute.before"(call: ToolCall, { args }: { args: Record<string, unknown> }) {
      const own = call.tool.startsWith("hsp_");
      if (!own && (!WATCHED.test(call.tool) || ["read", "grep"].includes(call.tool))) return;
      // The MCP server is given no id, so HSP names such a call by its content.
      const id = own ? undefined : call.callID;
      const answer = await hook("tool.before", call, { tool_input: args, tool_use_id: id });
      if (answer.permissionDecisionReason) throw new Error(answer.permissionDecisionReason);
      if (answer.additionalContext) held.set(call.callID, answer.additionalContext);
    },

    async "tool.execute.after"(
      call: ToolCall & { args: Record<string, unknown> },
      result: { output?: string; content?: object[]; metadata?: { exit?: number } },
    ) {
      const fields = { tool_input: call.args, tool_response: { exit_code: result.metadata?.exit } };
      const answer = WATCHED.test(call.tool) ? await hook("tool.after", call, fields) : {};
      const text = [held.get(call.callID), answer.additionalContext].filter(Boolean).join("\n");
      held.delete(call.callID);
      if (text && typeof result.output === "string") result.output += `\n\n${text}`;
      else if (text) result.content?.push({ type: "text", text });
    },

    async "shell.env"({ sessionID }: { sessionID?: string }, { env }: { env: Record<string, string> }) {
      if (sessionID) Object.assign(env, { HSP_SESSION_ID: sessionID, HSP_HOST_PID: String(process.pid) });
    },
  };
};

/** Never fails. `process.execPath` is OpenCode itself, so Node comes from PATH. */
function runHook(kind: HookKind, payload: object): Promise<Answer> {
  const launcher = fileURLToPath(new URL("../bin/hsp.cjs", import.meta.url));
  const options = {
    env: { ...process.env, HSP_HOST_PID: String(process.pid) },
    timeout: TIMEOUT_MS,
    windowsHide: true,
  };
  return new Promise<string>((resolve) => {
    const child = execFile("node", [launcher, "hook", "stdin", kind], options, (_, stdout) => resolve(stdout));
    child.stdin?.on("error", () => {}).end(JSON.stringify(payload));
  })
    .then((stdout) => (JSON.parse(stdout) as { hookSpecificOutput: Answer }).hookSpecificOutput)
    .catch(() => ({}));
}
