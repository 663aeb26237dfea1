import { homedir } from "node:os";
import path from "node:path";
import { statOf, textOf } from "../os/disk.ts";
import { fieldsOf, type HostAdapter, text } from "./adapter.ts";
import { type HostSetup, hookSetting, type InitTarget, serverSetting, TIMEOUT_SECONDS } from "./init/target.ts";

/** Events that are named in PascalCase mostly have these names translated already. */
const TOOLS = new Map([
  ["create", "Write"],
  ["str_replace_editor", "Edit"],
  ["view", "Read"],
  ["rg", "Grep"],
]);

/** What the config files of Copilot CLI must hold. */
export function copilotSetup(target: InitTarget): HostSetup {
  const { hsp, project, variables } = target;
  const own = variables.COPILOT_HOME || path.join(homedir(), ".copilot");
  const servers = project ? projectServers(project) : path.join(own, "mcp-config.json");
  return {
    files: {
      [servers]: [serverSetting("mcpServers", hsp, { type: "stdio", tools: ["*"], timeout: 600_000 })],
      ...copilotHooks(target, own),
    },
    signs: { programs: ["copilot"], files: [path.join(own, "config.json")] },
    next: "Start Copilot CLI anew.",
  };
}

/** Copilot CLI reads the second file only where the first is missing. An entry that is there already stays the one meant. */
function projectServers(project: string): string {
  const [first, second] = [path.join(project, ".mcp.json"), path.join(project, ".github", "mcp.json")];
  return statOf(first) && !textOf(second).includes('"hsp"') ? first : second;
}

/** Copilot CLI and VS Code both run the files in these folders, so they share one. */
export function copilotHooks({ hookCommand, project }: InitTarget, userFolder: string): HostSetup["files"] {
  const hook = (event: string, kind: keyof typeof TIMEOUT_SECONDS, matcher?: string) =>
    hookSetting(event, {
      type: "command",
      command: hookCommand(kind, "copilot"),
      matcher,
      timeoutSec: TIMEOUT_SECONDS[kind],
    });
  return {
    [path.join(project ? path.join(project, ".github") : userFolder, "hooks", "hsp.json")]: [
      { at: ["version"], value: 1, role: "format" },
      hook("SessionStart", "session.start"),
      hook("UserPromptSubmit", "prompt"),
      hook("PreToolUse", "tool.before", "Edit|Write|Bash|hsp-.*"),
      hook("PostToolUse", "tool.after"),
      hook("PostToolUseFailure", "tool.after"),
      hook("SubagentStart", "subagent.start"),
      hook("SubagentStop", "subagent.stop"),
      hook("Stop", "session.stop"),
      hook("SessionEnd", "session.end"),
    ],
  };
}

/** Some events of VS Code look just like Copilot CLI's, so an answer has the keys of both. */
export const copilot: HostAdapter = {
  sent: (fields) =>
    "tool_result" in fields ||
    "toolName" in fields ||
    ("timestamp" in fields && ("hook_event_name" in fields || "sessionId" in fields)),
  read(fields) {
    const event = fields.hook_event_name ?? fields.hookEventName;
    // SubagentStop follows, and the subagent hears only that.
    if (event === "Stop" && fields.agent_id) return undefined;
    const name = text(fields.tool_name ?? fields.toolName)?.replace(/^hsp-/, "hsp_") ?? "";
    const input = fields.tool_input ?? fields.toolArgs;
    const result = fieldsOf(fields.tool_result ?? fields.toolResult);
    const output = text(result.text_result_for_llm ?? result.textResultForLlm) ?? "";
    const known = TOOLS.get(name) ?? name;
    return {
      session_id: fields.session_id ?? fields.sessionId,
      agent_id: fields.agent_id,
      cwd: fields.cwd,
      hook_event_name: event === "PostToolUseFailure" || fields.error ? "PostToolUseFailure" : undefined,
      tool_name: known === "Edit" && fieldsOf(input).command === "view" ? "Read" : known,
      tool_input: input,
      tool_response: { exit_code: /exit code (\d+)>\s*$/.exec(output)?.[1] },
    };
  },
  // Copilot CLI would show it, but VS Code does not.
  silentAt: ["prompt"],
  answer({ context, deny }, { kind, name }) {
    const output = kind.endsWith(".stop")
      ? { decision: "block", reason: context }
      : { additionalContext: context, ...(deny && { permissionDecision: "deny", permissionDecisionReason: deny }) };
    return { ...output, hookSpecificOutput: { hookEventName: name, ...output } };
  },
};
