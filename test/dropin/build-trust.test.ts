import { hash } from "node:crypto";
import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { isRunning } from "../support/processes.ts";
import { sandbox } from "../support/sandbox.ts";
import { toySandbox } from "../support/toy.ts";
import { tool, toolNames, traps, trust } from "./support.ts";

const HELD_BACK =
  "builder can run this project's code, so its exact answers, checks and edits wait until the user runs `hsp trust`.";

const building = (options, key = "runsProjectCode") => toySandbox(() => ({ builder: { [key]: true } }), options);

/** Whether the server answers for a file, rather than waiting for trust. */
async function starts(agent, file_path) {
  const { text } = await agent.attempt("lsp_outline", { file_path });
  expect(text).toMatch(/^\[builder |can run this project's code/);
  return !text.includes(HELD_BACK);
}

test.each(["runsProjectCode", "needsTrust"])("a server with %s waits for trust, and so do its edits", async (key) => {
  const box = building({}, key).commit();
  const agent = await box.connect();
  expect(await agent.fail("lsp_rename", { target: "a.toy:L1", symbol: "total", new_name: "sum" })).toContain(HELD_BACK);
  expect((await box.hsp(["doctor"])).stdout).toMatch(/builder +not trusted/);
  expect(box.logged("")).toEqual([]);
  await trust(box);
  expect(await starts(agent, "a.toy")).toBe(true);
});

test("a rename by syntax is refused with the next step, and a wrapper is held back like the server that it stands for", async () => {
  const box = sandbox({ "Cargo.toml": "", "lib.rs": "fn total() {}\nfn due() { total() }\n" }).commit();
  const { program, sprung } = traps(box);
  box.write({ "../wrapper": program("wrapper") });
  for (const env of [
    { LSP_SERVERS: box.path("../wrapper") },
    { LSP_REPLACE: `rust-analyzer=${box.path("../wrapper")}` },
  ]) {
    const { call, fail } = await box.connect({ env });
    expect(await call("lsp_refs", { target: "total" })).toMatch(
      /^\[tree-sitter.*\nincomplete: .*`hsp trust`.*\n.*refs 2/,
    );
    expect(await fail("lsp_rename", { target: "total", new_name: "sum" })).toContain("`hsp trust`");
  }
  expect(sprung()).toEqual([]);
});

test("a folder's grant lets builds run below it, and nothing else of a project's", async () => {
  const box = building({ files: { ".hsp/tools/say.js": tool('() => "hi"'), "a.py": "x = 1\n" } }).commit();
  const { program, sprung } = traps(box);
  box.write({ ".venv/bin/ty": program("ty"), "../project-too/a.toy": "def total\n" });
  symlinkSync(box.root, box.path("../link"));
  const agent = await box.connect();
  expect(await box.hsp(["trust", "--folder", "."])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("--yes"),
  });
  expect((await box.hsp(["trust", "--yes", "--folder", "a.py"])).stderr).toContain("a.py is not a folder");
  expect(await starts(agent, "a.toy")).toBe(false);

  expect((await box.hsp(["trust", "--yes", "--folder", "../link"])).status).toBe(0);
  box.write({ "cloned later/a.toy": "def total\n" }).git("init", "-q", "cloned later");
  expect(await starts(agent, "cloned later/a.toy")).toBe(true);
  expect(await starts(agent, box.path("../project-too/a.toy"))).toBe(false);
  expect(await toolNames(agent)).not.toContain("say");
  expect(await agent.call("lsp_outline", { file_path: "a.py" })).toContain(
    ".venv/bin/ty was not used, since only this project's builds are trusted",
  );
  expect(sprung()).toEqual([]);
  const inner = { cwd: "cloned later" };
  expect((await box.hsp(["doctor"], inner)).stdout).toContain(`Builds may run, since ${box.root} is trusted.`);
  expect(await box.hsp(["trust", "--revoke"], inner)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`hsp trust --revoke --folder ${box.root}`),
  });

  expect((await box.hsp(["trust", "--revoke", "--folder", "."])).status).toBe(0);
  expect(box.logged("").filter(({ pid }) => isRunning(pid))).toEqual([]);
  expect(await starts(agent, "cloned later/a.toy")).toBe(false);
});

