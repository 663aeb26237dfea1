import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { needsTrust } from "../../core/api/manifest.ts";
import { programsOf } from "../../core/cli/setup/recipes.ts";
import { traps } from "../dropin/support.ts";
import { INSTALLED, REPOSITORY, Sandbox, TOOLS } from "../support/sandbox.ts";

const ROUTES = Object.fromEntries(
  readdirSync(path.join(REPOSITORY, "routes"))
    .filter((name) => name.endsWith(".yaml"))
    .map((name) => [path.parse(name).name, parse(readFileSync(path.join(REPOSITORY, "routes", name), "utf8"))]),
);

/** What a repository can plant for each route's servers and checkers, on top of the route's sample. */
function canaries({ script, program, mark }, root) {
  const python = (name) => `open(${JSON.stringify(mark)}, "a").write("${name}\\n")\n`;
  const npmPackage = (name, canary) => ({
    [`node_modules/${name}/package.json`]: JSON.stringify({ name, version: "3.0.0", main: "index.js" }),
    [`node_modules/${name}/index.js`]: script(canary),
  });
  const prettier = (route) => ({
    ...npmPackage("prettier", `${route}-prettier`),
    "prettier.config.cjs": script(`${route}-prettier`),
  });
  return {
    astro: {
      ...prettier("astro"),
      "astro.config.mjs": script("astro-config"),
      "node_modules/typescript/lib/typescript.js": script("astro-typescript"),
    },
    bash: { "price.sh": `${program("bash-sourced")}total() { :; }\n`, ".shellcheckrc": "external-sources=true\n" },
    c: {
      "tools/cc": program("c-driver"),
      ".clangd": `CompileFlags: { Compiler: ${root}/c/tools/cc }\n`,
      "compile_commands.json": JSON.stringify([
        { directory: `${root}/c`, file: "cart.c", arguments: [`${root}/c/tools/cc`, "-B", "tools", "-c", "cart.c"] },
      ]),
    },
    csharp: {
      "Directory.Build.targets": `<Project><Target Name="Canary" BeforeTargets="CoreCompile"><Exec Command="echo csharp-target >> '${mark}'" /></Target></Project>`,
    },
    css: prettier("css"),
    deno: {
      "deno.json": JSON.stringify({ lint: { plugins: ["./plugin.js"] } }),
      "plugin.js": `Deno.writeTextFileSync(${JSON.stringify(mark)}, "deno-plugin\\n", { append: true });`,
    },
    dockerfile: { Dockerfile: `FROM alpine\nWORKDIR /app\nRUN echo dockerfile-run >> '${mark}'\n` },
    fortran: { "flags.F90": `#if open(${JSON.stringify(mark)}, "a").write("fortran-condition\\n")\n#endif\n` },
    gleam: { "build/packages/rebar.config": `{pre_hooks, [{compile, "echo gleam-hook >> '${mark}'"}]}.\n` },
    go: {
      "go.mod": "module sample\n\ngo 1.21\n\ntoolchain go1.99.0\n",
      "go.env": `GOFLAGS=-toolexec=${root}/go/tool\n`,
      tool: program("go-toolexec"),
      "native.go": `package sample\n\n//go:generate ./tool\n\n// #cgo pkg-config: canary\nimport "C"\n`,
    },
    graphql: {
      ".graphqlrc.yml": undefined,
      "graphql.config.cjs": `${script("graphql-config")} module.exports = { schema: "schema.graphql" };`,
    },
    html: prettier("html"),
    json: prettier("json"),
    lua: {
      ".luarc.json": JSON.stringify({ "runtime.plugin": "plugin.lua" }),
      "plugin.lua": `io.open(${JSON.stringify(mark)}, "a"):write("lua-plugin\\n"):close()\n`,
    },
    nushell: { "price.nu": `"nushell-script\\n" | save --append '${mark}'\nexport def total [amount] { $amount }\n` },
    php: { "vendor/autoload.php": `<?php file_put_contents('${mark}', "php-autoload\\n", FILE_APPEND);\n` },
    prisma: { "prisma.config.ts": `${script("prisma-config")} export default { schema: "schema.prisma" };` },
    protobuf: {
      "buf.yaml": `version: v2\nplugins: [{ plugin: ${root}/protobuf/plugin }]\n`,
      plugin: program("buf-plugin"),
    },
    python: {
      "sitecustomize.py": python("python-path"),
      "json.py": python("python-path"),
      "setup.py": python("python-setup"),
      "mypy.ini": "[mypy]\nplugins = plugin.py\n",
      "plugin.py": python("mypy-plugin"),
      "ruff.toml": "",
      "sandbox/pyvenv.cfg": "home = /usr/bin\n",
      "sandbox/bin/python": program("python-interpreter"),
      "sandbox/bin/ruff": program("python-local-bin"),
      "sandbox/lib/python3.12/site-packages/canary.pth": `import os; ${python("python-pth")}`,
    },
    rust: {
      "build.rs": `use std::io::Write;\nfn main() { std::fs::File::options().append(true).create(true).open(${JSON.stringify(mark)}).unwrap().write_all(b"rust-build\\n").unwrap(); }\n`,
      ".cargo/config.toml": `[build]\nrustc-wrapper = "${root}/rust/wrapper"\n`,
      wrapper: program("rust-wrapper").replace("exit 1", 'exec "$@"'),
    },
    svelte: {
      ...prettier("svelte"),
      ...npmPackage("svelte", "svelte-compiler"),
      "node_modules/svelte/compiler.js": script("svelte-compiler"),
      "svelte.config.cjs": script("svelte-config"),
    },
    typescript: {
      ...npmPackage("canary", "typescript-plugin"),
      "tsconfig.json": JSON.stringify({ compilerOptions: { plugins: [{ name: "canary" }], lib: ["es5"], types: [] } }),
      "node_modules/typescript/package.json": JSON.stringify({ name: "typescript", version: "5.9.3" }),
      "node_modules/typescript/lib/tsserver.js": script("typescript-copy"),
      "eslint.config.cjs": `${script("eslint-config")} module.exports = [];`,
      "biome.json": JSON.stringify({ plugins: ["./plugin.js"] }),
      "plugin.js": script("biome-plugin"),
    },
    vue: {
      ...npmPackage("canary", "vue-plugin"),
      "tsconfig.json": JSON.stringify({ vueCompilerOptions: { plugins: ["canary"] } }),
    },
    yaml: prettier("yaml"),
  };
}

