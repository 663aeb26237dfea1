import { statSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { agentIn, PATIENT } from "../support/hooks.ts";
import { python, typescript } from "../support/languages.ts";
import { dedent, rows, sandbox } from "../support/sandbox.ts";
import { BAD_PORT, MENDED, shop, TAX } from "./shop.ts";

describe("hsp hook stdin", () => {
  test("its handles work through MCP and in the shell, and never collide with theirs", async () => {
    const { box, connection } = await shop({ "shop/port.ts": BAD_PORT });
    expect(await connection.call("lsp_diagnostics", { file_path: "port.ts" })).toContain("(d0)");
    const report = await agentIn(box).write("shop/new.ts", "export const tax = addTax(1);\n");
    const [handle] = /\(d\d+\)/.exec(report);
    expect(await connection.call("lsp_fix", { target: handle })).toContain('import { addTax } from "./tax"');
    expect((await box.hsp(["fix", handle])).stdout).toContain('import { addTax } from "./tax"');
    expect(await connection.call("lsp_fix", { target: "(d0)" })).toContain("port.ts");
    expect(await connection.fail("lsp_fix", { target: "(d10001)" })).toContain("is not known");
  });

  test("Codex's patch, with relative paths and a move", async () => {
    const { box } = await shop();
    const command = dedent(`
      *** Begin Patch
      *** Add File: port.ts
      *** Update File: tax.ts
      *** Move to: vat.ts
      *** End Patch`);
    const apply = () => box.write({ "shop/port.ts": BAD_PORT, "shop/vat.ts": box.read(TAX[0]), [TAX[0]]: null });
    const report = await agentIn(box, { cwd: box.path("shop") }).around("apply_patch", { command }, apply);
    expect(rows(report)).toEqual(["port.ts:L1", "a/c0.ts:L1"]);
  });

  test("with only the hook after an edit, the earlier text comes from the host or from the last hook", async () => {
    const { box } = await shop({ "shop/port.ts": BAD_PORT });
    const agent = agentIn(box);
    const after = (text, tool_response) => {
      box.write({ "shop/port.ts": text });
      return agent.hook("edit.after", { tool_input: { file_path: "shop/port.ts" }, tool_response });
    };
    expect(rows(await after(`${BAD_PORT}one;\n`, { originalFile: BAD_PORT }))).toEqual(["shop/port.ts:L2"]);
    expect(rows(await after(`${BAD_PORT}one;\ntwo;\n`))).toEqual(["shop/port.ts:L3"]);
  });

  test("a batch of calls that each had a hook before it", async () => {
    const { box } = await shop();
    const agent = agentIn(box);
    const call = { tool_name: "Edit", tool_input: { file_path: box.path(TAX[0]) } };
    for (const [old, text] of [TAX.slice(1), ["* 2", "* 3"]]) {
      await agent.hook("edit.before", call);
      box.write({ [TAX[0]]: box.read(TAX[0]).replace(old, text) });
    }
    expect(JSON.parse(await agent.send("tool.batch", { tool_calls: [call, call] }))).toEqual({
      hookSpecificOutput: { hookEventName: "PostToolBatch", additionalContext: expect.stringContaining("c0.ts") },
    });
    expect(await agent.replace(...MENDED)).toBe("");
  });

  test("a call that needs nothing else still brings news from the bus", async () => {
    const { box, agent } = await shop();
    const other = agentIn(box, { session_id: "other" });
    await other.replace(TAX[0], "* 2", "* 3");
    const search = () => other.hook("tool.after", { tool_name: "Grep" });
    expect([await search(), await search()]).toEqual(["", ""]);
    await agent.replace(TAX[0], "* 3", "* 4");
    expect([await search(), await search()]).toEqual([expect.stringContaining("edited shop/tax.ts"), ""]);
  });

  test("parallel hooks lose no report and repeat none", async () => {
    const { box } = await shop();
    const agent = agentIn(box);
    const names = [1, 2, 3, 4].map((id) => `shop/port${id}.ts`);
    const told = (await Promise.all(names.map((name) => agent.write(name, BAD_PORT)))).flatMap(rows);
    while (told.length < names.length) told.push(...rows(await agent.nextReport()));
    expect(told.sort()).toEqual(names.map((name) => `${name}:L1`));
  });

  test("what it keeps is private, and goes with the session", async () => {
    const { box } = await shop();
    const agent = agentIn(box);
    await agent.replace(...TAX, { batched: true });
    const ledger = path.join(box.env.XDG_STATE_HOME, "hsp/reports/session.json");
    expect(statSync(ledger).mode & 0o777).toBe(0o600);
    await agent.hook("session.end");
    expect(() => statSync(ledger)).toThrow("ENOENT");
  });

  test("nothing makes it fail or block", async () => {
    const box = sandbox(typescript.files).write({ file: "" });
    const edit = JSON.stringify({ tool_name: "Edit", tool_input: { file_path: "shop/tax.ts" } });
    const cases = [
      ...["", "not json", "[]", "null", '{"tool_input":{"file_path":7},"cwd":{}}'].map((input) => [
        "edit.before",
        input,
      ]),
      ["edit.after", '{"cwd":"/no/such/folder","tool_input":{"file_path":"a.ts"}}'],
      ["unknown.kind", edit],
      ["constructor", edit],
      ["edit.before", edit, { XDG_STATE_HOME: box.path("file") }],
      ["edit.before", edit, { HSP_BROKER: "on", HSP_BROKER_SOCKET: box.path("file") }],
      ["edit.before", edit, { HSP_HOOK_BUDGET_MS: "soon" }],
      ["edit.after", " ".repeat(5_000_000), { HSP_HOOKS: "off" }],
    ];
    for (const [kind, input, env] of cases)
      expect(await box.hsp(["hook", "stdin", kind], { input, env }), `${kind} ${input.slice(0, 60)}`).toMatchObject({
        status: 0,
        stdout: "",
      });
  });

  test("it does not run an untrusted project's interpreter", async () => {
    const box = sandbox(python.files, PATIENT);
    box.write({ ".venv/pyvenv.cfg": "", ".venv/bin/python": `#!/bin/sh\n: > '${box.path("ran")}'\n` });
    expect(rows(await agentIn(box).write(...python.broken))).toEqual(["shop/port.py:L1"]);
    expect(() => box.read("ran")).toThrow("ENOENT");
  });
});
