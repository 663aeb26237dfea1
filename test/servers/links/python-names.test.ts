import { expect, test } from "vitest";
import { commandFor, renames, withEachServer } from "./python-suite.ts";

withEachServer((project, server) => {
  renames(project, {
    "what syntax rules out is no doubt": `
      --- text.py
      def ‸truncate(s): return s
      --- use.py
      import text
      def cut(file, truncate=False):
          file.truncate(truncate=truncate)
          return text.§truncate({"truncate": 1}["truncate"])
    `,
    "a method is not a bare name, a module's function or a missing package's": `
      --- use.py
      import os
      import absent  # type: ignore
      class Cart:
          def ‸remove(self): ...
      def go(remove):
          remove(), os.remove("a"), absent.remove(), absent.Client("x").remove(), Cart().§remove()
    `,
    "a module that is passed around may be the receiver": `
      --- text.py
      def ‸truncate(s): return s
      --- main.py
      import text
      def cut(tools): return tools.truncate("a")¿
      list(map(cut, [text]))
    `,
    "stubs, twins and fallbacks": `
      --- posix_io.py
      def ‸wait(): return 1
      --- posix_io.pyi
      def §wait() -> int: ...
      --- win_io.py
      def §wait(): return 2
      --- main.py
      import sys
      if sys.platform == "win32":
          from win_io import §wait
          import posix_io
          print(§wait(), posix_io.§wait())
      else:
          from posix_io import §wait
      print(§wait())
    `,
    "a property, its setter, a slot and a mixin": `
      --- main.py
      class Shown:
          def show(self): return self.§value  # type: ignore
      class Coin(Shown):
          @property
          def ‸value(self): return self._v
          @§value.setter
          def §value(self, value): self._v = value
      class Note(Shown):
          __slots__ = ["§value"]
          def __init__(self): self.§value = 5
      class Apart:
          __slots__ = ("value",)
          def __init__(self): self.value = 1
      c = Coin()
      c.§value = 2
      print(c.show(), Note().show(), hasattr(c, "§value"), getattr(Apart(), "value"))
    `,
    "both members of a union": `
      --- main.py
      class Cat:
          def ‸speak(self): return "a"
      class Dog:
          def §speak(self): return "b"
      def hear(pet: Cat | Dog): print(pet.§speak())
      hear(Cat()), hear(Dog())
    `,
    "a receiver that may also be a library's module is in doubt": `
      --- tools.py
      def ‸floor(n): return int(n)
      --- main.py
      import math, tools
      def check(module): print(module.floor(1.5))¿
      check(math), check(tools)
    `,
    "a listing of the module's names is in doubt": `
      --- tools.py
      def ‸double(n): return 2 * n
      --- other.py
      --- main.py
      import other, tools
      print(sorted(vars(tools)))¿
      print(dir(other))
    `,
    "a variable that copies the function keeps its name": `
      --- tools.py
      def ‸double(n): return 2 * n
      --- main.py
      import tools
      def show():
          double = tools.§double
          print(double(1))
      show()
    `,
    "an example's own docstring does not end it": `
      --- main.py
      def ‸double(n):
          """
          >>> class Box:
          ...     '''A box.'''
          ...     size = §double(1)
          >>> §double(2)"""
          return 2 * n
    `,
    "a protocol's implementer is in doubt": `
      --- main.py
      from typing import Protocol
      class Store(Protocol):
          def ‸save(self): ...
          def load(self): ...
      class Disk:
          def save(self): ...¿
          def load(self): ...
      class Game:
          def save(self): ...
    `,
    "a test's fake is in doubt": `
      --- main.py
      class Repo:
          def ‸save(self): ...
      class Spy:
          def save(self): ...¿
      def run(repo: Repo): repo.save()
      run(Spy())  # type: ignore
    `,
    "patches, exports, entry points and doctests": `
      --- shop/__init__.py
      from .rates import §fetch
      __all__ = []
      __all__ += ["§fetch"]
      --- shop/rates.py
      def ‸fetch():
          """
          >>> §fetch()
          1
          >>> from shop import rates
          >>> rates.§fetch() + 1
          2
          """
          return 1
      --- shop/other.py
      def fetch(): return 0
      --- setup.cfg
      [options.entry_points]
      console_scripts =
          fetch = shop.rates:§fetch
          other = shop.other:fetch
      --- main.py
      import doctest
      from unittest import mock
      import shop
      from shop import other, rates as r
      with mock.patch(
          'shop.§fetch', return_value=2), mock.patch("shop.other.fetch"), mock.patch.object(other, "fetch"):
          print(shop.§fetch())
      with mock.patch.object(r, "§fetch", return_value=3), mock.patch("shop.rates.§fetch", return_value=4):
          print(r.§fetch())
      with mock.patch.multiple(r, §fetch=lambda: 5), mock.patch.multiple(other, fetch=None): print(r.§fetch())
      print(doctest.testmod(r))
    `,
    "a class in forward references and patched paths": `
      --- cart.py
      from typing import TypeVar, cast
      T = TypeVar("T", bound="§Cart")
      class ‸Cart:
          def total(self) -> "list[§Cart]": return cast("list[§Cart]", [])
      --- main.py
      from unittest.mock import patch
      import cart
      with patch("cart.§Cart.total", return_value=1): print(cart.§Cart().total())
    `,
    "fixtures, started from a test's parameter": `
      --- conftest.py
      import pytest
      @pytest.fixture
      def §cart(): return [1]
      @pytest.fixture
      def full(§cart): return §cart + [2]
      --- deep/conftest.py
      import pytest
      @pytest.fixture(name="§cart")
      def deeper(§cart): return §cart * 2
      --- deep/test_deep.py
      import pytest
      @pytest.mark.usefixtures("§cart")
      def test_deep(request): assert request.getfixturevalue("§cart") == [1, 1]
      --- test_cart.py
      def helper(cart): return cart
      class TestCart:
          def test_size(self, ‸cart, full): assert helper(cart=§cart) == full[:1]
    `,
    "a parametrized name, and a method of a fixture's value": `
      --- conftest.py
      --- test_sum.py
      import pytest
      @pytest.mark.parametrize("a, §want", [(1, 1)])
      class TestSum:
          def test_one(self, a, ‸want): assert a == §want
          def test_two(self, a, §want): assert a == §want
      @pytest.mark.parametrize(("a", "want"), [(1, 1)])
      def test_apart(a, want): assert a == want
    `,
    "a method of what a fixture gives": `
      --- shop.py
      class Till:
          def ‸ring(self): return 1
      class Bell:
          def ring(self): return 2
      --- conftest.py
      import pytest, shop
      @pytest.fixture
      def till(): yield shop.Till()
      @pytest.fixture
      def bell(): return shop.Bell()
      --- test_till.py
      def test_ring(till, bell, monkeypatch):
          assert (till.§ring(), bell.ring()) == (1, 2)
          monkeypatch.setattr(till, "§ring", lambda: 3)
          monkeypatch.setattr("shop.Till.§ring", lambda self: 3)
    `,
    "a method of an untyped parameter whose callers are known": `
      --- main.py
      class Store:
          def ‸add(self): return 1
      class Bag:
          def add(self): return 2
      def fill(store): return store.§add()
      def pack(bag): return bag.add()
      print(fill(Store()), fill(store=Store()), pack(Bag()))
    `,
    "a test's stand-in for a library's class is at risk": `
      --- test_points.py
      def test_point(monkeypatch):
          class Point:
              ‸group = "a"¿
          monkeypatch.setattr("importlib.metadata.entry_points", lambda: [Point()])
    `,
    "a string that nothing can look up is no doubt": `
      --- main.py
      def ‸post(): return 1
      def send(method): return method
      POST = "post"
      print(§post(), send("post"), POST)
    `,
    "a string that the module may be searched for is in doubt": `
      --- main.py
      def ‸post(): return 1
      STEPS = ["post"]¿
      print([globals()[step]() for step in STEPS])
    `,
    "a fixture that only subclasses declare": `
      --- conftest.py
      --- test_base.py
      import pytest
      class Shared:
          def test_size(self, §box): assert §box
      class TestList(Shared):
          @pytest.fixture
          def ‸box(self): return [1]
      class TestSet(Shared):
          @pytest.fixture
          def §box(self): return {1}
    `,
    "a mocked module, and names in one string, are in doubt": `
      --- rates.py
      __all__ = "fetch other".split()¿
      def ‸fetch(): return 1
      --- main.py
      from unittest.mock import patch
      with patch("shop.rates") as mocked, patch.multiple("rates", fetch=None):
          mocked.fetch.return_value = 2¿
    `,
    "a private name that is made from a public one is at risk": `
      --- main.py
      def ‸_post(): return 1
      def __getattr__(name):
          if name in {"post"}:
              return globals()[f"_{name}"]¿
    `,
    "a built-in fixture is at risk": `
      --- test_files.py
      def test_empty(‸tmp_path): assert tmp_path¿
    `,
    "a method that is found by its prefix is at risk": `
      --- main.py
      import ast
      class Names(ast.NodeVisitor):
          def ‸visit_Nothing(self, node): ...¿
          def pick(self, kind): return getattr(self, f"visit_{kind}")¿
    `,
    "a command's parameter is at risk": `
      --- main.py
      import typer  # type: ignore
      app = typer.Typer()
      @app.command()
      def greet(‸dry_run: bool = False): print(dry_run)¿
    `,
    "an enum member whose name is data is at risk": `
      --- main.py
      import enum
      class Colour(enum.Enum):
          ‸RED = 1¿
      print(Colour["RED"], Colour[input()])
    `,
    "a repr that a test spells is in doubt": `
      --- test_repr.py
      class ‸Coin:
          def __repr__(self): return f"<{type(self).__name__} 1>"
      def test_repr(): assert repr(Coin()) == "<Coin 1>"¿
    `,
    "a label that a test expects to be made of a class's name is in doubt": `
      --- test_label.py
      import pytest
      class ‸OrderItem: ...
      def label(kind): return kind.__name__.upper()
      @pytest.mark.parametrize("kind, text", [(int, "INT"), (OrderItem, "ORDERITEM")])¿
      def test_label(kind, text): assert label(kind) == text
      def test_other(): assert isinstance(OrderItem(), OrderItem), "orderitem"
    `,
    "a notebook's code cells, and not its prose or outputs": `
      --- data.py
      def ‸load(): return [1]
      --- study.ipynb
      {"cells": [
       {"cell_type": "markdown", "metadata": {}, "source": ["load"]},
       {"cell_type": "code", "metadata": {}, "outputs": [{"text": ["load"]}], "source": ["%matplotlib inline\\n", "from data import §load\\n", "import json"]},
       {"cell_type": "code", "metadata": {}, "outputs": [], "source": "print(\\"\\u00e9\\", §load(), json.load.__name__)\\n%time print(§load())"}
      ], "metadata": {}, "nbformat": 4}
    `,
  });

  test("a fixture's references are the tests that ask for it, and a notebook's use is one", async () => {
    project.use({
      "conftest.py": "import pytest\n@pytest.fixture\ndef cart(): ...\ndef load(): ...\n",
      "test_cart.py": "def test_size(cart): ...\ndef helper(cart): ...\n",
      "study.ipynb":
        '{"cells": [{"cell_type": "code", "metadata": {}, "source": "import conftest\\nconftest.load()"}]}',
    });
    const refs = await project.call("lsp_refs", { target: "conftest.py:L3" });
    expect(refs).toMatch(/refs 2 in 2 files[\s\S]*def test_size/);
    expect(refs).not.toMatch(/helper|unresolved/);
    expect(await project.call("lsp_refs", { target: "conftest.py:L4" })).toMatch(/refs 2 in 2 files[\s\S]*study.ipynb/);
  });

  test("a library's import keeps its name when its fallback is renamed", async () => {
    const source = (imported, name) =>
      `try:\n    from math import ${imported}\nexcept ImportError:\n    def ${name}(x): return 0\nprint(${name}(1.5))\n`;
    const box = project.use({ "main.py": source("floor", "floor") });
    const args = { target: "main.py:L4:C9", new_name: "down" };
    // basedpyright declines to rename a name that a library declares too.
    if (server === "basedpyright") return expect(await project.fail("lsp_rename", args)).toContain("gave 0 edits");
    await project.keepsWorking(commandFor({ "main.py": "" }), "lsp_rename", args);
    expect(box.read("main.py")).toBe(source("floor as down", "down"));
  });

  test("a test that loses its prefix is at risk", async () => {
    project.use({ "test_cart.py": "def test_size(): ...\n" });
    const { rows } = await project.doubts("lsp_rename", { target: "test_size", new_name: "size" });
    expect(rows).toEqual(["test_cart.py:L1"]);
    await project.apply("lsp_rename", { target: "test_size", new_name: "test_length" });
  });
});
