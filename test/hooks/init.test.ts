import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import path from "node:path";
import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { HSP, REPOSITORY, sandbox } from "../support/sandbox.ts";

/** The user's home is the sandbox's project folder. */
function home(files = {}) {
  const box = sandbox(files);
  Object.assign(box.env, { HOME: box.root, XDG_CONFIG_HOME: box.path(".config") });
  return box;
}

const contents = (box) =>
  Object.fromEntries(
    readdirSync(box.root, { recursive: true }).flatMap((name) =>
      statSync(box.path(name)).isFile() ? [[name, box.read(name)]] : [],
    ),
  );

test.each([
  ["claude", [".claude.json", ".claude/settings.json"], [".claude/settings.json", ".mcp.json"]],
  ["codex", [".codex/config.toml", ".codex/hooks.json"], [".codex/config.toml", ".codex/hooks.json"]],
  ["copilot", [".copilot/hooks/hsp.json", ".copilot/mcp-config.json"], [".github/hooks/hsp.json", ".github/mcp.json"]],
  ["cursor", [".cursor/hooks.json", ".cursor/mcp.json"], [".cursor/hooks.json", ".cursor/mcp.json"]],
  ["gemini", [".gemini/settings.json"], [".gemini/settings.json"]],
  ["vscode", [".config/Code/User/mcp.json", ".copilot/hooks/hsp.json"], [".github/hooks/hsp.json", ".vscode/mcp.json"]],
  ["opencode", [".config/opencode/opencode.json"], ["opencode.json"]],
  ["pi", [".pi/agent/settings.json"], [".pi/settings.json"]],
  ["mcp", [".mcp.json"], [".mcp.json"]],
])(
  "%s: shows, writes, changes nothing the second time, and takes it all out again",
  async (host, files, projectFiles) => {
    const box = home();
    expect((await box.hsp(["init", host, "--dry-run"])).stdout).toContain(`Would add to ${box.path(files[0])}`);
    expect(contents(box)).toEqual({});
    const { stdout } = await box.hsp(["init", host]);
    const written = contents(box);
    expect(Object.keys(written).sort()).toEqual(files);
    for (const text of Object.values(written)) expect(stdout).toContain(text.trim());
    expect((await box.hsp(["init", host])).stdout).toContain("Nothing was written.");
    expect(contents(box)).toEqual(written);
    await box.hsp(["init", host, "--remove"]);
    expect(contents(box)).toEqual({});

    const project = sandbox({}, { HOME: box.root });
    await project.hsp(["init", host, "--project"]);
    expect(Object.keys(contents(project)).sort()).toEqual(projectFiles);
  },
);

test("--file may name the file that holds the hooks too", async () => {
  const box = home();
  await box.hsp(["init", "claude", "--file", ".claude/settings.json"]);
  expect(Object.keys(JSON.parse(box.read(".claude/settings.json")))).toEqual(["mcpServers", "hooks"]);
});

