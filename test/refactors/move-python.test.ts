import { expect, test } from "vitest";
import { confirmation } from "../edits/support.ts";
import { runnableProject } from "../links/support.ts";
import { argumentsOf, expectMove } from "./move-support.ts";

const project = runnableProject({ "pyproject.toml": '[project]\nname = "shop"\n', "shop/py.typed": "" });
const moves = (title, move, archive) =>
  test(title, () => expectMove(project, "python3 main.py", move, `\n--- shop/__init__.py\n${archive}`));
const use = (archive) => project.use(`\n--- shop/__init__.py\n${archive}`);

moves(
  "a function takes its comments, decorators, overloads and imports, and every kind of importer follows",
  "total shop/cart.py shop/money/sums.py",
  `from .cart import Cart, total

__all__ = ["Cart", "total"]
--- shop/rates.py
RATE = 2
--- shop/cart.py
"""Carts."""

import functools
import json
from typing import overload

from .rates import RATE

__all__ = ["Cart", "total"]


@overload
def total(items: int) -> int: ...
@overload
def total(items: str) -> str: ...
# Cached, since it is slow.
@functools.cache
def total(items):
    from .rates import RATE as again
    return items * RATE * again


class Cart:
    def dump(self, functools=None):
        return json.dumps(total(1))
--- shop/star.py
from .cart import *

VALUE = total(2)
--- main.py
import shop.cart
import shop.cart as c
from shop import cart, star
from shop.cart import (
    Cart,  # the class
    total as sum_up,
)


def late():
    from shop.cart import total
    return total(3)


print(shop.cart.total(1), c.total(1), cart.total(1), cart.Cart, sum_up(1), Cart().dump(), late(), star.VALUE, shop.total(1))
`,
);

moves(
  "an existing file gains the code before its first use, and loses its import of it",
  "Base,LIMIT shop/cart.py shop/pay.py",
  `--- shop/cart.py
import os
from shop.rates import rate

LIMIT = 3
"""The most items."""
OTHER = 1


def helper():
    return os.sep


class Base:
    size = LIMIT

    def show(self):
        return helper(), rate()


Base.extra = 5
--- shop/rates.py
def rate():
    return 1
--- shop/pay.py
import sys

from shop import cart
from shop.cart import OTHER, Base as Parent


class Pay(Parent):
    most = cart.LIMIT + OTHER


if __name__ == "__main__":
    sys.exit(0)
--- main.py
from shop.pay import Pay
from shop.cart import Base

print(Pay().show(), Pay.most, Base.extra)
`,
);

moves(
  "patches follow the module in which the name is looked up",
  "total shop/cart.py shop/sums.py",
  `--- shop/rates.py
def rate():
    return 1
--- shop/cart.py
import os

from shop.rates import rate


def fee():
    return 1


def total():
    return rate() + fee() + len(os.getcwd()) * 0
--- main.py
from unittest.mock import patch

from shop import cart

with patch("shop.cart.rate", lambda: 10), patch.object(cart, "fee", lambda: 100), patch("shop.cart.os.getcwd"):
    print(cart.total())
with patch("shop.cart.total", lambda: 7):
    print(getattr(cart, "total")())
`,
);

moves(
  "a name that only annotations use is imported for type checkers, which avoids a cycle",
  "show shop/cart.py shop/views.py",
  `--- shop/cart.py
from __future__ import annotations

from typing import TYPE_CHECKING

try:
    import tomllib as parser
except ImportError:
    parser = None

if TYPE_CHECKING:
    from decimal import Decimal


class Cart:
    def text(self) -> str:
        return show(self, None)


def show(cart: Cart, price: "Decimal | None") -> str:
    return f"{parser is None}"
--- main.py
from shop.cart import Cart

print(Cart().text())
`,
);

moves(
  "a star merges the file and deletes it",
  "* shop/cart.py shop/pay.py",
  `--- shop/cart.py
import json
from shop.pay import FEE

__all__ = ["total"]

# Sums.

count = 0


def total():
    global count
    count += 1
    return json.dumps(count + FEE)
--- shop/pay.py
__all__ = ["FEE"]

FEE = 2
--- main.py
import shop.cart
from shop.cart import *
from shop.cart import json

print(total(), shop.cart.total(), json.dumps(1))
`,
);

