import { afterAll, beforeAll, expect, test } from "vitest";
import { rows, Sandbox } from "../support/sandbox.ts";

let box;
let agent;
beforeAll(async () => {
  box = new Sandbox().commit();
  const off = { disabled: true };
  box.configure("config.json", {
    routes: { python: { servers: { basedpyright: off } }, typescript: { servers: { tsc: off } } },
  });
  agent = await box.connect();
});
afterAll(() => box.close());

test.each([
  [
    "a.py",
    "MAX = 1\nclass Cart:\n  rate: int\n  @property\n  def total(self, n):\n    a = 1\nMAX = 2",
    "variable MAX, class Cart, field rate, method total",
  ],
  [
    "a.ts",
    "import { z } from 'z';\nconst f = (a: number) => a;\nclass C { n = 1; m() {} }\ninterface I { k: 1 }\nenum E { A }",
    "function f, class C, property n, method m, interface I, property k, enum E, member A",
  ],
  ["a.tsx", "export function View() { return <p>{1}</p>; }", "function View"],
  ["a.js", "class C { n = 1; m() {} }\nfunction f() {}", "class C, property n, method m, function f"],
  [
    "a.go",
    "package a\ntype Store struct { a, b int }\nfunc (s *Store) Save() {}",
    "type Store, field a, field b, method Store::Save",
  ],
  [
    "a.rs",
    "struct Cart<T> { n: T }\nimpl<T> Cart<T> { fn total(&self) {} }",
    "struct Cart, field n, block Cart, method total",
  ],
  [
    "a.cpp",
    "#define MAX 3\ntypedef struct { int y; } point;\nint sum(int a);\nint Cart::total() { return 1; }",
    "constant MAX, type point, field y, function sum, method Cart::total",
  ],
  ["A.java", "class A { int n, m; int total(int x) { int y; return y; } }", "class A, field n, field m, method total"],
  ["A.cs", "class A { int P { get; } int Total() => 1; }", "class A, property P, method Total"],
  ["a.php", "<?php\nclass A { private $n; function total() {} }", "class A, property n, method total"],
  ["a.rb", "module M\n  class A\n    def empty?; end\n  end\nend", "module M, class A, method empty?"],
  ["a.sh", "X=1\nf() { local y=2; }", "variable X, function f"],
  ["a.css", ".top-bar { color: red }", "class top-bar"],
  ["a.ps1", "function Get-It($x) { $x }", "function Get-It"],
])("the outline of %s", async (name, text, expected) => {
  box.write({ [`outline/${name}`]: text });
  const answer = await agent.call("lsp_outline", { file_path: `outline/${name}` });
  expect(answer).toMatch(
    /^\[tree-sitter textDocument\/documentSymbol\]\nincomplete: this answer is syntactic.*To install: /,
  );
  expect([...answer.matchAll(/L\d+ (.*?) —/g)].map(([, row]) => row).join(", ")).toBe(expected);
});

test("definitions and references cross files, and leave out comments, strings and locals", async () => {
  box.write({
    "shop/price.py": "\uFEFF# 💶 amount\r\ndef amount(): ...\r\n",
    "shop/cart.py": "from price import amount\nx = '💶 amount', amount()\ndef other(amount):\n    return amount\n",
  });
  const references = await agent.call("lsp_refs", { target: "amount" });
  expect(references).toMatch(
    /^\[tree-sitter textDocument\/references\]\nincomplete: .*uv tool install ty\nfunction amount/,
  );
  expect(rows(references)).toEqual(["shop/cart.py:L1", "shop/cart.py:L2", "shop/price.py:L2"]);
  expect(rows(await agent.call("lsp_goto", { target: "cart.py:L2", symbol: "amount" }))).toEqual(["shop/price.py:L2"]);
  expect(rows(await agent.call("lsp_refs", { target: "cart.py:L4" }))).toEqual(["shop/cart.py:L3", "shop/cart.py:L4"]);
  box.write({ "shop/cart.py": "amount()\n" });
  expect(rows(await agent.call("lsp_refs", { target: "amount" }))).toEqual(["shop/cart.py:L1", "shop/price.py:L2"]);
});

