import { execFileSync } from "node:child_process";
import { homedir } from "node:os";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { pythonEdits } from "../edits/python-suite.ts";
import { confirmation, sharedProject } from "../edits/support.ts";
import { expectTrialsUnseen } from "../edits/trial-suite.ts";
import { cpp, csharp, go, rust } from "../support/languages.ts";
import { archive, INSTALLED, sandbox, TOOLS } from "../support/sandbox.ts";

/** Throws, with the program's output, unless it succeeds. */
function run(box, program, ...args) {
  const env = { ...INSTALLED, HOME: homedir(), CARGO_TARGET_DIR: path.join(box.home, "target") };
  try {
    return execFileSync(program, args, { cwd: box.root, env, encoding: "utf8", stdio: "pipe" });
  } catch (error) {
    throw new Error(`${program} failed:\n${error.stdout}${error.stderr}`);
  }
}

const IMPORT_ALL = `
import importlib, pathlib, sys
from unittest.mock import MagicMock
sys.path[:0] = [".", "src"]
# The dependencies of rich are not installed, and two of its modules import only on Windows.
for name in "markdown_it markdown_it.token pygments pygments.lexer pygments.lexers pygments.style pygments.styles pygments.token pygments.util".split():
    sys.modules[name] = MagicMock()
for file in pathlib.Path().rglob("*.py"):
    if file.stem in ("_win32_console", "_windows_renderer"): continue
    importlib.import_module(".".join(part for part in file.with_suffix("").parts if part not in ("src", "__init__")))
`;
const importAll = (box) => run(box, path.join(TOOLS, "conda/bin/python"), "-B", "-c", IMPORT_ALL);

pythonEdits("ty", INSTALLED, importAll);

