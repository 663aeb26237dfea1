import { LATE, within } from "../model/waiting.ts";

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
