import { randomUUID } from "node:crypto";
import type { Rewrite } from "../../core/broker/history.ts";
import { isKind } from "../../core/model/errors.ts";
import type { Call } from "../../core/workspace/call.ts";
import { byLanguage, stagesOf } from "./check.ts";
import type { Entries, Errors, Ledger, Round } from "./ledger.ts";

/** Past this many changed files of a language it is a checkout or generated code, and no report is made. */
const MAX_CHANGED_FILES = 200;

/** What a process has taken upon itself to check. */
export interface Claim {
  id: string;
  changes: Rewrite[];
  baseline: Entries["baseline"];
}

/** Takes on the pending changes whose check has not ended, unless there are none or a live process is at them. */
export function claimRound(entries: Entries): Claim | undefined {
  const changes = unchecked(entries);
  if (changes.length === 0 || isRunning(entries.round)) return undefined;
  entries.round ??= { id: randomUUID(), introduced: {}, ended: [] };
  entries.round.runner = process.pid;
  return { id: entries.round.id, changes, baseline: entries.baseline };
}

export function unchecked({ pending, round }: Entries): Rewrite[] {
  const ended = new Set(round?.ended.flatMap(({ files }) => files));
  return Object.entries(pending).flatMap(([path, change]) => (ended.has(path) ? [] : { path, ...change }));
}

/** Checks the claimed changes, and writes what it finds to the ledger for as long as they are the current ones. */
export async function runRound(ledger: Ledger, { id, changes, baseline }: Claim, newCall: () => Call): Promise<void> {
  const write = (change: (round: Round) => void) =>
    ledger.update(({ round }) => {
      if (round?.id === id) change(round);
      return round?.id === id;
    });
  const end = (ended: Rewrite[], seen: Record<string, Errors>) =>
    write((round) => round.ended.push({ files: ended.map(({ path }) => path), seen }));
  const run = async (group: Rewrite[]) => {
    const seen: Record<string, Errors> = {};
    for await (const stage of stagesOf({ newCall, changes: group, baseline })) {
      Object.assign(seen, stage.seen);
      const note = (round: Round) => {
        Object.assign(round.introduced, stage.introduced);
        round.skipped = (round.skipped ?? 0) + (stage.skipped ?? 0);
      };
      const hasNews = Object.keys(stage.introduced).length > 0 || stage.skipped;
      if (hasNews ? !(await write(note)) : ledger.read().round?.id !== id) return;
    }
    await end(group, seen);
  };
  const call = newCall();
  const routed = changes.filter(({ path }) => call.router.routeOf(path));
  const groups = byLanguage(call, routed).filter((group) => group.length <= MAX_CHANGED_FILES);
  const checked = new Set(groups.flat());
  if (checked.size < changes.length)
    await end(
      changes.filter((change) => !checked.has(change)),
      {},
    );
  await Promise.all(
    groups.map((group) =>
      run(group).catch(async (error: unknown) => {
        // When this process ends first, another takes the round over. Any other fault would only repeat at every hook.
        if (!isKind(error, "cancelled")) await end(group, {});
        throw error;
      }),
    ),
  );
}

function isRunning(round: Round | undefined): boolean {
  try {
    return round?.runner !== undefined && process.kill(round.runner, 0);
  } catch {
    return false;
  }
}
