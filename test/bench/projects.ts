const numbers = (block, count) => Array.from({ length: count }, (_, index) => block * count + index);
const declared = (file, keyword, names) => names.map((name) => [file.replace("*", name), `${keyword} ${name}`]);

/** 100 source files in each package, beside 150 in an ignored folder. */
export function generate(box, packages = 200) {
  box.write({
    ".gitignore": "build/\n",
    "pyproject.toml": '[project]\nname = "big"\nversion = "0"\n',
    "big/__init__.py": "",
  });
  const names = ["add_tax", ...numbers(0, 9).map((index) => `rate_${index}`)];
  box.write({ "big/tax.py": names.map((name) => `def ${name}(price: int) -> int:\n    return price\n`).join("\n\n") });
  for (let folder = 0; folder < packages; folder++) {
    for (const id of numbers(folder, 100)) {
      const name = names[id % 100];
      const use = name ? `from big.tax import ${name}\n\nprice = ${name}(${id})\n` : "";
      box.write({
        [`big/p${folder}/m${id}.py`]: `${use}\n\ndef work_${id}(items: list[int]) -> int:\n    return sum(items) + ${id}\n`,
      });
    }
    for (const id of numbers(folder, 150)) box.write({ [`build/o${folder}/o${id}.py`]: "add_tax = 0\n" });
  }
}

/** `declaration` is the text that ends in the symbol's name. `others` are further symbols, each asked once as a name that is new. */
export const PROJECTS = {
  rxjs: {
    server: "tsc",
    fill: (box) => box.copyCorpus("rxjs"),
    file: "src/internal/util/isFunction.ts",
    declaration: "function isFunction",
    references: 72,
    others: declared(
      "src/internal/util/*.ts",
      "function",
      "arrRemove createErrorClass executeSchedule isPromise isScheduler reportUnhandledError mapOneOrManyArgs".split(
        " ",
      ),
    ),
  },
  effect: {
    server: "tsc",
    fill: (box) =>
      box.copyCorpus("effect").write({
        dist: null,
        "tsconfig.json": JSON.stringify({
          compilerOptions: { strict: true, target: "es2022", module: "nodenext", noEmit: true },
          include: ["src"],
        }),
      }),
    file: "src/Function.ts",
    declaration: "export const dual",
    references: 1756,
    others: declared(
      "src/Function.ts",
      "export const",
      "constVoid constTrue constFalse constUndefined constNull unsafeCoerce tupled".split(" "),
    ),
  },
  rich: {
    server: "ty",
    fill: (box) => box.copyCorpus("rich"),
    file: "rich/cells.py",
    declaration: "def cell_len",
    references: 37,
    others: [
      ...declared("rich/cells.py", "def", ["set_cell_size", "chop_cells", "cached_cell_len"]),
      ["rich/_loop.py", "def loop_last"],
      ["rich/_pick.py", "def pick_bool"],
      ["rich/_ratio.py", "def ratio_distribute"],
      ["rich/protocol.py", "def is_renderable"],
    ],
  },
  django: {
    server: "ty",
    fill: (box) => box.copyCorpus("django"),
    file: "django/core/exceptions.py",
    declaration: "class ImproperlyConfigured",
    references: 215,
    others: declared(
      "django/core/exceptions.py",
      "class",
      "FieldDoesNotExist SuspiciousOperation PermissionDenied EmptyResultSet FullResultSet ObjectDoesNotExist BadRequest".split(
        " ",
      ),
    ),
  },
  generated: {
    server: "ty",
    fill: generate,
    file: "big/tax.py",
    declaration: "def add_tax",
    references: 401,
    others: declared(
      "big/tax.py",
      "def",
      numbers(0, 7).map((index) => `rate_${index}`),
    ),
  },
};
