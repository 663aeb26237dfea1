import { hash } from "node:crypto";
import { homedir } from "node:os";
import path from "node:path";
import { type Environment, switchValue } from "../config/environment.ts";
import { HspError } from "../model/errors.ts";
import { parseDuration } from "./durations.ts";
import type { Site } from "./protocol.ts";
import { repositoryOf } from "./repository.ts";

/** Where a worktree's bus is. A relative HSP_BUS_LOG starts at the main checkout, so that all worktrees share it. */
export function siteOf({ variables, folders }: Environment, root: string): Site {
  const main = repositoryOf(root);
  const repository = hash("sha256", main).slice(0, 12);
  const chosen = variables.HSP_BUS_LOG?.trim().replace(/^~(?=\/)/, homedir);
  const journal = chosen
    ? path.resolve(main, chosen)
    : path.join(folders.state, "bus", `${path.basename(main).slice(0, 40)}-${repository}.jsonl`);
  return { journal, root, repository };
}

export function gateTimeoutMs({ variables }: Environment): number {
  return parseDuration("HSP_BUILD_GATE_TIMEOUT", variables.HSP_BUILD_GATE_TIMEOUT?.trim() || "2m");
}

export function requiresTicket({ variables }: Environment): boolean {
  const text = variables.HSP_REQUIRE_TICKET_FOR_EDITS?.trim() || "off";
  const required = switchValue(text);
  if (required !== undefined) return required;
  throw new HspError(`HSP_REQUIRE_TICKET_FOR_EDITS is "${text}"; it must be on or off.`, "usage");
}
