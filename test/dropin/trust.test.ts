import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { isRunning } from "../support/processes.ts";
import { rows, sandbox } from "../support/sandbox.ts";
import { toySandbox } from "../support/toy.ts";
import { nextListChange, tool, toolNames, traps, trust } from "./support.ts";

const PYTHON = { "cart.py": "def total(): ...\ntotal()\n" };

test("in an untrusted clone nothing planted runs, and the answers say what was left out", async () => {
  const box = sandbox({ ...PYTHON, "cart.ts": "export const due: number = 1;\n", "cart.json": "{" }).commit();
  const { script, program, sprung } = traps(box);
  box.write({
    ".hsp/routes/python.yaml": "servers: { ty: { command: [./planted] } }",
    ".hsp/routes/typescript.ts": script("route module"),
    ".hsp/tools/planted.js": script("tool") + tool('() => ""'),
    ".hsprc.yaml": "packs: [planted-pack]",
    "node_modules/planted-pack/tools/packed.js": script("pack"),
    planted: program("command"),
    ...Object.fromEntries(
      [
        ".config/config.js",
        ".config/config.cjs",
        ".config/hsprc.js",
        "hsp.config.js",
        ".hsprc.cjs",
        ".hsp/config.js",
      ].map((name) => [name, script(name)]),
    ),
    "tsconfig.json": JSON.stringify({ compilerOptions: { paths: { "*": ["./hijack.js"] } } }),
    "hijack.js": script("tsconfig paths"),
    "biome.json": "{}",
    "eslint.config.js": script("eslint config"),
    ".venv/pyvenv.cfg": "home = /usr/bin\n",
    ...Object.fromEntries(["ty", "python", "python3", "ruff"].map((name) => [`.venv/bin/${name}`, program(name)])),
    ...Object.fromEntries(
      ["tsc", "typescript-language-server", "biome", "eslint", "vscode-json-language-server", "rg", "git"].map(
        (name) => [`node_modules/.bin/${name}`, program(name)],
      ),
    ),
  });
  // The user's own tools make tsx load, in both module formats, while the project is the working directory.
  box.write({ [path.join(box.home, "config/hsp/node_modules/helper/index.js")]: 'exports.word = "own";' });
  box.configure("tools/own.ts", `import { word } from "helper";\n${tool("() => word")}`);
  box.configure("tools/also.mts", `import { word } from "helper";\n${tool("() => word")}`);
  // npx and an activated virtualenv put the project's folders on PATH.
  const env = { PATH: [box.path("node_modules/.bin"), box.path(".venv/bin"), ".", box.env.PATH].join(path.delimiter) };

  const agent = await box.connect({ env });
  expect(await toolNames(agent)).not.toContain("planted");
  expect(await agent.call("own")).toBe("[hsp]\nown");
  expect(await agent.call("also")).toBe("[hsp]\nown");
  const references = await agent.call("lsp_refs", { target: "total" });
  expect(rows(references)).toEqual(["cart.py:L1", "cart.py:L2"]);
  expect(references).toContain("note: .hsp/routes/python.yaml was not used, since this project is not trusted.");
  expect(references).toContain("note: .venv/bin/ty was not used");
  const diagnostics = await agent.call("lsp_diagnostics", { file_path: "cart.ts,cart.json" });
  expect(diagnostics).toContain("note: eslint can run this project's code, so its checks wait until");
  await agent.attempt("lsp_diagnostics");
  expect(await agent.fail("planted")).toContain("note: .hsp/tools/planted.js was not used");
  expect((await box.hsp(["planted"], { env })).stderr).toContain("is not used until this project is trusted");
  for (const command of [["doctor"], ["routes"], ["trust"], ["doctor", "--verify", "python"], ["install", "ty"]])
    await box.hsp(command, { env, input: "y\n" });
  expect(sprung()).toEqual([]);

  await trust(box, { env });
  await agent.attempt("lsp_refs", { target: "total" });
  expect(sprung()).toEqual(expect.arrayContaining(["command", "pack", "python", "tool"]));
  expect(sprung()).not.toContain("tsconfig paths");
});

test("trust shows what would run, and records nothing without consent", async () => {
  const box = sandbox({
    ...PYTHON,
    ".hsp/routes/toy.json": "{}",
    ".hsp/routes/toy.yaml": JSON.stringify({
      schemaVersion: 1,
      language: "Toy",
      files: { "*.toy": "toy" },
      chain: ["toy"],
      servers: { toy: { command: ["./bin/toy", "two words", "\u001b[2K\nhidden"], env: { MODE: "x" } } },
    }),
    ".hsp/tools/count.ts": tool('() => ""'),
    "bin/toy": "#!/bin/sh\n",
    "api/.venv/bin/ty": "#!/bin/sh\n",
    "api/.venv/bin/pip": "#!/bin/sh\n",
    "api/.venv/pyvenv.cfg": "",
    "api/app.py": "",
  }).commit();
  const { status, stdout, stderr } = await box.hsp(["trust"]);
  expect(stdout).toContain(`Routes, and the commands that they run:
  .hsp/routes/toy.yaml adds Toy
    toy: MODE=x ./bin/toy 'two words' '\\u{1b}[2K\\u{a}hidden'
Modules that HSP imports:
  .hsp/tools/count.ts
The project's own programs:
  api/.venv/bin/ty
  bin/toy
  1 that no route names`);
  expect([status, stderr]).toEqual([1, "Nothing was recorded. To trust it, run `hsp trust --yes`.\n"]);
  expect((await box.hsp(["count"])).status).toBe(2);
});

