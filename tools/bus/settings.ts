import { hash } from "node:crypto";
import { homedir } from "node:os";
import path from "node:path";
import { HspError, type System, switchValue } from "../../core/api/index.ts";
import { parseDuration } from "./durations.ts";
import { repositoryOf } from "./repository.ts";
import type { BusLocation } from "./types.ts";

/** Where a worktree's bus is. A relative HSP_BUS_LOG starts at the main checkout, so that all worktrees share it. */
export function locationOf(system: System, root: string): BusLocation {
  const main = repositoryOf(system, root);
  const repository = hash("sha256", main).slice(0, 12);
  const chosen = system.env.HSP_BUS_LOG?.trim().replace(/^~(?=\/)/, homedir);
  const journal = chosen
    ? path.resolve(main, chosen)
    : path.join(system.stateFolder, "bus", `${path.basename(main).slice(0, 40)}-${repository}.jsonl`);
  return { journal, root, repository };
}

export function gateTimeoutMs({ env }: System): number {
  return parseDuration("HSP_BUILD_GATE_TIMEOUT", env.HSP_BUILD_GATE_TIMEOUT?.trim() || "2m");
}

export function requiresTicket({ env }: System): boolean {
  const text = env.HSP_REQUIRE_TICKET_FOR_EDITS?.trim() || "off";
  const required = switchValue(text);
  if (required !== undefined) return required;
  throw new HspError(`HSP_REQUIRE_TICKET_FOR_EDITS is "${text}"; it must be on or off.`, "usage");
}
