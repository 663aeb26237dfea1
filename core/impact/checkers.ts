import type { ProjectChecker } from "../api/shared-modules.ts";
import { runCommand } from "../os/commands.ts";
import type { Chain } from "../routing/chain.ts";
import { noteWithheld } from "../session/chain-requests.ts";
import type { ToolCall } from "../session/tool-call.ts";

/** The chain's linters, or its other checkers. Only those that are installed, and that trust allows, can be run. */
export function checkersOf(call: ToolCall, chain: Chain, linters: boolean): ProjectChecker[] {
  const serverIsHeldBack = !linters && chain.servers.some((server) => chain.launchesOf(server).heldBack);
  return chain.checkers(linters).flatMap(({ copies: [copy], ...checker }) => {
    if (checker.isLinter !== linters) return [];
    // A server that waits for trust has said so already.
    if (!(checker.heldBack && serverIsHeldBack)) noteWithheld(call, chain, checker);
    if (!copy) return [];
    const { entry, env } = copy;
    const cwd = entry.cwd === "nearest" ? chain.project.nearest : chain.project.root;
    const options = { cwd, env, signal: call.signal, seconds: entry.timeout ?? 60 };
    const run = (args: string[], input?: string) => runCommand([...entry.command, ...args], { ...options, input });
    return { name: checker.name, entry, cwd, run };
  });
}
