import { execFileSync } from "node:child_process";
import path from "node:path";
import { expect, test } from "vitest";
import { agentIn, PATIENT } from "../support/hooks.ts";
import { typescript } from "../support/languages.ts";
import { REPOSITORY, rows, sandbox } from "../support/sandbox.ts";

let serial = 0;

/** Calls a tool as Claude Code does: a hook names the agent, and the call carries only its id. */
function caller(connection, agent) {
  return async (name, args) => {
    const id = `use-${serial++}`;
    await agent.hook("tool.before", { tool_name: `mcp__plugin_hsp_lsp__${name}`, tool_use_id: id });
    const request = { name, arguments: args, _meta: { "claudecode/toolUseId": id } };
    return (await connection.client.callTool(request)).content[0].text;
  };
}

test.each(["through MCP", "as commands"])("a subagent works in its own worktree, with hooks %s", async (way) => {
  const box = sandbox(typescript.files, PATIENT).commit();
  const tree = ".claude/worktrees/agent-1";
  box.git("worktree", "add", "-q", tree);
  const connection = await box.connect();
  const hooks = way === "through MCP" ? { connection } : {};
  const subagent = agentIn(box, { ...hooks, agent_id: "sub", cwd: box.path(tree) });
  const [main, sub] = [agentIn(box, { ...hooks, cwd: box.path("shop") }), subagent].map((one) =>
    caller(connection, one),
  );

  expect(rows(await main("lsp_refs", { target: "charge" }))).toEqual(["shop/pay.ts:L3", "shop/pay.ts:L9"]);
  expect(await sub("lsp_refs", { target: "addTax" })).toContain("[2] L1");
  expect(await main("lsp_goto", { target: "L9" }), "its own last answer").toContain("charge");
  await main("lsp_rename", { target: "checkout", new_name: "finish" });
  await sub("lsp_rename", { symbol: "addTax", file_path: "shop/tax.ts", new_name: "withTax" });
  await sub("lsp_confirm", {});
  expect(box.read(`${tree}/shop/tax.ts`)).toContain("withTax");
  expect(box.git("diff")).toBe("");
  expect(rows(await subagent.replace(`${tree}/shop/tax.ts`, "* 2", "* rate"))).toEqual(["shop/tax.ts:L2"]);
});

test("hooks, calls and commands count as one agent, also in a subagent and after a new session begins", async () => {
  const box = sandbox(typescript.files).commit();
  const connection = await box.connect({ env: { CLAUDE_CODE_SESSION_ID: "first" } });
  const note = { action: "note", message: "hello" };
  const nameIn = (answer) => /(\S+) \(you\)/.exec(answer)?.[1];
  const inShell = async (env) => nameIn((await box.hsp(["log", "note", "--message", "hello"], { env })).stdout);

  expect(nameIn(await connection.call("lsp_log", note))).toBe("first");
  await agentIn(box, { connection, session_id: "second" }).hook("prompt");
  expect(nameIn(await connection.call("lsp_log", note))).toBe("second");

  const session = { CLAUDE_CODE_SESSION_ID: "second" };
  const subagent = agentIn(box, { connection, session_id: "second", agent_id: "sub" });
  expect(nameIn(await caller(connection, subagent)("lsp_log", note))).toBe("sub");
  await subagent.shell("hsp log note --message 'hello'", async () => {
    expect(await inShell(session)).toBe("sub");
    expect(await inShell({ ...session, HSP_AGENT_ID: "named" })).toBe("named/sub");
    expect(await inShell({ CLAUDE_CODE_SESSION_ID: "another" })).toBe("another");
  });
  expect(await inShell(session)).toBe("second");

  const codex = await connection.client.callTool({
    name: "lsp_log",
    arguments: note,
    _meta: { sessionId: "s", threadId: "t" },
  });
  expect(nameIn(codex.content[0].text)).toBe(await inShell({ CODEX_THREAD_ID: "t" }));
});

test("the hook tool is not listed", async () => {
  const { client } = await sandbox().connect();
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names.filter((name) => !name.startsWith("lsp_"))).toEqual([]);
});

test("hsp-redirect-hook denies the built-in LSP tool, and no other", () => {
  const box = sandbox();
  const redirect = (tool_name) =>
    execFileSync(path.join(REPOSITORY, "bin/hsp-redirect-hook.cjs"), {
      env: box.env,
      input: JSON.stringify({ tool_name }),
      encoding: "utf8",
    });
  expect(JSON.parse(redirect("LSP")).hookSpecificOutput).toEqual({
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining("lsp_refs"),
  });
  expect(redirect("Read")).toBe("");
});
