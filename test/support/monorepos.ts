const numbers = (count) => Array.from({ length: count }, (_, id) => id);

/** Repositories of packages with roots of their own, in which each but the first uses the first one's function once. */
export const MONOREPOS = {
  Python: {
    server: "ty",
    name: "total",
    user: (id) => `p${id}/src/p${id}/use.py`,
    files: (count) =>
      Object.fromEntries([
        ["lib/pyproject.toml", '[project]\nname = "lib"\nversion = "0"\n'],
        ["lib/src/lib/__init__.py", "def total(): ...\n"],
        ...numbers(count - 1).flatMap((id) => [
          [
            `p${id}/pyproject.toml`,
            `[project]\nname = "p${id}"\nversion = "0"\n[tool.ty.environment]\nextra-paths = ["../lib/src"]\n`,
          ],
          [`p${id}/src/p${id}/use.py`, "import lib\n\nlib.total()\n"],
        ]),
      ]),
  },
  Go: {
    server: "gopls",
    name: "Total",
    user: (id) => `p${id}/use.go`,
    files: (count) =>
      Object.fromEntries([
        ["lib/go.mod", "module lib\n\ngo 1.21\n"],
        ["lib/lib.go", "package lib\n\nfunc Total() int { return 1 }\n"],
        ...numbers(count - 1).flatMap((id) => [
          [`p${id}/go.mod`, `module p${id}\n\ngo 1.21\n\nrequire lib v0.0.0\n\nreplace lib => ../lib\n`],
          [`p${id}/use.go`, `package p${id}\n\nimport "lib"\n\nvar Due = lib.Total()\n`],
        ]),
      ]),
  },
};
