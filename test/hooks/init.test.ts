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
  ["opencode", [".config/opencode/opencode.json"], ["opencode.json"]],
  ["pi", [".pi/agent/settings.json"], [".pi/settings.json"]],
  ["mcp", [".mcp.json"], [".mcp.json"]],
])("%s: shows, writes, and changes nothing the second time", async (host, files, projectFiles) => {
  const box = home();
  expect((await box.hsp(["init", host, "--dry-run"])).stdout).toContain(`Would add to ${box.path(files[0])}`);
  expect(contents(box)).toEqual({});
  const { stdout } = await box.hsp(["init", host]);
  const written = contents(box);
  expect(Object.keys(written).sort()).toEqual(files);
  for (const text of Object.values(written)) expect(stdout).toContain(text.trim());
  expect((await box.hsp(["init", host])).stdout).toContain("Nothing was written.");
  expect(contents(box)).toEqual(written);

  const project = sandbox({}, { HOME: box.root });
  await project.hsp(["init", host, "--project"]);
  expect(Object.keys(contents(project)).sort()).toEqual(projectFiles);
});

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
