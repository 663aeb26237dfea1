import { expect, test } from "vitest";
import { rows } from "../support/sandbox.ts";
import { sharedProject, testsIn, withoutHandles } from "./project.ts";

const project = sharedProject(`
  --- pyproject.toml
  [project]
  name = "shop"
  scripts = { shop = "shop.pay:main" }
  [tool.pytest.ini_options]
  pythonpath = ["src"]
  --- README.md
  A shop.
  --- src/shop/__init__.py
  from .cart import Cart, total as sum_up
  from .text import *
  --- src/shop/cart.py
  from typing import overload

  from .tax import rate


  def total(items):
      return sum(items) * rate()


  def count(items):
      return len(items)


  class Cart:
      def __len__(self):
          return 1

      def due(self):
          return total([1])


  @overload
  def pick(key: int) -> int: ...
  @overload
  def pick(key: str) -> str: ...
  def pick(key):
      return key
  --- src/shop/tax.py
  def rate():
      return 2


  def levels():
      return [3]


  LEVELS = levels()
  --- src/shop/text.py
  def shout(text):
      """Unlike whisper, it is loud."""
      return text.upper()


  def whisper(text):
      return text.lower()
  --- src/shop/pay.py
  from shop import cart


  def main():
      print(cart.pick(1), cart.pick("a"))
      return cart.Cart().due()
  --- src/shop/plugins/__init__.py
  --- src/shop/plugins/base.py
  class Plugin:
      known = []

      def __init_subclass__(cls):
          Plugin.known.append(cls)
  --- src/shop/plugins/all.py
  from . import gift
  from .base import Plugin
  --- src/shop/plugins/gift.py
  from .base import Plugin


  class Gift(Plugin):
      def run(self):
          return 4
  --- src/shop/plugins/named.py
  def run():
      return 5
  --- src/shop/plugins/unseen.py
  def run():
      return 6
  --- examples/demo.py
  from shop.cart import count

  print(count([7]))
  --- tests/conftest.py
  from fixtures import quiet
  --- tests/expected.txt
  9
  --- tests/fixtures.py
  import pytest
  from shop.text import whisper


  @pytest.fixture
  def quiet():
      return whisper("A")
  --- tests/test_total.py
  import shop

  def test_total(): assert shop.sum_up([1])
  --- tests/test_count.py
  from shop.cart import (
      count,  # (the only one)
  )

  def test_count(): assert count([1])
  --- tests/test_pay.py
  def test_main():
      from shop.pay import main
      assert main()
  --- tests/test_shout.py
  from shop import shout

  def test_shout(): assert shout("a")
  --- tests/test_fixture.py
  def test_quiet(quiet): assert quiet
  --- tests/test_plugins.py
  from shop.plugins.all import Plugin

  def test_all(): assert all(one().run() for one in Plugin.known)
  --- tests/deep/conftest.py
  LIMIT = 8
  --- tests/deep/test_named.py
  import importlib

  def test_named(): assert importlib.import_module("shop.plugins.named").run()
`);
const ALL = ["count", "fixture", "named", "pay", "plugins", "shout", "total"];

test("a diff's symbols, callers, public exports and tests", async () => {
  project.edit("src/shop/cart.py", "def total(items):", "def total(\n    items,\n    extra=0,\n):");
  project.edit("src/shop/cart.py", "def count(", "def size(");
  project.edit("src/shop/tax.py", "return 2", "return 3");
  project.edit("src/shop/text.py", "def whisper", "# Softly.\ndef whisper");
  project.edit("README.md", "A shop", "The shop");
  expect(withoutHandles(await project.call("lsp_impact"))).toMatchInlineSnapshot(`
    "[basedpyright textDocument/references]
    4 files changed since the last commit; symbols: 1 removed, 2 changed, 1 added
    public in shop: total
    src/shop/cart.py
      was L10 removed function count — def count(items)
      L6 signature of function total — def total(items, extra=0) (was def total(items))
      L13 added function size — def size(items)
    src/shop/tax.py
      L1 body of function rate — def rate()
    only comments or layout changed: src/shop/text.py
    other files: README.md
    count is removed, and its name is still spelled in 4 places
      examples/demo.py:L1 from shop.cart import count
      examples/demo.py:L3 print(count([7]))
      tests/test_count.py:L2 count,  # (the only one)
      ... +1 more; a text search lists them.
    callers 2, and 1 use in 1 file of tests
      src/shop/cart.py:L22 Cart::due uses total — return total([1])
      src/shop/cart.py:L10 total uses rate — return sum(items) * rate()
      src/shop/pay.py:L6 main through Cart::due — return cart.Cart().due()
    tests 3 of 7 files
      tests/test_count.py
      tests/test_pay.py
      tests/test_total.py
    run: python -m pytest tests/test_count.py tests/test_pay.py tests/test_total.py"
  `);
});

test.each([
  ["a function, through an alias and a method", "cart.py", "sum(items)", "max(items)", ["pay", "total"]],
  ["a function beside it", "cart.py", "len(items)", "1", ["count"]],
  ["a method that no code spells", "cart.py", "return 1", "return 0", ["pay"]],
  ["a function behind a star import", "text.py", "upper", "title", ["shout"]],
  ["a function that a fixture calls", "text.py", "lower", "title", ["fixture"]],
  ["an import", "cart.py", "from .tax import rate", "from .text import shout as rate", ["pay", "total"]],
  ["a function that runs on import", "tax.py", "[3]", "[4]", ALL],
  ["a class that its base registers", "plugins/gift.py", "4", "0", ["plugins"]],
  ["a module that a string names", "plugins/named.py", "5", "0", ["named"]],
])("a change in %s selects its tests", async (_, file, from, to, expected) => {
  project.edit(`src/shop/${file}`, from, to);
  const answer = await project.call("lsp_impact");
  expect(testsIn(answer)).toEqual(expected);
  expect(answer).not.toContain("widened");
});

