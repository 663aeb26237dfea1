import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { PATIENT } from "../support/hooks.ts";
import { notesIn } from "../support/hosts.ts";
import { typescript } from "../support/languages.ts";
import { REPOSITORY, rows, Sandbox } from "../support/sandbox.ts";
import { BAD_PORT } from "./shop.ts";

const box = new Sandbox(typescript.files, PATIENT).commit();
const HOME = path.join(box.home, "home");
const timestamp = "2026-01-01T00:00:00Z";
const nested = (answer) => answer.hookSpecificOutput.additionalContext;

/** Each host's events as its documentation gives them, and where it looks in an answer. */
const HOSTS = {
  cursor: {
    file: ".cursor/hooks.json",
    common: { conversation_id: "cursor", cursor_version: "3.32.24", cwd: "", workspace_roots: [HOME, box.root] },
    events: ["preToolUse", "postToolUse", "stop"],
    write: (file_path) => ({ tool_name: "Write", tool_use_id: "1", tool_input: { file_path } }),
    shell: (command) => ({ tool_name: "Shell", workspace_roots: [box.root], tool_input: { command } }),
    failed: { tool_output: '{"exitCode":1}' },
    own: (tool_input) => ({ tool_name: "MCP:lsp_log", tool_use_id: "2", workspace_roots: [box.root], tool_input }),
    stop: { status: "completed", workspace_roots: [box.root] },
    context: (answer) => answer.additional_context,
    denial: (answer) => answer.permission === "deny" && answer.agent_message,
    backToWork: (answer) => answer.followup_message,
  },
  gemini: {
    file: ".gemini/settings.json",
    common: { session_id: "gemini", cwd: box.root, timestamp },
    events: ["BeforeTool", "AfterTool", "AfterAgent"],
    write: (file) => ({ tool_name: "replace", tool_input: { file_path: path.relative(box.root, file) } }),
    shell: (command) => ({ tool_name: "run_shell_command", tool_input: { command } }),
    failed: { tool_response: { llmContent: "Output: Exit Code: 0\nExit Code: 1\nProcess Group PGID: 7" } },
    own: (input) => ({ tool_name: "mcp_hsp_lsp_log", tool_input: { ...input, wait_for_previous: true } }),
    context: nested,
    denial: (answer) => answer.decision === "deny" && answer.reason,
    backToWork: (answer) => answer.decision === "deny" && answer.reason,
  },
  copilot: {
    file: ".copilot/hooks/hsp.json",
    common: { session_id: "copilot", cwd: box.root, timestamp },
    events: ["PreToolUse", "PostToolUse", "Stop"],
    write: (file) => ({ tool_name: "Edit", tool_input: `*** Begin Patch\n*** Add File: ${file}\n*** End Patch` }),
    shell: (command) => ({ tool_name: "Bash", tool_input: { command } }),
    failed: { tool_result: { text_result_for_llm: "<shellId: 0 completed with exit code 1>" } },
    own: (tool_input) => ({ tool_name: "hsp-lsp_log", tool_input }),
    context: (answer) => answer.additionalContext,
    denial: (answer) => answer.permissionDecision === "deny" && answer.permissionDecisionReason,
    backToWork: (answer) => answer.decision === "block" && answer.reason,
  },
  vscode: {
    file: ".copilot/hooks/hsp.json",
    common: { sessionId: "vscode", cwd: box.root, timestamp, tool_use_id: "1" },
    events: ["PreToolUse", "PostToolUse", "Stop"],
    write: (filePath) => ({ tool_name: "multi_replace_string_in_file", tool_input: { replacements: [{ filePath }] } }),
    shell: (command) => ({ tool_name: "run_in_terminal", tool_input: { command } }),
    own: (tool_input) => ({ tool_name: "mcp_hsp_lsp_log", tool_input }),
    context: nested,
    denial: ({ hookSpecificOutput: one }) => one.permissionDecision === "deny" && one.permissionDecisionReason,
    backToWork: ({ hookSpecificOutput: one }) => one.decision === "block" && one.reason,
  },
};

/** Runs a line as a host does: in a shell, and for the user's own hooks in a folder that is not the project. */
function run(line, payload, env = {}) {
  return new Promise((resolve, reject) => {
    const done = (error, stdout, stderr) => (error ? reject(error) : resolve({ stdout, stderr }));
    execFile("/bin/sh", ["-c", line], { cwd: HOME, env: { ...box.env, ...env } }, done)
      .stdin.on("error", () => {})
      .end(JSON.stringify(payload));
  });
}

function linesFor(file, event) {
  const groups = JSON.parse(readFileSync(path.join(HOME, file), "utf8")).hooks[event];
  return groups.flatMap((group) => group.hooks ?? group).map(({ command }) => command);
}

