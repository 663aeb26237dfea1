import { execFile } from "node:child_process";
import path from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { LRUCache } from "lru-cache";
import type { FoundFile } from "../api/files.ts";
import { HspError } from "../model/errors.ts";
import { remember } from "../model/lists.ts";
import { relativeTo } from "../model/paths.ts";
import type { Tracker } from "./tracker.ts";

/** The tree alone decides what is ignored. A source file with a stray NUL must be reported, not passed over as binary. */
const OPTIONS = ["--no-config", "--no-ignore", "--hidden", "--text", "--max-filesize=64M", "--no-messages"];

/** Text search over a tracked tree. Results are kept until a file in it changes. */
export class TextSearch {
  private readonly results = new LRUCache<string, Promise<string[]>>({ max: 100 });

  constructor(private readonly tracker: Tracker) {
    tracker.subscribe(() => this.results.clear());
  }

  async find(words: string[], loose: boolean): Promise<FoundFile[]> {
    const key = JSON.stringify([words, loose]);
    const files = await remember(this.results, key, () => this.search(words, loose)).catch((error: unknown) => {
      this.results.delete(key);
      throw error;
    });
    const { tree } = this.tracker;
    return files.flatMap((file) => {
      const standing = tree.links.has(file) ? undefined : tree.standing(file);
      return standing ? { path: file, ignored: standing === "ignored" } : [];
    });
  }

  private search(words: string[], loose: boolean): Promise<string[]> {
    const { scope, tree } = this.tracker;
    // Thousands of skipped folders may share a name, and a command line is limited.
    const followed = new Set(tree.folderPaths().map((folder) => path.basename(folder)));
    const skipped = [...tree.skipped].map((folder) =>
      followed.has(path.basename(folder)) ? `/${relativeTo(scope.root, folder)}/` : `${path.basename(folder)}/`,
    );
    return ripgrep(scope.root, [
      ...["--files-with-matches", "--fixed-strings", loose ? "--ignore-case" : "--word-regexp"],
      ...[...new Set(skipped)].map((name) => `--glob=!${name.replace(/[\\*?[\]{}]/g, "\\$&")}`),
      // In a string a word may follow an escape such as `\n`, whose letter ripgrep takes as part of it.
      ...words.flatMap((word) => ["", "n", "r", "t"].map((letter) => `--regexp=${letter}${word}`)),
    ]);
  }
}

/** The files that match one of the globs, even in libraries and ignored folders. */
export function findEverywhere(under: string, globs: string[]): Promise<string[]> {
  return ripgrep(under, ["--files", ...globs.map((glob) => `--glob=**/${glob}`)]);
}

function ripgrep(cwd: string, args: string[]): Promise<string[]> {
  const options = { cwd, maxBuffer: 256 * 1024 * 1024, timeout: 60_000, windowsHide: true };
  return new Promise((resolve, reject) => {
    execFile(rgPath, [...OPTIONS, ...args, "--null", "--glob=!.git", "."], options, (error, stdout, stderr) => {
      const names = stdout.split("\0").filter(Boolean);
      // Status 1 is no match. Status 2 with no message is a file that vanished or cannot be read.
      if (error && (typeof error.code !== "number" || stderr))
        reject(new HspError(`The text search of ${cwd} failed: ${stderr || error.message}`));
      else resolve(names.map((name) => path.join(cwd, name)).sort());
    });
  });
}
