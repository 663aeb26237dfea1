import { expect, test } from "vitest";
import { filesInDocs, tool, trust } from "../dropin/support.ts";
import { sandbox } from "../support/sandbox.ts";
import { confirmation, TSCONFIG, treeOf } from "./support.ts";

test("one file in .hsp/tools stages an edit of its own that is checked, revalidated and undone", async () => {
  const box = sandbox({
    ...filesInDocs("adding-an-edit.md"),
    ...TSCONFIG,
    "rates.ts": "export const RATE = 2;\n",
    "pay.ts": 'import { RATE } from "./rates";\r\nexport const due: number = RATE * 3;\r\n',
  }).commit();
  await trust(box);
  const { call, fail } = await box.connect();
  const wrong = await call("lsp_inline", { target: "RATE", value: '"two"' });
  expect(wrong).toMatch(/^new errors 1 .*\npay\.ts\n {2}L2 error /m);
  expect(await fail("lsp_confirm", { stage: confirmation(wrong).stage })).toContain("had 1 new error");

  const preview = () => call("lsp_inline", { target: "RATE", value: "2" }).then(confirmation);
  const outdated = await preview();
  box.write({ "tax.ts": 'import { RATE } from "./rates";\nexport const tax = RATE;\n' });
  expect(await fail("lsp_confirm", outdated)).toContain("a new use has appeared in tax.ts");

  const stage = await preview();
  box.write({ "notes.ts": "// RATE is per item.\n" });
  const before = treeOf(box);
  expect(await call("lsp_confirm", stage)).toMatch(
    /^Applied s3: inline RATE — 2 files: pay\.ts, tax\.ts\nnew errors 0/m,
  );
  expect(box.read("pay.ts")).toBe('import { RATE } from "./rates";\r\nexport const due: number = 2 * 3;\r\n');
  await call("lsp_confirm", { action: "undo" });
  expect(treeOf(box)).toEqual(before);
});

test("a proposal may create, move and delete, finds its own dependents, and cannot leave the workspace", async () => {
  const box = sandbox({
    ...TSCONFIG,
    "a.ts": "export const one = 1;\n",
    "b.ts": 'export { one } from "./a";\n',
    "c.txt": "c",
  }).commit();
  const proposing = "({ proposal }, ctx) => ctx.edits.propose(JSON.parse(proposal))";
  box.configure(
    "tools/propose.js",
    tool(proposing, 'effect: "stage", input: { type: "object", properties: { proposal: {} } },'),
  );
  const { call, fail } = await box.connect();
  const args = (proposal) => ({ proposal: JSON.stringify({ title: "change", ...proposal }) });
  expect(await call("propose", args({ deletes: ["a.ts"] }))).toMatch(/^new errors 1 .*\nb\.ts\n/m);
  for (const proposal of [{ creates: { "../out.txt": "" } }, { moves: [{ from: "c.txt", to: "x/../../c.txt" }] }])
    expect(await fail("propose", args(proposal))).toContain("is outside the workspace");
  expect(await fail("propose", args({ creates: { ".git/hooks/pre-commit": "" } }))).toContain("is git's own");
  expect(await fail("propose", args({ creates: { "a.ts": "" } }))).toContain("would create a.ts, which exists");
  expect(await fail("propose", args({}))).toContain("changes nothing");

  const before = treeOf(box);
  const all = { creates: { "new/d.ts": "export {};\n" }, moves: [{ from: "c.txt", to: "e.txt" }], deletes: ["b.ts"] };
  await call("lsp_confirm", confirmation(await call("propose", args(all))));
  expect(Object.keys(treeOf(box)).sort()).toEqual(["a.ts", "e.txt", "new/", "new/d.ts", "tsconfig.json"]);
  await call("lsp_confirm", { action: "undo" });
  expect(treeOf(box)).toEqual(before);
});
