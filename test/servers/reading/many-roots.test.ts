import { expect, test } from "vitest";
import { MONOREPOS } from "../../support/monorepos.ts";
import { pidsIn } from "../../support/processes.ts";
import { INSTALLED, rows, sandbox } from "../../support/sandbox.ts";

test.each(Object.entries(MONOREPOS))("one process serves all the packages of a %s repository", async (_, kind) => {
  const box = sandbox(kind.files(4), INSTALLED).commit();
  const agent = await box.connect();
  const users = async () =>
    rows(await agent.call("lsp_refs", { target: kind.name }))
      .slice(1)
      .map((row) => row.split(":")[0]);
  const servers = async () => pidsIn(await agent.call("lsp_session")).servers;
  expect(await users()).toEqual([0, 1, 2].map(kind.user));
  const first = await servers();
  box.write({ [kind.user(1)]: null });
  expect(await users()).toEqual([0, 2].map(kind.user));
  expect([first.length, await servers()]).toEqual([1, first]);
});

test("packages that share a ty process keep their own source roots, and a change to a later one's is taken in", async () => {
  const project = (folder) => `[tool.pytest.ini_options]\npythonpath = ["${folder}"]\n`;
  const files = (name) => ({
    [`${name}/pyproject.toml`]: project("code"),
    [`${name}/code/${name}_price.py`]: "",
    [`${name}/test_it.py`]: "import a_price\nimport b_price\n",
  });
  const box = sandbox({ ...files("a"), ...files("b") }, INSTALLED).commit();
  const agent = await box.connect();
  const errors = async () => rows(await agent.call("lsp_diagnostics", { file_path: "a/test_it.py,b/test_it.py" }));
  expect(await errors()).toEqual(["a/test_it.py:L2", "b/test_it.py:L1"]);
  expect(pidsIn(await agent.call("lsp_session")).servers).toHaveLength(1);
  box.write({ "b/pytest.ini": "[pytest]\npythonpath = ../a/code\n" });
  expect(await errors()).toEqual(["a/test_it.py:L2"]);
  box.write({ "b/pytest.ini": null });
  expect(await errors()).toEqual(["a/test_it.py:L2", "b/test_it.py:L1"]);
  box.write({ "b/ty.toml": '[rules]\nunresolved-import = "ignore"\n' });
  expect(await errors()).toEqual(["a/test_it.py:L2"]);
});

test("a file keeps its errors when ty is asked about a package inside its own", async () => {
  const files = {
    "pyproject.toml": "",
    "port.py": 'port: int = "80"\n',
    "docs/requirements.txt": "",
    "docs/conf.py": "",
  };
  const { call } = await sandbox(files, INSTALLED).commit().connect();
  const errors = async (file_path) => rows(await call("lsp_diagnostics", { file_path }));
  expect([await errors("port.py"), await errors("conf.py"), await errors("port.py")]).toEqual([
    ["port.py:L1"],
    [],
    ["port.py:L1"],
  ]);
});

test.each(["ty", "basedpyright", "pyrefly"])(
  "with %s, a package sees the changes to another that it imports",
  async (server) => {
    const { files, user } = MONOREPOS.Python;
    const [lib, users] = ["lib/src/lib/__init__.py", [0, 1, 2].map(user)];
    const box = sandbox(files(4), INSTALLED)
      .allowBuilds()
      .configure("routes/python.yaml", { chain: [server] });
    const paths = '[tool.pyright]\nextraPaths = ["../lib/src"]\n[tool.pyrefly]\nsearch-path = ["../lib/src"]\n';
    for (const id of [0, 1, 2]) box.write({ [`p${id}/pyproject.toml`]: box.read(`p${id}/pyproject.toml`) + paths });
    const { call } = await box.commit().connect();
    const errors = async (args) => rows(await call("lsp_diagnostics", { ...args, severity: "error" })).sort();
    const all = { file_path: [lib, ...users].join() };
    const broken = users.map((file) => `${file}:L3`);
    expect(await errors(all)).toEqual([]);
    box.write({ [lib]: "def total(n): ...\n" });
    expect([await errors(all), await errors({}), await errors(all)]).toEqual([broken, broken, broken]);
    box.write({ [lib]: "def total(): ...\n" });
    expect(await errors(all)).toEqual([]);
    expect(await call("lsp_rename", { target: "total", new_name: "amount" })).toContain("new errors 0");
    expect(await errors(all)).toEqual([]);
    box.write({ [users[0]]: "import lib.tax.rates\n" });
    const importer = { file_path: users[0] };
    expect(await errors(importer)).toEqual([`${users[0]}:L1`]);
    box.write({ "lib/src/lib/tax/__init__.py": "", "lib/src/lib/tax/rates.py": "" });
    expect(await errors(importer)).toEqual([]);
    const move = { from_path: "lib/src/lib/tax/rates.py", to_path: "lib/src/lib/vat/rates.py" };
    expect(await call("lsp_move", move)).toContain("new errors 0");
    expect(await errors(importer)).toEqual([]);
    box.write({ "lib/src/lib/tax/rates.py": null });
    expect(await errors(importer)).toEqual([`${users[0]}:L1`]);
  },
);
