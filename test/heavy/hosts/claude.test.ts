import { execFileSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { BREAK, hostBox, init, notesIn, runHost, scriptedModel, stopAfterLateCheck } from "../../support/hosts.ts";
import { REPOSITORY } from "../../support/sandbox.ts";

const LSP = "mcp__plugin_hsp_lsp__";

async function converse(box, script) {
  const model = await scriptedModel(script);
  const allowed = ["mcp__plugin_hsp_lsp", "mcp__hsp", "Bash", "Agent"].join(",");
  await runHost(box, "claude", ["-p", "MAIN-TASK", "--permission-mode", "acceptEdits", "--allowedTools", allowed], {
    ...model.env,
    ANTHROPIC_API_KEY: "dummy",
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  });
  return model;
}

/** From a git URL that leads to a copy of the working tree. Claude Code installs the dependencies with npm. */
async function installPlugin(box) {
  const copy = path.join(box.home, "repository");
  const url = "https://example.invalid/hsp.git";
  const run = (program, ...args) => execFileSync(program, args, { cwd: REPOSITORY, encoding: "utf8" }).trim();
  for (const file of run("git", "ls-files", "--cached", "--others", "--exclude-standard").split("\n"))
    cpSync(path.join(REPOSITORY, file), path.join(copy, file), { verbatimSymlinks: true });
  for (const args of [["init"], ["add", "-A"], ["commit", "-m", "commit"]]) box.git("-C", copy, ...args);
  box.write({ [path.join(box.env.HOME, ".gitconfig")]: `[url "file://${copy}"]\n\tinsteadOf = ${url}\n` });
  const npm = {
    PATH: process.env.PATH,
    NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
    npm_config_cache: run("npm", "config", "get", "cache"),
    npm_config_registry: run("npm", "config", "get", "registry"),
    npm_config_prefer_offline: "true",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
  for (const manifest of ["plugin.json", "marketplace.json"])
    await runHost(box, "claude", ["plugin", "validate", path.join(copy, ".claude-plugin", manifest), "--strict"], npm);
  await runHost(box, "claude", ["plugin", "marketplace", "add", url], npm);
  await runHost(box, "claude", ["plugin", "install", "hsp@hsp"], npm);
}

const edit = (box, old_string, new_string) => ["Edit", { file_path: box.path(BREAK.file), old_string, new_string }];
const read = (box) => ["Read", { file_path: box.path(BREAK.file) }];

test("the plugin in Claude Code", async () => {
  const box = hostBox();
  await installPlugin(box);
  const worktrees = box.path(".claude/worktrees");
  let renamed;
  const model = await converse(box, {
    "MAIN-TASK": [
      [read(box), [`${LSP}lsp_refs`, { target: "charge" }]],
      [edit(box, BREAK.old, BREAK.new), edit(box, BREAK.new, `${BREAK.old} // mended in the same batch`)],
      [edit(box, BREAK.old, BREAK.new)],
      [
        [`${LSP}lsp_log`, { action: "note", message: "tool" }],
        ["Bash", { command: "hsp log note --message shell" }],
      ],
      [
        [
          "Bash",
          {
            command:
              "sed -i s/charge/bill/ shop/pay.ts; echo 'export const port: number = \"80\";' > shop/port.ts; false",
          },
        ],
      ],
      [
        [
          "Agent",
          {
            description: "rename",
            prompt: "SUB-TASK",
            subagent_type: "general-purpose",
            isolation: "worktree",
            run_in_background: false,
          },
        ],
      ],
    ],
    "SUB-TASK": [
      [[`${LSP}lsp_rename`, { target: "addTax", new_name: "withTax" }]],
      [[`${LSP}lsp_confirm`, {}]],
      [
        [`${LSP}lsp_log`, { action: "note", message: "subtool" }],
        ["Bash", { command: "hsp log note --message subshell" }],
      ],
      () => {
        renamed = box.read(path.join(worktrees, readdirSync(worktrees)[0], "shop/tax.ts"));
        return [];
      },
    ],
  });

  expect(model.heard("MAIN-TASK", 1)).toContain("refs 2 in 1 file");
  expect(model.heard("MAIN-TASK", 2)).not.toContain("[hsp] Your");
  expect(model.heard("MAIN-TASK", 3)).toMatch(BREAK.report);
  expect(model.heard("MAIN-TASK", 5)).toMatch(/shop\/port\.ts\\n {2}\(d\d+\) L1 error/);
  expect(model.heard("MAIN-TASK").match(BREAK.report)).toHaveLength(1);
  expect(renamed, model.heard("SUB-TASK")).toContain("withTax");
  expect(box.read("shop/tax.ts")).toContain("addTax");
  const notes = await notesIn(box);
  expect(notes.shell).toBe(notes.tool);
  expect(notes.subshell).toBe(notes.subtool);
  expect(notes.subtool).not.toBe(notes.tool);
});

test("hsp init claude, without the plugin, and a late report that sends the agent back to work", async () => {
  const box = hostBox();
  await init(box, "claude");
  const model = await converse(box, {
    "MAIN-TASK": [
      [read(box), ["mcp__hsp__lsp_refs", { target: "charge" }]],
      [edit(box, BREAK.old, BREAK.new)],
      stopAfterLateCheck(box),
    ],
  });
  expect(model.heard("MAIN-TASK")).toContain("refs 2 in 1 file");
  expect(model.heard("MAIN-TASK").match(BREAK.report)).toHaveLength(1);
});
