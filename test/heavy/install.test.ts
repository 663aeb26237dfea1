import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { python, typescript } from "../support/languages.ts";
import { REPOSITORY, rows, Sandbox, sandbox } from "../support/sandbox.ts";

const run = (program, args, cwd) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });

/** A repository of its own, so that uncommitted work is tested too. npm packs it, so this covers a tarball as well. */
function gitUrl(box) {
  const root = path.join(box.home, "checkout");
  for (const file of run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], REPOSITORY)
    .split("\0")
    .filter(Boolean))
    cpSync(path.join(REPOSITORY, file), path.join(root, file));
  Object.assign(Object.create(Sandbox.prototype), { root }).commit();
  return `git+${pathToFileURL(root)}`;
}

test("installed globally from a git URL, it answers with only Node on PATH", async () => {
  const box = sandbox(typescript.files).write(python.files);
  const prefix = path.join(box.home, "pre fix");
  run(
    "npm",
    ["install", "--global", "--prefix", prefix, "--prefer-offline", "--no-audit", "--no-fund", gitUrl(box)],
    box.home,
  );
  box.write({ "../only/.keep": "", "../checkout": null });
  cpSync(path.join(box.env.PATH, "node"), box.path("../only/node"));
  const env = { PATH: box.path("../only"), HOME: box.home, XDG_CACHE_HOME: "" };
  const { call } = await box.connect({ env, command: [path.join(prefix, "bin", "hsp"), "mcp"] });
  expect(rows(await call("lsp_refs", { symbol: "charge", file_path: "pay.ts" }))).toEqual([
    "shop/pay.ts:L3",
    "shop/pay.ts:L9",
  ]);
  expect(rows(await call("lsp_refs", { symbol: "total", file_path: "cart.py", line: 1 }))).toEqual([
    "shop/cart.py:L1",
    "shop/cart.py:L11",
    "shop/pay.py:L1",
    "shop/pay.py:L6",
  ]);
  expect(await call("lsp_session")).toContain(`command: ${prefix}/lib/node_modules/hsp-mcp/`);
});
