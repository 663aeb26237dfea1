import { LATE, within } from "../model/waiting.ts";

/** Lets tasks wait, with a deadline and cancellation, for a condition that others change. */
export class Monitor {
  private readonly waiters = new Set<() => void>();

  /** Once `life` aborts, every wait fails with its reason. */
  constructor(private readonly life?: AbortSignal) {
    life?.addEventListener("abort", () => this.changed());
  }

  changed(): void {
    for (const check of [...this.waiters]) check();
  }

  /** Whether the condition came true in time. */
  async until(condition: () => boolean, ms: number, signal: AbortSignal): Promise<boolean> {
    if (condition()) return true;
    this.life?.throwIfAborted();
    let check = () => {};
    const met = new Promise<true>((resolve, reject) => {
      check = () => void (this.life?.aborted ? reject(this.life.reason) : condition() && resolve(true));
    });
    this.waiters.add(check);
    try {
      return (await within(met, ms, signal)) !== LATE;
    } finally {
      this.waiters.delete(check);
    }
  }
}
