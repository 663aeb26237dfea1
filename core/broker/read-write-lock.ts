import { Monitor } from "../os/monitor.ts";

/** How long a waiting trial holds back new reads at a time, so that one slow read cannot stall the others through it. */
const HOLD_MS = 300;

/** Reads share a server; a trial, which shows it text that is not on disk, has it alone. */
export class ReadWriteLock {
  private readonly monitor = new Monitor();
  private reads = 0;
  private waitingTrials = 0;
  private trialRuns = false;

  async shared<T>(signal: AbortSignal, task: () => Promise<T>): Promise<T> {
    const free = () => !this.trialRuns && this.waitingTrials === 0;
    if (this.waitingTrials > 0) await this.monitor.until(free, HOLD_MS, signal);
    while (this.trialRuns) await this.monitor.until(() => !this.trialRuns, Number.POSITIVE_INFINITY, signal);
    this.reads++;
    try {
      return await task();
    } finally {
      this.reads--;
      this.monitor.changed();
    }
  }

  async alone<T>(signal: AbortSignal, task: () => Promise<T>): Promise<T> {
    const free = () => this.reads === 0 && !this.trialRuns;
    this.waitingTrials++;
    try {
      while (!free()) await this.monitor.until(free, Number.POSITIVE_INFINITY, signal);
      this.trialRuns = true;
    } finally {
      this.waitingTrials--;
      this.monitor.changed();
    }
    try {
      return await task();
    } finally {
      this.trialRuns = false;
      this.monitor.changed();
    }
  }
}
