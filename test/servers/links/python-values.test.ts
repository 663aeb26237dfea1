import { expect, test } from "vitest";
import { renames, withEachServer } from "./python-suite.ts";

withEachServer((project) => {
  test("a method that an abstract collection requires is not renamed unasked", async () => {
    project.use({
      "main.py": "from collections.abc import MutableSet\nclass Bag(MutableSet):\n    def discard(self, value): ...\n",
    });
    const { text } = await project.attempt("lsp_rename", { target: "Bag.discard", new_name: "drop" });
    expect(text).toMatch(/belongs to a library|its abstract base class requires it/);
  });

  renames(project, {
    "a receiver from a fixture's params": `
      --- conftest.py
      --- test_cart.py
      import pytest
      class Cart:
          def ‸total(self): return 1
      class Bill(int):
          def total(self): return 1
      @pytest.fixture(params=[Cart, pytest.param(Cart)])
      def cart(request): return request.param()
      @pytest.fixture(params=[Bill])
      def bill(request): return request.param()
      def test_total(cart, bill): assert cart.§total() == bill.total()
    `,
    "a receiver from a type comment, a quoted type and a loop": `
      --- conftest.py
      --- test_cart.py
      import pytest
      class Item:
          ‸price = 1
      class Cart:
          def __init__(self):
              self.items = {}  # type: dict[str, Item]
              self.spare: "list[Item]" = [Item()]
              self.items.update(a=Item())
      @pytest.fixture
      def cart(): return Cart()
      def test_price(cart):
          assert cart.items["a"].§price == cart.spare[0].§price
          assert all(item.§price for item in cart.items.values())
          assert [getattr(base, "§price", 0) for base in reversed(Item.__mro__)] == [0, 1]
    `,
    "a receiver whose type its function's decorator demands": `
      --- main.py
      from typing import Callable, Concatenate
      class Context:
          def ‸invoke(self): return 1
      class Group(int):
          def invoke(self): return 2
      def with_context[**P](function: Callable[Concatenate[Context, P], int]): return lambda: function(Context())  # type: ignore
      def with_group(function: Callable[[Group], int]): return lambda: function(Group())
      @with_context
      def first(context): return context.§invoke()
      @with_group
      def second(group): return group.invoke()
      print(first(), second())
    `,
    "a string is no member's name while only other objects are searched": `
      --- main.py
      class Shell:
          ‸cli = 1
      class Stream:
          def __init__(self, name): self.name = name
          def option(self, key): return getattr(self, key, None)
      class Wrapper(Shell):
          def __getattr__(self, key): return getattr(Shell(), key)
      print(Stream("cli").name, Shell.§cli)
    `,
    "a string may be a member's name once its class is searched": `
      --- main.py
      class Shell:
          ‸cli = 1
      def option(shell: Shell, key): return getattr(shell, key)
      print(option(Shell(), "cli"))¿
    `,
    "a class's name is no function's, and one test file's class is not in another's output": `
      --- conftest.py
      --- test_one.py
      def ‸stamp(): return 1
      def test_kinds(): assert {"stamp": §stamp} and type(1).__name__
      --- test_other.py
      def test_hint(): assert "try stamp()" != ""
    `,
    "a schema's field is in doubt beside the attribute that it reads": `
      --- main.py
      class Declares(type): ...
      class User:
          def __init__(self): self.‸email = "a"
      class UserSchema(metaclass=Declares):
          email = str()¿
    `,
    "an example in a document that the project runs is in doubt": `
      --- pytest.ini
      [pytest]
      addopts = --doctest-glob=*.md
      --- cart.py
      def ‸total(): return 1
      --- README.md
      The total is one:
      >>> cart.total()¿
    `,
    "a member that its metaclass sets and reads": `
      --- main.py
      class Maker(type):
          def __init__(cls, *args):
              cls.§hooks = [1]
          def count(cls): return len(cls.§hooks)
      class Base(metaclass=Maker): ...
      class Schema(Base):
          def run(self): return self.§hooks
          def __init__(self): self.‸hooks = self.§hooks + [2]
      print(Schema().run(), Schema.count())
    `,
    "a name that a repr returns is no lookup": `
      --- main.py
      class Text:
          def __repr__(self): return "TEXT"
      ‸TEXT = Text()
      print(§TEXT, len(globals()))
    `,
    "a receiver in code that a server takes for unreachable": `
      --- main.py
      from contextlib import AbstractContextManager
      class Scope(AbstractContextManager):
          def __exit__(self, *args) -> "bool | None": return True
          def ‸enter(self): return 1
      def run() -> None:
          scope = Scope()
          with scope:
              raise ValueError
          print(scope.§enter())
      run()
    `,
    "a receiver that is declared as a library's base class, and asserted to be more": `
      --- conftest.py
      --- test_errors.py
      import pytest
      class Failure(Exception):
          def ‸explain(self): return 1
      class Result:
          error: BaseException = Failure()
      @pytest.fixture
      def result(): return Result()
      def test_explain(result):
          assert isinstance(result.error, Failure)
          assert result.error.§explain()
    `,
    "a receiver that is declared as a library's base class is in doubt": `
      --- main.py
      class Failure(Exception):
          def ‸explain(self): return 1
      def show(error: Exception): return error.explain()¿
    `,
    "a stand-in among the tests' helpers is at risk": `
      --- store.py
      import json
      def save(module=json): return json.dumps(1)
      --- tests/base.py
      class plain:
          @staticmethod
          def ‸dumps(value): return "1"¿
      MODULES = [plain]
    `,
    "what a decorator has made of a function is in doubt": `
      --- main.py
      import typing
      class Group:
          def ‸add(self): return 1
      def group(function) -> typing.Any: return Group()
      @group
      def cli(): ...
      print(cli.add())¿
    `,
    "an unknown receiver among the arguments of a call is in doubt": `
      --- cart.py
      class Item:
          ‸price = 1
      def total(items): return sum(item.price for item in items)¿
      def own(value): ...
      def show(item): own(item.price)¿
    `,
    "a local class's variable that overrides a base's is at risk": `
      --- base.py
      class Group:
          kind = 1
      --- main.py
      from base import Group
      def make():
          class Custom(Group):
              ‸kind = 2¿
          return Custom
    `,
    "a setting is at risk": `
      --- settings.py
      ‸DEBUG = True¿
    `,
    "a route's parameter is at risk": `
      --- main.py
      import flask  # type: ignore
      @flask.Flask("shop").route("/")
      def show(‸page): return page¿
    `,
    "a hook is at risk": `
      --- conftest.py
      def ‸pytest_configure(config): ...¿
    `,
    "a format that is filled from locals()": `
      --- main.py
      def greet():
          ‸name = "a"
          return "hello {§name}".format(**locals())
      print(greet())
    `,
    "a notebook's shell command, and a damaged notebook, are in doubt": `
      --- data.py
      def ‸load(): return [1]
      --- study.ipynb
      {"cells": [{"cell_type": "code", "metadata": {}, "source": "!echo {load()}"}], "nbformat": 4}¿
      --- damaged.ipynb
      {"cells": [{"cell_type": "code", "source": "load()"¿
    `,
  });
});
