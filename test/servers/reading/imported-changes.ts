import { expect } from "vitest";
import { MONOREPOS } from "../../support/monorepos.ts";
import { INSTALLED, rows, sandbox } from "../../support/sandbox.ts";

/** A Python package sees another's files change, come and go, on disk and in a trial. */
export async function expectImportedChanges(server) {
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
}