moves(
  "a package's entry, and a module that is used as a value, go on offering the name",
  "total shop/__init__.py shop/sums.py",
  `def total():
    return 1
--- main.py
import shop

print(getattr(shop, "to" + "tal")(), shop.total())
`,
);

test("doctests keep the names that they use", async () => {
  use(`--- shop/cart.py
def fee():
    """
    >>> total()
    1
    """


def total():
    """
    >>> from shop.cart import total
    >>> total()
    1
    """
    return 1
--- main.py
import doctest, glob, importlib
names = [file[:-3].replace("/", ".") for file in glob.glob("shop/*.py")]
results = [doctest.testmod(importlib.import_module(name)) for name in names]
print(sum(one.failed for one in results), sum(one.attempted for one in results))
`);
  await project.keepsWorking("python3 main.py", "lsp_move", argumentsOf("total shop/cart.py shop/sums.py"));
  expect(project.box.read("shop/sums.py")).toContain(">>> from shop.sums import total");
});

test("a patch through an importer's name for the module follows", async () => {
  use(`--- shop/cart.py
def total(): return 1
--- shop/pay.py
from shop import cart
def pay(): return cart.total()
--- main.py
from unittest.mock import patch
from shop.pay import pay
with patch("shop.pay.cart.total", lambda: 7):
    print(pay())
`);
  await project.keepsWorking("python3 main.py", "lsp_move", argumentsOf("total shop/cart.py shop/sums.py"));
});

test("a registration that nothing would load is a doubt", async () => {
  use(`--- shop/cart.py
HANDLERS = {}
def register(handler):
    HANDLERS[handler.__name__] = handler
@register
def total(): ...
--- main.py
from shop.cart import HANDLERS
`);
  for (const symbols of ["total", "HANDLERS,register"]) {
    const { rows } = await project.doubts("lsp_move", argumentsOf(`${symbols} shop/cart.py shop/sums.py`));
    expect(rows).toEqual(["shop/cart.py:L4"]);
  }
});

test("a test imports the fixture that stays behind", async () => {
  use(`--- test_cart.py
from typing import final as fixture
@fixture
def cart(): return 1
def test_total(cart): assert cart
`);
  const preview = await project.call("lsp_move", argumentsOf("test_total test_cart.py test_sums.py"));
  expect(preview).toContain("L1 + from test_cart import cart");
});

test.each([
  ["test_total test_cart.py sums.py", "", "does not collect tests from the destination"],
  ["test_total test_cart.py ../test_sums.py", "", "leaves the folder of its conftest.py"],
  ["test_total test_cart.py test_sums.py", "pytestmark = []", "leaves its file's marks"],
  ["TestSum test_cart.py test_sums.py", "class TestBase: ...\nclass TestSum(TestBase): ...", "would run once more"],
  ["TestBase test_cart.py test_sums.py", "class TestBase: ...\nclass TestSum(TestBase): ...", "would run once more"],
  ["setup_module test_cart.py test_sums.py", "def setup_module(): ...", "applies it to the tests around it"],
  ["test_total test_cart.py test_marked.py", "", "the destination's marks"],
])("pytest would run a test differently after the move %s", async (move, more, cause) => {
  project.use({
    "checks/conftest.py": "",
    "checks/test_cart.py": `def test_total(): ...\n${more}\n`,
    "checks/test_marked.py": "pytestmark = []\n",
  });
  const { preview } = await project.doubts("lsp_move", argumentsOf(move.replaceAll(" ", " checks/")));
  expect(preview).toContain(cause);
});

test("line endings, tabs and a byte-order mark are kept", async () => {
  project.use({
    "cart.py":
      "\uFEFFimport os\r\nimport sys\r\n\r\n\r\ndef größe():\r\n\treturn os.sep\r\n\r\n\r\nprint(größe(), sys.maxsize)",
  });
  await project.keepsWorking("python3 cart.py", "lsp_move", argumentsOf("größe cart.py sizes.py"));
  expect(project.run("cat cart.py")).toBe(
    "\uFEFFimport sys\r\n\r\nfrom sizes import größe\r\n\r\n\r\nprint(größe(), sys.maxsize)",
  );
  expect(project.run("cat sizes.py")).toBe("import os\r\n\r\n\r\ndef größe():\r\n\treturn os.sep\r\n");
});

