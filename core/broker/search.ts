import { execFile } from "node:child_process";
import path from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { LRUCache } from "lru-cache";
import type { FoundFile } from "../api/files.ts";
import { HspError } from "../model/errors.ts";
import { relativeTo } from "../model/paths.ts";
import { Words } from "../model/words.ts";
import { readSource, statOf } from "../os/disk.ts";
import type { Tracker } from "./tracker.ts";

/** The tree alone decides what is ignored. A source file with a stray NUL must be reported, not passed over as binary. */
const OPTIONS = ["--no-config", "--no-ignore", "--hidden", "--text", "--max-filesize=64M", "--no-messages"];

/** A command line is limited. */
const MAX_WAITING = 400;

/** Past this many changed files, one pass of ripgrep is quicker than reading them. */
const MAX_REREAD = 30;
const WORDS = new Words();

/** Text search over a tracked tree. A search that is repeated reads only the files that have changed since. */
export class TextSearch {
  private readonly results = new LRUCache<string, { files: Promise<string[]>; changed: Set<string> }>({ max: 100 });
  /** The words of the pass that has not started. It is the `last` one. */
  private readonly waiting: string[] = [];
  private last = Promise.resolve(new Map<string, Set<string>>());

  constructor(private readonly tracker: Tracker) {
    tracker.subscribe((changes) => {
      if (changes.length > MAX_REREAD || changes.some((change) => change.folder)) this.results.clear();
      for (const [key, { changed }] of [...this.results.entries()]) {
        for (const change of changes) changed.add(change.path);
        if (changed.size > MAX_REREAD) this.results.delete(key);
      }
    });
  }

  async find(words: string[], loose: boolean): Promise<FoundFile[]> {
    const key = JSON.stringify([words, loose]);
    const { files: known, changed = new Set<string>() } = this.results.get(key) ?? {};
    const spelling = loose && changed.size > 0 ? undefined : spellingOneOf(words, [...changed]);
    const result =
      known && spelling
        ? known.then((before) => [...before.filter((file) => !changed.has(file)), ...spelling].sort())
        : this.search(words, loose);
    this.results.set(key, { files: result, changed: new Set() });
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

  /** A tool may ask for dozens of names at once, so those that come during one pass share the next. */
  private async search(words: string[], loose: boolean): Promise<string[]> {
    // In a string a word may follow an escape such as `\n`, whose letter ripgrep takes as part of it.
    const texts = words.flatMap((word) => ["", "n", "r", "t"].map((letter) => letter + word));
    const mode = loose ? "--ignore-case" : "--word-regexp";
    if (loose || !/^\w+$/.test(words.join("")) || this.waiting.length > MAX_WAITING)
      return filesIn(this.tracker.scope.root, await this.pass(texts, mode, "--files-with-matches"));
    if (this.waiting.length === 0)
      this.last = this.last.catch(() => {}).then(() => this.matchesOf(this.waiting.splice(0)));
    this.waiting.push(...texts);
    return [...(await this.last)]
      .flatMap(([file, found]) => (texts.some((text) => found.has(text)) ? file : []))
      .sort();
  }

  /** By file, the words that it spells. */
  private async matchesOf(texts: string[]): Promise<Map<string, Set<string>>> {
    const output = await this.pass(texts, "--word-regexp", "--only-matching", "--heading", "--no-line-number");
    const files = [...output.matchAll(/([^\0]+)\0(.*?)\n(?:\n|$)/gs)];
    return new Map(
      files.map(([, name = "", found = ""]) => [path.join(this.tracker.scope.root, name), new Set(found.split("\n"))]),
    );
  }

  private pass(texts: string[], ...options: string[]): Promise<string> {
    const { scope, tree } = this.tracker;
    // Thousands of skipped folders may share a name, and a command line is limited.
    const followed = new Set(tree.folderPaths().map((folder) => path.basename(folder)));
    const skipped = [...tree.skipped].map((folder) =>
      followed.has(path.basename(folder)) ? `/${relativeTo(scope.root, folder)}/` : `${path.basename(folder)}/`,
    );
    return ripgrep(scope.root, [
      ...["--fixed-strings", ...options, ...texts.map((text) => `--regexp=${text}`)],
      ...[...new Set(skipped)].map((name) => `--glob=!${name.replace(/[\\*?[\]{}]/g, "\\$&")}`),
    ]);
  }
}

/** The files that match one of the globs, even in libraries and ignored folders. */
export async function findEverywhere(under: string, globs: string[]): Promise<string[]> {
  return filesIn(under, await ripgrep(under, ["--files", ...globs.map((glob) => `--glob=**/${glob}`)]));
}

/** Nothing if one of the files is binary or huge, and so is left to ripgrep. */
function spellingOneOf(words: string[], files: string[]): string[] | undefined {
  try {
    const sources = files.filter(statOf).map(readSource);
    return sources.flatMap((one) => (words.some((word) => WORDS.occurrences(one, word, 1)[0]) ? one.path : []));
  } catch {
    return undefined;
  }
}

function filesIn(folder: string, output: string): string[] {
  const names = output.split("\0").filter(Boolean);
  return names.map((name) => path.join(folder, name)).sort();
}

function ripgrep(cwd: string, args: string[]): Promise<string> {
  const options = { cwd, maxBuffer: 256 * 1024 * 1024, timeout: 60_000, windowsHide: true };
  return new Promise((resolve, reject) => {
    execFile(rgPath, [...OPTIONS, ...args, "--null", "--glob=!.git", "."], options, (error, stdout, stderr) => {
      // Status 1 is no match. Status 2 with no message is a file that vanished or cannot be read.
      if (error && (typeof error.code !== "number" || stderr))
        reject(new HspError(`The text search of ${cwd} failed: ${stderr || error.message}`));
      else resolve(stdout);
    });
  });
}
