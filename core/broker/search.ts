import { execFile } from "node:child_process";
import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import path from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { LRUCache } from "lru-cache";
import { statOf } from "../model/disk.ts";
import { HspError } from "../model/errors.ts";
import { remember } from "../model/lists.ts";
import { relativeTo } from "../model/paths.ts";
import type { FileChange } from "../model/query.ts";
import { endsLike } from "../model/source.ts";
import type { FoundFile } from "./protocol.ts";
import type { Tracker } from "./tracker.ts";

const MAX_SEARCHED_BYTES = 64 * 1024 * 1024;
const MAX_RECHECKED = 100;
const TAIL_BYTES = 512;

interface Entry {
  files: Promise<Set<string>>;
  /** Files written since the search ran. */
  stale: Set<string>;
}

/** Text search over a tracked tree. A repeated search reads only the files that have changed since. */
export class TextSearch {
  private readonly entries = new LRUCache<string, Entry>({ max: 100 });

  /** Whether each file that a search has met is a compiled copy. Knowing it here spares every client from reading them. */
  private readonly copies = new LRUCache<string, boolean>({ max: 20_000 });

  constructor(private readonly tracker: Tracker) {
    tracker.subscribe((changes) => this.onChanges(changes));
  }

  /** May name a file that holds a word only as part of a longer one; never misses a file. */
  async find(words: string[], loose: boolean): Promise<FoundFile[]> {
    const key = JSON.stringify([words, loose]);
    const entry = remember(this.entries, key, () => ({ files: this.ripgrep(words, loose), stale: new Set<string>() }));
    const files = await entry.files.catch((error: unknown) => {
      this.entries.delete(key);
      throw error;
    });
    for (const file of entry.stale) holds(file, words, loose) ? files.add(file) : files.delete(file);
    entry.stale.clear();
    const { tree } = this.tracker;
    return [...files].sort().flatMap((file) => {
      const standing = tree.links.has(file) ? undefined : tree.standing(file);
      return standing && !this.isCopy(file) ? { path: file, ignored: standing === "ignored" } : [];
    });
  }

  private isCopy(file: string): boolean {
    return remember(this.copies, file, () => {
      const tail = tailOf(file);
      return this.tracker.scope.buildOutput.some((pattern) => endsLike(tail, pattern));
    });
  }

  private onChanges(changes: FileChange[]): void {
    for (const change of changes) this.copies.delete(change.path);
    for (const [key, entry] of [...this.entries]) {
      if (entry.stale.size + changes.length > MAX_RECHECKED) this.entries.delete(key);
      else for (const change of changes) entry.stale.add(change.path);
    }
  }

  /** The tree alone decides what is ignored, so ripgrep's own rules are off. */
  private ripgrep(words: string[], loose: boolean): Promise<Set<string>> {
    const { root, libraryFolders } = this.tracker.scope;
    const skipped = [...this.tracker.tree.skipped].filter((folder) => !libraryFolders.includes(path.basename(folder)));
    const excluded = [
      ".git",
      ...libraryFolders.map((name) => `${name}/`),
      ...skipped.map((folder) => `/${relativeTo(root, folder)}/`),
    ];
    const args = [
      ...[
        "--no-config",
        "--no-ignore",
        "--hidden",
        "--no-messages",
        "--files-with-matches",
        "--null",
        "--fixed-strings",
      ],
      // A source file with a stray NUL must be reported, not passed over as binary.
      "--text",
      loose ? "--ignore-case" : "--word-regexp",
      `--max-filesize=${MAX_SEARCHED_BYTES}`,
      ...excluded.map((name) => `--glob=!${name.replace(/[\\*?[\]{}]/g, "\\$&")}`),
      ...words.map((word) => `--regexp=${word}`),
      ".",
    ];
    return new Promise((resolve, reject) => {
      execFile(
        rgPath,
        args,
        { cwd: root, maxBuffer: 256 * 1024 * 1024, timeout: 60_000, windowsHide: true },
        (error, stdout, stderr) => {
          // Status 1 is no match. Status 2 with no message is a file that vanished or cannot be read.
          if (error && (typeof error.code !== "number" || stderr))
            reject(new HspError(`The text search of ${root} failed: ${stderr || error.message}`));
          else
            resolve(
              new Set(
                stdout
                  .split("\0")
                  .filter(Boolean)
                  .map((file) => path.join(root, file)),
              ),
            );
        },
      );
    });
  }
}

function holds(file: string, words: string[], loose: boolean): boolean {
  const stats = statOf(file);
  if (!stats?.isFile() || stats.size > MAX_SEARCHED_BYTES) return false;
  try {
    const text = readFileSync(file, "utf8");
    const searched = loose ? text.toLowerCase() : text;
    return words.some((word) => searched.includes(loose ? word.toLowerCase() : word));
  } catch {
    return false;
  }
}

/** The whole lines among a file's last bytes. */
function tailOf(file: string): string {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    const start = Math.max(0, fstatSync(descriptor).size - TAIL_BYTES);
    const buffer = Buffer.allocUnsafe(TAIL_BYTES);
    const text = buffer.toString("utf8", 0, readSync(descriptor, buffer, 0, TAIL_BYTES, start));
    return start === 0 ? text : text.replace(/^.*/, "");
  } catch {
    return "";
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
