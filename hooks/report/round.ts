import { randomUUID } from "node:crypto";
import type { Rewrite } from "../../core/broker/history.ts";
import { isKind } from "../../core/model/errors.ts";
import { now } from "../../core/model/waiting.ts";
import { markOf } from "../../core/os/process-marks.ts";
import type { ToolCall } from "../../core/session/tool-call.ts";
import { byLanguage, type Check, stagesOf } from "./check.ts";
import type { Entries, Errors, Ledger, Round } from "./ledger.ts";

/** Past this many changed files of a language it is a checkout or generated code, and no report is made. */
const MAX_CHANGED_FILES = 200;
const WATCH_MS = 100;
/** A call resolves its servers only once, but its waits for them count from its start. */
const CALL_LASTS_MS = 1000;

type Write = (change: (round: Round) => void) => Promise<void>;

/** What a process has taken upon itself to check. */
export interface Claim {
  id: string;
  changes: Check["changes"];
  baseline: Entries["baseline"];
}

/** Takes on the pending changes whose check has not ended, unless there are none or a live process is at them. */
export function claimRound(entries: Entries): Claim | undefined {
  const changes = unchecked(entries);
  if (changes.length === 0 || isRunning(entries.round)) return undefined;
  entries.round ??= { id: randomUUID(), introduced: {}, ended: [] };
  entries.round.runner = process.pid;
  for (const change of Object.values(entries.pending)) change.tried = true;
  return { id: entries.round.id, changes, baseline: entries.baseline };
}

export function unchecked({ pending, round }: Entries): Rewrite[] {
  const ended = new Set(round?.ended.flatMap(({ files }) => files));
  return Object.entries(pending).flatMap(([path, change]) => (ended.has(path) ? [] : { path, ...change }));
}

/** Checks the claimed changes and writes what it finds to the ledger, until a newer change begins another round. */
export async function runRound(
  ledger: Ledger,
  claim: Claim,
  callWith: (signal: AbortSignal) => ToolCall,
): Promise<void> {
  const superseded = new AbortController();
  // The newer round may be another process's, and must not queue behind this one's requests.
  const watch = setInterval(() => ledger.read().round?.id === claim.id || superseded.abort(), WATCH_MS).unref();
  const checkOf = (changes: Rewrite[]): Check => {
    let call = callWith(superseded.signal);
    const currentCall = () => {
      if (now() - call.since > CALL_LASTS_MS) call = callWith(superseded.signal);
      return call;
    };
    return { changes, baseline: claim.baseline, call: currentCall };
  };
  const write: Write = (change) => ledger.update(({ round }) => void (round?.id === claim.id && change(round)));
  try {
    const call = callWith(superseded.signal);
    const routed = claim.changes.filter(({ path }) => call.router.routeOf(path));
    const groups = byLanguage(call, routed).filter((group) => group.length <= MAX_CHANGED_FILES);
    const checked = new Set<Rewrite>(groups.flat());
    const left = claim.changes.filter((change) => !checked.has(change));
    if (left.length > 0) await write(ending(left, {}));
    const outcomes = await Promise.allSettled(groups.map((changes) => runGroup(checkOf(changes), write)));
    for (const outcome of outcomes)
      if (outcome.status === "rejected" && !superseded.signal.aborted) throw outcome.reason;
  } finally {
    clearInterval(watch);
  }
}

async function runGroup(check: Check, write: Write): Promise<void> {
  const seen: Record<string, Errors> = {};
  // When edits come faster than the server checks them, the newest must not wait for those that are already late.
  const subjects = [undefined, true]
    .map((tried) => check.changes.filter((change) => change.tried === tried))
    .filter((changes) => changes.length > 0);
  try {
    for (const subject of subjects) {
      for await (const { introduced, skipped = 0, ...stage } of stagesOf(check, subject)) {
        Object.assign(seen, stage.seen);
        const ends = stage.isLast && subject === subjects.at(-1);
        if (!ends && Object.keys(introduced).length + skipped === 0) continue;
        await write((round) => {
          Object.assign(round.introduced, introduced);
          round.skipped = (round.skipped ?? 0) + skipped;
          if (ends) ending(check.changes, seen)(round);
        });
      }
    }
  } catch (error) {
    // When this process ends first, another takes the round over. Any other fault would only repeat at every hook.
    if (!isKind(error, "cancelled")) await write(ending(check.changes, {}));
    throw error;
  }
}

function ending(changes: Rewrite[], seen: Record<string, Errors>): (round: Round) => void {
  return (round) => void round.ended.push({ files: changes.map(({ path }) => path), seen });
}

function isRunning(round: Round | undefined): boolean {
  return round?.runner !== undefined && markOf(round.runner) !== undefined;
}
