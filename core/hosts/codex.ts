import { homedir } from "node:os";
import path from "node:path";
import { type HostSetup, hookSetting, type InitTarget, serverSetting, shippedHooks } from "./init/target.ts";

/** Codex gives a server only the variables that are named. Without these it would not share its shell's broker and journal. */
const FORWARDED = `
  XDG_CONFIG_HOME XDG_STATE_HOME XDG_CACHE_HOME HSP_AGENT_ID HSP_BROKER HSP_BROKER_SOCKET HSP_BROKER_LOG
  HSP_BROKER_IDLE_TTL_SECONDS HSP_BUS_LOG HSP_BUILD_GATE_TIMEOUT HSP_REQUIRE_TICKET_FOR_EDITS HSP_HOOKS
  HSP_HOOK_BUDGET_MS HSP_READ_BUDGET_MS HSP_BROKER_MEMORY_MB HSP_SCAN HSP_GREP_HINTS
  HSP_EDIT_DIAGNOSTICS HSP_PROBE_CAPABILITIES HSP_ROUTE HSP_ROUTER LSP_ROOT LSP_TOOLS LSP_EXCLUDE
  LSP_DISABLED_TOOLS LSP_DEVTOOLS LSP_SERVERS LSP_COMMAND LSP_ARGS LSP_FALLBACK_COMMAND LSP_FALLBACK_ARGS LSP_PREFER
  LSP_REPLACE LSP_PROJECT_MARKERS LSP_WARMUP_PATTERNS LSP_WARMUP_MAX_FILES`
  .trim()
  .split(/\s+/);

/** What the config files of Codex must hold. */
export function codexSetup({ root, hsp, project, variables, routes }: InitTarget): HostSetup {
  const own = variables.CODEX_HOME || path.join(homedir(), ".codex");
  const folder = project ? path.join(project, ".codex") : own;
  const ofServers = routes.flatMap(({ servers }) => Object.values(servers).flatMap(({ keyEnv }) => keyEnv ?? []));
  const env_vars = [...new Set([...FORWARDED, ...ofServers])];
  const server = serverSetting("mcp_servers", hsp, { env_vars, startup_timeout_sec: 30, tool_timeout_sec: 600 });
  const hooks = shippedHooks(root, "codex.json").map(([event, groups]) => hookSetting(event, ...groups));
  return {
    files: {
      [path.join(folder, "config.toml")]: [server],
      [path.join(folder, "hooks.json")]: hooks,
    },
    signs: { programs: ["codex"], files: [own] },
    next: "Start Codex, and trust the new hooks in /hooks: it skips them until then.",
  };
}
