import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { python } from "./languages.ts";
import { rows, sandbox } from "./sandbox.ts";

/** The gaps that Python's servers leave, and the environments that they must find. */
export function pythonSuite(server, env = {}) {
  describe(`Python with ${server}`, () => {
    test("references reach ignored, hidden and Latin-1 files and __all__, and list what is not bound", async () => {
      const use = "from shop.tax import addTax\naddTax(1)\n";
      const box = sandbox(python.files, env).write({
        ".gitignore": "generated/\n",
        "generated/client.py": use,
        ".scripts/hidden.py": use,
        "shop/__init__.py": 'from .tax import addTax\n__all__ = ["addTax"]\n',
        "shop/latin.py": Buffer.from(`# coding: latin-1\n# café\n${use}`, "latin1"),
        "shop/loose.py":
          '"""addTax in a docstring."""\ndef run(module):\n    return module.addTax(1)  # addTax in a comment\n',
        "shop/plugins.py": "from . import tax\nPLUGINS = [tax]\n",
        "shop/namesake.py": 'def addTax(): ...\n__all__ = ["addTax"]\naddTax()\n',
      });
      const answer = await (await box.commit().connect()).call("lsp_refs", { target: "addTax", file_path: "tax.py" });
      const twice = (file, line = 1) => [`${file}:L${line}`, `${file}:L${line + 1}`];
      expect(rows(answer), answer).toEqual([
        ...twice(".scripts/hidden.py"),
        ...twice("generated/client.py"),
        ...twice("shop/__init__.py"),
        ...twice("shop/latin.py", 3),
        "shop/tax.py:L1",
      ]);
      expect(answer).toMatch(
        /\nunresolved 1: text matches that no server bound\n its receiver may be the module\n {2}shop\/loose.py:L3 return module.addTax\(1\) .*$/,
      );
    });

    test("references follow an alias, also where it is imported onward, and a module has references too", async () => {
      const box = sandbox(python.files, env).write(`
        --- shop/alias.py
        from shop.tax import addTax as taxed, addTax as _
        taxed(1)
        _(2)
        --- shop/onward.py
        from .alias import taxed
        taxed(3)
        for _ in (): ...
      `);
      const { call } = await box.connect();
      const lines = async (target) => [...new Set(rows(await call("lsp_refs", { target })))];
      expect(await lines("addTax")).toEqual([
        "shop/alias.py:L1",
        "shop/alias.py:L2",
        "shop/alias.py:L3",
        "shop/onward.py:L1",
        "shop/onward.py:L2",
        "shop/tax.py:L1",
      ]);
      expect(await lines("shop.tax")).toEqual(["shop/alias.py:L1"]);
    });

    test("a method's references include its overrides and their callers, but no unrelated namesake", async () => {
      const box = sandbox(python.files, env).write(`
        --- shop/draw.py
        from . import shapes

        class Cube(shapes.Square, metaclass=type):
            def area(self) -> int: ...

        class Field:
            def area(self) -> int: ...

        shapes.Shape().area()
        Cube().area()
        Field().area()
      `);
      const { call } = await box.connect();
      const family = [
        "shop/draw.py:L4",
        "shop/draw.py:L9",
        "shop/draw.py:L10",
        "shop/shapes.py:L2",
        "shop/shapes.py:L7",
      ];
      for (const target of ["Shape.area", "Cube.area"])
        expect(rows(await call("lsp_refs", { target }))).toEqual(family);
    });

    test("what is called without being spelled, or is passed on, never looks unused", async () => {
      const box = sandbox(
        `
        --- pyproject.toml
        --- till.py
        class Till:
            def __init__(self, cash=0): ...
            def __len__(self): return 0
            @property
            def cash(self): return 1
            @cash.setter
            def cash(self, value): ...
        class Heir(Till): ...
        class Own(Till):
            def __init__(self): ...
        def key(till): return len(till)
        def unused(): ...
        low, high = 1, 2
        --- use.py
        from till import Heir, Own, Till, key, unused
        def plain(): return Till(1)
        def heir(): return Heir(2)
        def own(): return sorted([Own()], key=key)
      `,
        env,
      );
      const { call } = await box.connect();
      const callers = (target) => call("lsp_calls", { target, direction: "in" });
      expect((await callers("Till.__init__")).match(/(?<=\] function )\w+/g)).toEqual(["plain", "heir"]);
      expect(await call("lsp_refs", { target: "Till.__init__" })).toContain(
        "\nincomplete: __init__ also runs wherever Till is called",
      );
      expect(await callers("Till.__len__")).toContain("\nincomplete: the language calls __len__ without spelling it");
      expect(await callers("till.key")).toContain("use.py:L4");
      expect(await callers("unused")).toMatch(/\nNo callers for unused\.$/);
      // basedpyright outlines only the last of a property's functions.
      if (server === "ty")
        expect(await call("lsp_symbol", { target: "Till.cash", source: true })).toMatch(/\nL5 .*\nL6 .*\nL7 /);
      expect(await call("lsp_outline", { query: "high" })).toContain("till.py:L13");
      expect(await call("lsp_outline", { query: "absent" })).toContain("No symbols for absent.");
    });

    test("a field's references list or point to a subclass that sets it too, but no unrelated class", async () => {
      const box = sandbox(
        `
        --- pyproject.toml
        --- till.py
        class Till:
            def __init__(self): self.count = 1
        class Middle(Till): ...
        class Heir(Middle):
            def more(self): self.count = 2
        class Other:
            def more(self): self.count = 3
      `,
        env,
      );
      const { call } = await box.connect();
      const answer = await call("lsp_refs", { target: "Till.count" });
      expect(answer).toMatch(/\nincomplete: .* also send till.py:L5:C26\b|\] L5 /);
      expect(answer).not.toContain("L7");
      expect(await call("lsp_refs", { target: "Other.count" })).not.toMatch(/incomplete|L5/);
    });

    test("references and a rename reach an override behind an alias of its base, and a common field is found by its class", async () => {
      const box = sandbox(
        {
          "pyproject.toml": "",
          "till.py": `class Till:\n    def ring(self): self.name = 1\nname = 0\n${"print(name)\n".repeat(310)}`,
          "heir.py": "import till\nBase = till.Till\nclass Heir(Base):\n    def ring(self): ...\n",
        },
        env,
      );
      const { call } = await box.connect();
      expect(rows(await call("lsp_refs", { target: "Till.ring" }))).toEqual(["heir.py:L4", "till.py:L2"]);
      expect(await call("lsp_rename", { target: "Till.ring", new_name: "chime" })).toContain(
        "L4 + def chime(self): ...",
      );
      const answer = await call("lsp_refs", { target: "Till.name" });
      expect(rows(answer)).toEqual(["till.py:L2"]);
      expect(answer).not.toContain("incomplete");
    });

    test("a nested project's virtualenv is found, without running it, and a later install is seen", async () => {
      const site = "api/.venv/lib/python3.12/site-packages";
      const box = sandbox(
        {
          "api/pyproject.toml": '[project]\nname = "api"\nversion = "0"\n[tool.pyright]\n',
          "api/app.py": "import ledger\nimport later\nledger.post(later.AMOUNT)\n",
          "api/.venv/pyvenv.cfg": "home = /usr/bin\nversion = 3.12.0\n",
          [`${site}/ledger/__init__.py`]: "def post(amount: int) -> None: ...\n",
        },
        env,
      );
      box.write({ "api/.venv/bin/python": `#!/bin/sh\n: > "${box.path("ran")}"\n` });
      const { call } = await box.connect();
      expect(rows(await call("lsp_diagnostics", { file_path: "api", severity: "error" }))).toEqual(["api/app.py:L2"]);
      box.write({ [`${site}/later.py`]: "AMOUNT = 1\n" });
      expect(await call("lsp_diagnostics", { file_path: "api" })).toBe(
        `[${server} textDocument/diagnostic]\nNo diagnostics for api/app.py.`,
      );
      expect(rows(await call("lsp_goto", { target: "post" }))).toEqual([`${site}/ledger/__init__.py:L1`]);
      expect(await call("lsp_session")).toContain(`environment: virtualenv ${box.path("api/.venv")}`);
      expect(() => box.read("ran")).toThrow("ENOENT");
    });

    test("mass import failures become one set-up line, and a change of configuration is seen", async () => {
      const imports = "import numpy\nimport pandas\nimport scipy\n";
      const box = sandbox(
        { "pyproject.toml": "", "a.py": imports, "b.py": imports, "c.py": `${imports}port: int = "80"\n` },
        env,
      );
      const { call } = await box.connect();
      const answer = await call("lsp_diagnostics", { pattern: "*.py", severity: "error" });
      expect(answer).toMatch(
        /\nset-up: \d of these are imports that cannot be found, in 3 files: numpy, pandas.* installed \(no virtualenv found\)\?\n/,
      );
      expect(rows(answer)).toEqual(["c.py:L4"]);
      box.write({
        "pyproject.toml":
          '[tool.ty.rules]\ninvalid-assignment = "ignore"\n[tool.basedpyright]\ntypeCheckingMode = "standard"\nreportAssignmentType = false\n',
      });
      expect(rows(await call("lsp_diagnostics", { pattern: "*.py", severity: "error" }))).toEqual([]);
    });

    test("files as people save them work like clean ones, through a link too", async () => {
      const folder = "src/(admin)/sp ace@é+[1]";
      const box = sandbox(
        {
          "pyproject.toml": "",
          "tax.py": "\uFEFFdef taxé(price):\r\n\treturn price\r\n",
          [`${folder}/été 1.py`]:
            '\uFEFFfrom tax import taxé\r\n# \u2028 \f\r\nprint("😀😀", taxé(1), taxé(2))\r\nport: int = "80"\r\n',
        },
        env,
      );
      symlinkSync(box.root, box.path("../link"));
      const { call } = await box.connect({ env: { LSP_ROOT: box.path("../link") } });
      const file = `${folder}/été 1.py`;
      const answer = await call("lsp_refs", { symbol: "taxé", file_path: box.path("../link/tax.py") });
      expect(rows(answer), answer).toEqual([`${file}:L1`, `${file}:L3`, `${file}:L3`, "tax.py:L1"]);
      expect(answer).not.toMatch(/unresolved|incomplete|\r|\uFEFF/);
      for (const file_path of [file, folder, box.path(`../link/${file}`)])
        expect(rows(await call("lsp_diagnostics", { file_path }))).toEqual([`${file}:L4`]);
    });
  });
}
