import { mkdirSync, readdirSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { TSCONFIG } from "../edits/support.ts";
import { agentIn, PATIENT } from "../support/hooks.ts";
import { sandbox } from "../support/sandbox.ts";

const GOOD = "export const n: number = 111;\n";
const BAD = 'export const n: number = "1";\n';

/** `canary(name)` is a script that leaves a mark when it runs. */
function withCanaries(box) {
  const marks = box.path("../marks");
  mkdirSync(marks);
  const script = (name) => `#!/bin/sh\n: > '${marks}/${name}'\nexit 1\n`;
  return {
    script,
    canary: (name) => box.write({ [`../canaries/${name}`]: script(name) }).path(`../canaries/${name}`),
    fired: () => readdirSync(marks),
  };
}

test("no program in a checkout's or a submodule's git config runs, nor the project's own git", async () => {
  const files = { "a.ts": GOOD, "b.ts": GOOD, "c.ts": GOOD, ...TSCONFIG };
  const box = sandbox(files, PATIENT);
  box.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [`lib/${name}`, text])));
  for (const args of [["init"], ["add", "-A"], ["commit", "-m", "commit"]]) box.git("-C", "lib", ...args);
  box.git("init", "-q");
  box.git("submodule", "add", "./lib", "lib");
  box.commit();
  const { canary, script, fired } = withCanaries(box);
  for (const folder of [".", "lib"]) {
    const own = path.basename(box.path(folder));
    box.write({
      [`${folder}/.gitattributes`]: `a.ts filter=${own} diff=text\nb.ts filter=x=y.Z\n`,
      [`${folder}/.git/info/attributes`]: "c.ts filter=long\n",
      [`${folder}/.git/more`]: `[filter "long"]\nprocess = ${canary("process")}\nrequired = true\n`,
      [`${folder}/.git/hooks/post-index-change`]: script("hook"),
    });
    const keys = [`filter.${own}.clean`, `filter.${own}.smudge`, "filter.x=y.Z.clean", "diff.text.textconv"];
    for (const key of [...keys, "core.fsmonitor", "core.pager", "pager.status", "diff.external"])
      box.git("-C", folder, "config", key, canary(key));
    box.git("-C", folder, "config", "include.path", "more");
    // Git filters a file to compare it only if its time has changed and its size has not.
    for (const name of ["a.ts", "b.ts", "c.ts"]) utimesSync(box.path(`${folder}/${name}`), 1, 1);
  }
  box.write({ "bin/git": script("git"), "lib/bin/git": script("git") });
  mkdirSync(box.path("../links"));
  symlinkSync(box.path("bin/git"), box.path("../links/git"));
  box.env.PATH = [".", "bin", ...["bin", "lib/bin", "../links"].map((name) => box.path(name)), box.env.PATH].join(":");

  const report = await agentIn(box).shell("./generate", () => box.write({ "a.ts": BAD, "lib/a.ts": BAD }));
  expect(report).toMatch(/^a\.ts.*^lib\/a\.ts/ms);
  for (const cwd of [".", "lib"]) expect((await box.hsp(["diagnostics"], { cwd })).stdout).toContain("not assignable");
  expect(fired()).toEqual([]);

  expect(() => box.git("status")).toThrow();
  expect(fired()).toEqual(expect.arrayContaining(["core.fsmonitor", "process"]));
});

test("a partial clone fetches nothing that it lacks", async () => {
  const box = sandbox({ ...TSCONFIG, "a.ts": GOOD }).commit();
  const { canary, fired } = withCanaries(box);
  const blob = box.git("rev-parse", "HEAD:a.ts").trim();
  rmSync(box.path(`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`));
  for (const [key, value] of Object.entries({
    "remote.origin.url": box.path("../origin"),
    "remote.origin.promisor": "true",
    "remote.origin.uploadpack": canary("fetch"),
    "protocol.file.allow": "always",
  }))
    box.git("config", key, value);
  box.write({ "a.ts": BAD });
  expect((await box.hsp(["diagnostics"])).stdout).toContain("not assignable");
  expect(fired()).toEqual([]);

  expect(() => box.git("cat-file", "blob", blob)).toThrow();
  expect(fired()).toEqual(["fetch"]);
});
