import path from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { filesInDocs } from "./support.ts";

/** A sandbox with these programs on PATH. */
function withPrograms(files, programs) {
  const box = sandbox(files);
  box.env.PATH = [path.join(box.home, "bin"), box.env.PATH].join(path.delimiter);
  return box.write(Object.fromEntries(Object.entries(programs).map(([name, text]) => [`../bin/${name}`, text])));
}

test("doctor tells a server that starts from a shim and from one that is missing", async () => {
  const box = withPrograms(
    { "a.py": "", "b.py": "", "a.rs": "" },
    {
      "rust-analyzer": "#!/bin/sh\necho \"error: Unknown binary 'rust-analyzer' in official toolchain\" >&2\nexit 1\n",
    },
  );
  const { status, stdout } = await box.allowBuilds().hsp(["doctor"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /Python: 2 files.*\n {2}ty +missing\n.*To install: uv tool install ty\n {2}basedpyright \d[\d.]+ +starts /,
  );
  expect(stdout).toMatch(
    /Rust: 1 file\n {2}rust-analyzer +does not start .*Unknown binary.*rustup component add rust-analyzer.*answers are syntactic/s,
  );
});

test("doctor reads an untrusted project's manifests", async () => {
  const box = sandbox({
    ".hsp/routes/go.yaml": "\nroot: outer",
    ".hsp/python.yaml": "",
    "web/.hsp/routes/go.yaml": "",
  }).commit();
  const { status, stdout } = await box.hsp(["doctor", "--json"]);
  expect(status).toBe(1);
  expect(JSON.parse(stdout).problems).toEqual([
    {
      file: box.path(".hsp/routes/go.yaml"),
      line: 2,
      key: "root",
      message: "must be one of nearest, outermost, repository",
    },
    {
      file: box.path(".hsp/python.yaml"),
      message: "is not read; manifests go in routes/, tools in tools/, and hooks in hooks/",
    },
    { file: box.path("web/.hsp"), message: `is not read; move it to ${box.root}` },
  ]);
});

test("verification fails for a sample that the server gets wrong, and for a server that is missing", async () => {
  const box = sandbox().configure("routes/scons.yaml", filesInDocs("adding-a-language.md")[".hsp/routes/scons.yaml"]);
  const sample = {
    files: { SConstruct: "def library(): ...\nother.library\nother = 1\n" },
    broken: { SConstruct: "fine = 1\n" },
  };
  box.configure("config.json", { routes: { scons: { sample } } });
  const { status, stdout } = await box.hsp(["doctor", "--verify", "scons", "zig", "--json"]);
  const [scons, zig] = JSON.parse(stdout);
  expect([status, scons.state, zig.state]).toEqual([1, "failed", "not installed"]);
  expect(scons.steps.filter(({ state }) => state === "fails").map(({ name, detail }) => `${name}: ${detail}`)).toEqual([
    "first answer complete: 1 of 2 references",
    "fresh after a change: once files were edited: 1 of 2 references",
    "diagnostics: a broken file got no error",
    "rename reaches every use: renaming to library2 makes SConstruct read: def library2(): ...\nother.library\nother = 1\n",
  ]);
  expect(await box.hsp(["doctor", "--verify", "pyton"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Did you mean python?"),
  });
});

test("install shows the recipe, runs it, and checks the result", async () => {
  const box = withPrograms({}, { uv: '#!/bin/sh\necho "fetching $3" >&2\n' });
  const bin = path.join(box.home, "bin");
  expect(await box.hsp(["install", "python", "--dry-run"])).toEqual({
    status: 0,
    stdout: "Would run: uv tool install ty\n",
    stderr: "",
  });
  expect(await box.hsp(["install", "ty"])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^fetching ty\n.*uv succeeded, but ty is still not found/),
  });

  box.write({ "../bin/uv": "#!/bin/sh\necho 'no such package' >&2\nexit 7\n" });
  expect((await box.hsp(["install", "ty"])).stderr).toContain(
    "Installing ty failed: uv exited with status 7.\nno such package",
  );

  box.write({
    "../bin/uv": `#!/usr/bin/env node\nrequire("fs").writeFileSync(__dirname + "/ty", "", { mode: 0o755 });`,
  });
  expect(await box.hsp(["install", "ty"])).toEqual({
    status: 0,
    stdout: `Running: uv tool install ty\nInstalled ty: ${bin}/ty\n`,
    stderr: "",
  });
  expect((await box.hsp(["routes"])).stdout).toMatch(/^python .* ty \(installed\), basedpyright \(bundled\)$/m);
});

test("the list of routes says which manifest and which config it left out", async () => {
  const box = sandbox();
  box.configure("routes/scons.yaml", "schemaVersion: 1\n\tlanguage: SCons\n");
  box.configure("config.yaml", "rutes: {}\n");
  const { stdout, stderr } = await box.hsp(["routes"]);
  expect(stderr).toMatch(/^hsp: .*config.yaml:1.*did you mean routes.*\nhsp: .*scons.yaml:2/);
  expect(stdout).toMatch(/^python /m);
});

test("install says what to do when it cannot", async () => {
  const box = sandbox();
  expect((await box.hsp(["install", "clangd"])).stdout).toMatch(/^HSP has no recipe for clangd.*apt install clangd/);
  expect((await box.hsp(["install", "gopls"])).stderr).toContain("needs go, which is not on PATH");
  expect(await box.hsp(["install", "golps"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Did you mean gopls?"),
  });
});
