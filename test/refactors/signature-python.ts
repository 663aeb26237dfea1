import { expect, test } from "vitest";
import { runnableProject } from "../links/support.ts";
import { signatureCases } from "./signature-support.ts";

/** These cases also run where pytest is not installed. */
const PARSE = "python3 -m ast test_cart.py > /dev/null";

/** The same cases run with each server for Python. */
export function pythonSignatures(env) {
  const project = runnableProject(
    { "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n[tool.pyright]\ntypeCheckingMode = "standard"\n' },
    env,
  );
  const changes = signatureCases(project, "python3 main.py");

  changes(
    "an override that only hands its arguments on stays, and one that reads them is in doubt",
    { target: "Cart.total", add: "rate: int = 1", value: "2" },
    `
    --- main.py
    class Cart:
        def total(self, items, tax=0«→, rate: int = 1»): return sum(items) + tax
    class Sorted(Cart):
        def total(self, items, *args, **kwargs): return super().total(sorted(items), *args, **kwargs)
    class Counted(Cart):
        def total(self, *args, **kwargs):‽
            print(len(kwargs) < 3)
            return super().total(*args, **kwargs)
    print(Sorted().total([1], 2«→, rate=2»), Counted().total([1], tax=2«→, rate=2»))
    `,
    { settle: { skip: "unresolved" } },
  );

  changes(
    "a required parameter goes before the optional ones, at every kind of call",
    { target: "total", add: "rate: int", value: "1" },
    `
    --- cart.py
    __all__ = ["total"]
    def total(items, «→rate: int, »tax=0):
        return sum(items) + tax
    --- main.py
    import cart
    from cart import total, total as add_up
    print(total([1]«→, 1»), cart.total([1], «→1, »2), add_up([1], «→1, »tax=2), total(tax=1, items=[2]«→, rate=1»))
    print(total([total([1]«→, 1»), 2]«→, 1»), f"é{total([3]«→, 1»)}", total«(n for n in [1])→((n for n in [1]), 1)»)
    print(total(
        [1],  # one
    «→    1,
    »    tax=2,
    ))
    print(total(
        [1]«→,»  # last«→
        1»
    ))
    `,
    { endings: "\r\n" },
  );

  changes(
    "an optional parameter is passed by keyword, where the pattern says",
    { target: "total", add: "log: bool = False", value: "True", pattern: "*.py,!quiet.py" },
    `
    --- cart.py
    def total(first, *more, «→log: bool = False, »**options):
        return first
    --- quiet.py
    from cart import total
    print(total(1), list(map(total, [1])))
    --- main.py
    import quiet
    from cart import total
    print(total(1, 2, *[3]«→, log=True»), total(1, other=2«→, log=True»))
    `,
  );

  changes(
    "overrides, super and calls through the class lose a parameter that is only passed on",
    { target: "Base.area", remove: "unit" },
    `
    --- main.py
    class Base:
        def area(self, «unit, →»scale=1):
            return scale
    class Square(Base):
        def area(self, «unit, →»scale=1, extra=0):
            return super().area(«unit, →»scale) + Base.area(self«, unit→») + extra
    class Other:
        def area(self, unit):
            return unit
    print(Square().area(«"m", →»2, 3), Base().area(«unit="m"→»), Base.area(Base(), «"m", →»scale=2), Other().area(1))
    print(type(Base()).__name__, Square.area(Square()«, "m"→»))
    `,
  );

  changes(
    "a constructor is followed through subclasses, super and cls",
    { target: "Cart", order: "size,owner" },
    `
    --- cart.py
    class Cart:
        def __init__(self, «owner, size→size, owner»):
            self.text = f"{owner} {size}"
    class Basket(Cart):
        @classmethod
        def empty(cls) -> "Cart":
            return cls(«"nobody", 0→0, "nobody"»)
    class Bag(Cart):
        def __init__(self, owner):
            super().__init__(«owner, 1→1, owner»)
    class Sack(Cart):
        def __init__(self):
            Cart.__init__(self, «"sack", 2→2, "sack"»)
    --- main.py
    from cart import Bag, Basket, Cart, Sack
    one: Cart = Cart(«"a", 1→1, "a"»)
    for each in one, Basket(«"b"→owner="b"», size=2), Basket.empty(), Bag("c"), Sack():
        print(each.text, isinstance(each, Cart))
    `,
  );

  changes(
    "overloads and stubs follow, and a bare star goes with its last parameter",
    { target: "pick", file_path: "cart.py", add: "log=False", remove: "strict" },
    `
    --- cart.py
    from typing import overload
    @overload
    def pick(key: int, /«→, log=False») -> int: ...
    @overload
    def pick(key: str, /, «*, strict: bool = False→log=False») -> str: ...
    def pick(key, /, «*, strict=False→log=False»):
        return key
    --- cart.pyi
    def pick(key: object, /, «*, strict: bool = ...→log=False») -> object: ...
    --- main.py
    from cart import pick
    print(pick(1), pick("a"«, strict=True→»))
    `,
  );

  changes(
    "dropped effects, reordered effects and keywords from a dictionary are doubts with an edit",
    { target: "send", remove: "note", order: "body,to" },
    `
    --- main.py
    def send(«to, body, note=None→body, to»):
        return to + body
    def one():
        return "1"
    print(send(«"a", "b", one()→"b", "a"»))‽
    print(send(«"a", one(), lambda: one()→one(), "a"»))
    print(send(«one(), one() + "2"→one() + "2", one()»))‽
    print(send(«"a"→to="a"», **{"body": "b"}))‽
    `,
  );

  changes(
    "spread arguments, values and decorators are doubts",
    { target: "total", remove: "tax" },
    `
    --- main.py
    def traced(function):
        return function
    @traced
    def total(amount«, tax=0→»):‽
        return amount
    print(total(*[1]))‽
    print(list(map(total, [1])))‽
    print(total.__name__)
    `,
    { settle: { skip: "unresolved" } },
  );

  changes(
    "a fixture's name stands for its value, whose calls stay, and pytest minds no order",
    { target: "make", add: "log=False", value: "True", order: "second,first,log" },
    `
    --- test_cart.py
    import pytest
    @pytest.fixture
    def make(«first, second→second, first, log=False»):
        return lambda a, b: a - b
    @pytest.mark.parametrize("first,second", [(1, 2)])
    def test_make(make):
        assert make(3, 1) == 2
    `,
    { run: PARSE },
  );

  changes(
    "a test that loses a parameter is a doubt",
    { target: "test_total", remove: "capsys" },
    `
    --- test_cart.py
    def test_total(«capsys→»):‽
        pass
    `,
    { settle: { skip: "unresolved" }, run: PARSE },
  );

  changes(
    "a command's name reaches its function only through its callback or a context",
    { target: "sync", order: "force,path" },
    `
    --- click.py
    def command(): return lambda function: function
    --- main.py
    import click
    @click.command()
    def sync(«path, force→force, path»): pass
    def run(runner, ctx):
        sync(["a"], "b")
        runner.invoke(sync, ["a"])
        ctx.invoke(sync, path="a")
        ctx.invoke(sync, "a", True)‽
        sync.callback("a", True)‽
    `,
    { settle: { skip: "unresolved" } },
  );

  changes(
    "collected arguments that the change cannot touch are no doubt",
    { target: "Field.dump", add: "depth", value: "0" },
    `
    --- main.py
    class Field:
        def dump(self, value, name, «→depth, »**options):
            return value
    class Constant(Field):
        def dump(self, value, *args, **options):
            return super().dump(value, "c", «→0, »**options)
    print(Constant().dump(1, "n"«→, 0»))
    `,
  );

  changes(
    "a keyword that was collected so far, and that the new parameter would take, is a doubt",
    { target: "total", add: "log=False" },
    `
    --- main.py
    def total(«→log=False, »**options):
        return 1
    print(total(other=1))
    print(total(log=True))‽
    `,
    { settle: { skip: "unresolved" } },
  );

  changes(
    "a constructor whose calls need no change is no doubt",
    { target: "Late", order: "days,text" },
    `
    --- main.py
    class Late(Exception):
        def __init__(self, «text, days→days, text»):
            super().__init__(text)
    print(Late(text="late", days=1))
    `,
  );

  changes(
    "a value takes other quotes in an f-string",
    { target: "total", add: "unit", value: '"m"' },
    `
    --- main.py
    def total(«→unit»):
        return 1
    print(f"{total(«→'m'»)}", total(«→"m"»))
    `,
  );

  test("what cannot be done is refused, with the cause", async () => {
    project.use(`
      --- main.py
      import json
      LIMIT = 1
      def total(items, tax=0, *, unit="m"):
          return f"{tax}" + str(items) * LIMIT
      class Empty:
          @property
          def size(self):
              return json.dumps(1)
      class Encoder(json.JSONEncoder):
          def default(self, o):
              return 1
    `);
    const refusals = [
      [{}, /Nothing to change/],
      [{ remove: "tax" }, /tax cannot be removed: total still uses it, at main.py:L4/],
      [{ remove: "cost" }, /no parameter of total. Its parameters are: items, tax, unit/],
      [{ add: "rate" }, /rate has no default, so give value/],
      [{ add: "tax=1" }, /has a parameter tax already/],
      [{ add: "a=1, b=2" }, /one at a time/],
      [{ add: "a=1): pass #" }, /is not a parameter/],
      [{ add: "int rate" }, /is not a parameter.*log: bool = False/],
      [{ add: "rate", value: "1, 2" }, /value must be one expression/],
      [{ add: "rate", value: "rate=2" }, /value must be one expression/],
      [{ add: "rate", value: "1) + (2" }, /value must be one expression/],
      [{ add: "rate", value: "1", pattern: "*.py" }, /Every call must pass rate/],
      [{ add: "rate=0", value: "1", pattern: "nowhere/**" }, /No file matches/],
      [{ value: "1" }, /Give add too/],
      [{ order: "tax,items" }, /tax is optional, and must follow/],
      [{ order: "tax" }, /leaves out items/],
      [{ order: "items,items,tax" }, /names items twice/],
      [{ order: "unit,items,tax" }, /cannot put unit/],
      [{ order: "items,tax" }, /in that order already/],
      [{ target: "LIMIT", add: "a=1" }, /is not declared with parameters/],
      [{ target: "Empty", add: "a=1" }, /no constructor of its own/],
      [{ target: "Empty.size", add: "a=1" }, /it is a property/],
      [{ target: "Encoder.default", remove: "self" }, /is the receiver/],
      [{ target: "Encoder.default", remove: "o" }, /implements a library's method/],
      [{ target: "main.py:L8", symbol: "dumps", add: "a=1" }, /belongs to a library/],
    ];
    for (const [args, message] of refusals)
      expect(await project.fail("lsp_signature", { target: "total", ...args })).toMatch(message);
    expect(await project.call("lsp_signature", { target: "total", add: "LIMIT=2" })).toMatch(
      /would hide\n {2}\(u0\) main.py:L4/,
    );
  });
}
