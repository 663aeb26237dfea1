import { existsSync, readdirSync, renameSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { TSCONFIG } from "../edits/support.ts";
import { sandbox } from "../support/sandbox.ts";

const PRICE = "export function total() { return 1; }\n";

test("confirm and undo refuse a stored stage that would write out of bounds", async () => {
  const box = sandbox({ ...TSCONFIG, "src/price.ts": PRICE }).commit();
  box.git("worktree", "add", "-q", "tree");
  box.write({ "node_modules/m/index.js": "", "env/pyvenv.cfg": "", "../outside/keep": "" });
  symlinkSync(box.path("../outside"), box.path("link"));
  const { call, fail } = await box.connect();
  const places = {
    [box.path("../outside/x")]: "is outside the workspace",
    [`${box.root}/link/../outside/x`]: "x changed",
    [box.path("link/x")]: "x changed",
    [box.path(".git/hooks/x")]: "is git's own",
    [box.path("node_modules/m/x")]: "is installed or built code",
    [box.path("env/x")]: "is installed or built code",
    [box.path("tree/x")]: "is in another checkout",
  };
  const refuses = async (status, args, stepFor) => {
    const name = readdirSync(box.path("../state"), { recursive: true }).find((one) => one.endsWith(`${status}.json`));
    const record = box.path(`../state/${name}`);
    const stored = box.read(record);
    const text = box.read("src/price.ts");
    for (const [path, why] of Object.entries(places)) {
      box.write({ [record]: stored.replace('"steps":[', () => `"steps":[${JSON.stringify(stepFor(path))},`) });
      expect(await fail("lsp_confirm", { ...args, force: true }), path).toContain(why);
      expect([existsSync(path), box.read("src/price.ts")]).toEqual([false, text]);
    }
    box.write({ [record]: stored });
  };
  await call("lsp_rename", { file_path: "src/price.ts", symbol: "total", new_name: "amount" });
  await refuses("pending", {}, (path) => ({ kind: "write", path, before: null, after: "eA==" }));
  await refuses("pending", {}, (to) => ({ kind: "move", from: box.path("tsconfig.json"), to }));
  await call("lsp_confirm");
  await refuses("applied", { action: "undo" }, (path) => ({ kind: "write", path, before: "eA==", after: null }));

  renameSync(box.path("src"), box.path("../moved"));
  symlinkSync(box.path("../moved"), box.path("src"));
  expect(await fail("lsp_confirm", { action: "undo" })).toContain("was not undone");
  expect(box.read("../moved/price.ts")).toBe(PRICE.replace("total", "amount"));
});
