import { expect, test } from "vitest";
import { rows, sandbox } from "../support/sandbox.ts";

const many = (count, text) => Object.fromEntries(Array.from({ length: count }, (_, id) => [`m${id}.ts`, text(id)]));
const TSCONFIG = { "tsconfig.json": '{ "compilerOptions": { "allowJs": true, "noEmit": true } }' };

test("a name that many files declare is ambiguous before any server starts, and its handles lead on", async () => {
  const box = sandbox({
    ...TSCONFIG,
    ...many(60, (id) => `export class C${id} {\n  close() {}\n}\nnew C${id}().close();\n`),
  });
  const agent = await box.connect();
  const answer = await agent.fail("lsp_refs", { target: "close" });
  expect(answer).toMatch(/^close is ambiguous: 30 symbols or more.*\n\[0\] method close — m0.ts:L2 C0::close/);
  expect(await agent.call("lsp_session")).not.toContain("server tsc");
  expect(rows(await agent.call("lsp_refs", { target: "[0]" }))).toEqual(["m0.ts:L2", "m0.ts:L4"]);
});

test("a name that many files use is one symbol, and its large rename is checked once unless a file has changed", async () => {
  const users = many(60, () => 'import { total } from "./sum";\ntotal();\n');
  const box = sandbox({ ...TSCONFIG, ...users, "sum.ts": "export function total() {}\n" });
  const agent = await box.connect();
  const checks = async () => /textDocument\/diagnostic (\d+)/.exec(await agent.call("lsp_session"))[1];
  expect(await agent.call("lsp_rename", { target: "total", new_name: "sum" })).toContain("121 edits in 61 files");
  const afterPreview = await checks();
  await agent.call("lsp_confirm");
  expect([await checks(), box.read("m59.ts")]).toEqual([afterPreview, 'import { sum } from "./sum";\nsum();\n']);
  box.write({ "late.ts": 'import { sum } from "./sum";\nsum();\n' });
  expect(await agent.call("lsp_confirm", { action: "undo" })).toContain("late.ts");
});

test("with too many other spellings the server's references come at once, and a pattern has a part checked", async () => {
  const noise = `export const o = { size: 1 };\n${"o.size;\n".repeat(5000)}`;
  const files = { "noise.ts": noise, "box.ts": "export class Box { size = 1 }\nnew Box().size;\n" };
  const agent = await sandbox({ ...TSCONFIG, ...files, "loose.js": "export const f = (x) => x.size;\n" }).connect();
  const all = await agent.call("lsp_refs", { target: "Box.size" });
  expect(all).toMatch(/^incomplete: 5002 places that the server does not list spell size too/m);
  expect(rows(all)).toEqual(["box.ts:L1", "box.ts:L2"]);
  expect(await agent.call("lsp_refs", { target: "Box.size", pattern: "!noise.ts" })).toContain("loose.js:L1");
});

test("a minified file is named once and left out, and a source file with one long line is not", async () => {
  const agent = await sandbox({
    "sum.js": "export function total() {}\n",
    "logo.js": `import { total } from "./sum.js";\nexport const logo = "${"A".repeat(80_000)}";\ntotal();\n`,
    "public/app.js": `/*! licence */\n${"function total(){}x.total();".repeat(3000)}\n`,
  }).connect();
  const first = await agent.call("lsp_refs", { target: "total" });
  expect(rows(first)).toEqual(["logo.js:L1", "logo.js:L3", "sum.js:L1"]);
  expect(first).toMatch(/^note: public\/app.js is generated/m);
  expect(first).not.toMatch(/incomplete|unresolved/);
  expect(await agent.call("lsp_refs", { target: "total" })).not.toContain("app.js");
});

test("the search that runs while a server starts adds nothing to an answer that does not need it", async () => {
  const agent = await sandbox({
    "sum.js": "export function total() {}\n",
    "public/app.js": `${"function total(){}x.total();".repeat(3000)}\n`,
  }).connect();
  const target = { file_path: "sum.js", symbol: "total" };
  expect(await agent.call("lsp_goto", target)).not.toContain("app.js");
  expect(await agent.call("lsp_refs", target)).toMatch(/^note: public\/app.js is generated/m);
});

test("lsp_grep leaves a very common name's locals alone once members fill its answer", async () => {
  const text = (id) =>
    `export class C${id} { value = 1 }\nnew C${id}().value;\nexport function f(value: number) {\n${"value;\n".repeat(400)}}\n`;
  const agent = await sandbox({ ...TSCONFIG, ...many(6, text) }).connect();
  const short = await agent.call("lsp_grep", { query: "value", max_groups: 3 });
  expect(short).toMatch(/^incomplete: \d+ more matches with no dot before them/m);
  expect(short).toMatch(/^\[0\] property value — m0.ts:L1 C0::value — refs 2 /m);
  const whole = await agent.call("lsp_grep", { query: "value" });
  expect([whole.match(/parameter value .* refs 401 /g)?.length, whole.includes("incomplete")]).toEqual([6, false]);
});
