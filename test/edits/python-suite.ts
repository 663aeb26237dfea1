import { describe, expect, test } from "vitest";
import { archive } from "../support/sandbox.ts";
import { confirmation, sharedProject, treeOf } from "./support.ts";
import { expectTrialsUnseen } from "./trial-suite.ts";

const PYPROJECT = { "pyproject.toml": '[project]\nname = "shop"\nversion = "0"\n' };

/** `judge` runs the project with Python itself, where there is one. */
export function pythonEdits(server, env = {}, judge = () => {}) {
  describe(`edits with ${server}`, () => {
    // Servers look for a src folder only as they start.
    const project = sharedProject({ ...PYPROJECT, "src/.keep": "" }, env);
    const expectFiles = (text) => {
      for (const [file, content] of Object.entries(archive(text))) expect(project.box.read(file), file).toBe(content);
      judge(project.box);
    };

    test("a rename covers __all__, re-exports and keeps aliases, and lists what it leaves", async () => {
      project.use(`
        --- shop/__init__.py
        from .cart import total as total
        __all__ = ["total"]
        --- shop/cart.py
        __all__ = ["total"]
        def total(items):
            """The total of the items."""
        --- shop/pay.py
        from shop import total
        from .cart import total as add
        total(add([]))
      `);
      const preview = await project.apply("lsp_rename", {
        file_path: "shop/cart.py",
        symbol: "total",
        new_name: "amount",
      });
      expect(preview).toMatch(
        /^leftover mentions 1: not changed\n.*\n {2}\(u0\) shop\/cart.py:L3 """The total of the items/m,
      );
      expectFiles(`
        --- shop/__init__.py
        from .cart import amount as amount
        __all__ = ["amount"]
        --- shop/cart.py
        __all__ = ["amount"]
        def amount(items):
            """The total of the items."""
        --- shop/pay.py
        from shop import amount
        from .cart import amount as add
        amount(add([]))
      `);
    });

    const SHAPES = `
      --- shapes.py
      import threading
      class Shape:
          def __init__(self): ...
          def area(self): ...
          def edge(self): ...
      class Square(Shape):
          def area(self): ...
          def side(self): ...
      class Field:
          def area(self): ...
      class Job(threading.Thread):
          def run(self): ...
      --- use.py
      from shapes import Field, Shape, Square
      class Circle(Shape):
          def area(self): return super().area()
      Square().area(), Circle().area(), Shape().area(), Field().area()
    `;

    test("a rename covers the whole family of overriding methods and their callers", async () => {
      const box = project.use(SHAPES);
      await project.apply("lsp_rename", { target: "Square.area", new_name: "size" });
      expect(box.read("use.py")).toContain(
        "size(self): return super().size()\nSquare().size(), Circle().size(), Shape().size(), Field().area()",
      );
      expect(box.read("shapes.py").match(/area|size/g)).toEqual(["size", "size", "area"]);
      judge(box);
    });

    test.each([
      [{ target: "Shape.area", new_name: "lambda" }, "is a keyword"],
      [{ target: "Shape.__init__", new_name: "start" }, "has a meaning of its own"],
      [{ target: "Shape.area", new_name: "edge" }, "it is taken by method edge"],
      [{ target: "Shape.edge", new_name: "side" }, "it would override, or be overridden by, method side"],
      [{ target: "Job.run", new_name: "work" }, "run belongs to a library"],
      [{ target: "shapes.py:L11:C22", new_name: "Task" }, "Thread belongs to a library"],
      [{ target: "shapes.py:L1:C9", new_name: "tasks" }, "threading belongs to a library"],
      [{ target: "use.py:L1:C7", new_name: "forms" }, "use lsp_move"],
    ])("%j is refused", async (args, message) => {
      project.use(SHAPES);
      expect(await project.fail("lsp_rename", args)).toContain(message);
    });

    test("an override of a library's method is refused when the base has a namesake that is no class", async () => {
      project.use({
        "echo.py": "import asyncio\nclass Echo(asyncio.Protocol):\n    def data_received(self, data): ...\n",
      });
      const answer = await project.fail("lsp_rename", { target: "Echo.data_received", new_name: "take" });
      expect(answer).toContain("data_received belongs to a library");
    });

    test("a name that is bound twice is one variable, and a field that a subclass sets is one field", async () => {
      const source = (fast, count) => `
        --- a.py
        try:
            def ${fast}(): ...
        except ImportError:
            def ${fast}(): ...
        def other(fast=${fast}): return other(fast=fast)
        class Base:
            def __init__(self): self.${count} = 0
        class Sub(Base):
            def reset(self): self.${count} = 1
        class Apart:
            def __init__(self): self.count = 2
        ${fast}(), Sub().${count}, Apart().count
      `;
      project.use(source("fast", "count"));
      await project.apply("lsp_rename", { target: "a.py:L2:C9", new_name: "quick" });
      await project.apply("lsp_rename", { target: "a.py:L7:C30", new_name: "tally" });
      expectFiles(source("quick", "tally"));
    });

    test("a field cannot take the name of one that its class or a subclass sets", async () => {
      project.use({
        "a.py": "class A:\n    def go(self): self.a = self.b = 0\nclass B(A):\n    def on(self): self.c = 0\n",
      });
      for (const new_name of ["b", "c"])
        expect(await project.fail("lsp_rename", { target: "a.py:L2:C24", new_name })).toContain(
          `a cannot be renamed to ${new_name}`,
        );
    });

    test("a local variable is not confused with an attribute that no server can bind", async () => {
      const box = project.use({ "a.py": "def read(row):\n    size = row.size\n    return size\n" });
      await project.apply("lsp_rename", { target: "a.py:L2:C5", new_name: "width" });
      expect(box.read("a.py")).toContain("width = row.size\n    return width");
    });

    test("a call that no server can bind is a doubt", async () => {
      project.use(`${SHAPES}\n      def untyped(thing): return thing.edge()\n`);
      const preview = await project.call("lsp_rename", { target: "Shape.edge", new_name: "border" });
      expect(preview).toMatch(/^unresolved 1: .*\n no server bound it\n {2}\(u0\) use.py:L\d+ def untyped/m);
      expect(await project.fail("lsp_confirm", { stage: confirmation(preview).stage })).toContain("1 doubt is open");
    });

    test("a BOM, an emoji, CRLF and Latin-1 all keep their bytes", async () => {
      const files = (name) => ({
        "a.py": `\uFEFFdef ${name}(): return "😀", ${name}, ${name}\r\n# mixed\n`,
        "b.py": `\uFEFFfrom a import ${name}\r\n"\u2028", ${name}()`,
        "c.py": Buffer.from(`# coding: latin-1\nfrom a import ${name}\n"\xe9\xe8", ${name}()\n`, "latin1"),
      });
      const expected = treeOf(project.use(files("amount")));
      project.use(files("total"));
      await project.apply("lsp_rename", { target: "total", new_name: "amount" });
      expect(treeOf(project.box)).toEqual(expected);
      judge(project.box);
    });

    test("a move between packages rewrites every form of import, the moved file's own too", async () => {
      project.use(`
        --- shop/__init__.py
        from . import cart, tax
        --- shop/tax.py
        RATE = 1
        --- shop/cart.py
        from . import tax
        from .tax import RATE
        def total(): return RATE + tax.RATE
        --- shop/deep/__init__.py
        from ..cart import *
        --- main.py
        import shop.cart
        import shop.cart as short
        from shop.cart import total
        from shop import (
            tax,  # kept
            cart,
        )
        def run(shop):
            if shop: from shop import cart as c, tax as t
            return shop.cart
        shop.cart.total(), short.total(), cart.total(), total(), "shop.cart.total"
      `);
      const preview = await project.apply("lsp_move", { from_path: "shop/cart.py", to_path: "shop/core/basket.py" });
      expect(project.box.read("shop/core/__init__.py")).toBe("");
      expect(preview).toMatch(/leftover mentions 1.*\n.*\n.*return shop.cart\n/);
      expectFiles(`
        --- shop/__init__.py
        from .core import basket
        from . import tax
        --- shop/core/basket.py
        from .. import tax
        from ..tax import RATE
        def total(): return RATE + tax.RATE
        --- shop/deep/__init__.py
        from ..core.basket import *
        --- main.py
        import shop.core.basket
        import shop.core.basket as short
        from shop.core.basket import total
        from shop.core import basket
        from shop import (
            tax,  # kept
        )
        def run(shop):
            if shop: from shop.core import basket as c; from shop import tax as t
            return shop.cart
        shop.core.basket.total(), short.total(), basket.total(), total(), "shop.core.basket.total"
      `);
    });

    test("a batch leaves its top-level package, and a package is renamed, in a src layout", async () => {
      const box = project.use(`
        --- src/shop/__init__.py
        from .main import main
        NAME = "shop"
        --- src/shop/main.py
        from .b import B
        def main(): ...
        --- src/shop/a.py
        from .b import B
        from .kit import tool
        A = B
        --- src/shop/b.py
        B = 1
        --- src/shop/kit/__init__.py
        --- src/shop/kit/tool.py
        from .. import b
        from . import other
        --- src/shop/kit/other.py
        --- tests/test_shop.py
        import shop.a
        from shop import main
        from shop.kit.tool import b
        main(), shop.a.A, shop.NAME, b.B
      `);
      const before = treeOf(box);
      const moves =
        "src/shop/a.py=>src/till/a.py,src/shop/b.py=>src/bee.py,src/shop/kit=>src/shop/tools,src/shop/main.py=>src/shop/cli.py";
      await project.apply("lsp_move", { moves });
      expectFiles(`
        --- src/shop/__init__.py
        from .cli import main
        NAME = "shop"
        --- src/shop/cli.py
        from bee import B
        def main(): ...
        --- src/till/a.py
        from bee import B
        from shop.tools import tool
        A = B
        --- src/shop/tools/tool.py
        import bee as b
        from . import other
        --- tests/test_shop.py
        import till.a, shop
        from shop import main
        from shop.tools.tool import b
        main(), till.a.A, shop.NAME, b.B
      `);
      await project.call("lsp_confirm", { action: "undo" });
      expect(treeOf(box)).toEqual(before);
    });

    test("imports that cannot name the new path are listed", async () => {
      project.use({ "cart.py": "total = 1\n", "pay.py": "from cart import total\n" });
      const preview = await project.call("lsp_move", { from_path: "cart.py", to_path: "old-code/cart.py" });
      expect(preview).toContain(
        " an import that cannot be rewritten, and would break\n  (u0) pay.py:L1 from cart import total",
      );
      expect(preview).toMatch(/^new errors 1 /m);
      expect(await project.fail("lsp_confirm", { stage: confirmation(preview).stage })).toContain("1 doubt is open");
    });

    test("an import that only a run-time path could resolve is listed", async () => {
      project.use({ "lib/cart.py": "total = 1\n", "tests/test_cart.py": "import cart\n" });
      const preview = await project.call("lsp_move", { from_path: "lib/cart.py", to_path: "lib/basket.py" });
      expect(preview).toContain("would break\n  (u0) tests/test_cart.py:L1 import cart");
    });

    test("a quick fix adds a missing import", async () => {
      const box = project.use({ "cart.py": "def grand_total(): ...\n", "pay.py": "grand_total()\n" });
      const [target] = /\(d\d+\)/.exec(await project.call("lsp_diagnostics", { file_path: "cart.py,pay.py" }));
      await project.apply("lsp_fix", { target });
      expect(box.read("pay.py")).toMatch(/^from cart import grand_total\n+grand_total\(\)\n$/);
      judge(box);
    });

    test("another agent never sees a preview's text", async () => {
      project.use({ "cart.py": "def total(): ...\n", "pay.py": "from cart import total\ntotal()\n" });
      const symbol = { file_path: "cart.py", symbol: "total" };
      const previews = [
        ["lsp_rename", { ...symbol, new_name: "amount" }],
        ["lsp_move", { from_path: "cart.py", to_path: "basket.py" }],
      ];
      await expectTrialsUnseen(project, previews, { symbol, file: "pay.py" });
    });
  });
}
