import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { validator } from "../../core/config/validation.ts";
import bus from "../../hooks/bus.ts";
import hint from "../../hooks/hint.ts";
import report from "../../hooks/report.ts";
import schema from "../../schemas/hook.schema.json" with { type: "json" };
import { filesInDocs, tool, trust } from "../dropin/support.ts";
import { agentIn } from "../support/hooks.ts";
import { eventually } from "../support/processes.ts";
import { REPOSITORY, rows, sandbox } from "../support/sandbox.ts";
import { shop, TAX } from "./shop.ts";

const hook = (on, run, more = "") =>
  `export default { apiVersion: 1, description: "A hook.", on: ${JSON.stringify(on)}, ${more} run: ${run} };`;

test("the docs' hooks are inert before trust, and then answer and deny edits", async () => {
  const { box, connection, agent } = await shop({
    ...filesInDocs("adding-a-hook.md"),
    "shop/api.generated.ts": "export const endpoint = 1;\n",
  });
  const denial = "shop/api.generated.ts is generated. Edit its source.";
  const willEdit = () => agent.send("edit.before", { tool_input: { file_path: "shop/api.generated.ts" } });
  expect(await agent.write("shop/a.ts", "// TODO\n")).toBe("");
  expect(await willEdit()).toBe("");
  expect((await box.hsp(["generated"])).status).toBe(2);

  expect(await trust(box)).toContain(".hsp/hooks/todos.ts");
  expect((await box.hsp(["doctor"])).stdout).toContain("hook todos (.hsp/hooks/todos.ts)");
  expect(await agent.write("shop/a.ts", "\n// TODO\n")).toBe("Still to do: shop/a.ts:L2");
  expect(await agentIn(box).write("shop/b.ts", "// TODO\n")).toBe("Still to do: shop/b.ts:L1");
  expect(JSON.parse(await willEdit()).hookSpecificOutput).toMatchObject({
    permissionDecision: "deny",
    permissionDecisionReason: denial,
  });
  await connection.call("lsp_rename", { target: "endpoint", new_name: "address" });
  expect(await connection.fail("lsp_confirm")).toContain(denial);
  expect(box.read("shop/api.generated.ts")).toContain("endpoint");
  expect(await box.hsp(["generated"])).toEqual({ status: 0, stdout: "shop/api.generated.ts\n", stderr: "" });

  box.write({ ".hsp/hooks/todos.ts": hook(["edit.after"], '() => "changed after the grant"') });
  expect(await agent.write("shop/a.ts", "// TODO\n")).toBe("");
});

test("bad and slow hooks cost the others and the agent nothing", async () => {
  const { box, connection, agent } = await shop();
  const after = ["edit.after"];
  const hooks = {
    good: hook(after, '() => ({ context: "Good." })'),
    throws: hook(after, '() => { throw new Error("on purpose"); }'),
    hangs: hook(after, "() => new Promise(() => {})", "timeoutSeconds: 0.1,"),
    object: hook(after, "() => ({ text: {} })"),
    denies: hook(after, '() => ({ deny: "Too late." })'),
    exits: hook(after, '() => { console.log("noise"); process.exit(1); }'),
    meddles: hook(after, "(event) => { event.uses.length = 0; }"),
    floods: hook(after, '() => "x".repeat(50000)'),
    kind: hook(["edit.later"], '() => "Never."'),
    syntax: "export default {",
    report: hook(after, '() => "Never."'),
    command: hook([], "() => {}", 'commands: { refs: { description: "Taken.", run: () => 0 } },'),
  };
  for (const [name, text] of Object.entries(hooks)) box.configure(`hooks/${name}.ts`, text);
  const answer = await agent.replace(...TAX);
  expect(answer.split("\n").slice(0, 3)).toEqual(["Good.", `${"x".repeat(2000)}…`, expect.stringContaining("1 error")]);
  expect(rows(answer)).toEqual(["shop/a/c0.ts:L4"]);
  for (const complaint of [
    "throws.ts failed: on purpose",
    "hangs.ts failed: it gave no answer within 0.1 s",
    "object.ts failed: it must return nothing, text, or { context, deny }",
    "denies.ts failed: it returned deny at edit.after",
    "exits.ts failed: it called process.exit",
  ])
    await eventually(() => expect(connection.stderr()).toContain(complaint));
  const { stdout } = await box.hsp(["doctor"]);
  for (const problem of [
    /kind\.ts: on\.0: must be one of/,
    /syntax\.ts:1: /,
    /report\.ts: clashes with the built-in hook report/,
    /command\.ts: commands\.refs: hsp refs is a command already/,
  ])
    expect(stdout).toMatch(problem);
});

test("an idle event does not load HSP, unless a dropped-in hook wants it", async () => {
  const box = sandbox().commit();
  const mark = box.path("../loaded");
  box.write({
    "../spy.cjs": `
      const fs = require("node:fs"), read = fs.readFileSync;
      fs.readFileSync = (file, ...rest) => {
        if (/bundles.main-/.test(file)) fs.writeFileSync(${JSON.stringify(mark)}, "");
        return read(file, ...rest);
      };`,
  });
  const agent = agentIn(box, { env: { NODE_OPTIONS: `--require ${box.path("../spy.cjs")}` } });
  const send = async (kind, tool_name = "Grep") => {
    box.write({ [mark]: "" }).write({ [mark]: null });
    return { said: await agent.hook(kind, { tool_name }), loaded: existsSync(mark) };
  };
  const idle = { said: "", loaded: false };
  for (const kind of ["tool.before", "tool.after"])
    await eventually(async () => expect(await send(kind)).toEqual(idle));
  expect(await send("tool.after", "Glob")).toEqual(idle);
  expect(await send("tool.before", "mcp__hsp__lsp_confirm")).toEqual({ said: "", loaded: true });

  box.write({ ".hsp/hooks/names.ts": hook(["tool.after"], "(event) => event.uses[0].name") });
  await eventually(async () => expect(await send("tool.after")).toEqual(idle));
  await trust(box);
  for (const name of ["Grep", "Glob"]) expect(await send("tool.after", name)).toEqual({ said: name, loaded: true });
  await eventually(async () => expect(await send("tool.before")).toEqual(idle));
});

test("a tool that returns an object is told to return text", async () => {
  const box = sandbox().configure("tools/lsp_object.ts", tool("() => ({ rows: [] })"));
  expect(await (await box.connect()).fail("lsp_object")).toMatch(
    /^lsp_object returned an object, and a tool must return text/,
  );
});

test("the built-in hooks fit the schema", () => {
  const modules = readdirSync(path.join(REPOSITORY, "hooks")).filter((name) => name.endsWith(".ts"));
  expect(modules.sort()).toEqual(["bus.ts", "hint.ts", "opencode.ts", "report.ts"]);
  expect([bus, hint, report].flatMap(validator(schema))).toEqual([]);
});
