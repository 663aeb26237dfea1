import { processTree } from "../os/processes.ts";
import type { ServerProcess } from "./process.ts";

const IDLE_SECONDS = 4;
const MAX_FALSE_CHANGES = 5;

/** Ends a server that has locked up, so that its requests are repeated on a new process. For servers with `locksUp`. */
export class Watchdog {
  private open = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly process: ServerProcess) {}

  /** A server that owes an answer and does no work is deadlocked. A slow one is left to the request's deadline. */
  async during<T>(request: Promise<T>): Promise<T> {
    if (this.open++ === 0) this.watch();
    try {
      return await request;
    } finally {
      if (--this.open === 0) clearInterval(this.timer);
    }
  }

  /** Takes how often in a row a request was said to be overtaken by a change, although none had been sent. */
  async onFalseChanges(count: number): Promise<void> {
    if (count >= MAX_FALSE_CHANGES) await this.process.end("kept reporting changes that had not happened");
  }

  private watch(): void {
    let [last, idle] = ["", 0];
    // Counting ticks rather than reading the clock keeps a suspended machine from looking like a deadlock.
    this.timer = setInterval(async () => {
      const used = (await processTree(this.process.pid)).map((row) => row.time).join();
      idle = used !== "" && used === last ? idle + 1 : 0;
      last = used;
      if (idle === IDLE_SECONDS) await this.process.end(`did no work on its requests for ${IDLE_SECONDS} s`);
    }, 1000).unref();
  }
}
