import { execFile } from "node:child_process";
import path from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { LRUCache } from "lru-cache";
import type { FoundFile } from "../api/files.ts";
import { HspError } from "../model/errors.ts";
import { relativeTo } from "../model/paths.ts";
import { statOf } from "../os/disk.ts";
import type { Tracker } from "./tracker.ts";

const MAX_BYTES = 64 * 2 ** 20;
/** The tree alone decides what is ignored. A source file with a stray NUL must be reported, not passed over as binary. */
const OPTIONS = ["--no-config", "--no-ignore", "--hidden", "--text", `--max-filesize=${MAX_BYTES}`, "--no-messages"];

/** A command line is limited. */
const MAX_WAITING = 400;
const MAX_CHANGED = 100;

/** The words of a pass, and the files that it reads. Without those it reads the whole tree. */
interface Pass {
  texts: string[];
  files: string[] | undefined;
}

/** Text search over a tracked tree. A search that is repeated reads only the files that have changed since. */
export class TextSearch {
  /** Each takes in the first `seen` of the changes. */
  private readonly results = new LRUCache<string, { files: Promise<string[]>; seen: number }>({ max: 100 });
  private changed: string[] = [];
  /** The searches of the pass that has not started. It is the `last` one. */
  private readonly waiting: Pass[] = [];
  private last = Promise.resolve(new Map<string, Set<string>>());

  constructor(private readonly tracker: Tracker) {
    tracker.subscribe((changes) => {
      this.changed = this.changed.concat(changes.map((change) => change.path));
      if (this.changed.length <= MAX_CHANGED && !changes.some((change) => change.folder)) return;
      this.changed = [];
      this.results.clear();
    });
  }

  async find(words: string[], loose: boolean): Promise<FoundFile[]> {
    const key = JSON.stringify([words, loose]);
    const known = this.results.get(key);
    const result = known ? this.updated(known, words, loose) : this.search(words, loose);
    this.results.set(key, { files: result, seen: this.changed.length });
    const files = await result.catch((error: unknown) => {
      this.results.delete(key);
      throw error;
    });
    const { tree } = this.tracker;
    return files.flatMap((file) => {
      const standing = tree.links.has(file) ? undefined : tree.standing(file);
      return standing ? { path: file, ignored: standing === "ignored" } : [];
    });
  }

  private async updated(known: { files: Promise<string[]>; seen: number }, words: string[], loose: boolean) {
    const changed = new Set(this.changed.slice(known.seen));
    const present = [...changed].filter(isSearchable);
    const [before, now] = await Promise.all([
      known.files,
      present.length > 0 ? this.search(words, loose, present) : [],
    ]);
    return [...new Set([...before.filter((file) => !changed.has(file)), ...now])].sort();
  }

  /** A tool may ask for dozens of names at once, so those that come during one pass share the next. */
  private async search(words: string[], loose: boolean, files?: string[]): Promise<string[]> {
    // In a string a word may follow an escape such as `\n`, whose letter ripgrep takes as part of it.
    const texts = words.flatMap((word) => ["", "n", "r", "t"].map((letter) => letter + word));
    const mode = loose ? "--ignore-case" : "--word-regexp";
    if (loose || !/^\w+$/.test(words.join("")) || this.waiting.flatMap((one) => one.texts).length > MAX_WAITING)
      return filesIn(this.tracker.scope.root, await this.pass({ texts, files }, mode, "--files-with-matches"));
    if (this.waiting.length === 0)
      this.last = this.last.catch(() => {}).then(() => this.matchesOf(this.waiting.splice(0)));
    this.waiting.push({ texts, files });
    return [...(await this.last)]
      .flatMap(([file, found]) => (texts.some((text) => found.has(text)) ? file : []))
      .sort();
  }

  /** By file, the words that it spells. */
  private async matchesOf(searches: Pass[]): Promise<Map<string, Set<string>>> {
    const texts = searches.flatMap((one) => one.texts);
    const files = searches.every((one) => one.files) ? searches.flatMap((one) => one.files ?? []) : undefined;
    const output = await this.pass(
      { texts, files },
      "--word-regexp",
      "--only-matching",
      "--heading",
      "--no-line-number",
    );
    return new Map(
      [...output.matchAll(/([^\0]+)\0(.*?)\n(?:\n|$)/gs)].map(([, name = "", found = ""]) => [
        path.join(this.tracker.scope.root, name),
        new Set(found.split("\n")),
      ]),
    );
  }

  private pass({ texts, files }: Pass, ...options: string[]): Promise<string> {
    const { scope, tree } = this.tracker;
    const args = ["--fixed-strings", "--with-filename", ...options, ...texts.map((text) => `--regexp=${text}`)];
    if (files)
      return ripgrep(
        scope.root,
        args,
        [...new Set(files)].map((file) => `./${relativeTo(scope.root, file)}`),
      );
    // Thousands of skipped folders may share a name, and a command line is limited.
    const followed = new Set(tree.folderPaths().map((folder) => path.basename(folder)));
    const skipped = [...tree.skipped].map((folder) =>
      followed.has(path.basename(folder)) ? `/${relativeTo(scope.root, folder)}/` : `${path.basename(folder)}/`,
    );
    const globs = [...new Set(skipped)].map((name) => `--glob=!${name.replace(/[\\*?[\]{}]/g, "\\$&")}`);
    return ripgrep(scope.root, [...args, ...globs]);
  }
}

/** The files that match one of the globs, even in libraries and ignored folders. */
export async function findEverywhere(under: string, globs: string[]): Promise<string[]> {
  return filesIn(under, await ripgrep(under, ["--files", ...globs.map((glob) => `--glob=**/${glob}`)]));
}

/** ripgrep reads whatever it is given by name, even a pipe or a huge log. */
function isSearchable(file: string): boolean {
  const stats = statOf(file);
  return stats?.isFile() === true && stats.size <= MAX_BYTES;
}

function filesIn(folder: string, output: string): string[] {
  const names = output.split("\0").filter(Boolean);
  return names.map((name) => path.join(folder, name)).sort();
}

function ripgrep(cwd: string, args: string[], paths = ["."]): Promise<string> {
  const options = { cwd, maxBuffer: 256 * 1024 * 1024, timeout: 60_000, windowsHide: true };
  return new Promise((resolve, reject) => {
    execFile(rgPath, [...OPTIONS, ...args, "--null", "--glob=!.git", ...paths], options, (error, stdout, stderr) => {
      // Status 1 is no match. Status 2 with no message is a file that vanished or cannot be read.
      if (error && (typeof error.code !== "number" || stderr))
        reject(new HspError(`The text search of ${cwd} failed: ${stderr || error.message}`));
      else resolve(stdout);
    });
  });
}
