import path from "node:path";
import { expect, test } from "vitest";
import {
  BREAK,
  HINT,
  hostBox,
  init,
  notesIn,
  runHost,
  scriptedModel,
  stopAfterLateCheck,
} from "../../support/hosts.ts";
import { HSP } from "../../support/sandbox.ts";

const NOTE = `node ${HSP} log note --message shell`;
const GREP = "grep -rn charge shop";

/** The model got a tool's result, the report and a hint, and its edits, tool calls and commands were one agent's. */
async function expectTold(box, model, { late = false } = {}) {
  const notes = await notesIn(box);
  expect(notes).toMatchObject({ edit: expect.any(String), tool: notes.edit, shell: notes.edit });
  expect(model.heard("MAIN-TASK")).toContain("refs 2 in 1 file");
  expect(model.heard("MAIN-TASK").match(BREAK.report)).toHaveLength(1);
  expect(model.heard("MAIN-TASK").match(HINT) ?? []).toHaveLength(late ? 0 : 1);
  return notes;
}

test.each(["at once", "when the agent stops"])("Codex, with the report %s", async (when) => {
  const box = hostBox();
  const patch = `*** Begin Patch\n*** Update File: ${BREAK.file}\n@@\n-${BREAK.old}\n+${BREAK.new}\n*** End Patch\n`;
  const model = await scriptedModel({
    "MAIN-TASK": [
      [["mcp__hsp.lsp_refs", { target: "charge" }]],
      [
        ["mcp__hsp.lsp_log", { action: "note", message: "tool" }],
        ["exec_command", { cmd: NOTE }],
        ["exec_command", { cmd: GREP }],
      ],
      [["apply_patch", patch]],
      when === "at once" ? [] : stopAfterLateCheck(box),
    ],
  });
  box.write({
    [path.join(box.env.HOME, ".codex/config.toml")]:
      `model = "gpt-5.5"\nmodel_provider = "scripted"\n[model_providers.scripted]\nname = "scripted"\nbase_url = "${model.url}/v1"\n`,
  });
  await init(box, "codex");
  // Codex begins its turn without a server that is still starting, unless that is required.
  const config = path.join(box.env.HOME, ".codex/config.toml");
  box.write({ [config]: box.read(config).replace("[mcp_servers.hsp]", "$&\nrequired = true") });
  // A person would trust the hooks in /hooks. Codex's own sandbox needs privileges that containers lack.
  await runHost(
    box,
    "codex",
    ["exec", "--dangerously-bypass-hook-trust", "-s", "danger-full-access", "MAIN-TASK"],
    model.env,
  );
  await expectTold(box, model, { late: when !== "at once" });
});

test("OpenCode", async () => {
  const box = hostBox();
  const model = await scriptedModel({
    "MAIN-TASK": [
      [
        ["read", { filePath: box.path(BREAK.file) }],
        ["hsp_lsp_refs", { target: "charge" }],
      ],
      [["edit", { filePath: box.path(BREAK.file), oldString: BREAK.old, newString: BREAK.new }]],
      [
        ["hsp_lsp_log", { action: "note", message: "tool" }],
        ["bash", { command: NOTE, description: "note" }],
        ["bash", { command: GREP, description: "search" }],
      ],
    ],
  });
  const provider = {
    anthropic: { options: { baseURL: `${model.url}/v1`, apiKey: "dummy" }, models: { scripted: {} } },
  };
  box.write({
    [path.join(box.env.XDG_CONFIG_HOME, "opencode/opencode.json")]: JSON.stringify({
      provider,
      model: "anthropic/scripted",
    }),
  });
  await init(box, "opencode");
  await runHost(box, "opencode", ["run", "MAIN-TASK"], {
    ...model.env,
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    npm_config_offline: "true",
  });
  await expectTold(box, model);
});

