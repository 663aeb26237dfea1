import { homedir } from "node:os";
import path from "node:path";
import { type HostSetup, hookSettings, hooksFile, type InitTarget, serverOf } from "./init/target.ts";

/** What the config files of Claude Code must hold. */
export function claudeSetup({ root, hsp, project, variables }: InitTarget): HostSetup {
  const folder = variables.CLAUDE_CONFIG_DIR || undefined;
  const servers = project ? path.join(project, ".mcp.json") : path.join(folder ?? homedir(), ".claude.json");
  const settings = project ? path.join(project, ".claude") : (folder ?? path.join(homedir(), ".claude"));
  const outsidePlugin = (_: string, value: unknown) =>
    typeof value === "string"
      ? value
          .replace("plugin:hsp:lsp", "hsp")
          .replace("mcp__plugin_hsp_lsp__", "mcp__hsp__")
          .replace(/^\$\{CLAUDE_PLUGIN_ROOT\}/, () => root)
      : value;
  return {
    files: {
      [servers]: [{ at: ["mcpServers", "hsp"], value: { ...serverOf(hsp), alwaysLoad: true } }],
      [path.join(settings, "settings.json")]: hookSettings(JSON.parse(hooksFile(root, "claude.json"), outsidePlugin)),
    },
    next: "Start Claude Code anew. Do not install the plugin as well: it sets up the same.",
  };
}
