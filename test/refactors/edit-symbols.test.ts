import { describe, expect, test } from "vitest";
import { confirmation, TSCONFIG, treeOf } from "../edits/support.ts";
import { runnableProject } from "../links/support.ts";
import { after, before, remove, replace, testEdits } from "./edit-cases.ts";

const project = runnableProject(TSCONFIG);

const CART =
  "class Cart:\n    def one(self):\n        return 1\n\n    # Counts.\n    @staticmethod\n    def two():\n        return 2\n";
const OVERLOADS =
  "export function f(a: string): void;\nexport function f(a: number): void;\nexport function f(a: unknown) {}\n";

describe("writing by symbol", () => {
  testEdits(project, "cart.py", [
    [
      "a method keeps its comment and decorator, and takes the file's indentation",
      CART,
      replace("two", "def two():\n  if True:\n    return 3"),
      CART.replace("return 2", "if True:\n            return 3"),
    ],
    [
      "a text's own comment and decorator take the place of the old",
      CART,
      replace("two", "    # New.\n    @classmethod\n    def two(cls):\n        return 2\n"),
      CART.replace("Counts", "New").replace("staticmethod", "classmethod").replace("two()", "two(cls)"),
    ],
    [
      "a text that was cut from the middle of a line",
      CART,
      replace("one", "def one(self):\n        return 5"),
      CART.replace("return 1", "return 5"),
    ],
    [
      "a string's lines are data, and a docstring's are not",
      CART,
      replace("one", 'def one(self):\n    """Doc\n    more."""\n    return """a\nb"""'),
      CART.replace("return 1", '"""Doc\n        more."""\n        return """a\nb"""'),
    ],
    [
      "before goes above the comment",
      CART,
      before("two", "def mid(self):\n    pass"),
      CART.replace("    # Counts", "    def mid(self):\n        pass\n\n    # Counts"),
    ],
    ["after a class", CART, after("Cart", "def f():\n    pass"), `${CART}\n\ndef f():\n    pass\n`],
    [
      "a constant among constants",
      "A = 1\nB = 2  # two\n\n\ndef f():\n    pass\n",
      after("B", "C = 3"),
      "A = 1\nB = 2  # two\nC = 3\n\n\ndef f():\n    pass\n",
    ],
    [
      "a function among constants",
      "A = 1\nB = 2\n",
      after("A", "def f():\n    pass"),
      "A = 1\n\n\ndef f():\n    pass\n\n\nB = 2\n",
    ],
    [
      "a BOM, CRLF, tabs and no final newline",
      "\uFEFFdef é():\r\n\treturn 1",
      after("é", "def g():\n    return 2\n"),
      "\uFEFFdef é():\r\n\treturn 1\r\n\r\n\r\ndef g():\r\n\treturn 2",
    ],
  ]);

  testEdits(project, "cart.ts", [
    [
      "export and docs stay",
      "/** Doc. */\nexport function f() {\n  return 1;\n}\n",
      replace("f", "async function f() {\n    return 2;\n}"),
      "/** Doc. */\nexport async function f() {\n  return 2;\n}\n",
    ],
    [
      "export is not doubled",
      "/** Doc. */\nexport const f = () => 1;\n",
      replace("f", "/** New. */\nexport const f = () => 2;"),
      "/** New. */\nexport const f = () => 2;\n",
    ],
    [
      "a constant becomes a function",
      "export const f = () => 1;\n",
      replace("f", "function f() {}"),
      "export function f() {}\n",
    ],
    [
      "a default export",
      "export default function f() {}\n",
      replace("f", "function f(a = 1) {}"),
      "export default function f(a = 1) {}\n",
    ],
    [
      "one of several declarators",
      "export const a = 1,\n  b = 2;\n",
      replace("b", "const b = 3;"),
      "export const a = 1,\n  b = 3;\n",
    ],
    [
      "the implementation of overloads",
      OVERLOADS,
      replace("f", "function f(b: unknown) {}"),
      OVERLOADS.replace("a: unknown", "b: unknown"),
    ],
    [
      "all overloads",
      OVERLOADS,
      replace("f", "export function f(a: 1): void;\nexport function f(a: unknown) {}"),
      "export function f(a: 1): void;\nexport function f(a: unknown) {}\n",
    ],
    ["after overloads", OVERLOADS, after("f", "export function g() {}"), `${OVERLOADS}\nexport function g() {}\n`],
    [
      "after the last member of an enum",
      "export enum E {\n  A = 1,\n  B = 2\n}\n",
      after("B", "C = 3,"),
      "export enum E {\n  A = 1,\n  B = 2,\n  C = 3\n}\n",
    ],
    ["within a line", "export enum E { A = 1 }\n", before("A", "Z = 0"), "export enum E { Z = 0, A = 1 }\n"],
  ]);

  testEdits(project, "more.py", [
    [
      "what follows a constant stays",
      'A = 1  # one\n"""Doc."""\n',
      replace("A", "A = 2"),
      'A = 2  # one\n"""Doc."""\n',
    ],
    ["a comment after it is not doubled", "A = 1  # one\n", replace("A", "A = 2  # two"), "A = 2  # two\n"],
  ]);

  testEdits(project, "cart.js", [
    [
      "a helper that the text declares first is not exported",
      "/** Doc. */\nexport function f() {}\n",
      replace("f", "const one = 1;\n\nfunction f() {\n  return one;\n}"),
      "const one = 1;\n\n/** Doc. */\nexport function f() {\n  return one;\n}\n",
    ],
    [
      "a function that is assigned to a property",
      "exports.f = function () {\n  return 1;\n};\n",
      replace("f", "function f() {\n  return 2;\n}"),
      "exports.f = function f() {\n  return 2;\n};\n",
    ],
  ]);

  test.each([
    ["A.java", "class A {\n  /** Doc. */\n  @Deprecated\n  private void run() {}\n}\n"],
    ["A.cs", "class A {\n  /// Doc.\n  [Obsolete]\n  private void run() {}\n}\n"],
    ["a.rs", "impl A {\n  /// Doc.\n  #[inline]\n  fn run() {}\n}\n"],
  ])("%s keeps its docs and attributes, even with no server", async (file_path, text) => {
    const box = project.use({ [file_path]: text });
    const code = text.split("\n")[3].trim().replace("{}", "{ go(); }");
    await project.call(
      "lsp_confirm",
      confirmation(await project.call("lsp_edit", { ...replace("run", code), file_path })),
    );
    expect(box.read(file_path)).toBe(text.replace("{}", "{ go(); }"));
    expect(await project.fail("lsp_edit", { ...remove("run"), file_path })).toMatch(/Only a language server can tell/);
  });

  test("a dependent that the new text breaks holds it back", async () => {
    const box = project.use({ "a.ts": "export function sum() {}\n", "b.ts": 'import { sum } from "./a";\nsum();\n' });
    const preview = await project.call("lsp_edit", replace("sum", "function sum(a: number) {}"));
    expect(preview).toMatch(/^new errors 1 .*\nb\.ts\n {2}L2 error/m);
    await project.fail("lsp_confirm", { stage: confirmation(preview).stage });
    expect(box.read("a.ts")).toBe("export function sum() {}\n");
  });

  test.each([
    [{ symbol: "f" }, /Give a target and an action/],
    [{ symbol: "f", action: "replace" }, /replace needs text/],
    [{ ...remove("f"), text: "x" }, /delete takes no text/],
    [{ ...remove("f"), patch: "x" }, /either patch, or a target/],
    [{ ...remove("a"), file_path: "a.py", line: 1 }, /is a parameter\. lsp_signature/],
    [remove("left"), /left has no declaration of its own: a\.py:L3/],
    [remove("spare"), /spare has no declaration of its own/],
    [remove("first"), /first has no declaration of its own/],
  ])("%j is refused", async (args, message) => {
    project.use({
      "a.py": "def f(a):\n    pass\nleft, right = 1, 2\nfirst = second = 0\n",
      "a.ts": "export class A { constructor(private spare = 1) {} }\n",
    });
    expect(await project.fail("lsp_edit", args)).toMatch(message);
  });
});

