import path from "node:path";
import { describe, expect, test } from "vitest";
import { runnableProject } from "../../links/support.ts";
import { archive, INSTALLED, TOOLS } from "../../support/sandbox.ts";

const PREFIX = path.join(TOOLS, "conda-python");
const PYTHON = path.join(PREFIX, "bin", "python");
const SERVERS = {
  ty: { PATH: [path.dirname(PYTHON), INSTALLED.PATH].join(path.delimiter), CONDA_PREFIX: PREFIX },
  basedpyright: {
    PATH: [path.dirname(PYTHON), path.dirname(process.execPath), "/usr/bin", "/bin"].join(path.delimiter),
  },
};
const RUN_NOTEBOOK = `import json
for cell in json.load(open('study.ipynb'))['cells']:
    if cell['cell_type'] == 'code': exec(''.join(l for l in ''.join(cell['source']).replace('%time ', '').splitlines(True) if l[0] not in '%!'))`;

/** How a project is run, by the first of these files that it has. */
const COMMANDS = {
  "study.ipynb": `"${PYTHON}" -c "${RUN_NOTEBOOK}"`,
  "main.py": `"${PYTHON}" main.py`,
  "conftest.py": `"${PYTHON}" -m pytest -q -p no:cacheprovider --no-summary | grep -o '^[0-9]* passed in'`,
};

/** Runs `declare` once for ty and once for the bundled server alone. */
export function withEachServer(declare) {
  for (const [server, env] of Object.entries(SERVERS))
    describe(server, () => {
      const project = runnableProject({ "pyproject.toml": '[project]\nname = "shop"\nversion = "0"\n' }, env);
      declare(project, server);
    });
}

export function commandFor(files) {
  return Object.entries(COMMANDS).find(([file]) => file in files)?.[1];
}

/**
 * A test for each archive. In one, `‸` is where the rename starts, `§` goes before each other spelling that must change,
 * and `¿` is on each line that must be a doubt. With no doubt, the program must print what it did before.
 */
export function renames(project, cases) {
  test.each(Object.entries(cases))("%s", async (_, text) => {
    const marked = archive(text);
    const mapped = (change) => Object.fromEntries(Object.entries(marked).map(([file, own]) => [file, change(own)]));
    const files = mapped((own) => own.replace(/[‸§¿]/g, ""));
    const lines = Object.entries(marked).flatMap(([file, own]) =>
      own.split("\n").map((line, index) => ({ line, where: `${file}:L${index + 1}` })),
    );
    const start = lines.find(({ line }) => line.includes("‸"));
    const [before, after] = start.line.replace(/[§¿]/g, "").split("‸");
    const new_name = `${/^\w+/.exec(after)[0]}2`;
    const args = { target: `${start.where}:C${before.length + 1}`, new_name };
    const box = project.use(files);
    const doubted = lines.filter(({ line }) => line.includes("¿")).map(({ where }) => where);
    if (doubted.length > 0) {
      const { rows, preview } = await project.doubts("lsp_rename", args);
      expect([...new Set(rows)].sort(), preview).toEqual(doubted.sort());
      return;
    }
    const command = commandFor(files);
    await (command ? project.keepsWorking(command, "lsp_rename", args) : project.apply("lsp_rename", args));
    const expected = mapped((own) => own.replace(/[‸§]\w+/g, new_name));
    expect(Object.fromEntries(Object.keys(files).map((file) => [file, box.read(file)]))).toEqual(expected);
  });
}