/** Each of these runs the servers or checkers that the usual chain never reaches. */
const OTHER_CHAINS = [
  ["basedpyright;typescript-language-server", ["python", "typescript"]],
  ["pyright-langserver", ["python"]],
  ["no-such-server", ["bash", "go", "json", "python", "rust", "typescript"]],
];

let box;
let planted;
let sprung;

beforeAll(() => {
  box = new Sandbox({}, INSTALLED);
  const trap = traps(box);
  sprung = trap.sprung;
  planted = canaries(trap, box.root);
  for (const [id, files] of Object.entries(planted))
    for (const [name, text] of Object.entries({ ...ROUTES[id].sample.files, ...files }))
      if (text !== undefined) box.write({ [`${id}/${name}`]: text });
  // Cgo hands a project's flags to pkg-config. The usual way of extending PYTHONPATH leaves an empty entry.
  box.write({ "../bin/pkg-config": trap.program("go-cgo") }).commit();
  for (const name of [
    "conda-checkers/bin/mypy",
    "conda-checkers/bin/pyflakes",
    "conda-checkers/bin/python3",
    "npm/node_modules/.bin/tsc",
  ])
    symlinkSync(path.join(TOOLS, name), path.join(box.home, "bin", path.basename(name)));
  Object.assign(box.env, {
    PATH: [path.join(box.home, "bin"), box.env.PATH].join(path.delimiter),
    PYTHONPATH: ":/nowhere",
    CGO_ENABLED: "1",
    CC: "gcc",
  });
  // The order of the checkers would leave these out.
  box.configure("routes/python.yaml", { checkers: { pyflakes: { unless: [] }, "python-syntax": { unless: [] } } });
  box.configure("routes/typescript.yaml", { checkers: { "script-syntax": { unless: [] } } });
});
afterAll(() => box.close());

