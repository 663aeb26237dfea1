import { appendFileSync, mkdirSync, renameSync } from "node:fs";
import path from "node:path";
import { codeOf } from "../model/errors.ts";
import { statOf } from "../os/disk.ts";

const MAX_BYTES = 1024 * 1024;

/** The broker's log: at most two files of a megabyte. One that cannot be written costs nothing else, and status says why. */
export class Log {
  private problem: string | undefined;

  constructor(private readonly file: string) {}

  get description(): string {
    return this.problem ? `${this.file} (cannot be written: ${this.problem}; set HSP_BROKER_LOG)` : this.file;
  }

  write(message: string): void {
    try {
      mkdirSync(path.dirname(this.file), { recursive: true, mode: 0o700 });
      if ((statOf(this.file)?.size ?? 0) > MAX_BYTES) renameSync(this.file, `${this.file}.1`);
      appendFileSync(this.file, `${new Date().toISOString()} ${process.pid} ${message}\n`, { mode: 0o600 });
      this.problem = undefined;
    } catch (error) {
      this.problem = String(codeOf(error));
    }
  }
}
