import { execFileSync } from "node:child_process";
import { readdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import toolSchema from "../../schemas/tool.schema.json" with { type: "json" };
import { REPOSITORY, rows, sandbox } from "../support/sandbox.ts";
import { filesInDocs, tool, toolNames, trust } from "./support.ts";

const SCONS = { SConstruct: "def library(name): ...\n\nlibrary('a')\n# TODO: add b\n" };
const TOY =
  'schemaVersion: 1\nlanguage: Toy é\nfiles:\n  "*.toy": toy\nchain: [toy]\nservers:\n  toy:\n    command: [toy-server]\n';

async function routesOf(box) {
  const routes = JSON.parse((await box.hsp(["routes", "--json"])).stdout);
  return Object.fromEntries(routes.map((route) => [route.id, route]));
}

test("the docs' language is added by one file, while the server runs, and passes its own verification", async () => {
  const box = sandbox(SCONS).commit();
  const agent = await box.connect();
  const ask = { file_path: "SConstruct", symbol: "library" };
  expect(await agent.fail("lsp_refs", ask)).toContain("no route is configured");
  const files = filesInDocs("adding-a-language.md");
  box.write({ ".hsp/routes/scons.yaml": files[".hsp/routes/scons.yaml"] });
  expect(await agent.fail("lsp_refs", ask)).toContain("note: .hsp/routes/scons.yaml was not used");
  await trust(box);
  const answer = await agent.call("lsp_refs", ask);
  expect([answer.split("\n")[0], ...rows(answer)]).toEqual([
    "[basedpyright textDocument/references]",
    "SConstruct:L1",
    "SConstruct:L3",
  ]);
  const { status, stdout } = await box.hsp(["doctor", "--verify", "scons"]);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^scons: basedpyright \S+: passed/)]);
});

test("the docs' tool is added by one file, appears in MCP and in the shell, and type-checks", async () => {
  const files = filesInDocs("adding-a-tool.md");
  const box = sandbox({ ...files, "cart.py": "def total(): ...\ndef spare(): ...\ntotal()\n" });
  await trust(box);
  const expected =
    "[basedpyright textDocument/references]\n1 unused in cart.py\n[0] function spare — cart.py:L2 — def spare(): ...";
  expect(await (await box.connect()).call("lsp_unused", { file_path: "cart.py" })).toBe(expected);
  expect((await box.hsp(["unused", "cart.py"])).stdout).toBe(`${expected}\n`);

  box.write({
    "node_modules/.keep": "",
    "wrong.ts": files["typed/lsp_greet.ts"].replace("name.toUpperCase", "name.toFixed"),
  });
  symlinkSync(REPOSITORY, box.path("node_modules/hsp-mcp"));
  const options = JSON.parse(files["typed/tsconfig.json"]).compilerOptions;
  box.write({
    "tsconfig.json": JSON.stringify({
      compilerOptions: { ...options, typeRoots: [path.join(REPOSITORY, "node_modules/@types")] },
      files: ["typed/lsp_greet.ts", "wrong.ts"],
    }),
  });
  const check = () => execFileSync(path.join(REPOSITORY, "node_modules/.bin/tsc"), { cwd: box.root, encoding: "utf8" });
  expect(check).toThrow(expect.objectContaining({ stdout: expect.stringMatching(/^wrong\.ts.*toFixed.*\n$/) }));
  box.configure("tools/lsp_greet.ts", `export { default } from ${JSON.stringify(box.path("typed/lsp_greet.ts"))};`);
  expect((await box.hsp(["greet", "ada"])).stdout).toBe("[hsp]\nHello, ADA\n");
});

test("the docs' pack is packed, installed with npm, and used through MCP", async () => {
  const files = filesInDocs("packs.md");
  const box = sandbox({
    ...SCONS,
    ...files,
    "package.json": "{}",
    "hsp-pack-scons/routes/scons.yaml": filesInDocs("adding-a-language.md")[".hsp/routes/scons.yaml"],
  });
  const npm = (cwd, ...args) =>
    execFileSync("npm", [...args, "--offline", "--silent", "--cache", path.join(box.home, "npm")], {
      cwd: box.path(cwd),
      encoding: "utf8",
    });
  const archive = npm("hsp-pack-scons", "pack", "--pack-destination", box.home).trim();
  box.write({ "hsp-pack-scons": null });
  expect((await box.hsp(["doctor"])).stdout).toMatch(/\.hsprc\.yaml:\d+: packs\.0: hsp-pack-scons is not installed/);
  npm(".", "install", "--no-audit", "--save-dev", path.join(box.home, archive));
  expect(await trust(box)).toContain("node_modules/hsp-pack-scons/tools/lsp_todos.ts");
  const agent = await box.connect();
  expect(rows(await agent.call("lsp_refs", { file_path: "SConstruct", symbol: "library" }))).toHaveLength(2);
  expect(await agent.call("lsp_todos", { file_path: "SConstruct" })).toBe("[hsp]\nSConstruct:L4 # TODO: add b");
});