test("pi", async () => {
  const box = hostBox();
  const edit = (oldText, newText) => ["edit", { path: BREAK.file, edits: [{ oldText, newText }] }];
  const model = await scriptedModel({
    "MAIN-TASK": [
      [["lsp_refs", { target: "charge" }]],
      [edit(BREAK.old, BREAK.new), edit(BREAK.new, `${BREAK.old} // mended in the same batch`)],
      [edit(BREAK.old, BREAK.new)],
      [
        ["lsp_log", { action: "note", message: "tool" }],
        ["bash", { command: NOTE }],
        ["bash", { command: GREP }],
      ],
    ],
  });
  const scripted = { baseUrl: model.url, api: "anthropic-messages", apiKey: "dummy", models: [{ id: "scripted" }] };
  box.write({ [path.join(box.env.HOME, ".pi/agent/models.json")]: JSON.stringify({ providers: { scripted } }) });
  await init(box, "pi");
  await runHost(box, "pi", ["--offline", "--model", "scripted/scripted", "-p", "MAIN-TASK"], model.env);
  await expectTold(box, model);
  expect(model.heard("MAIN-TASK", 2)).not.toContain("[hsp] Your");
});

test.each(["at once", "when the agent stops"])("Gemini CLI, with the report %s", async (when) => {
  const box = hostBox();
  const late = when !== "at once";
  const model = await scriptedModel({
    "MAIN-TASK": [
      [["mcp_hsp_lsp_refs", { target: "charge", wait_for_previous: true }]],
      [
        ["mcp_hsp_lsp_log", { message: "tool", action: "note", wait_for_previous: false }],
        ["run_shell_command", { command: NOTE }],
        ["grep_search", { pattern: "charge" }],
      ],
      [["replace", { file_path: BREAK.file, old_string: BREAK.old, new_string: BREAK.new, instruction: "Add tax." }]],
      late ? stopAfterLateCheck(box) : [],
    ],
  });
  box.write({
    [path.join(box.env.HOME, ".gemini/settings.json")]: JSON.stringify({
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      security: { auth: { selectedType: "gemini-api-key" } },
    }),
  });
  await init(box, "gemini");
  await runHost(box, "gemini", ["-p", "MAIN-TASK", "--yolo", "-m", "gemini-2.5-pro"], {
    ...model.env,
    GEMINI_API_KEY: "dummy",
    GOOGLE_GEMINI_BASE_URL: model.url,
    GEMINI_CLI_TRUST_WORKSPACE: "true",
    GEMINI_CLI_NO_RELAUNCH: "true",
  });
  await expectTold(box, model, { late });
});

test.each(["at once", "when the agent stops"])("Copilot CLI, with the report %s", async (when) => {
  const box = hostBox();
  const late = when !== "at once";
  const task = { agent_type: "general-purpose", name: "sub", description: "note", prompt: "SUB-TASK", mode: "sync" };
  const model = await scriptedModel({
    "MAIN-TASK": [
      [["hsp-lsp_refs", { target: "charge" }]],
      [
        ["hsp-lsp_log", { message: "tool", action: "note" }],
        ["bash", { command: NOTE, description: "note" }],
        ["grep", { pattern: "charge" }],
      ],
      ...(late ? [] : [[["task", task]]]),
      [["edit", { path: box.path(BREAK.file), old_str: BREAK.old, new_str: BREAK.new }]],
      late ? stopAfterLateCheck(box) : [],
    ],
    "SUB-TASK": [
      [
        ["hsp-lsp_log", { message: "subtool", action: "note" }],
        ["bash", { command: NOTE.replace(/shell$/, "subshell"), description: "note" }],
      ],
    ],
  });
  // Copilot CLI runs the hooks in a project's settings for Claude Code too, and drops them all if one is not valid.
  const mine = { hooks: [{ type: "command", command: `: > ${box.path("../mine")}` }] };
  box.write({ ".claude/settings.json": JSON.stringify({ hooks: { PreToolUse: [mine] } }) });
  if (late) await init(box, "claude", "--project");
  await init(box, "copilot", ...(late ? ["--project"] : []));
  await runHost(box, "copilot", ["-p", "MAIN-TASK", "--allow-all", "--trust-folder", "--disable-client-telemetry"], {
    ...model.env,
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_TYPE: "anthropic",
    COPILOT_PROVIDER_BASE_URL: model.url,
    COPILOT_PROVIDER_API_KEY: "dummy",
    COPILOT_MODEL: "claude-sonnet-4.5",
  });
  const { tool, subtool, subshell } = await expectTold(box, model, { late });
  expect(box.read("../mine")).toBe("");
  if (late) return;
  expect([subtool, subshell]).toEqual([expect.any(String), subtool]);
  expect(subtool).not.toBe(tool);
});
