import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { INSTALLED, Sandbox } from "../support/sandbox.ts";

let mock;
let url;
let requests;
let box;
let agent;

/** One trusted project, in which every registry and proxy is a mock that records what it is asked for. */
beforeAll(async () => {
  mock = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(404).end();
  }).on("connect", (request, socket) => {
    requests.push(request.url);
    socket.destroy();
  });
  await once(mock.listen(0, "127.0.0.1"), "listening");
  url = `http://127.0.0.1:${mock.address().port}`;
  const variables = ["GOPROXY", "HTTP_PROXY", "HTTPS_PROXY", "NPM_CONFIG_REGISTRY", "JSR_URL"];
  box = new Sandbox({}, { ...INSTALLED, ...Object.fromEntries(variables.map((name) => [name, url])) });
  Object.assign(box.env, { GOPRIVATE: "private.invalid", GOMODCACHE: box.path("../modules") });
  agent = await box.commit().allowBuilds().connect();
});
beforeEach(() => {
  requests = [];
});
afterAll(async () => {
  await box.close();
  mock.close();
});

const check = async (files) => {
  box.write(files);
  return (await agent.attempt("lsp_diagnostics", { file_path: Object.keys(files)[0] })).text;
};

const goModule = (folder, dependency) => ({
  [`${folder}/a.go`]: `package a\n\nimport _ "${dependency}"\n`,
  [`${folder}/go.mod`]: `module a\n\ngo 1.21\n\ntoolchain go1.99.0\n\nrequire ${dependency} v1.0.0\n`,
  [`${folder}/go.sum`]: ["", "/go.mod"].map((end) => `${dependency} v1.0.0${end} h1:${"A".repeat(43)}=\n`).join(""),
});

test.each([
  ["a Go module and toolchain", () => goModule("public", "public.invalid/x"), /could not import public.invalid\/x/],
  ["a private Go module", () => goModule("private", "private.invalid/x"), /could not import private.invalid\/x/],
  [
    "a newer Go",
    () => ({ "newer/a.go": "package a\n", "newer/go.mod": "module a\n\ngo 1.99\n" }),
    /Run `go mod download`.*requires go >= 1.99/s,
  ],
  [
    "a YAML schema",
    () => ({ "a.yaml": `# yaml-language-server: $schema=${url}/a.json\na: 1\n` }),
    /incomplete: .*its schema was not applied/,
  ],
  ["a JSON schema", () => ({ "a.json": `{ "$schema": "${url}/a.json" }` }), /incomplete: .*its schema was not applied/],
  [
    "Deno's imports",
    () => ({ "deno/a.ts": `import "${url}/a.ts";\nimport "npm:a@1";\nimport "jsr:@a/b@1";\n`, "deno/deno.json": "{}" }),
    /Uncached or missing remote URL/,
  ],
  [
    "Gleam's dependencies",
    () => ({ "gleam/src/a.gleam": "", "gleam/gleam.toml": 'name = "a"\n[dependencies]\nb = ">= 1.0.0"\n' }),
    /Run `gleam deps download`/,
  ],
  [
    "buf's modules",
    () => ({
      "buf/a.proto": 'syntax = "proto3";\n',
      "buf/buf.yaml": "version: v2\n",
      "buf/buf.lock": "version: v2\ndeps: [{ name: buf.invalid/a/b, commit: abc }]\n",
    }),
    /Run `buf build`/,
  ],
  [
    "a GraphQL schema",
    () => ({ "graphql/a.graphql": "query { a }\n", "graphql/.graphqlrc.yml": `schema: ${url}/graphql\n` }),
    /it would download the schema/,
  ],
])("nothing fetches %s, and the answer says what is missing", async (_, files, answer) => {
  expect(await check(files())).toMatch(answer);
  expect(requests).toEqual([]);
});

test("Gleam starts once its lock file is up to date and its packages are there", async () => {
  const answer = await check({
    "ready/src/a.gleam": "import b\npub fn f() -> Int { b.name }\n",
    "ready/gleam.toml": 'name = "a"\nversion = "1.0.0"\n[dependencies]\nb = ">= 1.0.0"\n',
    "ready/manifest.toml": `packages = [{ name = "b", version = "1.0.0", build_tools = ["gleam"], requirements = [], source = "hex", outer_checksum = "AB" }]\n[requirements]\nb = { version = ">= 1.0.0" }\n`,
    "ready/build/packages/packages.toml": '[packages]\nb = "1.0.0"\n',
    "ready/build/packages/b/gleam.toml": 'name = "b"\nversion = "1.0.0"\n',
    "ready/build/packages/b/src/b.gleam": 'pub const name = "b"\n',
  });
  expect(answer).toMatch(/L2 error Type mismatch/);
  expect(requests).toEqual([]);
});

test("the user's config can ask for downloads", async () => {
  box.configure("routes/go.yaml", { servers: { gopls: { env: { GOPROXY: null } } } });
  box.configure("routes/yaml.yaml", { servers: { "yaml-language-server": { notifications: [] } } });
  await check(goModule("asked", "public.invalid/x"));
  await check({ "b.yaml": `# yaml-language-server: $schema=${url}/b.json\na: 1\n` });
  expect(requests.join("\n")).toMatch(/public.invalid\/x\/@v\/v1.0.0.*\/b.json/s);
});
