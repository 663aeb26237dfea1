import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { listing, statOf } from "../core/os/disk.ts";
import { agentId } from "./identity.ts";
import { isConfirm, type Payload } from "./payload.ts";
import { stateFile } from "./state.ts";

/** Whether a command hook has nothing to do: its tool call touches no file, and no report or news could follow it. */
export function isIdle(state: string, { event: { kind, uses }, sender }: Payload): boolean {
  if (!kind.startsWith("tool.") || uses.some((use) => use.type === "shell" || isConfirm(use))) return false;
  if (kind === "tool.before") return true;
  if (uses.some((use) => use.type !== "other") || process.env.HSP_BUS_LOG) return false;
  const ledger = stateFile(state, "reports", agentId(process.env, sender) ?? "shell");
  if (statOf(ledger) && !readFileSync(ledger, "utf8").includes('"pending":{}')) return false;
  return !journalsHaveGrown(path.join(state, "bus"), `${ledger}.heard`);
}

/** Since the last time that this was asked with the same mark. */
function journalsHaveGrown(folder: string, mark: string): boolean {
  const journals = listing(folder).filter((name) => name.endsWith(".jsonl"));
  const sizes = journals.map((name) => statOf(path.join(folder, name))?.size).join();
  if (sizes === (statOf(mark) ? readFileSync(mark, "utf8") : "")) return false;
  mkdirSync(path.dirname(mark), { recursive: true, mode: 0o700 });
  writeFileSync(mark, sizes);
  return true;
}