/** Each is given the shared project once the rename and the quick fix have been tested in it. */
const ROUTES = {
  gopls: {
    language: go,
    compile: (box) => run(box, "go", "build", "./..."),
    broken: [
      "fix/fix.go",
      "package fix\n\nfunc Due() int {\n\treturn tax.AddTax(1)\n}\n",
      'import "example.com/shop/tax"',
    ],
    async moves({ box, apply, call }) {
      await apply("lsp_move", { from_path: "cart", to_path: "internal/cart" });
      expect(box.read("pay/pay.go")).toContain('"example.com/shop/internal/cart"');
      await apply("lsp_rename", { target: "shapes/shapes.go:L1:C9", new_name: "forms" });
      expect(box.read("forms/shapes.go")).toMatch(/^package forms/);
      const preview = await call("lsp_move", { from_path: "internal/cart/cart.go", to_path: "tax/" });
      expect(preview).toMatch(/^pay\/pay.go\n {2}L3 error could not import/m);
    },
  },
  "rust-analyzer": {
    language: rust,
    // It writes most keywords as raw identifiers.
    keyword: "crate",
    compile: (box) => run(box, "cargo", "check", "--offline"),
    broken: ["src/port.rs", "pub fn make() -> Square {\n    Square\n}\n", "use crate::shapes::Square;"],
    async moves({ box, apply, call }) {
      const preview = await apply("lsp_rename", { target: "src/lib.rs:L3:C9", new_name: "basket" });
      expect(preview).toContain("src/cart.rs => src/basket.rs");
      expect(preview).toMatch(/^note: rust-analyzer has a compiler check that cannot see unsaved text/m);
      await apply("lsp_move", { from_path: "src/basket.rs", to_path: "src/trolley.rs" });
      expect(box.read("src/pay.rs")).toContain("use crate::trolley::");
      box.write({ "src/callers.rs": 'pub fn show(size: i32) -> String {\n    format!("{size}")\n}\n' });
      expect(await call("lsp_rename", { target: "src/callers.rs:L1:C13", new_name: "n" })).toMatch(
        /\+ format!\("\{n\}"\)|unresolved 1/,
      );
      const stranded = await call("lsp_move", { from_path: "src/trolley.rs", to_path: "src/deep/" });
      expect(stranded).toMatch(/adds #\[path\]\n {2}\(u0\) src\/lib.rs:L3 pub mod trolley;/);
      expect(confirmation(stranded).include).toBe("");
    },
  },
  clangd: {
    language: cpp,
    compile: (box) => run(box, "c++", "-fsyntax-only", ...box.git("ls-files", "-o", "*.cpp").trim().split("\n")),
    broken: ["port.cpp", "int port() {\n  return 80\n}\n", "return 80;"],
    async moves({ box, apply, call }) {
      await apply("lsp_move", { moves: "cart.h=>lib/basket.h,pay.cpp=>app/pay.cpp" });
      expect(box.read("app/pay.cpp")).toContain('#include "../lib/basket.h"');
      await apply("lsp_fix", { target: "app/pay.cpp:L5", kind: "Extract" });
      expect(await call("lsp_refs", { target: "Cart" })).not.toMatch(/^cart.h|unresolved/m);
    },
  },
  "csharp-ls": {
    language: csharp,
    compile: (box) =>
      run(box, "dotnet", "build", "--disable-build-servers", "--artifacts-path", path.join(box.home, "out")),
    broken: [
      "Port.cs",
      "public static class Port\n{\n    public static StringBuilder? Text;\n}\n",
      "using System.Text;",
    ],
    async moves({ apply, call }) {
      await apply("lsp_move", { from_path: "Cart.cs", to_path: "Sales/Basket.cs" });
      expect(await call("lsp_diagnostics", { file_path: "Pay.cs,Sales/Basket.cs" })).toContain("No diagnostics");
    },
  },
};

describe.each(Object.entries(ROUTES))(
  "edits with %s",
  (_, { language, compile, broken, moves, keyword = "return" }) => {
    const project = sharedProject(archive(language.files), INSTALLED);

    test("a rename, a quick fix and moves all compile, and no preview is ever seen by another agent", async () => {
      const { box, apply, fail } = project;
      box.allowBuilds();
      const rename = { target: language.method, new_name: "Amount" };
      await expectTrialsUnseen(
        project,
        [["lsp_rename", rename]],
        { symbol: { target: language.method }, file: language.pay },
        2,
      );
      expect(await fail("lsp_rename", { ...rename, new_name: keyword })).toMatch(/keyword|invalid|reserved/i);
      await apply("lsp_rename", rename);
      expect(box.read(language.pay)).toMatch(/cart.Amount\(\) \+ \S*total\(extra\)/i);
      await apply("lsp_rename", { target: language.area, new_name: "Size" });

      const [file, text, mended] = broken;
      box.write({ [file]: text });
      const [target] = /\(d\d+\)/.exec(await project.call("lsp_diagnostics", { file_path: file }));
      const preview = await project.call("lsp_fix", { target });
      await project.call("lsp_confirm", { ...confirmation(preview), force: false });
      expect(box.read(file), preview).toContain(mended);
      await moves(project);
      compile(box);
    });
  },
);

describe("real projects, as the first call after a cold start", () => {
  const TSC_5 = path.join(TOOLS, "npm/node_modules/typescript/lib/tsc.js");
  const compileRxjs = (box) => run(box, process.execPath, TSC_5, "--noEmit", "--incremental", "false", "-p", ".");
  const cycle = "src/internal/Subscription.ts=>src/internal/a/Subscription.ts,src/internal/types.ts=>src/b/c/types.ts";

  test.each([
    ["rxjs", "lsp_rename", { target: "isFunction", new_name: "isCallable" }, "72 edits in 29 files", compileRxjs],
    ["rxjs", "lsp_move", { moves: cycle }, "2 files moved", compileRxjs],
    [
      "rich",
      "lsp_rename",
      { file_path: "rich/cells.py", symbol: "cell_len", new_name: "cells_in" },
      "37 edits in 10 files",
      importAll,
    ],
    [
      "rich",
      "lsp_move",
      { from_path: "rich/cells.py", to_path: "rich/sizes/cells.py" },
      "31 edits in 31 files",
      importAll,
    ],
  ])("%s: %s %j", async (corpus, tool, args, extent, judge) => {
    const box = sandbox({}, corpus === "rich" ? INSTALLED : {}).copyCorpus(corpus);
    const { call, fail } = await box.commit().connect();
    const preview = await call(tool, args);
    expect(preview).toContain(extent);
    expect(await call("lsp_confirm"), preview).toMatch(/^new errors 0\b/m);
    judge(box);
    await call("lsp_confirm", { action: "undo" });
    if (corpus === "rich" && tool === "lsp_rename") {
      expect(await fail(tool, { ...args, new_name: "chop_cells" })).toContain("it is taken by function chop_cells");
      expect(await fail(tool, { ...args, symbol: "cell_width" })).toContain("Similar names: ");
    }
    expect(box.git("status", "--porcelain")).toBe("");
  });
});