test("a prototype and a required name stand for their definition", async () => {
  box.write({
    "c/tax.h": "int tax(void);\n",
    "c/tax.c": "int tax(void) { return 1; }\n",
    "c/main.c": "int main(void) { return tax(); }\n",
    "js/fee.js": "function fee() {}\n",
    "js/main.js": "const { fee } = require('./fee');\nfee();\n",
  });
  expect(rows(await agent.call("lsp_refs", { target: "tax" }))).toEqual(["c/main.c:L1", "c/tax.c:L1", "c/tax.h:L1"]);
  expect(rows(await agent.call("lsp_refs", { target: "fee" }))).toEqual([
    "js/fee.js:L1",
    "js/main.js:L1",
    "js/main.js:L2",
  ]);
});

test("a syntactic answer never feeds a rename", async () => {
  box.write({ "rename.go": "package a\nfunc Old() { Old() }\n" });
  expect(await agent.fail("lsp_rename", { target: "Old", new_name: "New" })).toContain("gopls is not installed");
  await agent.attempt("lsp_confirm");
  expect(box.read("rename.go")).toContain("func Old() { Old() }");
});

test.each([
  ["tree-sitter", "b.go", "package a\n\nfunc f() { g( }\n", "package a\n"],
  ["tree-sitter", "b.py", "x = 1\n\ndef f(:\n  pass\n", "x = 1\n"],
  ["script-syntax", "b.jsx", "const a = <p />;\n\nconst b = ;\n", "await import('a');\nexport const a = <p />;\n"],
  ["script-syntax", "b.d.ts", "\n\nexport const a: ;\n", "export const a: number;\n"],
  ["json-syntax", "b.json", '\uFEFF{\r\n  "a": 1,\r\n}\r\n', '\uFEFF{ "a": 1 }'],
  ["json-syntax", "tsconfig.b.json", '{\n  // note\n  "a" 1\n}', '{ /* note */ "a": 1, }'],
])("%s finds the syntax error in %s, and never calls the file clean", async (checker, name, broken, mended) => {
  const check = (text) => {
    box.write({ [name]: text });
    return agent.call("lsp_diagnostics", { file_path: name });
  };
  const answer = await check(broken);
  expect([answer.split("\n")[0], ...rows(answer)]).toEqual([`[${checker} textDocument/diagnostic]`, `${name}:L3`]);
  expect(await check(mended)).toMatch(/only the syntax was checked.*To install: .*Nothing reported so far/s);
});

test("unsaved text is checked in place of the disk's, or said not to be", async () => {
  const checker = { command: ["node", "-e", "0"], args: [], pattern: "(?<message>.+)", checks: "everything" };
  box.configure("routes/go.yaml", { checkers: { whole: checker } });
  box.configure(
    "tools/trial.js",
    `export default { apiVersion: 1, description: "Trial.", effect: "read", input: { type: "object" }, async run(_, ctx) {
      const files = ["t.go", "t.json"].map((name) => ctx.root + "/" + name);
      const reports = await ctx.diagnose(files, { [files[0]]: "package a\\nfunc (", [files[1]]: "\\n\\n[" });
      return JSON.stringify(reports.map(({ findings, gaps, basis }) => [basis, findings[0].range.start.line, gaps.slice(1)]));
    } };`,
  );
  box.write({ "t.go": "package a\n", "t.json": "[]" });
  expect(JSON.parse((await agent.call("trial")).split("\n").at(-1))).toEqual([
    ["syntax", 1, [{ kind: "message", message: "whole cannot see unsaved text" }]],
    ["syntax", 2, []],
  ]);
  expect(await agent.call("lsp_diagnostics", { file_path: "t.go" })).toMatch(/^\[whole .*No diagnostics for t\.go/s);
});

test.each([
  ["console.error('bad config'); process.exit(1)", "faulty failed with status 1: bad config"],
  ["process.kill(process.pid, 'SIGKILL')", "faulty failed with status none"],
  ["setInterval(() => {}, 1000)", "did not finish within 2 s"],
])("a checker that fails (%s) leaves a gap", async (code, gap) => {
  const faulty = {
    command: ["node", "-e", code],
    args: [],
    pattern: "^(?<line>\\d+): (?<message>.+)",
    checks: "everything",
    timeout: 2,
  };
  box.configure("routes/ruby.yaml", { checkers: { faulty } }).write({ "f.rb": "1\n" });
  const answer = await agent.call("lsp_diagnostics", { file_path: "f.rb" });
  expect(answer).toContain(gap);
  expect(answer).toContain("Nothing reported so far");
});