test("keeps other entries, comments, line endings, the mark, the mode and a link", async () => {
  const toml = '# Mine.\r\nmodel = "é"\r\n\r\n[mcp_servers.other]\r\ncommand = "other"';
  const mine = { matcher: "Bash", hooks: [{ type: "command", command: "mine" }] };
  const hooks = `\uFEFF{\r\n\t// Mine.\r\n\t"hooks": {\r\n\t\t"PreToolUse": [${JSON.stringify(mine)},],\r\n\t},\r\n}\r\n`;
  const box = home({ "dotfiles/config.toml": toml, ".codex/hooks.json": hooks });
  symlinkSync(box.path("dotfiles/config.toml"), box.path(".codex/config.toml"));
  chmodSync(box.path("dotfiles/config.toml"), 0o600);
  expect((await box.hsp(["init", "codex"])).status).toBe(0);

  const [config, json] = [box.read("dotfiles/config.toml"), box.read(".codex/hooks.json")];
  expect(config.startsWith(toml)).toBe(true);
  expect(parseToml(config).mcp_servers.hsp).toMatchObject({ command: "node", args: [HSP, "mcp"] });
  expect(lstatSync(box.path(".codex/config.toml")).isSymbolicLink()).toBe(true);
  expect(statSync(box.path(".codex/config.toml")).mode & 0o777).toBe(0o600);
  expect(json).toMatch(/^\uFEFF\{\r\n\t\/\/ Mine\./);
  expect(config + json).not.toMatch(/(?<!\r)\n/);
  expect(parseJson(json.slice(1)).hooks.PreToolUse).toEqual([mine, expect.anything()]);
});

test.each([
  ["cursor", { ".cursor/mcp.json": '{"mcpServers":{ }}', ".cursor/hooks.json": '{\n  "version": 1\n}' }],
  ["gemini", { ".gemini/settings.json": '\uFEFF{\r\n\t"hooks": { "AfterTool": [] },\r\n\t"a": [1,2] // é\r\n}' }],
  ["codex", { ".codex/config.toml": "a = 1 # é", ".codex/hooks.json": "" }],
  ["pi", { ".pi/agent/settings.json": "// Nothing yet.\n" }],
])("--remove leaves the files of %s byte for byte as they were", async (host, files) => {
  const box = home(files);
  await box.hsp(["init", host]);
  for (const text of Object.values(contents(box))) expect(text).toMatch(/"hsp"|hsp\.cjs|"packages"/);
  await box.hsp(["init", host, "--remove"]);
  expect(contents(box)).toEqual(files);
});

test("--remove keeps the user's hooks, also one in HSP's group and one that runs hsp", async () => {
  const box = home();
  await box.hsp(["init", "gemini"]);
  const mine = { type: "command", command: "hsp hook stdin edit.after" };
  const settings = JSON.parse(box.read(".gemini/settings.json"));
  settings.hooks.AfterTool[0].hooks.push(mine);
  box.write({ ".gemini/settings.json": JSON.stringify(settings) });
  await box.hsp(["init", "gemini", "--remove"]);
  expect(box.read(".gemini/settings.json")).toBe(JSON.stringify({ hooks: { AfterTool: [{ hooks: [mine] }] } }));
});

test("the hooks that Copilot CLI and VS Code share go with the last of them", async () => {
  const box = home();
  for (const host of ["copilot", "vscode"]) await box.hsp(["init", host]);
  expect((await box.hsp(["init", "copilot", "--remove"])).stdout).toContain(
    "stays, since HSP is also set up in vscode",
  );
  expect(Object.keys(contents(box)).sort()).toEqual([".config/Code/User/mcp.json", ".copilot/hooks/hsp.json"]);
  await box.hsp(["init", "--remove", "--yes"]);
  expect(contents(box)).toEqual({});
});

test("a project's .mcp.json hides .github/mcp.json from Copilot CLI, so the server goes there, for Claude Code too", async () => {
  const files = { ".mcp.json": '{ "mcpServers": {} }' };
  const box = home(files);
  for (const host of ["copilot", "claude"]) await box.hsp(["init", host, "--project"]);
  await box.hsp(["init", "claude", "--project", "--remove"]);
  expect(Object.keys(contents(box)).sort()).toEqual([".github/hooks/hsp.json", ".mcp.json"]);
  expect(JSON.parse(box.read(".mcp.json")).mcpServers.hsp).toMatchObject({ type: "stdio" });
  await box.hsp(["init", "copilot", "--project", "--remove"]);
  expect(contents(box)).toEqual(files);
});

test("with no host: finds those that are installed, shows the changes, and neither writes nor trusts unasked", async () => {
  const box = home({
    "bin/gemini": "#!/bin/sh\n: > ran\n",
    ".cursor/mcp.json": "{",
    ".claude/settings.json": '{ "enabledPlugins": { "hsp@hsp": true } }',
  });
  box.env.PATH += `:${box.path("bin")}`;
  const project = sandbox({}, box.env).commit();
  const before = contents(box);
  const { status, stdout, stderr } = await project.hsp(["init"]);
  expect(stdout).toContain("Found claude, cursor, gemini.\n\nclaude needs nothing: it has HSP's plugin.");
  expect(stdout).toContain(`Would add to ${box.path(".gemini/settings.json")}`);
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining("mcp.json cannot be extended") });
  expect(contents(box)).toEqual(before);
  await project.hsp(["init", "--yes"]);
  expect(contents(box)).toEqual({ ...before, ".gemini/settings.json": expect.stringContaining("AfterTool") });
  expect((await project.hsp(["init"])).stdout).toMatch(/gemini needs nothing.*is not trusted.*hsp trust/s);
  expect(readdirSync(project.root)).toEqual([".git"]);
});

