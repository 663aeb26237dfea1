import { homedir } from "node:os";
import path from "node:path";
import { readJson } from "../os/disk.ts";
import { type Fields, fieldsOf, text, texts } from "./adapter.ts";
import { type HostSetup, hookSetting, type InitTarget, serverSetting, shippedHooks } from "./init/target.ts";

/**
 * What the config files of Claude Code must hold. Other hosts read its settings too, and know neither `mcp_tool` nor
 * `args`. So each of the plugin's hooks becomes a shell line.
 */
export function claudeSetup({ root, hsp, hookCommand, project, variables }: InitTarget): HostSetup {
  const moved = variables.CLAUDE_CONFIG_DIR || undefined;
  const own = moved ?? path.join(homedir(), ".claude");
  const servers = project ? path.join(project, ".mcp.json") : path.join(moved ?? homedir(), ".claude.json");
  const settings = path.join(project ? path.join(project, ".claude") : own, "settings.json");
  const asCommand = ({ input, args, timeout }: Fields) => {
    const kind = text(fieldsOf(input).kind) ?? texts(args)[3] ?? "redirect";
    return { type: "command", command: hookCommand(kind, "claude"), timeout };
  };
  const hooks = shippedHooks(root, "claude.json").map(([event, groups]) => ({
    ...hookSetting(
      event,
      ...groups.map(({ matcher, hooks }) => ({
        matcher: matcher?.replace("mcp__plugin_hsp_lsp__", "mcp__hsp__"),
        hooks: hooks.map(asCommand),
      })),
    ),
    whyOutdated,
  }));
  return {
    files: { [servers]: [serverSetting("mcpServers", hsp, { alwaysLoad: true })], [settings]: hooks },
    signs: { programs: ["claude"], files: [own] },
    hasHsp: [settings, path.join(own, "settings.json")].some(enablesPlugin) ? "it has HSP's plugin" : undefined,
    next: "Start Claude Code anew. Do not install the plugin as well: it sets up the same.",
  };
}

/** Codex's events pass too, and have the same shape. */
export function isFromClaude({ permission_mode: mode, session_id: session }: Fields): boolean {
  return mode !== undefined || (session !== undefined && session === process.env.CLAUDE_CODE_SESSION_ID);
}

/** An event as the plugin's hooks send it: each call has had a hook of its own, and the report waits for the batch. */
export function inBatches({ tool_calls: _, ...fields }: Fields): Fields {
  return { ...fields, batched: /^PostToolUse/.test(text(fields.hook_event_name) ?? "") };
}

function whyOutdated(hook: unknown): string | undefined {
  const { type, args } = fieldsOf(hook);
  return type === "mcp_tool" || args ? "is in a form that breaks the other hosts that read this file" : undefined;
}

function enablesPlugin(settings: string): boolean {
  const plugins = fieldsOf(readJson<Fields>(settings)?.enabledPlugins);
  return Object.entries(plugins).some(([name, enabled]) => name.startsWith("hsp@") && enabled === true);
}