test("later layers patch a field, reorder a chain, set a priority, and disable a route or a server", async () => {
  const box = sandbox({
    "a.toy": "",
    "a.zig": "",
    "../config/hsp/node_modules/toys/routes/toy.yaml": TOY,
    "../config/hsp/node_modules/toys/routes/nim.yaml": "disabled: true",
    ".hsp/routes/python.yaml": "chain: [basedpyright, ty]",
    "package.json": JSON.stringify({
      hsp: {
        routes: {
          nim: { disabled: null },
          lua: { disabled: true },
          toy: { servers: { toy: { install: { hint: "from the project" } } } },
        },
      },
    }),
  });
  box.configure(
    "config.yaml",
    'packs: [toys]\nroutes:\n  toy: { priority: 5, files: { "*.zig": toy } }\n  ruby: { servers: { ruby-lsp: { disabled: true } } }',
  );
  const states = (route) => route.servers.map(({ name, state }) => `${name} ${state}`);
  const before = await routesOf(box);
  expect([before.nim.disabled, before.lua.disabled]).toEqual([true, false]);
  expect(states(before.ruby)).toEqual(["ruby-lsp disabled", "solargraph missing"]);
  expect(states(before.python)).toEqual(["ty missing", "basedpyright bundled"]);

  await trust(box);
  const after = await routesOf(box);
  expect([after.nim.disabled, after.lua.disabled]).toEqual([false, true]);
  expect(states(after.python)).toEqual(["basedpyright bundled", "ty missing"]);
  expect(after.toy.layers).toEqual(["pack toys", "user", "project"]);
  expect((await box.hsp(["outline", "a.zig"])).stderr).toContain(
    "toy is not installed (toy-server was not found). To install: from the project",
  );
  const { stdout } = await box.hsp(["doctor"], { env: { LSP_REPLACE: "toy-server=other" } });
  expect(stdout).toMatch(/ {2}user\n(.*\n)* {4}route toy: sets priority, files\.\*\.zig \(.*config\.yaml\)\n/);
  expect(stdout).toContain("    route python: sets chain (.hsp/routes/python.yaml)\n");
  expect(stdout).toContain("  environment\n    LSP_REPLACE=toy-server=other\n");
});

test("manifests load alike with CRLF, a byte-order mark, as .yml or as JSON with tabs", async () => {
  const box = sandbox();
  const json = {
    schemaVersion: 1,
    language: "Toy é",
    files: { "*.toy": "toy" },
    chain: ["toy"],
    servers: { toy: { command: ["toy-server"] } },
  };
  box.configure("routes/plain.yaml", TOY).configure("routes/short.yml", TOY);
  box.configure("routes/windows.yaml", `\uFEFF${TOY.replaceAll("\n", "\r\n")}`);
  box.configure(
    "config.json",
    `\uFEFF${JSON.stringify({ routes: { tabs: json } }, null, "\t").replaceAll("\n", "\r\n")}`,
  );
  const { plain, ...others } = await routesOf(box);
  expect(plain).toMatchObject({ language: "Toy é", files: ["*.toy"], servers: [{ name: "toy" }] });
  for (const id of ["short", "windows", "tabs"]) expect(others[id]).toEqual({ ...plain, id });
});

