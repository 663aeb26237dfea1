import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";

/** Each thread takes about 10 MB, and is not worth that for fewer files. */
const FILES_PER_THREAD = 5000;

/** Finds out, in threads of its own, in which folders anything has changed. One scan runs at a time. */
export class FolderScan {
  private readonly workers: Worker[] = [];

  /** Those whose entries may differ from what the scan before saw. A folder that is new to it is among them. */
  async changed(folders: string[], files: number): Promise<string[]> {
    const wanted = Math.min(availableParallelism(), 4, Math.ceil((files + 1) / FILES_PER_THREAD));
    const code = `(${serveScans})(require("node:fs"), require("node:worker_threads").parentPort)`;
    while (this.workers.length < wanted)
      this.workers.push(
        new Worker(code, { eval: true, execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 2 } }),
      );
    const answers = this.workers.map(async (worker, index, all) => {
      // A folder stays with its thread as others come and go.
      worker.postMessage(
        folders.filter((folder) => (folder.length + folder.charCodeAt(folder.length - 1)) % all.length === index),
      );
      return (await once(worker, "message"))[0] as string[];
    });
    return (await Promise.all(answers)).flat();
  }

  close(): void {
    for (const worker of this.workers.splice(0)) void worker.terminate();
  }
}

/** Runs in a thread from its source text, so it can use nothing outside itself. Stamps are as in disk.ts. */
function serveScans(fs: typeof import("node:fs"), port: import("node:worker_threads").MessagePort): void {
  let seen = new Map<string, { names: string; stamps: number[] } | undefined>();
  port.on("message", (folders: string[]) => {
    const before = seen;
    seen = new Map();
    for (const folder of folders)
      try {
        const [names, stamps, began] = [fs.readdirSync(folder), [] as number[], Date.now()];
        for (const name of names) {
          const { ino, size, mtimeMs, ctimeMs } = fs.lstatSync(`${folder}/${name}`);
          const isRacy = Math.abs(began - ctimeMs) < (ctimeMs % 1000 === 0 ? 2000 : 20);
          stamps.push(ino, size, mtimeMs, isRacy ? Number.NaN : ctimeMs);
        }
        seen.set(folder, { names: names.join("/"), stamps });
      } catch {
        // It is changing or gone, and so counts as changed.
      }
    port.postMessage(
      folders.filter((folder) => {
        const [old, fresh] = [before.get(folder), seen.get(folder)];
        return !old || old.names !== fresh?.names || old.stamps.some((value, index) => value !== fresh.stamps[index]);
      }),
    );
  });
}
