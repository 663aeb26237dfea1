import { copyFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { REPOSITORY, rows, Sandbox } from "../support/sandbox.ts";

let box;
let agent;
beforeAll(async () => {
  box = new Sandbox().commit();
  const off = { disabled: true };
  box.configure("config.json", {
    packs: ["./pack"],
    routes: { python: { servers: { basedpyright: off } }, typescript: { servers: { tsc: off } } },
  });
  const route = (extension, grammar) => ({
    schemaVersion: 1,
    language: extension,
    files: { [`*.${extension}`]: extension },
    grammar,
    chain: ["absent"],
    servers: { absent: { command: ["no-such-server"] } },
  });
  box.configure("pack/routes/conf.yaml", route("conf", { name: "conf", file: `\${here}/conf.wasm` }));
  box.configure("pack/routes/conf/declarations.scm", "(section (section_name (text) @name)) @definition.class");
  copyFileSync(
    path.join(REPOSITORY, "node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-ini.wasm"),
    box.path("../config/hsp/pack/routes/conf.wasm"),
  );
  box.configure("routes/lost.yaml", route("lost", { name: "lost", file: `\${here}/lost.wasm` }));
  box.configure("routes/star.yaml", route("star", { name: "python" }));
  const declarations = {
    function_definition: "function",
    "parameter_list>parameter_declaration": "parameter",
    other: "class",
  };
  box.configure("routes/shader.yaml", route("shader", { name: "cpp", declarations }));
  box.configure(
    "tools/captured.js",
    `export default { apiVersion: 1, description: "Captures.", effect: "read", input: { type: "object" }, async run(_, ctx) {
      const matches = await ctx.syntax.captures(await ctx.file("todo.py"), "calls");
      return matches?.map(({ callee }) => callee.text + "@" + callee.line + ":" + callee.character).join() ?? "no query";
    } };`,
  );
  agent = await box.connect();
});
afterAll(() => box.close());

const labels = (answer) => [...answer.matchAll(/^ +\[\d+\] (?:L\d+ )?(.*?) —/gm)].map(([, row]) => row).join(", ");
const outline = async (name, text) => {
  box.write({ [name]: text });
  return labels(await agent.call("lsp_outline", { file_path: name }));
};

describe("base lists", () => {
  // Each has a type argument, which is no base.
  test.each([
    ["py", "class Root: ...\nclass Arg: ...\nAlias = m.Root\nclass Leaf(\n  Alias[Arg],  # Arg\n  metaclass=Arg): ..."],
    ["ts", "class Root<T> {}\nclass Arg {}\nclass Leaf<T extends Arg> extends Root<{ a: Arg }> {}"],
    ["js", "class Root {}\nclass Arg {}\nconst Leaf = class extends m.Root { a = Arg; };"],
    ["rs", "trait Root<T> {}\nstruct Arg;\nstruct Leaf<T>(T);\nimpl<T> crate::Root<Arg> for Leaf<T> {}"],
    ["java", "interface Root<T> {}\nclass Arg {}\nrecord Leaf(Arg a) implements p.Root<Arg> {}"],
    ["kt", "interface Root<T>\nclass Arg\nclass Leaf(val a: Arg) : p.Root<Arg>"],
    ["dart", "class Root<T> {}\nclass Arg {}\nclass Leaf extends p.Root<Arg> { Arg? a; }"],
    ["cs", "class Root<T> {}\nclass Arg {}\nclass Leaf<T>(Arg a) : N.Root<Arg>(a) where T : Arg {}"],
    ["cpp", "template <class T> class Root {};\nclass Arg {};\nclass Leaf final : public a::b::Root<Arg> {};"],
    ["php", "<?php\nclass Root {}\nclass Arg {}\nclass Leaf extends \\App\\Root { public Arg $a; }"],
    ["rb", "class Root; end\nclass Arg; end\nclass Leaf < M::Root\n  Arg\nend"],
    ["go", "package a\ntype Root interface{}\ntype Arg interface{}\ntype Leaf interface { Root; Get() Arg }"],
  ])("in a .%s file", async (extension, text) => {
    const file_path = `bases/a.${extension}`;
    box.write({ [file_path]: text });
    // Related languages would see each other's namesakes.
    onTestFinished(() => box.write({ [file_path]: null }));
    const related = async (target, direction) =>
      labels(await agent.call("lsp_types", { target, file_path, direction }));
    expect(await related("Leaf", "super")).toMatch(/^\w+ Root$/);
    expect(await related("Root", "sub")).toMatch(/^\w+ Leaf$/);
    expect(await related("Arg", "sub")).toBe("");
  });
});

describe("answers by syntax keep namesakes apart", () => {
  test.each([
    [
      "rs",
      "struct Cart;\nstruct Bill;\nimpl Cart {\n fn sum() {}\n fn a() { Self::sum() } }\nimpl Bill {\n fn sum() {}\n fn b(&self) { self.sum() } }\nfn c() { Cart::sum() }\nfn d() { Bill::sum() }\nfn e(o: Option<u8>) { if let Some(sum) = o { sum; } }",
    ],
    [
      "java",
      "class Cart {\n\n\n void sum() {}\n void a() { sum(); } }\nclass Bill {\n void sum() {}\n void b() { this.sum(); } }\nclass C { void c() { Cart.sum(); }\n void d() { Bill.sum(); }\n void e() { f(sum -> sum); } }",
    ],
    [
      "cs",
      "class Cart {\n\n\n void sum() {}\n void a() { sum(); } }\nclass Bill {\n void sum() {}\n void b() { this.sum(); } }\nclass C { void c() { Cart.sum(); }\n void d() { Bill.sum(); }\n void e() { f(sum => sum); } }",
    ],
  ])("in a .%s file", async (extension, text) => {
    const file_path = `apart/a.${extension}`;
    box.write({ [file_path]: text });
    const answer = await agent.call("lsp_refs", { target: "Cart.sum", file_path });
    expect(rows(answer)).toEqual([4, 5, 9].map((line) => `${file_path}:L${line}`));
  });
});

test("a constructor is listed as one, and is a reference to its type", async () => {
  expect(await outline("Till.java", "class Till {\n  Till() {}\n}\n")).toBe("class Till, constructor Till");
  expect(rows(await agent.call("lsp_refs", { target: "Till" }))).toEqual(["Till.java:L1", "Till.java:L2"]);
});

test("a pack brings a grammar and its query", async () => {
  expect(await outline("a.conf", "[server]\nport = 1\n")).toBe("class server");
});

test("a grammar file that is missing is named", async () => {
  box.configure("routes/lost/declarations.scm", "(a) @name").write({ "a.lost": "a\n" });
  expect(await agent.fail("lsp_outline", { file_path: "a.lost" })).toMatch(/lost\.wasm did not load.*grammar\.file/);
});

test("a route borrows the queries of its grammar's route", async () => {
  expect(await outline("a.star", "def rule(name):\n    pass\n")).toBe("function rule");
});

test("a manifest's list of node types serves as a query", async () => {
  expect(await outline("a.shader", "float *shade(int x) { return x; }\n")).toBe("function shade");
  expect(rows(await agent.call("lsp_refs", { target: "a.shader:L1", symbol: "x" }))).toEqual([
    "a.shader:L1",
    "a.shader:L1",
  ]);
});

test("a user's query extends the built-in one, and a broken one is reported until it is corrected", async () => {
  const text = "def f(): ...\nimport os\n";
  box.configure("routes/python/declarations.scm", "; inherits: python\n(no_such_node) @name");
  expect(await outline("b.py", text)).toBe("function f");
  expect(await agent.call("lsp_outline", { file_path: "b.py" })).toMatch(
    /incomplete: the query \S+declarations\.scm .*no_such_node/,
  );
  expect((await box.hsp(["doctor"])).stdout).toMatch(
    /^\d problems?\n.*python\/declarations\.scm: does not compile: .*no_such_node.*built-in: .* 3 hooks\n/ms,
  );
  box.configure(
    "routes/python/declarations.scm",
    "; inherits: python\n(import_statement name: (_) @name) @definition.module",
  );
  expect(await outline("b.py", text)).toBe("function f, module os");
});

test("a tool reads the captures of a project's query, once the project is trusted, even if git ignores it", async () => {
  box.write({ ".gitignore": ".hsp/\n" });
  box.write({ "todo.py": "x = '💶'; todo()\n", ".hsp/routes/python/calls.scm": "(call function: (_) @callee)" });
  expect(await agent.call("captured")).toContain("no query");
  await box.hsp(["trust", "--yes"]);
  expect(await agent.call("captured")).toContain("todo@0:10");
});

// Each spells `total` in a comment, in a string, and in one call.
test.each([
  [
    "lua",
    'local M = {}\nfunction M.total(a) local x = "total" end -- total\nlocal function due() return M.total(1) end',
    "variable M, method M::total, function due",
  ],
  [
    "kt",
    'class Cart(val size: Int)\nfun total(a: Int) { val x = "total" } // total\nfun due() = total(1)',
    "class Cart, property size, function total, function due",
  ],
  [
    "R",
    'tax <- 2\ntotal <- function(a) { x <- "total" } # total\ndue <- function() total(1)',
    "variable tax, function total, function due",
  ],
  [
    "dart",
    "class Cart { int size = 1; }\nvoid total(int a) { var x = 'total'; } // total\nvoid due() => total(1);",
    "class Cart, field size, function total, function due",
  ],
  [
    "gleam",
    'const tax = 2\nfn total(a) { let x = "total" } // total\nfn due() { total(1) }',
    "constant tax, function total, function due",
  ],
])("a .%s file has an outline and references with no server", async (extension, text, declared) => {
  const file_path = `plain/a.${extension}`;
  expect(await outline(file_path, `${text}\n`)).toBe(declared);
  const answer = await agent.call("lsp_refs", { file_path, symbol: "total", line: 2 });
  expect(answer).toContain("refs 2 in 1 file");
  expect(rows(answer)).toEqual([`${file_path}:L2`, `${file_path}:L3`]);
});
