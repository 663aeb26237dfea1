import { readFileSync } from "node:fs";
import path from "node:path";
import type { Variables } from "../api/index.ts";
import { isInside, upwards } from "../model/paths.ts";
import { realPath, statOf } from "../os/disk.ts";

/** Who an event or a call is from, as far as the host says. */
export interface Sender {
  session?: string;
  subagent?: string;
  cwd?: string;
}

/** The one name that an agent has in its hooks, its MCP calls and its shell commands. Nothing if the host gives none. */
export function agentId(variables: Variables, { session, subagent }: Sender = {}): string | undefined {
  const chosen = variables.HSP_AGENT_ID;
  // Codex tells a subagent's shell its own id and not its session's, so that alone has to name it.
  if (subagent) return chosen ? `${chosen}/${subagent}` : subagent;
  return chosen || session || sessionOf(variables);
}

/** The session that a host names in the environment of its children. */
export function sessionOf(variables: Variables): string | undefined {
  const { HSP_SESSION_ID, CODEX_THREAD_ID, CLAUDE_CODE_SESSION_ID, COPILOT_AGENT_SESSION_ID } = variables;
  return HSP_SESSION_ID || CODEX_THREAD_ID || CLAUDE_CODE_SESSION_ID || COPILOT_AGENT_SESSION_ID || undefined;
}

/** Most hosts give an MCP server nothing that names a call, so it and the hooks name one by its content and checkout. */
export function idOfCall(tool: string, args: Record<string, unknown>, folder: string): string {
  const sorted = Object.entries(args).sort(([a], [b]) => (a < b ? -1 : 1));
  return JSON.stringify([tool.replace(/^(mcp_+)?hsp_+/, ""), sorted, checkoutOf(folder) ?? folder]);
}

/** The host's process, where it tells its children. An agent is gone when that is. */
export function hostPid(variables: Variables): number | undefined {
  return Number(variables.HSP_HOST_PID || variables.CLAUDE_PID) || undefined;
}

/** An agent that has moved to another checkout, such as a subagent in a worktree, works there and not in the host's roots. */
export function rootsAt(roots: string[], cwd: string | undefined): string[] {
  const checkout = cwd && checkoutOf(realPath(cwd));
  if (!checkout || roots.some((root) => checkoutOf(root) === checkout)) return roots;
  const inside = roots.some((root) => isInside(checkoutOf(root) ?? root, checkout));
  return inside && !isWorktree(checkout) ? roots : [checkout];
}

export function checkoutOf(folder: string): string | undefined {
  return [...upwards(folder)].find((above) => statOf(path.join(above, ".git")));
}

/** A submodule's `.git` is a file too, but leads elsewhere. */
function isWorktree(checkout: string): boolean {
  const link = path.join(checkout, ".git");
  return statOf(link)?.isFile() === true && /[\\/]worktrees[\\/][^\\/]+$/.test(readFileSync(link, "utf8").trim());
}
