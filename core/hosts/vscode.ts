import { homedir } from "node:os";
import path from "node:path";
import { fieldsOf, type HostAdapter, listOf, text } from "./adapter.ts";
import { copilot, copilotHooks } from "./copilot.ts";
import { type HostSetting, type HostSetup, type InitTarget, serverSetting } from "./init/target.ts";

const TOOLS = new Map([
  ["replace_string_in_file", "Edit"],
  ["multi_replace_string_in_file", "Edit"],
  ["insert_edit_into_file", "Edit"],
  ["edit_notebook_file", "Edit"],
  ["create_file", "Write"],
  ["read_file", "Read"],
  ["run_in_terminal", "Bash"],
  ["grep_search", "Grep"],
]);

/** What the config files of VS Code must hold. */
export function vscodeSetup(target: InitTarget): HostSetup {
  const { hsp, project, applicationData } = target;
  const folder = project ? path.join(project, ".vscode") : path.join(applicationData, "Code", "User");
  return {
    files: {
      [path.join(folder, "mcp.json")]: vscodeServer(hsp),
      ...copilotHooks(target, path.join(homedir(), ".copilot")),
    },
    signs: { programs: ["code"], files: [folder] },
    next: "Reload VS Code's window, and allow the hsp server when it asks.",
  };
}

export function vscodeServer(hsp: InitTarget["hsp"]): HostSetting[] {
  return [serverSetting("servers", hsp, { type: "stdio" }), { at: ["mcpServers", "hsp"], role: "unread" }];
}

/** The events are Copilot CLI's, about other tools. */
export const vscode: HostAdapter = {
  ...copilot,
  sent: (fields) => "hookEventName" in fields || TOOLS.has(text(fields.tool_name) ?? ""),
  read(fields) {
    const [event, name] = [copilot.read(fields), TOOLS.get(text(fields.tool_name) ?? "")];
    if (!event || !name) return event;
    const input = fieldsOf(fields.tool_input);
    const paths = listOf(input.replacements).map((replacement) => fieldsOf(replacement).filePath);
    return { ...event, tool_name: name, tool_input: { ...input, paths, pattern: input.query } };
  },
};
