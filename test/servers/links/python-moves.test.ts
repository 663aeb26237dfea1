import { expect, test } from "vitest";
import { archive } from "../../support/sandbox.ts";
import { commandFor, withEachServer } from "./python-suite.ts";

withEachServer((project) => {
  /** In the archive, `«old|new»` is text that the move must change. */
  async function expectMove(from_path, to_path, text) {
    const [before, after] = ["$1", "$2"].map((side) => archive(text.replace(/«(.*?)\|(.*?)»/g, side)));
    const box = project.use(before);
    await project.keepsWorking(commandFor(before), "lsp_move", { from_path, to_path });
    expect(Object.fromEntries(Object.keys(after).map((file) => [file, box.read(file)]))).toEqual(after);
  }

  test("a renamed module takes its new name at its uses, in strings and in settings", () =>
    expectMove(
      "shop/cart.py",
      "shop/basket.py",
      `
      --- shop/__init__.py
      __all__ = ["«cart|basket»"]
      --- shop/«cart|basket».py
      import logging
      log = logging.getLogger(__name__)
      def total(): return 1
      --- shop/«cart|basket».pyi
      import logging
      log: logging.Logger
      def total() -> int: ...
      --- shop/clash.py
      from . import «cart|basket as cart»
      basket = cart.total()
      --- shop/patched.py
      from . import «cart|basket as cart»
      --- setup.cfg
      [options.entry_points]
      console_scripts =
          cart = shop.«cart|basket»:total
      --- main.py
      import importlib, logging
      from unittest.mock import patch
      from shop import «cart|basket», clash
      def count(cart): return cart
      with patch("shop.«cart|basket».total", return_value=2), patch("shop.patched.cart.log"):
          print(«cart|basket».total(), clash.basket, importlib.import_module('shop.«cart|basket»').total())
      print(logging.getLogger("shop.«cart|basket»") is «cart|basket».log, count(cart="cart"))
    `,
    ));

  test("a move rewrites a notebook's imports", () =>
    expectMove(
      "data.py",
      "rows.py",
      `
      --- «data|rows».py
      def load(): return [1]
      --- study.ipynb
      {"cells": [
       {"cell_type": "code", "metadata": {}, "outputs": [{"text": ["data"]}], "source": ["!ls data\\n", "import «data|rows»"]},
       {"cell_type": "code", "metadata": {}, "source": "from «data|rows» import load\\nprint(\\"\\u00e9\\", load())\\n«data|rows».load()"}
      ]}
    `,
    ));

  test("a folder that is named like a library leaves its imports alone", () =>
    expectMove(
      "checks/typing",
      "checks/types",
      `
      --- checks/«typing|types»/sample.py
      --- checks/run.py
      import typing
      from typing import Any
      --- main.py
      import checks.run
    `,
    ));

  test("a lookup of the module, an import through a mirror of its package, and a sentence in settings are in doubt", async () => {
    project.use({
      "shop/__init__.py": "",
      "shop/cart.py": "",
      "mirror/__init__.py": "",
      "pytest.ini": "[pytest]\nfilterwarnings = ignore:The shop.cart module is old\n",
      "main.py": 'import shop, os.path\nimport mirror.cart\nprint(hasattr(shop, "cart"), hasattr(os, "cart"))\n',
    });
    const { rows } = await project.doubts("lsp_move", { from_path: "shop/cart.py", to_path: "shop/basket.py" });
    expect(rows.sort()).toEqual(["main.py:L2", "main.py:L3", "pytest.ini:L2"]);
  });

  test("a pattern that spells the module is in doubt, and can be included", async () => {
    const source = (name) =>
      `import re\nfrom shop.${name} import Cart\nprint(re.match(r"<shop\\.${name}\\.Cart ", repr(Cart())))\n`;
    const box = project.use({ "shop/__init__.py": "", "shop/cart.py": "class Cart: ...\n", "main.py": source("cart") });
    const { rows, settle } = await project.doubts("lsp_move", { from_path: "shop/cart.py", to_path: "shop/basket.py" });
    expect(rows).toEqual(["main.py:L3"]);
    await settle({ include: "unresolved" });
    expect(box.read("main.py")).toBe(source("basket"));
  });

  test("what depends on a file's folder or name is in doubt", async () => {
    project.use(`
      --- shop/__init__.py
      --- shop/pages.py
      from importlib import resources
      from pathlib import Path
      HERE = Path(__file__).parent
      FILES = resources.files(__package__)
      --- shop/load.py
      import importlib
      def load(name): return importlib.import_module(f"shop.{name}")
      --- pytest.ini
      [pytest]
      testpaths = tests
      norecursedirs =
          tests/samples
      --- tests/test_plain.py
      def test_plain(): ...
      --- tests/conftest.py
      import pytest
      @pytest.fixture
      def cart(): ...
      --- tests/test_cart.py
      def test_cart(cart): ...
      --- tests/test_names.py
      def test_name(): assert "test_names.test_name" in __name__
    `);
    const rows = async (from_path, to_path) => (await project.doubts("lsp_move", { from_path, to_path })).rows.sort();
    expect(await rows("shop/pages.py", "shop/web/pages.py")).toEqual([
      "shop/load.py:L2",
      "shop/pages.py:L3",
      "shop/pages.py:L4",
    ]);
    expect(await rows("tests/test_cart.py", "checks/test_cart.py")).toEqual(["pytest.ini:L2", "tests/test_cart.py:L1"]);
    expect(await rows("tests/test_cart.py", "tests/cart.py")).toEqual(["tests/test_cart.py:L1"]);
    expect(await rows("tests/test_names.py", "tests/test_words.py")).toEqual(["tests/test_names.py:L1"]);
    for (const folder of ["tests/samples", "shop"])
      expect(await rows("tests/test_plain.py", `${folder}/test_plain.py`)).toContain("tests/test_plain.py:L1");
    await project.apply("lsp_move", { from_path: "tests/test_plain.py", to_path: "tests/unit/test_plain.py" });
    expect(await rows("tests/conftest.py", "tests/fixtures.py")).toEqual(["tests/conftest.py:L1"]);
  });
});