test.each([
  ["tests/deep/conftest.py", "8", ["named"], "applies to all the tests below its folder"],
  ["tests/expected.txt", "9", ALL, "is a setting or data"],
  ["pyproject.toml", "src", ALL, "is a setting or data"],
  ["src/shop/plugins/unseen.py", "6", ALL, "is imported by no test"],
])("a change in %s widens the set, and says why", async (file, from, expected, why) => {
  project.edit(file, from, "0");
  const answer = await project.call("lsp_impact");
  expect(testsIn(answer)).toEqual(expected);
  expect(answer).toContain(`widened: ${file} ${why}`);
});

test("a test that starts a program runs for any change of code, but not for a document", async () => {
  project.box
    .write({ "tests/test_cli.py": 'import subprocess\n\ndef test_cli(): subprocess.run(["till"])\n' })
    .commit();
  project.edit("README.md", "A shop", "The shop");
  expect(await project.call("lsp_impact")).toContain("tests 0 of 8 files");
  project.edit("examples/demo.py", "7", "0");
  const answer = await project.call("lsp_impact");
  expect(testsIn(answer)).toEqual(["cli"]);
  expect(answer).toContain("widened: tests/test_cli.py may run any code");
});

test("a deleted file still has its importers, and a path is quoted for the shell", async () => {
  project.box
    .write({ "tests/test_it's $on.py": "\uFEFFimport shop.pay\r\n\r\ndef test_on(): shop.pay.main()\r\n" })
    .commit();
  project.box.write({ "src/shop/pay.py": null });
  const answer = await project.call("lsp_impact");
  expect(answer).toContain("was L4 removed function main");
  expect(answer).toContain(`run: python -m pytest "tests/test_it's \\$on.py" tests/test_pay.py`);
});

test("a file that cannot be read has lost no symbol, and the answer says that it was skipped", async () => {
  project.edit("src/shop/pay.py", "main", "\0");
  const answer = await project.call("lsp_impact");
  expect(answer).toMatch(/^incomplete: 1 file skipped as binary.*src\/shop\/pay.py$.*symbols: none/ms);
  expect(testsIn(answer)).toEqual(["pay"]);
});

test("since takes a revision or a range, and a target takes the place of a diff", async () => {
  expect(await project.call("lsp_impact")).toContain("No changes since the last commit.");
  project.edit("src/shop/cart.py", "len(items)", "1");
  project.box.commit();
  project.edit("src/shop/text.py", "upper", "title");
  const tests = async (args) => testsIn(await project.call("lsp_impact", args));
  expect(await tests({ since: "HEAD~1" })).toEqual(["count", "shout"]);
  expect(await tests({ since: "start..HEAD" })).toEqual(["count"]);
  expect(await tests({ since: "start...HEAD" })).toEqual(["count"]);
  expect(await tests({ target: "rate" })).toEqual(["pay", "total"]);
  expect(await tests({ target: "pay.py" })).toEqual(["pay"]);
  for (const since of ["nowhere", "--output=x", "HEAD..--all"])
    expect(await project.fail("lsp_impact", { since })).toContain(`git finds no revision ${since} `);
  expect(await project.fail("lsp_impact", { since: "HEAD", target: "rate" })).toContain("not both");
});

test("references list tests last, follow a pattern, and give a file's importers", async () => {
  project.box.write({ "work.py": "from shop.cart import count\n" });
  const refs = async (args) => rows(await project.call("lsp_refs", args));
  const [example, own, tests] = [
    ["examples/demo.py:L1", "examples/demo.py:L3"],
    ["src/shop/cart.py:L10", "work.py:L1"],
    ["tests/test_count.py:L2", "tests/test_count.py:L5"],
  ];
  expect(await refs({ target: "count" })).toEqual([...example, ...own, ...tests]);
  expect(await refs({ target: "count", pattern: "!tests,!examples/**" })).toEqual(own);
  expect(await project.call("lsp_refs", { target: "count", pattern: "test_*.py" })).toContain(
    "refs 6 in 4 files; 2 in test_*.py",
  );
  expect(await refs({ target: "cart.py" })).toEqual([
    "examples/demo.py:L1",
    "src/shop/__init__.py:L1",
    "src/shop/pay.py:L1",
    "work.py:L1",
    "tests/test_count.py:L1",
  ]);
  expect(await project.call("lsp_refs", { file_path: "work.py" })).toContain("No importers for work.py.");
});

test("a call tree counts library calls, merges overloads and pages", async () => {
  const calls = async (args) =>
    withoutHandles(await project.call("lsp_calls", { target: "main", direction: "out", ...args }));
  const plain = await calls({});
  expect(plain.match(/ pick —/g)).toHaveLength(1);
  expect(plain).toMatch(/^callees 3$.*\+1 in libraries/ms);
  expect(await calls({ libraries: true })).toContain("function print");
  expect(await calls({ max_depth: 2, max_edges: 3 })).toContain("pass offset 3");
  expect(await calls({ max_depth: 2, max_edges: 3, offset: 3 })).toMatch(
    /^(?!.* pick —).*\n {2}method due[^\n]*\n {4}function total/s,
  );
  expect(await calls({ pattern: "!cart.py" })).toMatch(/callees 0\n.*\+3 outside the pattern/s);
});
