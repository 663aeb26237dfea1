import path from "node:path";
import { readSource, statOf } from "../os/disk.ts";
import { gitStatus, runGit } from "../os/git.ts";
import type { Tree } from "./tree.ts";

const MAX_FILES = 5000;
const MAX_FILE_BYTES = 1024 * 1024;
const MAX_TOTAL_LENGTH = 48 * 1024 * 1024;

/** A file's text; `null` if there was no file, and nothing if it is not known or not text. */
export type Text = string | null | undefined;

/** The text that each file of a tree had when it was last looked at. What equals a commit is left in git. */
export class Texts {
  private readonly kept = new Map<string, Text>();
  private length = 0;
  private commit: string | undefined;

  constructor(
    private readonly root: string,
    private readonly program: string | undefined,
  ) {}

  async seed(tree: Tree): Promise<void> {
    const files = (await this.uncommitted().catch(() => undefined)) ?? tree.sources(this.root, () => true);
    for (const file of files) this.keep(file, files.length > MAX_FILES ? undefined : textOf(file));
  }

  /** Takes in the file's text on disk. The earlier one is fetched only if somebody asks for it. */
  advance(file: string, created: boolean): { before: () => Promise<Text>; after: Text } | undefined {
    const after = textOf(file);
    const known = this.kept.has(file) || created;
    const earlier = this.kept.has(file) ? this.kept.get(file) : null;
    this.keep(file, after);
    if (known && earlier === after) return undefined;
    return { before: async () => (known ? earlier : this.committed(file)), after };
  }

  /** For a file that has changed and was not read. */
  forget(file: string): void {
    this.keep(file, undefined);
  }

  private keep(file: string, text: Text): void {
    this.length -= this.kept.get(file)?.length ?? 0;
    const fitting = this.length + (text?.length ?? 0) <= MAX_TOTAL_LENGTH ? text : undefined;
    this.length += fitting?.length ?? 0;
    this.kept.set(file, fitting);
  }

  private async uncommitted(): Promise<string[] | undefined> {
    if (!statOf(path.join(this.root, ".git"))) return undefined;
    const [head, status] = await Promise.all([
      this.git(["rev-parse", "--verify", "HEAD"]),
      gitStatus((args) => this.git(args)),
    ]);
    this.commit = head.trim();
    return status.map(({ name }) => path.join(this.root, name));
  }

  private async committed(file: string): Promise<Text> {
    if (!this.commit) return undefined;
    const name = path.relative(this.root, file).replaceAll(path.sep, "/");
    const text = await this.git(["cat-file", "blob", `${this.commit}:${name}`]).catch(() => undefined);
    return text?.replace(/^\uFEFF/, "");
  }

  private git(args: string[]): Promise<string> {
    return this.program ? runGit(this.program, this.root, args) : Promise.reject(new Error("git is not installed"));
  }
}

function textOf(file: string): Text {
  const stats = statOf(file);
  if (!stats) return null;
  try {
    return stats.size > MAX_FILE_BYTES ? undefined : readSource(file).text;
  } catch {
    return undefined;
  }
}
