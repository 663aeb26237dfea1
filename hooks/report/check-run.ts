import { randomUUID } from "node:crypto";
import path from "node:path";
import { type Context, isKind, now, type System } from "../../core/api/index.ts";
import { byLanguage, Check, type CheckInput, type CheckStep } from "./check.ts";
import type { CheckRun, FileErrors, ReportState, ReportStore, UncheckedChange } from "./store.ts";

/** Past this many changed files of a language it is a checkout or generated code, and no report is made. */
const MAX_CHANGED_FILES = 200;
const WATCH_MS = 100;
/** A context resolves its servers only once, but its waits for them count from its start. */
const CONTEXT_LASTS_MS = 1000;
/** A checkout with no more source files than this is checked whole before the first report. */
const SMALL_CHECKOUT = 50;

type StateChange = (run: CheckRun, state: ReportState) => void;
type Write = (change: StateChange) => Promise<void>;

/** How a check gives way to the hook that began it. */
export interface Turn {
  onLikelyChecked(): void;
  /** The less likely files wait for this. */
  answered: Promise<void>;
}

/** What a process has taken upon itself to check. */
export interface CheckClaim {
  id: string;
  changes: CheckInput["changes"];
  baseline: ReportState["baseline"];
  suspects: string[];
}

/** Takes on the pending changes whose check has not ended, unless there are none or a live process is at them. */
export function claimRun(state: ReportState, system: System): CheckClaim | undefined {
  const changes = unchecked(state);
  if (changes.length === 0 || isRunning(state.run, system)) return undefined;
  state.run ??= { id: randomUUID(), introduced: {}, ended: [] };
  state.run.runner = process.pid;
  for (const change of Object.values(state.pending)) change.tried = true;
  return { id: state.run.id, changes, baseline: state.baseline, suspects: state.suspects ?? [] };
}

export function unchecked({ pending, run }: ReportState): UncheckedChange[] {
  const ended = new Set(run?.ended.flatMap(({ files }) => files));
  return Object.entries(pending).flatMap(([path, change]) => (ended.has(path) ? [] : { path, ...change }));
}

/** Checks the claimed changes and writes what it finds to the store, until a newer change begins another run. */
export async function runCheck(
  store: ReportStore,
  claim: CheckClaim,
  contextWith: (signal: AbortSignal) => Context,
  turn: Turn,
): Promise<void> {
  const superseded = new AbortController();
  // The newer run may be another process's, and must not queue behind this one's requests.
  const watch = setInterval(() => store.read().run?.id === claim.id || superseded.abort(), WATCH_MS).unref();
  let [ctx, made] = [contextWith(superseded.signal), now()];
  const currentContext = () => {
    if (now() - made > CONTEXT_LASTS_MS) [ctx, made] = [contextWith(superseded.signal), now()];
    return ctx;
  };
  const write: Write = (change) =>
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
    const firsts = runs.map((run) => run.first(claim.suspects));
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

/** Writes the steps of one group's check to the store. */
class GroupRun {
  private readonly check: Check;
  private readonly seen: Record<string, FileErrors> = {};
  private hasEnded = false;

  constructor(
    private readonly input: CheckInput,
    private readonly write: Write,
  ) {
    this.check = new Check(input);
  }

  /** What the hook at hand waits for. In a small checkout that is all. */
  async first(suspects: string[]): Promise<void> {
    const waiting = this.input.changes.filter((change) => !change.likelyChecked && !change.confirmed);
    if (waiting.length === 0) return;
    const isSmall = isSmallCheckout(this.input);
    // When edits come faster than the server checks them, the newest must not wait for those that are already late.
    for (const tried of [undefined, true]) {
      const subject = waiting.filter((change) => change.tried === tried);
      if (subject.length > 0) await this.record(this.check.likely(subject, suspects), likelyChecked(subject));
    }
    if (await isSmall) await this.rest();
  }

  async rest(turn?: Promise<void>): Promise<void> {
    if (this.hasEnded) return;
    await turn;
    const confirmed = this.input.changes.filter((change) => change.confirmed && !change.likelyChecked);
    if (confirmed.length > 0) await this.record(this.check.likely(confirmed, []), likelyChecked(confirmed), true);
    await this.record(this.check.others(), ending(this.input.changes, this.seen));
    this.hasEnded = true;
  }

  private async record(steps: AsyncGenerator<CheckStep>, atEnd: StateChange, isTold = false): Promise<void> {
    try {
      for await (const step of steps) {
        Object.assign(this.seen, step.seen);
        await this.write((run, state) => {
          takeIn(step, run, state, isTold);
          if (step.isLast) atEnd(run, state);
        });
      }
    } catch (error) {
      // When this process or the broker ends first, a later hook takes the run over. Any other fault would only repeat.
      await this.write(isKind(error, "cancelled") ? release : ending(this.input.changes, {}));
      throw error;
    }
  }
}

function takeIn({ introduced, missed }: CheckStep, run: CheckRun, state: ReportState, isTold: boolean): void {
  const suspects = new Set(state.suspects);
  for (const [file, found] of Object.entries(introduced)) {
    if (found.errors.length > 0) {
      run.introduced[file] = found;
      if (isTold) state.told[file] = found.errors;
      else suspects.add(file);
      continue;
    }
    // An error that was mended is news if it comes back.
    for (const table of [run.introduced, state.told]) delete table[file];
    suspects.delete(file);
  }
  state.suspects = [...suspects];
  if (Object.keys(missed).length > 0) run.missed = { ...run.missed, ...missed };
}

async function isSmallCheckout({ ctx: current, changes }: CheckInput): Promise<boolean> {
  const ctx = current();
  const files = await ctx.files.list(ctx.files.checkout(path.dirname(changes[0]?.path ?? ""))).catch(() => undefined);
  let count = 0;
  return (
    files !== undefined &&
    !files.some((file) => ctx.files.route(file)?.kind !== "data" && ctx.files.route(file) && ++count > SMALL_CHECKOUT)
  );
}

function likelyChecked(changes: UncheckedChange[]): StateChange {
  return (_, { pending }) => {
    for (const change of changes) Object.assign(pending[change.path] ?? {}, { likelyChecked: true });
  };
}

/** Leaves the run to another process, if it is this one's. */
export function release(run: CheckRun | undefined): void {
  if (run?.runner === process.pid) run.runner = undefined;
}

function ending(changes: UncheckedChange[], seen: Record<string, FileErrors>): StateChange {
  return (run) => void run.ended.push({ files: changes.map(({ path }) => path), seen });
}

function isRunning(run: CheckRun | undefined, system: System): boolean {
  return run?.runner !== undefined && system.identify(run.runner) !== undefined;
}
