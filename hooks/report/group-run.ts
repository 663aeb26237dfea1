import path from "node:path";
import { type Context, isKind } from "../../core/api/index.ts";
import { byLanguage, Check, type CheckInput, type CheckStep } from "./check.ts";
import type { CheckRun, FileErrors, ReportState, UncheckedChange } from "./store.ts";

/** A checkout with no more source files than this is checked whole before the first report. */
const SMALL_CHECKOUT = 50;

type StateChange = (run: CheckRun, state: ReportState) => void;
/** Changes the stored state, unless a newer run has begun. */
export type StateWriter = (change: StateChange) => Promise<void>;

/** Writes the steps of one group's check to the store. */
export class GroupRun {
  private readonly check: Check;
  private readonly seen: Record<string, FileErrors> = {};
  private hasEnded = false;

  constructor(
    private readonly input: CheckInput,
    private readonly write: StateWriter,
  ) {
    this.check = new Check(input);
  }

  /** What the hook at hand waits for. In a small checkout that is all. */
  async first({ suspects = [], largeCheckouts = [] }: Pick<ReportState, "suspects" | "largeCheckouts">): Promise<void> {
    const { files } = this.input.ctx();
    const [{ path: sample }] = this.input.changes as [UncheckedChange];
    const own = suspects.filter(
      (file) => byLanguage(this.input.ctx(), [{ path: sample }, { path: file }]).length === 1,
    );
    const waiting = this.input.changes.filter((change) => !change.likelyChecked && !change.confirmed);
    // When edits come faster than the server checks them, the newest must not wait for those that are already late.
    for (const tried of [undefined, true]) {
      const subject = waiting.filter((change) => change.tried === tried);
      if (subject.length + own.length > 0)
        await this.record(this.check.likely(subject, own.splice(0)), likelyChecked(subject));
    }
    const checkout = files.checkout(path.dirname(sample));
    if (waiting.length === 0 || largeCheckouts.includes(checkout)) return;
    if (await isSmall(this.input.ctx(), checkout)) return this.rest();
    await this.write((_, state) => Object.assign(state, { largeCheckouts: [...largeCheckouts, checkout] }));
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

async function isSmall({ files }: Context, checkout: string): Promise<boolean> {
  let count = 0;
  for (const file of await files.list(checkout)) {
    const route = files.route(file);
    if (route && route.kind !== "data" && ++count > SMALL_CHECKOUT) return false;
  }
  return true;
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

export function ending(changes: UncheckedChange[], seen: Record<string, FileErrors>): StateChange {
  return (run) => void run.ended.push({ files: changes.map(({ path }) => path), seen });
}
