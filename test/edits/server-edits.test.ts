import { symlinkSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { confirmation, sharedProject, treeOf } from "./support.ts";

const SERVER = path.join(import.meta.dirname, "editing-server.mjs");
const RENAME = { target: "a.toy:L1:C5", new_name: "sum" };
const edit = (from, to, newText = "sum") => ({
  range: { start: { line: 0, character: from }, end: { line: 0, character: to } },
  newText,
});
const own = { "ROOT/a.toy": [edit(4, 9)] };
const inFile = (name, ...edits) => ({ textDocument: { uri: `ROOT/${name}`, version: null }, edits });

describe("a server's edit", () => {
  const project = sharedProject({ "package.json": "{}" }, { LSP_SERVERS: `node "${SERVER}"` });
  const answering = (answers, files) =>
    project.use({
      "a.toy": "def total()\n",
      "../far.toy": "def total()\n",
      "../answers.json": JSON.stringify(answers),
      ...files,
    });

  test.each([
    ["is empty", { changes: { "ROOT/a.toy": [] } }, "The server gave 0 edits for total"],
    ["overlaps itself", { changes: { "ROOT/a.toy": [edit(4, 9), edit(6, 9)] } }, "two edits overlap on line 1"],
    ["misses the name", { changes: { "ROOT/a.toy": [edit(4, 9), edit(0, 2)] } }, "is not on total"],
    ["leaves the workspace", { changes: { ...own, "ROOT/../far.toy": [edit(4, 9)] } }, "is outside the workspace"],
    ["leaves it by a link", { changes: { ...own, "ROOT/link.toy": [edit(4, 9)] } }, "is outside the workspace"],
    ["is in a library", { changes: { ...own, "ROOT/node_modules/x.toy": [edit(4, 9)] } }, "is installed or built code"],
    ["is not in a file", { changes: { "untitled:a": [edit(4, 9)] } }, "is not a file"],
    [
      "creates a file that exists",
      {
        documentChanges: [
          inFile("a.toy", edit(4, 9)),
          { kind: "create", uri: "ROOT/b.txt", options: { overwrite: true } },
        ],
      },
      "would create b.txt, which exists",
    ],
    [
      "moves onto a file",
      {
        documentChanges: [{ kind: "rename", oldUri: "ROOT/a.toy", newUri: "ROOT/b.txt", options: { overwrite: true } }],
      },
      "nothing is overwritten",
    ],
  ])("is refused when it %s", async (_, answer, message) => {
    const box = answering(
      { "textDocument/rename": answer },
      { "b.txt": "mine", "node_modules/x.toy": "def total()\n" },
    );
    symlinkSync("../far.toy", box.path("link.toy"));
    expect(await project.fail("lsp_rename", RENAME)).toContain(message);
  });

  test("that would lose a byte of a file that is not UTF-8 is refused", async () => {
    answering(
      { "textDocument/rename": { changes: { "ROOT/a.toy": [edit(4, 9, "süm")] } } },
      { "a.toy": Buffer.from("def total(\xe9)", "latin1") },
    );
    expect(await project.fail("lsp_rename", { ...RENAME, new_name: "süm" })).toContain("it is not UTF-8");
  });

  test("may rename, create and delete files, and go on to edit them by their new names", async () => {
    const documentChanges = [
      inFile("a.toy", edit(4, 9), edit(4, 9)),
      { kind: "rename", oldUri: "ROOT/a.toy", newUri: "ROOT/sum.toy" },
      inFile("sum.toy", edit(7, 7, "s")),
      { kind: "create", uri: "ROOT/new/c.txt" },
      inFile("new/c.txt", edit(0, 0, "made\n")),
      { kind: "delete", uri: "ROOT/run.txt" },
    ];
    const box = answering({ "textDocument/rename": { documentChanges } }, { "run.txt": "#!/bin/sh\n" });
    const before = treeOf(box);
    await project.call("lsp_confirm", confirmation(await project.call("lsp_rename", RENAME)));
    expect(treeOf(box)).toEqual({
      "package.json": "100644 {}",
      "sum.toy": "100644 def sums()\n",
      "new/": "",
      "new/c.txt": "100644 made\n",
    });
    await project.call("lsp_confirm", { action: "undo" });
    expect(treeOf(box)).toEqual(before);
  });

  test("is staged from a lazy action and from a command, and a command that may do more is never run", async () => {
    const box = answering({
      "textDocument/codeAction": [
        { title: "Lazy", kind: "quickfix", data: 1 },
        { title: "By command", command: "toy.applyFix" },
        { title: "Install", kind: "quickfix", command: { title: "", command: "toy.install" } },
      ],
      "codeAction/resolve": { title: "Lazy", edit: { changes: { "ROOT/a.toy": [edit(0, 3, "lazy")] } } },
      "workspace/executeCommand": { changes: { "ROOT/a.toy": [edit(0, 3, "ran")] } },
    });
    const unnamed = await project.call("lsp_fix", { target: "a.toy:L1" });
    expect(unnamed).toContain("By command — it runs toy.applyFix, which may do more than edit");
    const manifest = { schemaVersion: 1, language: "Toy", files: { "*.toy": "toy" }, chain: ["node"] };
    box.configure("routes/toy.yaml", { ...manifest, servers: { node: { command: ["node"] } } });
    box.configure("routes/toy.js", 'export default { onlyEdits: (command) => command === "toy.applyFix" };');
    const preview = await project.call("lsp_fix", { target: "a.toy:L1" });
    expect(preview).toMatch(/index 0: Lazy[\s\S]*\+ lazy total[\s\S]*index 1: By command[\s\S]*\+ ran total/);
    expect(preview).toContain("Install [quickfix] — it runs toy.install, which may do more than edit");
    expect([box.read("a.toy"), box.read("../commands.log")]).toEqual(["def total()\n", "toy.applyFix\n"]);
    const { stage } = confirmation(preview);
    expect(await project.fail("lsp_confirm", { stage })).toContain("holds 2 actions. Send the index of one");
    await project.call("lsp_confirm", { stage, index: 1 });
    expect(box.read("a.toy")).toBe("ran total()\n");
  });

  test("of which two options are confirmed at once is applied once, and can be undone", async () => {
    const action = (title) => ({ title, kind: "quickfix", edit: { changes: { "ROOT/a.toy": [edit(0, 3, title)] } } });
    const box = answering({ "textDocument/codeAction": [action("one"), action("two")] });
    for (let round = 0; round < 3; round++) {
      const { stage } = confirmation(await project.call("lsp_fix", { target: "a.toy:L1" }));
      const answers = await Promise.all([0, 1].map((index) => project.attempt("lsp_confirm", { stage, index })));
      expect(answers.filter(({ isError }) => !isError)).toHaveLength(1);
      await project.call("lsp_confirm", { action: "undo" });
      expect(box.read("a.toy")).toBe("def total()\n");
    }
  });
});
