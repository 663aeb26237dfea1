import { randomUUID } from "node:crypto";
import { type Context, isKind, now, type System } from "../../core/api/index.ts";
import { byLanguage, type CheckInput, stepsOf } from "./check.ts";
import type { CheckRun, FileErrors, PendingChange, ReportState, ReportStore } from "./store.ts";

/** Past this many changed files of a language it is a checkout or generated code, and no report is made. */
const MAX_CHANGED_FILES = 200;
const WATCH_MS = 100;
/** A context resolves its servers only once, but its waits for them count from its start. */
const CONTEXT_LASTS_MS = 1000;

type Write = (change: (run: CheckRun) => void) => Promise<void>;

/** What a process has taken upon itself to check. */
export interface CheckClaim {
  id: string;
  changes: CheckInput["changes"];
  baseline: ReportState["baseline"];
}

/** Takes on the pending changes whose check has not ended, unless there are none or a live process is at them. */
export function claimRun(state: ReportState, system: System): CheckClaim | undefined {
  const changes = unchecked(state);
  if (changes.length === 0 || isRunning(state.run, system)) return undefined;
  state.run ??= { id: randomUUID(), introduced: {}, ended: [] };
  state.run.runner = process.pid;
  for (const change of Object.values(state.pending)) change.tried = true;
  return { id: state.run.id, changes, baseline: state.baseline };
}

export function unchecked({ pending, run }: ReportState): PendingChange[] {
  const ended = new Set(run?.ended.flatMap(({ files }) => files));
  return Object.entries(pending).flatMap(([path, change]) => (ended.has(path) ? [] : { path, ...change }));
}

/** Checks the claimed changes and writes what it finds to the store, until a newer change begins another run. */
export async function runCheck(
  store: ReportStore,
  claim: CheckClaim,
  contextWith: (signal: AbortSignal) => Context,
): Promise<void> {
  const superseded = new AbortController();
  // The newer run may be another process's, and must not queue behind this one's requests.
  const watch = setInterval(() => store.read().run?.id === claim.id || superseded.abort(), WATCH_MS).unref();
  const checkOf = (changes: PendingChange[]): CheckInput => {
    let [ctx, made] = [contextWith(superseded.signal), now()];
    const currentContext = () => {
      if (now() - made > CONTEXT_LASTS_MS) [ctx, made] = [contextWith(superseded.signal), now()];
      return ctx;
    };
    return { changes, baseline: claim.baseline, ctx: currentContext };
  };
  const write: Write = (change) => store.update(({ run }) => void (run?.id === claim.id && change(run)));
  try {
    const ctx = contextWith(superseded.signal);
    const routed = claim.changes.filter(({ path }) => ctx.files.route(path));
    const groups = byLanguage(ctx, routed).filter((group) => group.length <= MAX_CHANGED_FILES);
    const checked = new Set<PendingChange>(groups.flat());
    const left = claim.changes.filter((change) => !checked.has(change));
    if (left.length > 0) await write(ending(left, {}));
    const outcomes = await Promise.allSettled(groups.map((changes) => runGroup(checkOf(changes), write)));
    for (const outcome of outcomes)
      if (outcome.status === "rejected" && !superseded.signal.aborted) throw outcome.reason;
  } finally {
    clearInterval(watch);
  }
}

async function runGroup(check: CheckInput, write: Write): Promise<void> {
  const seen: Record<string, FileErrors> = {};
  // When edits come faster than the server checks them, the newest must not wait for those that are already late.
  const subjects = [undefined, true]
    .map((tried) => check.changes.filter((change) => change.tried === tried))
    .filter((changes) => changes.length > 0);
  try {
    for (const subject of subjects) {
      for await (const { introduced, skipped = 0, ...step } of stepsOf(check, subject)) {
        Object.assign(seen, step.seen);
        const ends = step.isLast && subject === subjects.at(-1);
        if (!ends && Object.keys(introduced).length + skipped === 0) continue;
        await write((run) => {
          Object.assign(run.introduced, introduced);
          run.skipped = (run.skipped ?? 0) + skipped;
          if (ends) ending(check.changes, seen)(run);
        });
      }
    }
  } catch (error) {
    // When this process or the broker ends first, a later hook takes the run over. Any other fault would only repeat.
    await write(isKind(error, "cancelled") ? release : ending(check.changes, {}));
    throw error;
  }
}

/** Leaves the run to another process, if it is this one's. */
export function release(run: CheckRun | undefined): void {
  if (run?.runner === process.pid) run.runner = undefined;
}

function ending(changes: PendingChange[], seen: Record<string, FileErrors>): (run: CheckRun) => void {
  return (run) => void run.ended.push({ files: changes.map(({ path }) => path), seen });
}

function isRunning(run: CheckRun | undefined, system: System): boolean {
  return run?.runner !== undefined && system.identify(run.runner) !== undefined;
}