test("the doctor reports stale entries, and init renews them", async () => {
  const gone = "/no such/bin/hsp.cjs";
  const mine = { hooks: [{ type: "command", command: "mine" }] };
  const box = home({
    ".codex/config.toml": `[mcp_servers.hsp]\ncommand = "node"\nargs = ["${gone}", "mcp"]\nrequired = true\n`,
    ".cursor/hooks.json": JSON.stringify({
      hooks: { stop: [{ command: `node '${gone}' hook stdin session.stop --host cursor; exit 0` }] },
    }),
    ".claude/settings.json": JSON.stringify({
      hooks: { Stop: [{ hooks: [{ type: "mcp_tool", server: "hsp", tool: "hsp_hook" }] }, mine] },
    }),
    ".vscode/mcp.json": '{ "mcpServers": { "hsp": { "command": "node" } } }',
    ".gemini/settings.json": "{ not HSP's to judge",
  });
  const problems = async () => JSON.parse((await box.hsp(["doctor", "--json"])).stdout).problems;
  expect((await problems()).map(({ key, message }) => `${key} ${message}`)).toEqual([
    expect.stringMatching(/^hooks.Stop.0 is stale: .* breaks the other hosts.*`hsp init claude`/),
    expect.stringContaining(`mcp_servers.hsp is stale: it names ${gone}, which does not exist`),
    expect.stringContaining(`hooks.stop.0 is stale: it names ${gone}`),
    expect.stringMatching(/^mcpServers.hsp is stale: .*`hsp init vscode --project`/),
  ]);
  for (const args of [["claude"], ["codex"], ["cursor"], ["mcp", "--file", ".vscode/mcp.json"]])
    await box.hsp(["init", ...args]);
  expect(await problems()).toEqual([]);
  expect(parseToml(box.read(".codex/config.toml")).mcp_servers.hsp).toMatchObject({
    args: [HSP, "mcp"],
    required: true,
  });
  expect(JSON.parse(box.read(".claude/settings.json")).hooks.Stop).toEqual([mine, expect.anything()]);
  expect(Object.keys(JSON.parse(box.read(".vscode/mcp.json")))).toEqual(["servers"]);
});

test("an entry that the user has changed stays", async () => {
  const own = '{ "mcpServers": { "hsp": { "command": "my-hsp" } } }';
  const box = home({ "client.json": own });
  await box.hsp(["init", "mcp", "--file", "client.json"]);
  expect(contents(box)).toEqual({ "client.json": own });
});

test.each([
  [".codex/hooks.json", '{\n"hooks": {', "on line 2"],
  [".codex/hooks.json", '{ "hooks": [] }', "hooks is not an object"],
  [".codex/hooks.json", '{ "hooks": { "Stop": {} } }', "hooks.Stop is not a list"],
  [".codex/hooks.json", Buffer.from('{ "a": "é" }', "latin1"), "cannot be read"],
  [".codex/config.toml", "model = ", "on line 1"],
  [".codex/config.toml", "mcp_servers = { other = { command = 'x' } }\n", "cannot be extended"],
])("writes nothing if %s is %s", async (file, text, cause) => {
  const box = home({ [file]: text });
  const before = contents(box);
  const { status, stderr } = await box.hsp(["init", "codex"]);
  expect(status).toBe(1);
  expect(stderr).toContain(box.path(file));
  expect(stderr).toContain(cause);
  expect(contents(box)).toEqual(before);
});

test("an unknown host gets the list of known ones", async () => {
  expect(await home().hsp(["init", "emacs"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("claude, codex"),
  });
});

test("the plugin has the package's version, since hosts update it only when that changes, and starts no server twice", () => {
  const read = (file) => JSON.parse(readFileSync(path.join(REPOSITORY, file), "utf8"));
  const plugin = read(".claude-plugin/plugin.json");
  expect(plugin.version).toBe(read("package.json").version);
  expect(plugin.lspServers).toBeUndefined();
});
