import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { python, typescript } from "./support/languages.ts";
import { rows, Sandbox, sandbox } from "./support/sandbox.ts";

describe("every form of target", () => {
  let box;
  let agent;
  beforeAll(async () => {
    box = new Sandbox(typescript.files).write(`
      --- store/store.ts
      export function save(value: string): void;
      export function save(value: number): void;
      export function save(value: unknown) {}
      export class Store {
        get size() { return 1; }
        set size(value: number) {}
      }
      save(JSON.stringify(new Store().size));
      --- store/index.ts
      export { save, Store as Depot } from "./store";
      --- other/index.ts
      import { Depot } from "../store";
      new Depot();
      --- notes.txt
      total
    `);
    box.write({ "logo.ts": Buffer.from([0x89, 0, 1]), "huge.ts": `// ${"x".repeat(5 * 2 ** 20)}` });
    agent = await box.connect();
  });
  afterAll(() => box.close());
  const subject = async (args) => (await agent.call("lsp_goto", args)).split("\n")[1];

  test.each([
    { target: "Cart.total" },
    { target: "Cart::total" },
    { target: "(*Cart).total" },
    { target: "Cart.total()" },
    { target: "cart.Cart.total" },
    { symbol: "Cart.total" },
    { symbol: "Cart.total", file_path: "pay.ts" },
    { symbol: "total", file_path: "shop/cart.ts", line: 9 },
    { file_path: "cart.ts", line: "9", symbol: null, target: "" },
    { target: "L9", file_path: "cart.ts" },
    { target: "cart.ts:L9" },
    { target: "shop/cart.ts:9" },
    { target: "pay.ts:L5:C15" },
    { target: "pay.ts:5:19" },
    { target: "cart.ts:L9:C1" },
  ])("%j", async (args) => {
    expect(await subject(args)).toBe("method total — shop/cart.ts:L9 Cart::total");
  });

  test("an absolute path, and a module as qualifier", async () => {
    expect(await subject({ target: `${box.path("shop/cart.ts")}:L2` })).toBe("function total — shop/cart.ts:L2");
    expect(await subject({ target: "shop.cart.total" })).toBe("function total — shop/cart.ts:L2");
  });

  test("overloads, accessors and re-exports are one symbol each", async () => {
    expect(await agent.call("lsp_refs", { target: "save" })).toContain("refs 5 in 2 files");
    expect(await agent.call("lsp_refs", { target: "size" })).toContain("refs 3 in 1 file");
    expect(rows(await agent.call("lsp_goto", { target: "Depot" }))).toEqual(["store/store.ts:L4"]);
  });

  test("a library's symbol is found by its use, and its rows can be followed", async () => {
    const answer = await agent.call("lsp_goto", { target: "JSON.stringify" });
    expect(answer).toMatch(/\[\d+\] \/\S+lib.es5.d.ts:L\d+ JSON — stringify\(value: any/);
    expect(await agent.call("lsp_symbol", { target: /\[\d+\]/.exec(answer)[0] })).toContain(
      "docs: Converts a JavaScript value",
    );
    expect(await agent.call("lsp_session")).not.toMatch(/server[\s\S]*server tsc/);
  });

  test("a parameter is found by name", async () => {
    expect(rows(await agent.call("lsp_refs", { target: "extra" }))).toEqual(["shop/pay.ts:L3", "shop/pay.ts:L5"]);
  });

  test("ambiguity lists candidates that can be sent back", async () => {
    for (const target of ["total", "pay.ts:L5"]) {
      const [, handle] = /(\[\d+\]) function total/.exec(await agent.fail("lsp_refs", { target }));
      expect(await subject({ target: handle })).toBe("function total — shop/cart.ts:L2");
    }
    expect(await agent.fail("lsp_outline", { file_path: "index.ts" })).toBe(
      "index.ts matches 2 files. Send one of: other/index.ts, store/index.ts",
    );
  });

  test("a line of the last answer", async () => {
    await agent.call("lsp_refs", { target: "Cart.total" });
    expect(await subject({ target: "L5" })).toBe("method total — shop/cart.ts:L9 Cart::total");
    await agent.call("lsp_outline", { file_path: "cart.ts,shapes.ts" });
    expect(await agent.fail("lsp_goto", { target: "L2" })).toMatch(
      /has L2 in 2 files. Send one of:\n\[\d+\] shop\/cart.ts:L2\n\[\d+\] shop\/shapes.ts:L2$/,
    );
    expect(await agent.fail("lsp_goto", { target: "L77" })).toContain("The last answer has no row at L77");
  });

  test("handles are never reused, even by calls in parallel", async () => {
    const answers = await Promise.all(Array.from({ length: 6 }, () => agent.call("lsp_refs", { target: "charge" })));
    expect(new Set(answers.join().match(/\[\d+\]/g)).size).toBe(12);
  });

  test.each([
    ["lsp_refs", { target: "chekout" }, /^No symbol chekout in \S+. Similar names: checkout\b/],
    ["lsp_refs", { target: "check" }, /^No symbol check in \S+. Similar names: checkout\b/],
    [
      "lsp_refs",
      { target: "Basket.charge" },
      /^No symbol Basket.charge in .* Symbols named charge:\n\[\d+\] function charge/,
    ],
    ["lsp_refs", { target: ".*" }, /^No symbol \.\* in /],
    ["lsp_refs", { target: "--files" }, /^No symbol --files in /],
    ["lsp_refs", {}, /^No target. Give target/],
    ["lsp_refs", { line: 3 }, /^line needs file_path/],
    ["lsp_refs", { target: "cart.ts:L99" }, /^shop\/cart.ts has lines 1 to 12, so there is no line 99/],
    ["lsp_refs", { target: "cart.ts:L5" }, /^shop\/cart.ts:L5 holds no symbol/],
    ["lsp_refs", { target: "pay.ts:L4:C10" }, /^shop\/pay.ts:L4 holds no symbol: `\/\/ The total/],
    ["lsp_refs", { file_path: "cart.ts", line: 2, symbol: "Cart" }, /^shop\/cart.ts:L2 holds no Cart/],
    ["lsp_refs", { target: "[99999]" }, /^Handle \[99999\] was never given/],
    ["lsp_refs", { target: "a\nb" }, /^The target is not a name/],
    ["lsp_refs", { target: "total", max_ref: 3 }, /^lsp_refs: argument max_ref is unknown; did you mean max_refs\?$/],
    ["lsp_refs", { target: "total", max_refs: 0 }, /^lsp_refs: argument max_refs must be >= 1$/],
    ["lsp_refs", { target: "x".repeat(100_001) }, /^The arguments are past the limit/],
    ["lsp_goto", { target: "total", mode: "def" }, /^lsp_goto: argument mode must be one of definition, declaration/],
    ["lsp_grep", {}, /^lsp_grep: argument query is missing$/],
    ["lsp_grep", { query: "a (b|c)" }, /^query must be one identifier/],
    ["lsp_types", { target: "charge" }, /^function charge — shop\/pay.ts:L3 is not a type/],
    ["lsp_ref", {}, /^There is no tool lsp_ref. Use lsp_refs/],
    ["lsp_outline", { file_path: "carts.ts" }, /^No file carts.ts in \S+. Similar: shop\/cart.ts/],
    ["lsp_outline", { pattern: "*.zig" }, /^No source file that a route claims matches \*.zig/],
    ["lsp_outline", { file_path: "notes.txt" }, /^notes.txt: no route is configured for .txt files/],
    ["lsp_diagnostics", { file_path: "logo.ts" }, /^logo.ts is binary/],
    ["lsp_diagnostics", { file_path: "huge.ts" }, /^huge.ts has \d+ bytes, past the limit of 5242880/],
    ["lsp_diagnostics", {}, /is not a git repository.*Name the files/],
  ])("%s refuses bad input %#, naming the cause", async (tool, args, message) => {
    expect(await agent.fail(tool, args)).toMatch(message);
  });

  test("a folder's unreadable files make its diagnostics incomplete", async () => {
    expect(await agent.call("lsp_diagnostics", { file_path: "." })).toContain(
      "incomplete: 2 files skipped as binary, too large or unreadable: huge.ts, logo.ts",
    );
  });
});

test("a handle follows its symbol when lines shift, and fails when it is gone", async () => {
  const box = sandbox(typescript.files);
  const { call, fail } = await box.connect();
  await call("lsp_outline", { file_path: "cart.ts" });
  const [, use] = /(\[\d+\]) L5/.exec(await call("lsp_refs", { target: "[3]" }));
  box.write({
    "shop/cart.ts": `class Other {\n  total(): number { return 0; }\n}\n${box.read("shop/cart.ts").replace("total(): number", "total(more = 0): number")}`,
    "shop/pay.ts": `\n\n${box.read("shop/pay.ts")}`,
  });
  for (const target of ["[3]", use])
    expect(await call("lsp_goto", { target })).toContain("method total — shop/cart.ts:L12 Cart::total");
  box.write({ "shop/cart.ts": box.read("shop/cart.ts").replace("total(more", "sum(more"), "shop/pay.ts": null });
  expect(await fail("lsp_goto", { target: "[3]" })).toBe(
    "[3] was total at shop/cart.ts:L9, but it has since been changed or removed. Look the symbol up again by name.",
  );
  expect(await fail("lsp_goto", { target: use })).toContain("that file is gone");
});

test("a source file with a stray NUL makes a search incomplete", async () => {
  const box = sandbox(typescript.files).write({
    "shop/odd.js": 'const end = "\0";\nimport("./pay").then((pay) => pay.charge());\n',
  });
  expect(await (await box.connect()).call("lsp_refs", { target: "charge" })).toContain(
    "incomplete: 1 file that spells charge was not searched (shop/odd.js): shop/odd.js is binary",
  );
});

test("a name that is not found names the files that could not be searched, and no others", async () => {
  const box = sandbox(typescript.files).write({ "pay.cob": "PROGRAM-ID. levy.\n", "odd.js": 'levy_rate("\0");\n' });
  const { call, fail } = await box.connect();
  const note = "note: levy is spelled in pay.cob, for which no route is configured.";
  const missing = await fail("lsp_refs", { target: "levy" });
  expect(missing).toContain(note);
  expect(missing).not.toContain("odd.js");
  expect(await call("lsp_grep", { query: "levy" })).toContain(note);
});

test("a diagnostic's handle is a target too", async () => {
  const box = sandbox(typescript.files).write({ "port.ts": 'export const port: number = "80";\n' });
  const { call } = await box.connect();
  await call("lsp_diagnostics", { file_path: "port.ts" });
  box.write({ "port.ts": `\n${box.read("port.ts")}` });
  expect(await call("lsp_symbol", { target: "(d0)" })).toContain("port — port.ts:L2");
});

test("decorated, overloaded and attribute names resolve to their identifier", async () => {
  const box = sandbox(python.files).write(`
    --- shop/store.py
    from functools import lru_cache
    from typing import overload

    @lru_cache(4096)
    def cached(text: str) -> int: ...

    @overload
    def save(value: int) -> int: ...
    @overload
    def save(value: str) -> str: ...
    def save(value):
        return value

    save(cached("a"))
  `);
  const { call } = await box.connect();
  expect(rows(await call("lsp_refs", { target: "cached" }))).toEqual(["shop/store.py:L5", "shop/store.py:L14"]);
  expect(rows(await call("lsp_refs", { target: "save" }))).toEqual(
    [8, 10, 11, 14].map((line) => `shop/store.py:L${line}`),
  );
  expect(rows(await call("lsp_refs", { target: "Cart.items" }))).toEqual(["shop/cart.py:L8", "shop/cart.py:L11"]);
});

test("a function that is assigned to an export goes by that name, and Python's special names mean nothing here", async () => {
  const { call, fail } = await sandbox(`
    --- package.json
    {}
    --- util.js
    exports.shorten =
      function (text) {};
    exports.widen = () => 1;
    function __init__() {}
    function $el() {}
    --- main.js
    const util = require("./util");
    util.shorten(util.widen());
  `).connect();
  const shorten = await call("lsp_refs", { target: "shorten", file_path: "util.js" });
  expect(shorten).toMatch(/function shorten — util\.js:L1 .*L2 util\.shorten/s);
  expect(await call("lsp_refs", { target: "util.js:L3" })).toMatch(/function widen — util\.js:L3 .*L2 util\.shorten/s);
  expect(await call("lsp_refs", { target: "__init__" })).not.toMatch(/incomplete|note/);
  expect(rows(await call("lsp_goto", { target: "$el" }))).toEqual(["util.js:L5"]);
  for (const target of ["util.", "util.widen(", "text) {", "$widen", "util:widen"])
    expect(await fail("lsp_refs", { target })).toContain(`No symbol ${target} in`);
});
