import { setMaxListeners } from "node:events";
import { HspError } from "./errors.ts";

/** Lets tasks wait, with a deadline and cancellation, for a condition that others change. */
export class Monitor {
  private readonly waiters = new Set<() => void>();

  changed(): void {
    for (const check of [...this.waiters]) check();
  }

  /** Whether the condition came true in time. */
  async until(condition: () => boolean, ms: number, signal: AbortSignal): Promise<boolean> {
    if (condition()) return true;
    let check = () => {};
    const met = new Promise<true>((resolve) => {
      check = () => void (condition() && resolve(true));
    });
    this.waiters.add(check);
    try {
      return (await within(met, ms, signal)) !== LATE;
    } finally {
      this.waiters.delete(check);
    }
  }
}

export const LATE = Symbol("late");

/** The work's result, or LATE after `ms`. An abort rejects with the signal's reason. The work itself goes on. */
export function within<T>(work: Promise<T>, ms: number, signal?: AbortSignal): Promise<T | typeof LATE> {
  let timer: NodeJS.Timeout | undefined;
  let abort = () => {};
  return new Promise<T | typeof LATE>((resolve, reject) => {
    work.then(resolve, reject);
    if (Number.isFinite(ms)) timer = setTimeout(resolve, Math.max(0, ms), LATE);
    abort = () => reject(signal?.reason instanceof HspError ? signal.reason : cancelled());
    // Any number of requests may wait on one call's signal.
    if (signal) setMaxListeners(0, signal);
    if (signal?.aborted) abort();
    else signal?.addEventListener("abort", abort);
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  });
}

/** Stops waiting for the work when the signal aborts. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return within(work, Number.POSITIVE_INFINITY, signal) as Promise<T>;
}

export function cancelled(): HspError {
  return new HspError("The call was cancelled.", "cancelled");
}

/** Runs the job on every item, at most `width` at a time, and keeps their order. The first failure stops the rest. */
export async function inParallel<T, R>(items: readonly T[], width: number, job: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  let failed = false;
  const worker = async () => {
    for (const [index, item] of queue) {
      if (failed) return;
      results[index] = await job(item).catch((error: unknown) => {
        failed = true;
        throw error;
      });
    }
  };
  await Promise.all(Array.from({ length: Math.min(width, items.length) }, worker));
  return results;
}

/** Milliseconds on a clock that all processes of a machine share and that never steps back. */
export function now(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}
