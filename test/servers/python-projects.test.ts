import { afterAll, beforeAll, expect, test } from "vitest";
import { sourceRoots } from "../../routes/python/source-roots.ts";
import { traps, trust } from "../dropin/support.ts";
import { INSTALLED, rows, Sandbox, sandbox } from "../support/sandbox.ts";

const ROOT = "the libé";

const CONFIGS = [
  ["setup.cfg", `\uFEFF[options]\r\npackage_dir =\r\n# a comment\r\n\t= ${ROOT}\r\nzip_safe = no\r\n`],
  ["setup.cfg", `[options]\npackage_dir = kit = ${ROOT}/kit\n`],
  ["setup.cfg", `[options.packages.find]\nwhere = ${ROOT}\n`],
  ["setup.cfg", `[tool:pytest]\npythonpath = . "${ROOT}"\n`],
  ["setup.py", `# package_dir={"": "test"}\nsetup(package_dir={\n  '': '${ROOT}',\n})\n`],
  ["pytest.ini", `[pytest]\npythonpath =\n  missing\n  '${ROOT}'\n`],
  ["tox.ini", `[testenv]\npythonpath = test\n[pytest]\npythonpath = "${ROOT}"\n`],
  ["pytest.toml", `[pytest]\npythonpath = ["${ROOT}"]\n`],
  ...[
    `[tool.setuptools]\npackage-dir = { "" = "${ROOT}", other = "test" }`,
    `[tool.setuptools.packages.find]\nwhere = ["${ROOT}", "/", "../.."]`,
    `[tool.hatch.build.targets.wheel]\npackages = ["${ROOT}/kit"]`,
    `[tool.hatch.build]\nsources = ["${ROOT}"]`,
    `[tool.hatch.build.targets.wheel.sources]\n"${ROOT}/kit" = "kit"`,
    `[tool.poetry]\npackages = [{ include = "kit", from = "${ROOT}" }, { include = "test" }]`,
    `[tool.pdm.build]\npackage-dir = "${ROOT}"`,
    `[tool.pytest.ini_options]\npythonpath = ["${ROOT}"]`,
  ].map((text) => ["pyproject.toml", text]),
];

let box;
beforeAll(() => {
  box = new Sandbox({}, INSTALLED).commit();
});
afterAll(() => box.close());

function project(folder, files) {
  const all = {
    ...files,
    [`${ROOT}/kit/__init__.py`]: "",
    [`${ROOT}/kit/parse.py`]: "def pairs(): ...\n",
    "test/check.py": "from kit.parse import pairs\n",
  };
  for (const [name, text] of Object.entries(all)) box.write({ [`${folder}/${name}`]: text });
  return { nearest: box.path(folder), boundary: box.root };
}

test.each(CONFIGS.map((config, index) => [index, ...config]))("source root %i is read from %s", (index, name, text) => {
  expect(sourceRoots(project(`p${index}`, { [name]: text }))).toEqual([box.path(`p${index}/${ROOT}`)]);
});

test("a configuration that does not parse, or has other types, names no root", () => {
  for (const text of ["[tool", "tool = 1", "[tool.poetry]\npackages = 1\n[tool.hatch.build]\nsources = [1]"])
    expect(sourceRoots(project("odd", { "pyproject.toml": text }))).toEqual([]);
});

test.each([
  ["ty", '[tool.ty.environment]\nextra-paths = ["extra"]'],
  ["basedpyright", '[tool.basedpyright]\ntypeCheckingMode = "standard"'],
  ["pyright-langserver", '[tool.pyright]\ntypeCheckingMode = "standard"'],
])("%s resolves imports from the source roots, beside its own configuration", async (server, own) => {
  project(server, {
    "pyproject.toml": `[tool.pdm.build]\npackage-dir = "${ROOT}"\n${own}\n`,
    "extra/more.py": "def other(): ...\n",
    "test/both.py": `from kit.parse import pairs\n${own.includes("extra") ? "from more import other\n" : ""}`,
  });
  const { call } = await box.connect({ env: { LSP_SERVERS: server } });
  expect(rows(await call("lsp_diagnostics", { file_path: `${server}/test/both.py` }))).toEqual([]);
});

test("a virtualenv of any name gives its packages at once, and its programs once trusted", async () => {
  const own = sandbox({
    "a.py": "import only_here\n",
    "py 3.12/pyvenv.cfg": "home = /usr/bin\n",
    "py 3.12/lib/python3.12/site-packages/only_here.py": "",
  }).commit();
  const { program, sprung } = traps(own);
  const { call, attempt } = await own.write({ "py 3.12/bin/ty": program("ty") }).connect();
  expect(await call("lsp_diagnostics", { file_path: "a.py" })).toMatch(
    /py 3.12\/bin\/ty was not used.*No diagnostics/s,
  );
  expect(sprung()).toEqual([]);
  await trust(own);
  await attempt("lsp_outline", { file_path: "a.py" });
  expect(sprung()).toEqual(["ty"]);
});
