import { execFile } from "node:child_process";
import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import path from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { LRUCache } from "lru-cache";
import type { FoundFile } from "../api/files.ts";
import { HspError } from "../model/errors.ts";
import { remember } from "../model/lists.ts";
import { relativeTo } from "../model/paths.ts";
import type { FileChange } from "../model/query.ts";
import { endsLike } from "../model/source.ts";
import { statOf } from "../os/disk.ts";
import type { Tracker } from "./tracker.ts";

const MAX_SEARCHED_BYTES = 64 * 1024 * 1024;
const MAX_RECHECKED = 100;
const TAIL_BYTES = 512;
const WORD_CHARACTER = /[\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}]/u;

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

function searchableSize(file: string): number | undefined {
  const stats = statOf(file);
  return stats?.isFile() && stats.size <= MAX_SEARCHED_BYTES ? stats.size : undefined;
}

/** The same verdict as ripgrep's. */
function holds(file: string, words: string[], loose: boolean): boolean {
  if (searchableSize(file) === undefined) return false;
  try {
    const bytes = readFileSync(file);
    // A source file in UTF-16 must be reported, not passed over.
    const isWide = bytes.length > 1 && [0xfeff, 0xfffe].includes(bytes.readUInt16LE());
    if (!isWide && !loose && !words.some((word) => bytes.includes(word))) return false;
    const text = isWide ? new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-16be").decode(bytes) : bytes.toString();
    const searched = loose ? text.toLowerCase() : text;
    return words.some((word) => (loose ? searched.includes(word.toLowerCase()) : hasWhole(text, word)));
  } catch {
    return false;
  }
}

function hasWhole(text: string, word: string): boolean {
  const joins = (character = "") => (character < "\x80" ? /\w/ : WORD_CHARACTER).test(character);
  for (let at = text.indexOf(word); at >= 0 && word; at = text.indexOf(word, at + 1)) {
    const [after] = text.slice(at + word.length, at + word.length + 2);
    if (!joins([...text.slice(Math.max(0, at - 2), at)].at(-1)) && !joins(after)) return true;
  }
  return false;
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
