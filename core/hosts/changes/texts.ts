import path from "node:path";
import pMap from "p-map";
import type { Tree } from "../../broker/tree.ts";
import { isInside, relativeTo } from "../../model/paths.ts";
import { readSource, statOf } from "../../os/disk.ts";
import { gitStatus, runGit } from "../../os/git.ts";

const MAX_FILES = 5000;
const MAX_FILE_BYTES = 1024 * 1024;
const MAX_TOTAL_LENGTH = 48 * 1024 * 1024;

/** A file's text; `null` if there was no file, and nothing if it is not known or not text. */
export type Text = string | null | undefined;

/** The text that each file of a tree had when it was last looked at. What equals a commit is left in git. */
export class Texts {
  private readonly kept = new Map<string, Text>();
  private length = 0;
  /** The tree's repositories, innermost first, each with the commit that it had at the start. */
  private commits: { root: string; commit?: string }[] = [];

  constructor(
    private readonly root: string,
    private readonly program: string | undefined,
  ) {}

  async seed(tree: Tree): Promise<void> {
    const roots = tree.repositories().map(({ root }) => root);
    const states = await pMap(
      roots.sort().reverse(),
      async (root) => ({
        root,
        ...(await this.stateOf(root).catch(() => undefined)),
      }),
      { concurrency: 4 },
    );
    this.commits = states;
    const files = [
      ...states.flatMap(({ changed }) => changed ?? []),
      ...tree.sources(this.root, (file) => !this.commitOf(file)?.commit),
    ];
    for (const file of files) this.keep(file, files.length > MAX_FILES ? undefined : currentText(file));
  }

  /** Takes in the file's text on disk. The earlier one is fetched only if somebody asks for it. */
  advance(file: string, created: boolean): { before: () => Promise<Text>; after: Text } | undefined {
    const after = currentText(file);
    const known = this.kept.has(file) || created;
    const earlier = this.kept.has(file) ? this.kept.get(file) : null;
    this.keep(file, after);
    if (known && earlier === after) return undefined;
    return { before: async () => (known ? earlier : this.committed(file)), after };
  }

  keep(file: string, text: Text): void {
    this.length -= this.kept.get(file)?.length ?? 0;
    const fitting = this.length + (text?.length ?? 0) <= MAX_TOTAL_LENGTH ? text : undefined;
    this.length += fitting?.length ?? 0;
    this.kept.set(file, fitting);
  }

  private async stateOf(root: string): Promise<{ commit: string; changed: string[] } | undefined> {
    if (!this.program) return undefined;
    const [head, status] = await Promise.all([
      runGit(this.program, root, ["rev-parse", "--verify", "HEAD"]),
      gitStatus(this.program, root),
    ]);
    return { commit: head.trim(), changed: status.map(({ name }) => path.join(root, name)) };
  }

  private commitOf(file: string) {
    return this.commits.find(({ root }) => isInside(root, file));
  }

  private async committed(file: string): Promise<Text> {
    const { root, commit } = this.commitOf(file) ?? {};
    if (!this.program || !root || !commit) return undefined;
    const args = ["cat-file", "blob", `${commit}:${relativeTo(root, file)}`];
    return (await runGit(this.program, root, args).catch(() => undefined))?.replace(/^\uFEFF/, "");
  }
}

function currentText(file: string): Text {
  const stats = statOf(file);
  if (!stats) return null;
  try {
    return stats.size > MAX_FILE_BYTES ? undefined : readSource(file).text;
  } catch {
    return undefined;
  }
}