let connection;
beforeAll(async () => {
  mkdirSync(HOME);
  box.env.HOME = HOME;
  box.configure(
    "hooks/guard.ts",
    `export default { apiVersion: 1, description: "A guard.", on: ["edit.before", "tool.before"], run({ uses: [use] }) {
      if (use.files?.[0].endsWith("locked.ts")) return { deny: "It is locked." };
      if (use.command?.includes("tsc")) return "Said before the call.";
    } };`,
  );
  await Promise.all(["cursor", "gemini", "vscode", "claude"].map((host) => box.hsp(["init", host])));
  connection = await box.connect();
});
afterAll(() => box.close());

describe.each(Object.entries(HOSTS))("%s", (name, host) => {
  const send = async (event, fields, env) => {
    const payload = { ...host.common, hook_event_name: event, ...fields };
    const { stdout, stderr } = await run(linesFor(host.file, event)[0], payload, env);
    expect(stderr).toBe("");
    return stdout && JSON.parse(stdout);
  };
  const [before, after, stop] = host.events.map((event) => (fields, env) => send(event, fields, env));

  test("the report follows an edit, whose agent also makes the tool calls and the commands", async () => {
    const [file, note] = [`shop/${name}.ts`, { message: `${name}_tool`, action: "note" }];
    expect(await before(host.write(box.path(file)))).toBe("");
    box.write({ [file]: BAD_PORT });
    expect(rows(host.context(await after(host.write(box.path(file)))))).toEqual([`${file}:L1`]);
    await before(host.own(note));
    await connection.call("lsp_log", { action: "note", message: note.message, wait_for_previous: true });
    const command = host.shell(`hsp log note --message ${name}_shell`);
    await before(command);
    await box.hsp(["log", "note", "--message", `${name}_shell`]);
    await after(command);
    expect(await notesIn(box)).toMatchObject({ [`${name}_tool`]: name, [`${name}_shell`]: name });
  });

  test("a denial reaches the host", async () => {
    expect(host.denial(await before(host.write(box.path("locked.ts"))))).toBe("It is locked.");
  });

  test("what is said before a command is heard once, its outcome is recorded, and a late report is told", async () => {
    const [file, command] = [`shop/${name}-late.ts`, host.shell("npx tsc")];
    const first = await before(command);
    box.write({ [file]: BAD_PORT });
    const second = await after({ ...command, ...host.failed }, { HSP_HOOK_BUDGET_MS: "0" });
    const heard = [first, second].map((answer) => (answer ? host.context(answer) : ""));
    expect(heard.join().match(/Said before the call/g)).toHaveLength(1);
    expect(rows(host.backToWork(await stop(host.stop)))).toEqual([`${file}:L1`]);
    const journal = await connection.call("lsp_log", { action: "journal" });
    expect(journal).toMatch(RegExp(`${name} .*tsc${host.failed ? " failed" : "\\W*$"}`, "m"));
  });

  if (name !== "gemini")
    test("Claude Code's hooks, which it runs too, do nothing", async () => {
      const payload = { ...host.common, hook_event_name: host.events[0], ...host.write(box.path("locked.ts")) };
      for (const line of linesFor(".claude/settings.json", "PreToolUse"))
        expect(await run(line, payload)).toEqual({ stdout: "", stderr: "" });
    });
});

test("Claude Code's settings hold only shell lines, and give one report for a batch", async () => {
  expect(readFileSync(path.join(HOME, ".claude/settings.json"), "utf8")).not.toMatch(/mcp_tool|"args"/);
  const call = { tool_name: "Write", tool_input: { file_path: box.path("shop/claude.ts") } };
  const send = (event, fields) =>
    run(linesFor(".claude/settings.json", event)[0], {
      session_id: "claude",
      cwd: box.root,
      hook_event_name: event,
      ...fields,
    });
  await send("PreToolUse", call);
  box.write({ "shop/claude.ts": BAD_PORT });
  expect((await send("PostToolUse", call)).stdout).toBe("");
  const { stdout } = await send("PostToolBatch", { tool_calls: [call] });
  expect(rows(nested(JSON.parse(stdout)))).toEqual(["shop/claude.ts:L1"]);
});

test("a call's notice from another project names nobody here", async () => {
  const note = { action: "note", message: "elsewhere" };
  const payload = { ...HOSTS.gemini.own(note), session_id: "far", cwd: HOME, hook_event_name: "BeforeTool" };
  await run(linesFor(HOSTS.gemini.file, "BeforeTool")[0], payload);
  await connection.call("lsp_log", note);
  expect(await notesIn(box)).toMatchObject({ elsewhere: expect.not.stringContaining("far") });
});

test("a hook that cannot load, or is gone, exits with 0, since Copilot CLI would deny every tool call", async () => {
  const broken = path.join(box.home, "broken");
  cpSync(path.join(REPOSITORY, "bin"), path.join(broken, "bin"), { recursive: true });
  for (const line of [`node ${broken}/bin/hsp.cjs hook stdin tool.before`, `node ${broken}/bin/hsp-redirect-hook.cjs`])
    expect(await run(line, {})).toEqual({ stdout: "", stderr: expect.stringContaining("npm ci") });
  const [line] = linesFor(HOSTS.copilot.file, "PreToolUse");
  expect(await run(line.replace(REPOSITORY, "/gone"), {})).toMatchObject({ stdout: "" });
});
