import { homedir } from "node:os";
import path from "node:path";
import { isInside } from "../model/paths.ts";
import { fieldsOf, type HostAdapter, text, texts } from "./adapter.ts";
import { type HostSetup, hookSetting, type InitTarget, serverSetting, TIMEOUT_SECONDS } from "./init/target.ts";

/** What the config files of Cursor must hold. */
export function cursorSetup({ hsp, hookCommand, project }: InitTarget): HostSetup {
  const folder = path.join(project ?? homedir(), ".cursor");
  const hook = (event: string, kind: keyof typeof TIMEOUT_SECONDS, matcher?: string) =>
    hookSetting(event, { command: hookCommand(kind, "cursor"), matcher, timeout: TIMEOUT_SECONDS[kind] });
  return {
    files: {
      [path.join(folder, "mcp.json")]: [serverSetting("mcpServers", hsp, { type: "stdio" })],
      [path.join(folder, "hooks.json")]: [
        { at: ["version"], value: 1, role: "format" },
        hook("sessionStart", "session.start"),
        hook("beforeSubmitPrompt", "prompt"),
        hook("preToolUse", "tool.before", "Write|Delete|Shell|MCP:lsp_.*"),
        hook("postToolUse", "tool.after"),
        hook("postToolUseFailure", "tool.after", "Shell"),
        hook("stop", "session.stop"),
        hook("sessionEnd", "session.end"),
      ],
    },
    signs: { programs: ["cursor", "cursor-agent"], files: [folder] },
    next: "Start Cursor anew, and allow the hsp server when it asks.",
  };
}

export const cursor: HostAdapter = {
  sent: (fields) => "cursor_version" in fields || "workspace_roots" in fields,
  read(fields) {
    // The user has stopped the agent, and a follow-up message would start it again.
    if (fields.status === "aborted") return undefined;
    const input = fieldsOf(fields.tool_input);
    // On Windows they are the paths of URIs, such as /C:/work.
    const roots = texts(fields.workspace_roots).map((root) => root.replace(/^\/(?=[a-z]:)/i, ""));
    const root = roots.find((one) => isInside(one, text(input.file_path) ?? "")) ?? roots[0] ?? text(fields.cwd);
    if (!root) return undefined;
    const name = text(fields.tool_name)?.replace(/^MCP:(?=lsp_)/, "hsp_");
    return {
      session_id: fields.conversation_id ?? fields.session_id,
      // The user's own hooks run in ~/.cursor, and `cwd` is mostly empty.
      cwd: path.resolve(root, text(input.working_directory) ?? text(input.cwd) ?? text(fields.cwd) ?? "."),
      hook_event_name: fields.hook_event_name === "postToolUseFailure" ? "PostToolUseFailure" : undefined,
      tool_name: name === "Delete" ? "Write" : name,
      tool_input: input,
      tool_response: { exit_code: fieldsOf(fields.tool_output).exitCode },
    };
  },
  silentAt: ["prompt", "tool.before", "edit.before", "subagent.start"],
  answer({ context, deny }, { kind }) {
    if (deny) return { permission: "deny", agent_message: deny, user_message: deny };
    return kind.endsWith(".stop") ? { followup_message: context } : { additional_context: context };
  },
};
