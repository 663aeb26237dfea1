import { homedir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Variables } from "../../core/api/index.ts";
import type { Route } from "../../core/api/route.ts";
import { statOf } from "../../core/os/disk.ts";
import claudeHooks from "../claude.json" with { type: "json" };
import codexHooks from "../codex.json" with { type: "json" };
import type { Setting } from "./files.ts";

export interface Target {
  /** HSP's own folder. */
  root: string;
  /** The words that run `hsp`. */
  hsp: [string, ...string[]];
  /** The project to set up; nothing for all of the user's. */
  project: string | undefined;
  variables: Variables;
  routes: Route[];
}

interface Config {
  files: Record<string, Setting[]>;
  next: string;
}

/** What each host's config files must hold. */
export const HOSTS = {
  claude({ root, hsp, project, variables }: Target): Config {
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
        [path.join(settings, "settings.json")]: hookSettings(JSON.parse(JSON.stringify(claudeHooks), outsidePlugin)),
      },
      next: "Start Claude Code anew. Do not install the plugin as well: it sets up the same.",
    };
  },

  codex({ hsp, project, variables, routes }: Target): Config {
    const folder = project ? path.join(project, ".codex") : variables.CODEX_HOME || path.join(homedir(), ".codex");
    const ofServers = routes.flatMap(({ servers }) => Object.values(servers).flatMap(({ keyEnv }) => keyEnv ?? []));
    const env_vars = [...new Set([...FORWARDED, ...ofServers])];
    const value = { ...serverOf(hsp), env_vars, startup_timeout_sec: 30, tool_timeout_sec: 600 };
    return {
      files: {
        [path.join(folder, "config.toml")]: [{ at: ["mcp_servers", "hsp"], value }],
        [path.join(folder, "hooks.json")]: hookSettings(codexHooks),
      },
      next: "Start Codex, and trust the new hooks in /hooks: it skips them until then.",
    };
  },

  opencode({ root, hsp, project, variables }: Target): Config {
    const folder = project ?? path.join(variables.XDG_CONFIG_HOME || path.join(homedir(), ".config"), "opencode");
    const commented = path.join(folder, "opencode.jsonc");
    const plugin = pathToFileURL(path.join(root, "hooks", "opencode.ts")).href;
    return {
      files: {
        [statOf(commented) ? commented : path.join(folder, "opencode.json")]: [
          { at: ["mcp", "hsp"], value: { type: "local", command: [...hsp, "mcp"], timeout: 600_000 } },
          { at: ["plugin"], value: plugin, isOurs: (item) => String(item).endsWith("/hooks/opencode.ts") },
        ],
      },
      next: "Start OpenCode anew.",
    };
  },

  pi({ root, project, variables }: Target): Config {
    const own = variables.PI_CODING_AGENT_DIR || path.join(homedir(), ".pi", "agent");
    const folder = project ? path.join(project, ".pi") : own;
    const isOurs = (item: unknown) => typeof item === "string" && path.resolve(folder, item) === root;
    return {
      files: { [path.join(folder, "settings.json")]: [{ at: ["packages"], value: root, isOurs }] },
      next: "Start pi, or run /reload in it.",
    };
  },

  mcp({ hsp, project }: Target): Config {
    return {
      files: { [path.resolve(project ?? ".", ".mcp.json")]: [{ at: ["mcpServers", "hsp"], value: serverOf(hsp) }] },
      next: "Start the client anew. For one that reads another file, give it with --file.",
    };
  },
};

/** Codex gives a server only the variables that are named. Without these it would not share its shell's broker and journal. */
const FORWARDED = `
  XDG_CONFIG_HOME XDG_STATE_HOME XDG_CACHE_HOME HSP_AGENT_ID HSP_BROKER HSP_BROKER_SOCKET HSP_BROKER_LOG
  HSP_BROKER_IDLE_TTL_SECONDS HSP_BUS_LOG HSP_BUILD_GATE_TIMEOUT HSP_REQUIRE_TICKET_FOR_EDITS HSP_HOOKS
  HSP_HOOK_BUDGET_MS HSP_EDIT_DIAGNOSTICS HSP_PROBE_CAPABILITIES HSP_ROUTE HSP_ROUTER LSP_ROOT LSP_TOOLS LSP_EXCLUDE
  LSP_DISABLED_TOOLS LSP_DEVTOOLS LSP_SERVERS LSP_COMMAND LSP_ARGS LSP_FALLBACK_COMMAND LSP_FALLBACK_ARGS LSP_PREFER
  LSP_REPLACE LSP_PROJECT_MARKERS LSP_WARMUP_PATTERNS LSP_WARMUP_MAX_FILES CARGO_HOME RUSTUP_HOME DOTNET_ROOT GOPATH`
  .trim()
  .split(/\s+/);

function serverOf([command, ...args]: Target["hsp"]) {
  return { command, args: [...args, "mcp"] };
}

function hookSettings({ hooks }: { hooks: Record<string, object[]> }): Setting[] {
  const markOf = (group: unknown) => /"hsp_hook"|hsp\.cjs|hsp-redirect-hook/.exec(JSON.stringify(group))?.[0];
  return Object.entries(hooks).flatMap(([event, groups]) =>
    groups.map((value) => ({ at: ["hooks", event], value, isOurs: (item: unknown) => markOf(item) === markOf(value) })),
  );
}
