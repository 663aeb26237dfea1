import type { Stats } from "node:fs";
import path from "node:path";
import { isRacy, listing, stampOf, statOf } from "../os/disk.ts";

/** Looks at files and remembers how they were, so that what was worked out from them is kept only while they stay so. */
export class Stamps {
  readonly seen = new Map<string, string>();
  private racy = false;

  stat(file: string): Stats | undefined {
    const stats = statOf(file);
    if (!this.seen.has(file)) this.seen.set(file, stampOf(stats));
    this.racy ||= isRacy(stats);
    return stats;
  }

  /** The paths in a folder, in order. None if it cannot be listed. */
  list(folder: string): string[] {
    if (!this.stat(folder)?.isDirectory()) return [];
    return listing(folder)
      .sort()
      .map((name) => path.join(folder, name));
  }

  get current(): boolean {
    return !this.racy && [...this.seen].every(([file, stamp]) => stampOf(statOf(file)) === stamp);
  }
}
