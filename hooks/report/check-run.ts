import { randomUUID } from "node:crypto";
import { type HookContext, now, type System } from "../../core/api/index.ts";
import { byLanguage, type CheckInput } from "./check.ts";
import { ending, GroupRun, type StateWriter } from "./group-run.ts";
import type { CheckRun, ReportState, ReportStore, UncheckedChange } from "./store.ts";

/** Past this many changed files of a language it is a checkout or generated code, and no report is made. */
const MAX_CHANGED_FILES = 200;
const WATCH_MS = 100;
/** A context resolves its servers only once, but its waits for them count from its start. */
const CONTEXT_LASTS_MS = 1000;

/** How a check gives way to the hook that began it. */
export interface Turn {
  onLikelyChecked(): void;
  /** The less likely files wait for this. */
  answered: Promise<void>;
}

/** What a process has taken upon itself to check. */
export interface CheckClaim extends Pick<ReportState, "baseline" | "suspects" | "largeCheckouts"> {
  id: string;
  changes: CheckInput["changes"];
}

/** Takes on the pending changes whose check has not ended, unless there are none or a live process is at them. */
export function claimRun(state: ReportState, system: System): CheckClaim | undefined {
  const changes = unchecked(state);
  if (changes.length === 0 || isRunning(state.run, system)) return undefined;
  state.run ??= { id: randomUUID(), introduced: {}, ended: [] };
  state.run.runner = process.pid;
  for (const change of Object.values(state.pending)) change.tried = true;
  const { baseline, suspects, largeCheckouts } = state;
  return { id: state.run.id, changes, baseline, suspects, largeCheckouts };
}

export function unchecked({ pending, run }: ReportState): UncheckedChange[] {
  const ended = new Set(run?.ended.flatMap(({ files }) => files));
  return Object.entries(pending).flatMap(([path, change]) => (ended.has(path) ? [] : { path, ...change }));
}

/**
 * Checks the claimed changes and writes what it finds to the store, until a newer change begins another run. Then it
 * aborts `superseded`, whose signal `hook` has.
 */
export async function runCheck(
  store: ReportStore,
  claim: CheckClaim,
  hook: HookContext,
  superseded: AbortController,
  turn: Turn,
): Promise<void> {
  // The newer run may be another process's, and must not queue behind this one's requests.
  const watch = setInterval(() => store.read().run?.id === claim.id || superseded.abort(), WATCH_MS).unref();
  let [ctx, made] = [hook, now()];
  const currentContext = () => {
    if (now() - made > CONTEXT_LASTS_MS) [ctx, made] = [hook.later(superseded.signal), now()];
    return ctx;
  };
  const write: StateWriter = (change) =>
    store.update((state) => void (state.run?.id === claim.id ? change(state.run, state) : superseded.abort()));
  try {
    const routed = claim.changes.filter(({ path }) => ctx.files.route(path));
    const groups = byLanguage(ctx, routed).filter(
      (group) => group.filter((change) => !change.likelyChecked).length <= MAX_CHANGED_FILES,
    );
    const checked = new Set<UncheckedChange>(groups.flat());
    const left = claim.changes.filter((change) => !checked.has(change));
    if (left.length > 0) await write(ending(left, {}));
    const runs = groups.map((changes) => new GroupRun({ ...claim, changes, ctx: currentContext }, write));
    const firsts = runs.map((run) => run.first(claim));
    void Promise.allSettled(firsts).then(turn.onLikelyChecked);
    const outcomes = await Promise.allSettled(
      runs.map((run, index) => firsts[index]?.then(() => run.rest(turn.answered))),
    );
    for (const outcome of outcomes)
      if (outcome.status === "rejected" && !superseded.signal.aborted) throw outcome.reason;
  } finally {
    clearInterval(watch);
  }
}

function isRunning(run: CheckRun | undefined, system: System): boolean {
  return run?.runner !== undefined && system.identify(run.runner) !== undefined;
}