test("a cycle that fails at load time is an error that says what else to move", async () => {
  use(`--- shop/cart.py
RATE = 2
def fee(): return RATE
def total(): return fee()
def pay(): return total()
--- main.py
from shop.cart import pay
print(pay())
`);
  const preview = await project.call("lsp_move", argumentsOf("total shop/cart.py shop/sums.py"));
  expect(preview).toMatch(/import cycle shop\/sums.py -> shop\/cart.py -> shop\/sums.py.*Move fee, RATE too/);
  expect(await project.fail("lsp_confirm", { stage: confirmation(preview).stage })).toMatch(/new error/);
  await project.keepsWorking("python3 main.py", "lsp_move", argumentsOf("total,fee,RATE shop/cart.py shop/sums.py"));
});

test("what the code does not prove is a doubt, and documents are mentions", async () => {
  use(`--- shop/cart.py
import os
from shop.rates import rate
def total(): return rate(), os.path.dirname(__file__)
def other(): return rate()
--- shop/rates.py
def rate(): return 1
--- README.md
Call shop.cart.total.
--- jobs.yaml
run: shop.cart:total
--- main.py
import importlib
from unittest.mock import patch
patch("shop.cart.rate")
importlib.import_module("shop.cart").total()
`);
  const { rows, preview } = await project.doubts("lsp_move", argumentsOf("total shop/cart.py shop/money/sums.py"));
  expect(rows.sort(), preview).toEqual(["jobs.yaml:L1", "main.py:L3", "main.py:L4", "shop/cart.py:L3"]);
  expect(preview).toMatch(/^leftover mentions 1.*\n.*\n.*README.md:L1/m);
});

test("a library that the package would now load is a doubt", async () => {
  use(`--- shop/__init__.py
from .cart import total
--- shop/cart.py
import json
def total(): return json.dumps(1)
--- shop/plots.py
import json
import tkinter
def window(): return tkinter.Tk()
--- shop/pay.py
import json
`);
  const { rows, preview } = await project.doubts("lsp_move", argumentsOf("total shop/cart.py shop/plots.py"));
  expect(rows, preview).toEqual(["shop/plots.py:L2"]);
  expect(preview).toContain("shop/__init__.py would now load tkinter");
  expect((await project.doubts("lsp_move", argumentsOf("window shop/plots.py shop/cart.py"))).rows).toEqual(rows);
  await project.apply("lsp_move", argumentsOf("total shop/cart.py shop/pay.py"));
});

test.each([
  ["total shop/cart.py shop/pay.py", /total clashes with another total at shop\/pay.py:L2/],
  ["dump shop/cart.py shop/pay.py", /json, which the moved code uses, clashes with another json at shop\/pay.py:L1/],
  ["filter shop/cart.py shop/pay.py", /filter clashes/],
  ["bump shop/cart.py shop/new.py", /count is assigned at shop\/cart.py:L8.*Move count, read too/],
  ["bump,count shop/cart.py shop/new.py", /Move read too/],
  ["a shop/cart.py shop/new.py", /also declares b/],
  ["json shop/cart.py shop/new.py", /only imports json/],
  ["totl shop/cart.py shop/new.py", /no top-level declaration named totl.*total/],
  ["total shop/cart.py shop/my-sums.py", /cannot import a file of that name/],
  ["total shop/cart.py shop/sums.ts", /not a file of the same language/],
  ["total shop/cart.py shop/cart.py", /same file/],
  ["total shop/cart.py shop", /not a folder/],
  ["total shop/cart.py ../out.py", /outside/],
  ["*,total shop/cart.py shop/pay.py", /\* alone/],
  [", shop/cart.py shop/pay.py", /comma list/],
])("%s is refused", async (move, message) => {
  use(`--- shop/cart.py
import json
a, b = 1, 2
count = 0
def total(): ...
def dump(): return json.dumps(1)
def bump():
    global count
    count += 1
def read(): return count
def filter(): ...
--- shop/pay.py
import pickle as json
def total(): return filter(None, [])
`);
  expect(await project.fail("lsp_move", argumentsOf(move))).toMatch(message);
});
