import { expect, test } from "vitest";
import { MONOREPOS } from "../../support/monorepos.ts";
import { pidsIn } from "../../support/processes.ts";
import { INSTALLED, rows, sandbox } from "../../support/sandbox.ts";
import { expectImportedChanges } from "./imported-changes.ts";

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

test("with ty, a package sees the changes to another that it imports", () => expectImportedChanges("ty"));