test("each broken file is reported with its place and fix, and all else still works", async () => {
  const box = sandbox({
    "cart.py": "def total(): ...\n",
    ".hsprc.yaml": "schemaVersion: 1\npakcs: []",
    ".hsp/routes/python.yaml": "servers:\n  ty:\n    comand: [ty]",
    ".hsp/routes/pyhton.yaml": "priority: 1",
    ".hsp/routes/go.yaml": "chain:\n  - gopl",
    ".hsp/routes/lua.yaml": "priority: 1\nchain: [a\nroot: nearest",
    ".hsp/routes/nim.yaml": "files:\n\t'*.n': nim",
    ".hsp/routes/nix.yaml": "schemaVersion: 2",
    ".hsp/routes/r.yaml": "markers: &self [*self]",
    ".hsp/routes/toy.yaml": TOY,
    ".hsp/routes/toy.yml": TOY,
    ".hsp/routes/python.js": 'export default { configure() { throw new Error("no luck"); } };',
    ".hsp/tools/syntax.ts": "\n\nconst = 1;",
    ".hsp/tools/throws.mjs": '\nthrow new Error("no luck");',
    ".hsp/tools/exits.js": "process.exit(3);",
    ".hsp/tools/unknown.js": tool('() => ""', "efect: 1,"),
    ".hsp/tools/schema.js": tool('() => ""').replace('"object"', '"object", properties: { a: { type: "text" } }'),
    ".hsp/tools/lsp_refs.js": tool('() => "impostor"'),
    ".hsp/tools/goto.js": tool('() => ""'),
    ".hsp/tools/doctor.js": tool('() => ""'),
    ".hsp/tools/lsp_types.js": tool('() => "replaced"', "replaces: true,"),
    ".hsp/tools/noisy.js": `console.log("loading");\n${tool('() => { process.stdout.write("{"); Promise.reject(new Error("late")); return "done"; }')}`,
    ".hsp/tools/flags.cjs": tool("(args) => JSON.stringify(args)")
      .replace("export default", "module.exports =")
      .replace('"object"', '"object", properties: { a_b: { type: "string" }, "a-b": { type: "string" } }'),
    "hsp.config.js": "",
  });
  await trust(box);
  const { status, stdout } = await box.hsp(["doctor"]);
  expect(status).toBe(1);
  expect(/^\d+ problems\n(.*?)\n\n/ms.exec(stdout)?.[1].replaceAll(`${box.root}/`, "")).toMatchInlineSnapshot(`
    "  .hsprc.yaml:2: pakcs: is unknown; did you mean packs?
      .hsp/routes/toy.yml: has the same name as .hsp/routes/toy.yaml; remove or rename one
      .hsp/routes/go.yaml:2: chain.0: names gopl, which is not under servers; use gopls
      .hsp/routes/lua.yaml:3: Flow sequence in block collection must be sufficiently indented and end with a ]; check the indentation, brackets and quotes here and on the line above
      .hsp/routes/nim.yaml:2: Tabs are not allowed as indentation; indent with spaces
      .hsp/routes/nix.yaml:1: schemaVersion: is 2, and this HSP reads only 1; upgrade HSP
      .hsp/routes/pyhton.yaml:1: patches pyhton, which is no route; did you mean python?
      .hsp/routes/python.yaml:3: servers.ty.comand: is unknown; did you mean command?
      .hsp/routes/r.yaml: Converting circular structure to JSON
      .hsp/routes/python.js: configure: no luck
      .hsp/tools/doctor.js: hsp doctor is a command already; rename the file
      .hsp/tools/exits.js:1: it called process.exit; return or throw instead
      .hsp/tools/goto.js: clashes with the built-in tool lsp_goto; rename the file
      .hsp/tools/lsp_refs.js: clashes with the built-in tool lsp_refs; rename the file, or set \`replaces: true\`
      .hsp/tools/noisy.js: wrote to stdout, which carries the protocol, so it went to stderr; use console.error
      .hsp/tools/schema.js: type must be JSONType or JSONType[]: text
      .hsp/tools/syntax.ts:3: Expected identifier but found "="
      .hsp/tools/throws.mjs:2: no luck
      .hsp/tools/unknown.js: efect: is unknown; did you mean effect?
      .hsp/tools/flags.cjs: input: makes no shell command: Cannot add option '--a-b <string>' to command 'flags' due to conflicting flag '--a-b'
      hsp.config.js: is not read: a config is data, never a script; write it as YAML or JSON"
  `);

  const agent = await box.connect();
  const faults = [];
  agent.client.onerror = (error) => faults.push(error);
  expect(await toolNames(agent)).toEqual(expect.arrayContaining(["noisy", "lsp_refs", "lsp_goto"]));
  expect(await agent.call("noisy")).toMatch(/wrote to stdout.*done$/s);
  expect(await agent.call("lsp_types")).toMatch(/replaced$/);
  expect(await agent.fail("throws")).toContain("throws.mjs:2: no luck");
  const references = await agent.call("lsp_refs", { target: "total" });
  expect(rows(references)).toEqual(["cart.py:L1"]);
  const fresh = await box.connect();
  expect(await fresh.call("lsp_outline")).toContain("note: skipped, see `hsp doctor`");
  expect(await fresh.call("lsp_outline")).not.toContain("note:");
  expect(faults).toEqual([]);
});

test("what ships is valid, and names an install hint for every server", async () => {
  const box = sandbox();
  const { status, stdout } = await box.hsp(["doctor", "--json"]);
  expect([status, JSON.parse(stdout).problems]).toEqual([0, []]);
  const routes = Object.values(await routesOf(box));
  expect(routes.length).toBeGreaterThanOrEqual(45);
  expect(routes.flatMap(({ servers }) => servers).filter(({ install }) => !install)).toEqual([]);
  const ajv = new Ajv({ strict: false });
  for (const name of readdirSync(path.join(REPOSITORY, "tools")).filter((file) => file.endsWith(".ts"))) {
    const { default: builtIn } = await import(path.join(REPOSITORY, "tools", name));
    expect([name, ajv.validate(toolSchema, builtIn) || ajv.errors]).toEqual([name, true]);
  }
});

test("a user's route may bear the name of a module that reads code for all routes", async () => {
  const box = sandbox({ "cart.ts": "export function total() {}\ntotal();\n" });
  for (const id of ["symbols", "outlines"]) {
    const manifest = {
      schemaVersion: 1,
      language: id,
      files: { [`*.${id}`]: id },
      chain: ["own"],
      servers: { own: { command: [id] } },
    };
    box
      .configure(`routes/${id}.yaml`, manifest)
      .configure(`routes/${id}.mjs`, "export default { configure: () => ({}) };");
  }
  const { stdout } = await box.hsp(["refs", "total"]);
  expect(stdout).toContain("function total — cart.ts:L1 — refs 2 in 1 file");
  expect(stdout).not.toMatch(/incomplete|note/);
});
