import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { TSCONFIG, treeOf } from "../edits/support.ts";
import { agentIn, PATIENT } from "../support/hooks.ts";
import { rows, sandbox } from "../support/sandbox.ts";

const TOTAL = "export function total() { return 1; }\n";
const using = (from) => `import { total } from "${from}";\nexport const due: number = total();\n`;
const project = (folder) => ({ [`${folder}/tsconfig.json`]: TSCONFIG["tsconfig.json"] });

function commitIn(box, folder) {
  for (const args of [["init"], ["add", "-A"], ["commit", "-m", "commit"]]) box.git("-C", folder, ...args);
}

const LAYOUTS = {
  "a submodule"(box) {
    box.git("init", "-q");
    box.git("submodule", "add", "./lib", "lib");
    box.git("submodule", "absorbgitdirs");
    box.commit();
  },
  "a folder of repositories": (box) => commitIn(box, "app"),
};

test.each(Object.keys(LAYOUTS))("%s is searched, edited, checked and reported on as one workspace", async (layout) => {
  const box = sandbox(
    { ...project("app"), ...project("lib"), "app/pay.ts": using("../lib/price"), "lib/price.ts": TOTAL },
    PATIENT,
  );
  box.write({ "lib/.gitignore": ".env\n", "lib/.env": "CANARY=total\n" });
  commitIn(box, "lib");
  LAYOUTS[layout](box);
  const { call } = await box.connect();
  const before = treeOf(box);
  for (const file_path of [undefined, "app/pay.ts", "lib/price.ts"])
    expect(rows(await call("lsp_refs", { symbol: "total", file_path })).sort()).toEqual([
      "app/pay.ts:L1",
      "app/pay.ts:L2",
      "lib/price.ts:L1",
    ]);

  const preview = await call("lsp_rename", { target: "total", new_name: "amount" });
  expect(preview).toContain("new errors 0 (2 files checked)");
  expect(preview).not.toContain("CANARY");
  await call("lsp_confirm");
  expect(box.read("app/pay.ts") + box.read("lib/price.ts")).toBe(
    (using("../lib/price") + TOTAL).replaceAll("total", "amount"),
  );
  await call("lsp_confirm", { action: "undo" });
  expect(treeOf(box)).toEqual(before);

  await call("lsp_move", { from_path: "lib/price.ts", to_path: "lib/cost.ts" });
  await call("lsp_confirm");
  expect(box.read("app/pay.ts")).toBe(using("../lib/cost"));
  await call("lsp_confirm", { action: "undo" });

  const breaking = () => box.write({ "lib/price.ts": TOTAL.replace("1", '"1"') });
  expect(await agentIn(box).shell("./generate", breaking)).toMatch(/app\/pay\.ts.*not assignable/s);
  expect(rows(await call("lsp_diagnostics"))).toEqual(["app/pay.ts:L2"]);
});

test("other worktrees and ignored clones stay apart, also below an ignored folder", async () => {
  const box = sandbox({ ...TSCONFIG, ".gitignore": "scratch/\nclone\n", "price.ts": TOTAL }).commit();
  for (const tree of ["tree", "scratch/tree"]) box.git("worktree", "add", "-q", "--detach", tree);
  box.write({ "clone/use.ts": using("../price"), "tree/own.ts": "export function onlyThere() {}\n" });
  box.write({ "scratch/tree/own.ts": box.read("tree/own.ts"), "clone/own.ts": box.read("tree/own.ts") });
  commitIn(box, "clone");
  const { call, attempt } = await box.connect();
  const isFound = async () => rows((await attempt("lsp_refs", { target: "onlyThere" })).text);
  expect(await isFound()).toEqual([]);
  expect(await call("lsp_rename", { target: "total", new_name: "amount" })).toContain("clone is another checkout");
  await call("lsp_confirm");
  expect(["clone/use.ts", "tree/price.ts"].map((name) => box.read(name))).toEqual([using("../price"), TOTAL]);
  const move = { from_path: "scratch", to_path: "moved" };
  expect((await attempt("lsp_move", move)).text).toContain("holds a checkout of its own");
  box.write({ ".gitignore": "scratch/\n" });
  expect(await isFound()).toEqual(["clone/own.ts:L1"]);

  box.write({ ".gitignore": "scratch/\n*.txt\n", "clone/key.txt": "amount CANARY\n" });
  const preview = () => call("lsp_rename", { target: "amount", file_path: "price.ts", new_name: "sum" });
  expect(await preview()).toContain("CANARY");
  box.write({ "clone/.git": null });
  expect(await preview()).not.toContain("CANARY");
});

test("a nested repository gains nothing from the grant of the one around it", async () => {
  const box = sandbox({ "a.py": "def outer(): ...\n" }).commit();
  expect((await box.hsp(["trust", "--yes"])).status).toBe(0);
  const mark = box.path("../mark");
  const script = `#!/bin/sh\n: > '${mark}'\nexit 1\n`;
  box.write({
    "clone/b.py": "def inner(): ...\n",
    "clone/bin/ty": script,
    "clone/bin/ruff": script,
    "clone/.venv/bin/ty": script,
    "clone/.hsp/routes/python.yaml": JSON.stringify({ servers: { ty: { command: [box.path("clone/bin/ty")] } } }),
    "other/c.py": "def beside(): ...\n",
  });
  for (const folder of ["clone", "other"]) commitIn(box, folder);
  const { call } = await box.connect({ env: { PATH: `${box.path("clone/bin")}:${box.env.PATH}` } });
  for (const [target, file] of Object.entries({ outer: "a.py", inner: "clone/b.py", beside: "other/c.py" }))
    expect(rows(await call("lsp_refs", { target }))).toEqual([`${file}:L1`]);
  expect(existsSync(mark)).toBe(false);
});
