import { readdirSync, renameSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { confirmation, TSCONFIG } from "../edits/support.ts";
import { rows, sandbox } from "../support/sandbox.ts";

function connect(box, env = {}) {
  const preload = JSON.stringify(path.join(import.meta.dirname, "caseless-disk.cjs"));
  const caseless = {
    HSP_BROKER: "off",
    HSP_SCAN: "on",
    CASELESS_FOLDER: box.root,
    NODE_OPTIONS: `--require ${preload}`,
  };
  return box.commit().connect({ env: { ...caseless, ...env } });
}

test("where case is ignored, a file or folder that changes only its case leaves no ghost", async () => {
  const box = sandbox({
    ...TSCONFIG,
    "shop/cart.ts": "export const total = 1;\n",
    "pay.ts": 'import { total } from "./shop/cart";\nexport const due = total;\n',
  });
  const { call } = await connect(box);
  const files = async () => (await call("lsp_outline", { file_path: "." })).match(/^\S+\.ts\b/gm).sort();
  expect(await files()).toEqual(["pay.ts", "shop/cart.ts"]);
  await call(
    "lsp_confirm",
    confirmation(await call("lsp_move", { from_path: "shop/cart.ts", to_path: "shop/Cart.ts" })),
  );
  expect(box.read("pay.ts")).toContain('"./shop/Cart"');
  expect(await files()).toEqual(["pay.ts", "shop/Cart.ts"]);
  await call("lsp_confirm", { action: "undo" });
  expect(readdirSync(box.path("shop"))).toEqual(["cart.ts"]);
  renameSync(box.path("shop"), box.path("Shop"));
  box.write({ "pay.ts": box.read("pay.ts").replace("shop", "Shop") });
  expect(await files()).toEqual(["Shop/cart.ts", "pay.ts"]);
  expect(rows(await call("lsp_refs", { target: "total" }))).toEqual(["Shop/cart.ts:L1", "pay.ts:L1", "pay.ts:L2"]);
});

test("a server's edit may change only the case of a file's name", async () => {
  const range = { start: { line: 0, character: 4 }, end: { line: 0, character: 9 } };
  const documentChanges = [
    { kind: "rename", oldUri: "ROOT/total.toy", newUri: "ROOT/Total.toy" },
    { textDocument: { uri: "ROOT/Total.toy", version: null }, edits: [{ range, newText: "Total" }] },
  ];
  const box = sandbox({
    "total.toy": "def total()\n",
    "../answers.json": JSON.stringify({ "textDocument/rename": { documentChanges } }),
  });
  const { call } = await connect(box, { LSP_SERVERS: `node "${import.meta.dirname}/../edits/editing-server.mjs"` });
  await call("lsp_confirm", confirmation(await call("lsp_rename", { target: "total.toy:L1:C5", new_name: "Total" })));
  expect(readdirSync(box.root).sort()).toEqual([".git", "Total.toy"]);
  expect(box.read("Total.toy")).toBe("def Total()\n");
});
