import path from "node:path";
import { expect, test } from "vitest";
import { BREAK, hostBox, init, notesIn, runHost, scriptedModel, stopAfterLateCheck } from "../../support/hosts.ts";
import { HSP } from "../../support/sandbox.ts";

const NOTE = `node ${HSP} log note --message shell`;

/** The model got a tool's result and the report, and its edits, tool calls and commands were one agent's. */
async function expectTold(box, model) {
  const notes = await notesIn(box);
  expect(notes).toEqual({ edit: expect.any(String), tool: notes.edit, shell: notes.edit });
  expect(model.heard("MAIN-TASK")).toContain("refs 2 in 1 file");
  expect(model.heard("MAIN-TASK").match(BREAK.report)).toHaveLength(1);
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
  await expectTold(box, model);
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
