import { mkdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { traps, trust } from "../dropin/support.ts";
import { INSTALLED, rows, sandbox, TOOLS } from "../support/sandbox.ts";

const PROGRAMS = {
  mypy: "conda-checkers/bin/mypy",
  pyflakes: "conda-checkers/bin/pyflakes",
  python3: "conda-checkers/bin/python3",
  tsc: "npm/node_modules/.bin/tsc",
};

/** A project on a machine with Node, git and these programs. */
function withOnly(programs, files) {
  const box = sandbox(files).commit();
  const bin = path.join(box.home, "bin");
  mkdirSync(bin);
  for (const name of programs) symlinkSync(path.join(TOOLS, PROGRAMS[name] ?? `bin/${name}`), path.join(bin, name));
  box.env.PATH = [bin, box.env.PATH].join(path.delimiter);
  return box;
}

const withoutServers = (box, route) => box.configure(`routes/${route}.yaml`, { chain: [] });
const headOf = (answer) => /^\[(\S+)/.exec(answer)?.[1];
const CLEAN = /No diagnostics for/;
const UNSURE = /Nothing reported so far/;
const FILE = "sp ace/é (1)";

test.each([
  ["mypy", "python", ["mypy"], `${FILE}.py`, '\nx: int = "a"\n', "x = 1\n", CLEAN],
  ["ruff-check", "python", ["ruff", "pyflakes", "python3"], `${FILE}.py`, "\nprint(missing)\n", "import os\n", UNSURE],
  ["ruff-check", "python", ["ruff"], "a.py", "\nx = = 1\n", "x = 1\n", UNSURE],
  ["pyflakes", "python", ["pyflakes", "python3"], `${FILE}.py`, "\nprint(missing)\n", "x = 1\n", UNSURE],
  ["pyflakes", "python", ["pyflakes"], "a.py", "\nx = = 1\n", "x = 1\n", UNSURE],
  ["python-syntax", "python", ["python3"], `${FILE}.py`, "\uFEFF# é\r\nreturn 1\r\n", "raise SystemExit(3)\n", UNSURE],
  ["tsc-check", "typescript", ["tsc"], `${FILE}.ts`, '\nexport const x: number = "a";\n', "export {};\n", CLEAN],
  ["shellcheck", "bash", ["shellcheck"], `${FILE}.sh`, "#!/bin/sh\necho $10\n", "#!/bin/sh\necho\n", CLEAN],
])("%s finds an error for %s with %j", async (checker, route, programs, file, broken, mended, verdict) => {
  const tsconfig = JSON.stringify({ compilerOptions: { lib: ["es5"], types: [], skipLibCheck: true } });
  const box = withoutServers(withOnly(programs, { [file]: broken, "tsconfig.json": tsconfig }), route);
  if (checker === "mypy") await trust(box);
  const agent = await box.connect();
  const answer = await agent.call("lsp_diagnostics", { file_path: file });
  expect([headOf(answer), answer]).toEqual([checker, expect.stringContaining(`${file}\n  (d0) L2 error`)]);
  box.write({ [file]: mended });
  expect(await agent.call("lsp_diagnostics", { file_path: file })).toMatch(verdict);
});

test("a file that tsc leaves out is not called clean", async () => {
  const tsconfig = JSON.stringify({ files: ["in.ts"], compilerOptions: { lib: ["es5"], types: [] } });
  const box = withOnly(["tsc"], { "tsconfig.json": tsconfig, "in.ts": "", "out.ts": 'const x: number = "a";' });
  expect((await withoutServers(box, "typescript").hsp(["diagnostics", "out.ts"])).stdout).toContain(
    "tsc-check left it out",
  );
});

test.each([
  [
    "go-vet",
    "go",
    "go.mod",
    "module a\n\ngo 1.21\n",
    "sub/a.go",
    'package sub\nvar X int = "a"\n',
    "sub/b.go",
    "package sub\n",
  ],
  [
    "cargo-check",
    "rust",
    "Cargo.toml",
    '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs",
    "mod b;\npub fn f() -> u8 { missing }\n",
    "src/b.rs",
    "",
  ],
])(
  "%s finds an error, and does not vouch for the files that it may not have reached",
  async (checker, route, marker, manifest, file, broken, other, fine) => {
    const box = withoutServers(
      sandbox({ [marker]: manifest, [file]: broken, [other]: fine }, INSTALLED).allowBuilds(),
      route,
    );
    const answer = await (await box.connect()).call("lsp_diagnostics", { file_path: `${file},${other}` });
    expect([headOf(answer), ...rows(answer)]).toEqual([checker, `${file}:L2`]);
    expect(answer).toContain(`(${other}): ${checker} reports errors elsewhere`);
  },
);

test("neither a hook nor a tool runs an untrusted build script; both fall back on syntax", async () => {
  const box = sandbox(
    { "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n', "src/lib.rs": "pub fn f( {}\n" },
    INSTALLED,
  ).commit();
  const { sprung } = traps(box);
  box.write({
    "build.rs": `fn main() { std::fs::write(${JSON.stringify(path.join(box.home, "ran"))}, "build").unwrap(); }`,
  });
  const input = JSON.stringify({
    session_id: "s",
    cwd: box.root,
    hook_event_name: "PostToolUse",
    tool_name: "Write",
    tool_input: { file_path: box.path("src/lib.rs") },
    tool_response: { type: "create", originalFile: null },
  });
  expect((await box.hsp(["hook", "stdin", "edit.after"], { input })).stdout).toContain("Syntax error");
  expect(sprung()).toEqual([]);
  await withoutServers(box, "rust").hsp(["diagnostics", "src/lib.rs"]);
  expect(sprung()).toEqual([]);
  await box.allowBuilds().hsp(["diagnostics", "src/lib.rs"]);
  expect(sprung()).toEqual(["build"]);
});

test.each([
  [
    "ruff",
    "basedpyright+ruff",
    { "pyproject.toml": '[tool.ruff.lint]\nselect = ["F"]\n' },
    "a.py",
    "\nimport os\n",
    "x = 1\n",
  ],
  [
    "biome",
    "biome+tsc",
    { "biome.json": '{ "formatter": { "enabled": false } }' },
    "a.ts",
    "export {};\ndebugger;\n",
    "export {};\n",
  ],
  [
    "eslint",
    "eslint+tsc",
    { "eslint.config.mjs": 'export default [{ rules: { "no-debugger": "error" } }];' },
    `${FILE}.js`,
    "export {};\ndebugger;\n",
    "export {};\n",
  ],
])("%s adds its diagnostics only where the project uses it", async (linter, both, config, file, broken, mended) => {
  const box = withOnly([linter], { [file]: broken });
  const agent = await box.connect();
  const check = () => agent.call("lsp_diagnostics", { file_path: file });
  expect(await check()).toMatch(CLEAN);
  box.write(config);
  if (linter === "eslint") {
    expect(await check()).toMatch(
      /eslint can run this project's code, so its checks wait until .*`hsp trust`.*No diagnostics/s,
    );
    await trust(box);
  }
  const answer = await check();
  expect([headOf(answer), answer]).toEqual([both, expect.stringMatching(/\(d0\) L2 .*(F401|no-?debugger)/i)]);
  box.write({ [file]: mended });
  expect(await check()).toMatch(CLEAN);
});

test("typescript-language-server gets the project's own TypeScript only once that is trusted", async () => {
  const box = withOnly(["typescript-language-server"], {
    "web/a.ts": 'export const x: number = "a";\n',
    "web/package.json": "{}",
    // Under these old options HSP itself prefers typescript-language-server.
    "web/tsconfig.json": '{ "compilerOptions": { "moduleResolution": "node", "lib": ["es5"], "types": [] } }',
    "node_modules/typescript/package.json": '{ "name": "typescript", "version": "5.9.3" }',
  });
  const { script, sprung } = traps(box);
  box.write({ "node_modules/typescript/lib/tsserver.js": script("planted") });
  const agent = await box.connect();
  const answer = await agent.call("lsp_diagnostics", { file_path: "web/a.ts", severity: "error" });
  expect([headOf(answer), answer, sprung()]).toEqual([
    "typescript-language-server",
    expect.stringContaining("not assignable"),
    [],
  ]);
  await trust(box);
  await agent.attempt("lsp_diagnostics", { file_path: "web/a.ts" });
  expect(sprung()).toEqual(["planted"]);
});