test("a project's grant covers its submodules' builds, but not those of a clone that lies in it", async () => {
  const box = building({ files: { "../library/a.toy": "def total\n" } }).commit();
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    ["commit", "-qm", "commit"],
  ])
    box.git("-C", "../library", ...args);
  box.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../library", "third party/é");
  box.git("clone", "-q", "../library", "clone");
  const agent = await box.connect();
  expect(await starts(agent, "third party/é/a.toy")).toBe(false);
  await trust(box);
  expect([await starts(agent, "third party/é/a.toy"), await starts(agent, "clone/a.toy")]).toEqual([true, false]);
});

test.each([
  ["a clone", ""],
  ["an ignored clone", "clone/\n"],
])("a server that builds all it finds waits for %s inside the project too", async (_, ignored) => {
  const files = { "toy.project": "", "clone/toy.project": "", ".gitignore": ignored };
  const box = toySandbox(() => ({ builder: { runsProjectCode: true, findsProjects: true } }), {
    files,
    route: { markers: ["toy.project"] },
  });
  box.git("init", "-q");
  box.git("init", "-q", "clone");
  await trust(box);
  const agent = await box.connect();
  expect(await agent.fail("lsp_outline", { file_path: "a.toy" })).toContain(
    "would also build clone, which is not trusted",
  );
  expect((await box.hsp(["doctor"])).stdout).toMatch(/builder +not trusted.*\n.*would also build clone/);
  expect(box.logged("")).toEqual([]);
  await trust(box, { cwd: "clone" });
  expect(await starts(agent, "a.toy")).toBe(true);
});

test("a version file that names a path takes a version manager's shims away until trust", async () => {
  const box = sandbox({ ".tool-versions": "ty 1.0.0 # a/b\n", ".nvmrc": "lts/*\n" });
  const { program, sprung } = traps(box.commit());
  box.write({ "../shims/gopls": program("gopls"), "../shims/lua-language-server": program("lua"), "a.lua": "" });
  box.write({ "go/a.go": "package a\n", "go/go.mod": "module a\n" });
  const { attempt } = await box.connect({ env: { PATH: `${box.path("../shims")}:${box.env.PATH}` } });
  const outline = async (file_path) => (await attempt("lsp_outline", { file_path })).text;
  for (const files of [
    { "go/.tool-versions": "gopls path:/proc/self/cwd/own\n" },
    { "go/.tool-versions": "# {{ exec(command='own') }}\n" },
    { "go/.tool-versions": null, "go/.go-version": "../../own\n" },
  ]) {
    box.write(files);
    expect(await outline("go/a.go")).toContain("gopls can run this project's code");
  }
  await outline("a.lua");
  expect(sprung()).toEqual(["lua"]);
  await trust(box);
  await outline("go/a.go");
  expect(sprung()).toEqual(["gopls", "lua"]);
});

/** As the first release wrote it, but for the path. */
const VERSION_1_GRANT = `{
 "version": 1,
 "path": "PATH",
 "files": {
  ".hsp/routes/zig.yaml": "82a5a4a63b881553f23bb69174c4d9dcc95da75b6e7ef29c3a4ce6bd633b8457"
 },
 "programs": {
  "node_modules/.bin/biome": {
   "stamp": "12542463:10:1798735618455.2593:1798735618460.559",
   "digest": "a8076d3d28d21e02012b20eaf7dbf75409a6277134439025f282e368e3305abf"
  }
 }
}
`;

test("a grant of version 1 still covers a project's config, programs and builds", async () => {
  const files = { ".hsp/routes/zig.yaml": "disabled: true\n", "node_modules/.bin/biome": "#!/bin/sh\n" };
  const box = building({ files: { ...files, "biome.json": "{}", "a.ts": "", "a.zig": "" } }).commit();
  const name = `../state/hsp/trust/${hash("sha256", box.root).slice(0, 32)}.json`;
  const agent = await box.write({ [name]: VERSION_1_GRANT.replace("PATH", box.root) }).connect();
  expect(await starts(agent, "a.toy")).toBe(true);
  expect(await agent.fail("lsp_outline", { file_path: "a.zig" })).toContain("no route is configured");
  expect(await agent.call("lsp_diagnostics", { file_path: "a.ts" })).toMatch(/^\[biome\+tsc /);
});
