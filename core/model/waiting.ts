import { setMaxListeners } from "node:events";
import { HspError } from "./errors.ts";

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

/** Milliseconds on a clock that all processes of a machine share and that never steps back. */
export function now(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}