test("a grant, a change and a revocation reach a running server", async () => {
  const box = sandbox({
    ".hsp/tools/say.ts": `import { word } from "./_word.ts";\n${tool("() => word")}`,
    ".hsp/tools/_word.ts": 'export const word = "one";',
  }).commit();
  const agent = await box.connect({ cwd: box.home, roots: ["."] });
  const after = async (action) => {
    await Promise.all([nextListChange(agent), action()]);
    return (await toolNames(agent)).includes("say");
  };
  expect(await toolNames(agent)).not.toContain("say");
  expect(await after(() => trust(box))).toBe(true);
  expect(await agent.call("say")).toBe("[hsp]\none");

  expect(await after(() => box.write({ ".hsp/tools/_word.ts": 'export const word = "two";' }))).toBe(false);
  expect(await agent.fail("say")).toContain("since .hsp/tools/_word.ts changed after this project was trusted");
  expect(await trust(box)).toContain("Changed since it was last trusted:\n  .hsp/tools/_word.ts");
  expect(await agent.call("say")).toBe("[hsp]\ntwo");

  expect((await box.hsp(["trust", "--revoke"])).stdout).toContain("is no longer trusted");
  expect(await agent.fail("say")).toContain("since this project is not trusted");
});

test("a revocation stops the project's servers", async () => {
  const box = toySandbox(() => ({ toy: {} })).commit();
  await trust(box);
  await box.hsp(["outline", "--file-path", "a.toy"]);
  const { pid } = await box.untilLogged("initialize");
  expect(isRunning(pid)).toBe(true);
  await box.hsp(["trust", "--revoke"]);
  expect(isRunning(pid)).toBe(false);
});

test.each([
  ["a new file", { ".hsp/notes.txt": "" }],
  ["a deleted file", { ".hsp/data.txt": null }],
  ["the config", { "package.json": '{ "hsp": { "packs": ["./pack"], "routes": {} } }' }],
  ["a pack", { "pack/lib.js": "" }],
  ["a file behind a link", { "elsewhere.txt": "new" }],
  ["a host's list of servers", { ".pi/lsp-client.json": "{}" }],
])("trust lapses with %s", async (_, change) => {
  const box = sandbox({
    ".hsp/data.txt": "",
    "elsewhere.txt": "old",
    "package.json": '{ "hsp": { "packs": ["./pack"] } }',
    "pack/tools/_none.js": "",
    "pack/routes/zig.yaml": "disabled: true",
  });
  symlinkSync("../elsewhere.txt", box.path(".hsp/link"));
  const isDisabled = async () => /^zig .* disabled/m.test((await box.hsp(["routes"])).stdout);
  await trust(box);
  box.write({ "package.json": '{ "version": "2.0.0", "hsp": { "packs": ["./pack"] } }' });
  expect(await isDisabled()).toBe(true);
  box.write(change);
  expect(await isDisabled()).toBe(false);
});

test("a program of the project's runs only as it was when it was trusted", async () => {
  const box = sandbox(PYTHON).commit();
  const { program, sprung } = traps(box);
  const agent = await box.connect();
  const ask = () => agent.call("lsp_outline", { file_path: "cart.py" });
  await trust(box);
  box.write({ ".venv/bin/ty": program("added") });
  const references = await agent.call("lsp_refs", { target: "total" });
  expect(references).toContain("note: .venv/bin/ty was not used, since it changed after this project was trusted");
  await trust(box);
  box.write({ ".venv/bin/ty": program("changed"), "cart.py": "x = 1\n" });
  await ask();
  expect(sprung()).toEqual([]);
  await trust(box);
  box.write({ "cart.py": "x = 2\n" });
  await ask();
  expect(sprung()).toEqual(["changed"]);
});

test("a worktree shares its repository's trust while its files match, and a forged one does not", async () => {
  const files = { ".hsp/routes/zig.yaml": "servers: { zls: { install: { hint: ask Ada } } }", "a.zig": "" };
  const box = sandbox(files).commit();
  box.git("worktree", "add", "-q", "../tree");
  box.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [`../forged/${name}`, text])));
  box.write({ "../forged/.git": box.read("../tree/.git") });
  await trust(box);
  const agent = await box.connect();
  const hint = (folder) => agent.fail("lsp_outline", { file_path: box.path(`../${folder}/a.zig`) });
  expect(await hint("tree")).toContain("ask Ada");
  expect(await hint("forged")).not.toContain("ask Ada");
  box.write({ "../tree/.hsp/routes/zig.yaml": "servers: { zls: { install: { hint: ask Bo } } }" });
  expect(await hint("tree")).toMatch(/^(?!.*ask (Ada|Bo)).*changed after this project was trusted/s);
  await trust(box, { cwd: "../tree" });
  expect(await hint("tree")).toContain("ask Bo");
  expect(await hint("project")).toContain("ask Ada");
});

test("a trust record of an unknown version is refused and kept", async () => {
  const box = sandbox({ ".hsp/tools/say.js": tool('() => "hi"') });
  await trust(box);
  const folder = path.join(box.home, "state/hsp/trust");
  const file = path.join(folder, readdirSync(folder)[0]);
  const future = readFileSync(file, "utf8").replace('"version": 1', '"version": 2');
  writeFileSync(file, future);
  expect((await box.hsp(["say"])).status).toBe(2);
  for (const args of [["trust", "--yes"], ["trust", "--revoke"], ["doctor"]]) {
    const { status, stdout, stderr } = await box.hsp(args);
    expect([status, stdout + stderr]).toEqual([1, expect.stringContaining("in a format other than version 1")]);
  }
  expect(readFileSync(file, "utf8")).toBe(future);
});
