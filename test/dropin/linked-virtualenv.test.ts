import { symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { traps, trust } from "./support.ts";

test("a project's interpreter waits for trust when the environment names it through a link", async () => {
  const box = sandbox({ "cart.py": "def total(): ...\n", "tools/env/pyvenv.cfg": "" });
  const { program, sprung } = traps(box);
  box.write({ "tools/env/bin/python": program("python") }).commit();
  const virtualenv = path.join(box.home, "link/tools/env");
  symlinkSync(box.root, path.join(box.home, "link"));
  const env = { VIRTUAL_ENV: virtualenv, PATH: [path.join(virtualenv, "bin"), box.env.PATH].join(path.delimiter) };
  const { call } = await box.connect({ env });
  expect(await call("lsp_refs", { target: "total" })).toContain("refs 1");
  expect(sprung()).toEqual([]);
  await trust(box, { env });
  await call("lsp_refs", { target: "total" });
  expect(sprung()).toEqual(["python"]);
});
