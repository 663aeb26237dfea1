import { readFileSync } from "node:fs";
import type { FileChange } from "../model/query.ts";
import { now } from "../model/waiting.ts";
import { statOf } from "../os/disk.ts";
import type { Tracker } from "./tracker.ts";

const MAX_FILES = 60_000;
const MAX_FILE_BYTES = 4 * 1024 * 1024;
const MAX_TOTAL_BYTES = 8 * 1024 * 1024;
/** Shorter runs are in nearly every file, and binary files are full of them. */
const MIN_RUN = 4;
/** With these, a filter passes about one word in 400 that its file lacks. */
const BYTES_PER_RUN = 2;
const PROBES = 4;
const IDLE_MS = 1000;
const SLICE_MS = 4;
/** The filter of a file that was not read, which passes every word. */
const UNKNOWN = "\xff";

const IS_WORD = Uint8Array.from({ length: 256 }, (_, byte) => Number(/\w/.test(String.fromCharCode(byte))));

/**
 * Rules out the files that cannot hold a whole word, by a Bloom filter of each file's runs of ASCII word characters.
 * It is filled while no call runs. A file that has changed since is never ruled out.
 */
export class WordIndex {
  /** By file. Strings take a fraction of the memory that typed arrays would. */
  private readonly filters = new Map<string, string>();
  private readonly unread = new Set<string>();
  private bytes = 0;
  private timer: NodeJS.Timeout | undefined;
  private closed = false;

  constructor(
    private readonly tracker: Tracker,
    private readonly isBusy: () => boolean,
  ) {}

  get complete(): boolean {
    return !this.closed && this.unread.size === 0;
  }

  onChanges(changes: FileChange[]): void {
    if (this.tracker.tree.size > MAX_FILES) this.close();
    for (const { path, type, folder } of this.closed ? [] : changes) {
      this.bytes -= this.filters.get(path)?.length ?? 0;
      this.filters.delete(path);
      if (type === "deleted") this.unread.delete(path);
      else if (!folder) this.unread.add(path);
    }
  }

  /** The files that may hold one of the words. Nothing if it cannot tell, or they are more than `most`. */
  candidates(words: string[], most: number): string[] | undefined {
    this.fillLater(IDLE_MS);
    const wanted = words.map((word) => [...runsIn(Buffer.from(word))]);
    if (this.closed || this.unread.size > most || wanted.some((runs) => runs.length === 0)) return undefined;
    const found = [...this.unread];
    for (const [file, filter] of this.filters) if (passes(filter, wanted) && found.push(file) > most) return undefined;
    return found;
  }

  close(): void {
    this.closed = true;
    this.filters.clear();
    this.unread.clear();
  }

  private fillLater(ms: number): void {
    if (this.unread.size > 0) this.timer ??= setTimeout(() => this.fill(), ms).unref();
  }

  private fill(): void {
    this.timer = undefined;
    const wait = this.isBusy() ? IDLE_MS : this.tracker.lastUse + IDLE_MS - Date.now();
    const end = now() + SLICE_MS;
    for (const file of wait > 0 ? [] : this.unread) {
      const filter = this.tracker.tree.follows(file) ? filterOf(file) : undefined;
      if (filter) this.filters.set(file, filter);
      this.unread.delete(file);
      this.bytes += filter?.length ?? 0;
      if (this.bytes > MAX_TOTAL_BYTES) this.close();
      if (now() > end) break;
    }
    this.fillLater(Math.min(IDLE_MS, Math.max(0, wait)));
  }
}

function filterOf(file: string): string {
  try {
    const stats = statOf(file);
    if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return UNKNOWN;
    const bytes = readFileSync(file);
    // ripgrep decodes what has the byte-order mark of UTF-16.
    if ((bytes[0] ?? 0) >= 0xfe) return UNKNOWN;
    const runs = runsIn(bytes);
    const filter = Buffer.alloc(runs.size * BYTES_PER_RUN + 5);
    for (const run of runs) {
      for (let probe = 0; probe < PROBES; probe++) {
        const bit = bitOf(run, probe, filter.length);
        filter[bit >> 3] = (filter[bit >> 3] ?? 0) | (1 << (bit & 7));
      }
    }
    return filter.toString("latin1");
  } catch {
    return UNKNOWN;
  }
}

/** Whether the filter has all the runs of any one word. It runs for every file, so it makes no closures. */
function passes(filter: string, words: number[][]): boolean {
  for (const runs of words) {
    let all = true;
    for (let probe = 0; all && probe < PROBES * runs.length; probe++) {
      const bit = bitOf(runs[Math.floor(probe / PROBES)] ?? 0, probe % PROBES, filter.length);
      all = (filter.charCodeAt(bit >> 3) & (1 << (bit & 7))) !== 0;
    }
    if (all) return true;
  }
  return false;
}

function bitOf(run: number, probe: number, bytes: number): number {
  const mixed = Math.imul(run ^ (run >>> 15) ^ Math.imul(probe, 0x632be5ab), 0x2c1b3c6d);
  return ((mixed ^ (mixed >>> 13)) >>> 2) % (bytes * 8);
}

/** Their hashes. A whole word's runs are whole runs of any text that holds it. */
function runsIn(bytes: Uint8Array): Set<number> {
  const runs = new Set<number>();
  for (let at = 0, start = 0, hash = 0; at <= bytes.length; at++) {
    const byte = at < bytes.length ? (bytes[at] ?? 0) : 0;
    if (IS_WORD[byte]) hash = Math.imul(hash ^ byte, 0x01000193);
    else {
      if (at - start >= MIN_RUN) runs.add(hash >> 1);
      start = at + 1;
      hash = 0;
    }
  }
  return runs;
}