describe("delete", () => {
  testEdits(project, "cart.py", [
    [
      "the last method, with its comment and decorator",
      CART,
      remove("two"),
      "class Cart:\n    def one(self):\n        return 1\n",
    ],
    ["the first method", CART, remove("one"), CART.replace("    def one(self):\n        return 1\n\n", "")],
    [
      "the only method",
      "class A:\n    def f(self):\n        return self.f()\n\n\nB = 1\n",
      remove("f"),
      "class A:\n    pass\n\n\nB = 1\n",
    ],
    ["the only statement of a branch", "if input():\n    X = 1\n", remove("X"), "if input():\n    pass\n"],
    [
      "a constant with its documentation",
      'A = 1\n#: Doc.\nB = 2  # two\n"""More."""\n\n\ndef f():\n    pass\n',
      remove("B"),
      "A = 1\n\n\ndef f():\n    pass\n",
    ],
    [
      "a getter with its setter",
      "class A:\n    n = 1\n\n    @property\n    def x(self):\n        return 1\n\n    @x.setter\n    def x(self, v):\n        pass\n",
      remove("x"),
      "class A:\n    n = 1\n",
    ],
    [
      "the head of the file stays",
      "#!/usr/bin/env python\n# Copyright Us\ndef f():\n    pass\n\n\nA = 1\n",
      remove("f"),
      "#!/usr/bin/env python\n# Copyright Us\n\n\nA = 1\n",
    ],
    ["a statement that shares its line", "A = 1; B = 2\n", remove("A"), "B = 2\n"],
  ]);

  testEdits(project, "cart.ts", [
    [
      "overloads",
      `export const a = 1;\n\n/** Doc. */\n${OVERLOADS}\nexport const b = 2;\n`,
      remove("f"),
      "export const a = 1;\n\nexport const b = 2;\n",
    ],
    ["the first declarator", "export const a = 1, b = 2;\n", remove("a"), "export const b = 2;\n"],
    ["the last declarator", "export const a = 1,\n  b = 2;\n", remove("b"), "export const a = 1;\n"],
    [
      "the last item of a list",
      "export enum E {\n  A = 1, // one\n  B = 2\n}\n",
      remove("B"),
      "export enum E {\n  A = 1 // one\n}\n",
    ],
    [
      "an item within a line",
      "export const o = { a: 1, b() {}, c: 3 };\n",
      remove("b"),
      "export const o = { a: 1, c: 3 };\n",
    ],
    [
      "a field, in CRLF",
      "export class A {\r\n  /** Doc. */\r\n  private a = 1;\r\n\r\n  b = 2;\r\n}\r\n",
      remove("a"),
      "export class A {\r\n  b = 2;\r\n}\r\n",
    ],
    [
      "a member of an interface",
      "export interface A {\n  a: 1;\n  b: 2;\n}\n",
      remove("b"),
      "export interface A {\n  a: 1;\n}\n",
    ],
  ]);

  test("the imports that only the symbol needed go with it", async () => {
    const box = project.use({
      "a.py":
        "import json\nfrom os import getcwd, sep\n\n\ndef gone():\n    return json.dumps(sep)\n\n\nprint(getcwd())\n",
      "lib.ts": "export const one = 1;\n",
      "b.ts": 'import { one } from "./lib";\n\nexport const gone = () => one;\n\nexport const kept = 2;\n',
    });
    await project.keepsWorking("python3 a.py", "lsp_edit", { ...remove("gone"), file_path: "a.py" });
    expect(box.read("a.py")).toBe("from os import getcwd\n\n\nprint(getcwd())\n");
    await project.apply("lsp_edit", { ...remove("gone"), file_path: "b.ts" });
    expect(box.read("b.ts")).toBe("export const kept = 2;\n");
  });

  test("the importers of a file that is no longer a module are checked", async () => {
    project.use({ "lib.ts": "export const last = 1;\n", "all.ts": 'export * from "./lib";\n' });
    expect(await project.call("lsp_edit", remove("last"))).toMatch(/^new errors 1 .*\nall\.ts/m);
  });

  test("uses and doubts are listed, and nothing is staged", async () => {
    const box = project.use(`
      --- a.py
      def used():
          return used()
      def looked_up():
          pass
      def script():
          pass
      --- b.py
      import a
      a.used()
      getattr(a, "looked_up")()
      --- pyproject.toml
      [project.scripts]
      run = "a:script"
    `);
    const tree = treeOf(box);
    expect(await project.fail("lsp_edit", remove("used"))).toMatch(
      /has 1 use in 1 file, so nothing was staged\.\nb\.py\n {2}\[\d+\] L2 a\.used\(\)\nRemove/,
    );
    expect(await project.fail("lsp_edit", remove("looked_up"))).toMatch(/nothing was staged[\s\S]*L3 getattr/);
    expect(await project.fail("lsp_edit", remove("script"))).toMatch(/nothing was staged[\s\S]*L2 run = /);
    expect(treeOf(box)).toEqual(tree);
  });

  test("a local variable with a module's name is no use of that module", async () => {
    const box = project.use({
      "base.py": "class Kept: ...\nclass Old: ...\n",
      "b.py": "import base\nbase.Kept()\ndef names(bases):\n    return [str(base) for base in bases]\n",
    });
    await project.apply("lsp_edit", remove("Old"));
    expect(box.read("base.py")).toBe("class Kept: ...\n");
  });

  test.each([
    ["hook", "a.py:L4", /a framework may call it/],
    ["started", "a.py:L6", /may have effects/],
    ["default", "a.py:L8", /it overrides a member/],
    ["on_save", "b.js:L3", /may be put together here/],
    ["handle", "c.js:L2", /its module is used as a whole/],
    ["Off", "a.ts:L1", /by their places/],
    ["width", "d.py:L4", /by their places/],
  ])("%s, which the program may need without naming it, is a doubt", async (name, row, cause) => {
    project.use({
      "a.py":
        "import atexit\nimport json\n@atexit.register\ndef hook():\n    pass\nstarted = print(1)\nclass E(json.JSONEncoder):\n    def default(self, o):\n        return 1\n",
      "b.js": 'class B {\n  on_save() {}\n  run(e) { this["on_" + e](); }\n}\nexports.handle = function () {};\n',
      "d.py":
        "from dataclasses import dataclass\n@dataclass\nclass Box:\n    width: int = 0\n    height: int = 0\nBox(1)\n",
      "c.js": 'const b = require("./b");\nb[process.argv[2]]();\n',
      "a.ts": "export enum State { Off, On }\n",
    });
    const { rows, preview } = await project.doubts("lsp_edit", remove(name));
    expect(rows).toEqual([row]);
    expect(preview).toMatch(cause);
  });
});