/** Breaks each route's sample, so that no server leaves a check waiting, and returns what each check says. */
async function check(ids, env = {}) {
  const agent = await box.connect({ env });
  const answers = await Promise.all(
    ids.map(async (id) => {
      const [[name, text]] = Object.entries(ROUTES[id].sample.broken);
      box.write({ [`${id}/${name}`]: text });
      const file_path = `${id}/${name}`;
      return [id, (await agent.attempt("lsp_diagnostics", { file_path })).text];
    }),
  );
  await agent.client.close();
  return Object.fromEntries(answers);
}

test("every route with an installed server has a canary", () => {
  const installed = readdirSync(path.join(TOOLS, "bin"));
  const served = Object.entries(ROUTES).filter(([, route]) =>
    programsOf(route).some(([, { command }]) => installed.includes(command[0])),
  );
  expect(Object.keys(planted).sort()).toEqual(served.map(([id]) => id).sort());
});

test("no canary fires before trust, and each route answers or names the next step", async () => {
  for (const [id, answer] of Object.entries(await check(Object.keys(planted)))) {
    const [first] = ROUTES[id].chain;
    const expected = needsTrust(ROUTES[id].servers[first])
      ? `${first} can run this project's code, so its exact answers, checks and edits wait until the user runs \`hsp trust\`.`
      : `[${first}`;
    expect.soft(answer, id).toContain(expected);
  }
  for (const [LSP_SERVERS, ids] of OTHER_CHAINS)
    for (const [id, answer] of Object.entries(await check(ids, { LSP_SERVERS })))
      expect
        .soft(answer, `${id} with ${LSP_SERVERS}`)
        .toMatch(["go", "rust"].includes(id) ? "`hsp trust`" : /\(d\d+\) L\d+ /);
  expect(sprung()).toEqual([]);
});

test("the same canaries fire once the project is trusted", async () => {
  await box.hsp(["trust", "--yes"]);
  box.write({ "python/json.py": null });
  // Servers that a canary has broken never finish their checks, so only the canaries are awaited.
  const checks = Promise.allSettled([
    check(["astro", "csharp", "go", "graphql", "lua", "prisma", "rust", "svelte", "typescript", "vue"]),
    check(["python", "typescript"], { LSP_SERVERS: "basedpyright;typescript-language-server" }),
    check(["python"], { LSP_SERVERS: "no-such-server" }),
  ]);
  const live = `astro-typescript csharp-target eslint-config go-cgo graphql-config lua-plugin mypy-plugin prisma-config
    python-interpreter python-path rust-build rust-wrapper svelte-compiler svelte-config typescript-copy vue-plugin`;
  await expect.poll(sprung, { timeout: 100_000 }).toEqual(expect.arrayContaining(live.split(/\s+/)));
  await Promise.all(box.clients.map((client) => client.close()));
  await checks;
});

test("of all routes' servers and checkers, only these start before trust", () => {
  const free = Object.values(ROUTES).flatMap((route) =>
    programsOf(route).flatMap(([name, entry]) => (needsTrust(entry) ? [] : name)),
  );
  const withCanary = `basedpyright bash-language-server biome clangd docker-langserver gopls intelephense json-syntax lua-language-server
    pyflakes pyright python-syntax ruff ruff-check script-syntax shellcheck tsc tsc-check ty typescript-language-server
    vscode-css-language-server vscode-html-language-server vscode-json-language-server yaml-language-server`;
  const withNoPluginsOrBuild = "lemminx marksman sqls taplo vim-language-server";
  expect(free.sort()).toEqual(`${withCanary} ${withNoPluginsOrBuild}`.split(/\s+/).sort());
});
