import { expect, test } from "vitest";
import { confirmation, sharedProject, TSCONFIG, treeOf } from "../edits/support.ts";

const project = sharedProject(TSCONFIG);
const HEAD = "--- a/n.txt\n+++ b/n.txt\n";
const TWICE = "a\nb\nx\na\nb\n";

test.each([
  ["wrong numbers and counts", "a\nb\nc\n", `${HEAD}@@ -40,9 +41,2 @@\n a\n-b\n+B\n c\n`, "a\nB\nc\n"],
  ["no numbers, in a code fence", "a\nb\n", `\`\`\`diff\n${HEAD}@@ ... @@\n-b\n+B\n\`\`\``, "a\nB\n"],
  ["context that lost its space", "a\n\nb\nc\n", `${HEAD}@@\na\n\n-b\n+B\n\n`, "a\n\nB\nc\n"],
  ["hunks out of order that share context", "a\nb\nc\n", `${HEAD}@@\n b\n-c\n+C\n@@\n-a\n+A\n b\n`, "A\nb\nC\n"],
  ["a BOM and CRLF", "\uFEFFa\r\nb\r\n", `${HEAD}@@ -1,2 +1,3 @@\n-a\n+A\n b\n+c\n`, "\uFEFFA\r\nb\r\nc\r\n"],
  ["a patch in CRLF", "a\nb\n", `${HEAD}@@\n-a\n+A\n`.replaceAll("\n", "\r\n"), "A\nb\n"],
  ["the right line among two that fit", TWICE, `${HEAD}@@ -4,2 +4,2 @@\n a\n-b\n+B\n`, "a\nb\nx\na\nB\n"],
  ["no context", "a\nb\n", `${HEAD}@@ -1,0 +2 @@\n+x\n`, "a\nx\nb\n"],
  ["a final newline that stays missing", "a\nb", `${HEAD}@@\n b\n+c\n`, "a\nb\nc"],
  ["a final newline that is added", "a\nb", `${HEAD}@@\n-b\n\\ No newline at end of file\n+b\n`, "a\nb\n"],
  ["a final newline that is removed", "a\nb\n", `${HEAD}@@\n-b\n+b\n\\ No newline at end of file\n`, "a\nb"],
  ["lines that look like headers", "-- a\nb\n", `${HEAD}@@ -1,2 +1,2 @@\n--- a\n+++ A\n b\n`, "++ A\nb\n"],
  ["the plain form", "a\n", "--- n.txt.orig\t2024-01-01\n+++ n.txt\t2024-01-02\n@@ -1 +1 @@\n-a\n+A\n", "A\n"],
  ["two folders compared", "a\n", "--- old/n.txt\n+++ new/n.txt\n@@ -1 +1 @@\n-a\n+A\n", "A\n"],
  ["a mail", "a\n", `Subject: x\n---\n n.txt | 2\n\n${HEAD}@@ -1 +1 @@\n-a\n+A\n-- \n2.40.0\n\n`, "A\n"],
])("a patch with %s", async (_, before, patch, after) => {
  const box = project.use({ "n.txt": before });
  await project.apply("lsp_edit", { patch });
  expect(box.read("n.txt")).toBe(after);
});

test.each([
  [`${HEAD}@@ -9,2 +9,2 @@\n a\n-b\n+B\n`, /Hunk 1 of n\.txt fits in 2 places: L1, L4\./],
  [
    `${HEAD}@@\n-x\n+X\n@@\n x\n a\n-c\n+C\n`,
    /Hunk 2 of n\.txt does not fit\. .* L5, the patch has "c" and the file has "b"/,
  ],
  [`${HEAD}@@\n b\n-y\n+x\n`, /L2 already reads as it would afterwards/],
  [`${HEAD}@@\n+y\n`, /has no context/],
  [`${HEAD}@@\n-x\n+y\n@@\n-x\n+z\n`, /overlap on line 3/],
  ["--- /dev/null\n+++ b/n.txt\n@@\n+y\n", /would create n\.txt, which exists/],
  ["--- a/n.txt\n+++ /dev/null\n@@\n-x\n", /shows only 1 of its 5 lines/],
  ["--- a/m.txt\n+++ b/m.txt\n@@\n-x\n", /No file m\.txt/],
  ["--- /dev/null\n+++ b/../out.txt\n@@\n+y\n", /outside the workspace/],
  ["diff --git a/n.txt b/n.txt\nold mode 100644\nnew mode 100755\n", /changes the mode of n\.txt/],
  ["@@\n-x\n+y\n", /names no file/],
  ["change x to y", /holds no change/],
])("%j is refused", async (patch, message) => {
  project.use({ "n.txt": TWICE });
  expect(await project.fail("lsp_edit", { patch })).toMatch(message);
});

test("git's own diff of new, deleted, renamed and edited files is applied whole, and undone", async () => {
  const body = "export const one = 1;\nexport const two = 2;\nexport const three = 3;\n";
  const first = { "old.ts": body, "gone.ts": "export {};\n", "é d.ts": 'export { one } from "./old";\n' };
  const box = project.use(first).commit();
  box.write({ "old.ts": null, "gone.ts": null, "lib/new.ts": `${body}export const four = 4;\n`, "empty.txt": "" });
  box
    .write({ "é d.ts": 'export { four } from "./lib/new";\n', "made.ts": "export const made = true;" })
    .git("add", "-A");
  const [patch, wanted] = [box.git("diff", "--cached", "-M"), treeOf(box)];
  const tree = treeOf(project.use(first));
  await project.apply("lsp_edit", { patch });
  expect(treeOf(box)).toEqual(wanted);
  await project.call("lsp_confirm", { action: "undo" });
  expect(treeOf(box)).toEqual(tree);
});

test.each([
  ["--- a/a.ts\n+++ b/a.ts\n@@\n-export const one = 1;\n+export const two = 1;\n"],
  ["diff --git a/a.ts b/a.ts\ndeleted file mode 100644\n"],
  ["diff --git a/a.ts b/c.ts\nrename from a.ts\nrename to c.ts\n"],
])("a file that %j breaks without touching it is reported", async (patch) => {
  project.use({ "a.ts": "export const one = 1;\n", "b.ts": 'export { one } from "./a";\n' });
  const preview = await project.call("lsp_edit", { patch });
  expect(preview).toMatch(/^new errors 1 .*\nb\.ts\n/m);
  expect(confirmation(preview).force).toBe(true);
});
