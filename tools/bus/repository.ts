import { readFileSync } from "node:fs";
import path from "node:path";
import type { Context } from "../../core/api/index.ts";

// Hooks come here on every event, so git's files are read and git is never run.

/** The main checkout of the worktree's repository, or its git folder if it has none. Outside git, the folder itself. */
export function repositoryOf(ctx: Context, root: string): string {
  const folders = gitFolders(root);
  if (folders.own === folders.common) return root;
  const common = ctx.files.realPath(folders.common);
  return path.basename(common) === ".git" ? path.dirname(common) : common;
}

/** Null outside git, before the first commit, and where git keeps its refs in a reftable. */
export function headOf(root: string): string | null {
  const { own, common } = gitFolders(root);
  const head = textOf(path.join(own, "HEAD"));
  const ref = /^ref: (refs\/.+)/.exec(head)?.[1];
  const packed = () =>
    textOf(path.join(common, "packed-refs"))
      .split("\n")
      .find((line) => line.endsWith(` ${ref}`));
  const found = ref ? textOf(path.join(common, ref)) || packed() : head;
  return /^[0-9a-f]{40,64}/.exec(found ?? "")?.[0] ?? null;
}

function gitFolders(root: string): { own: string; common: string } {
  const entry = path.join(root, ".git");
  const own = path.resolve(root, /^gitdir: (.+)/.exec(textOf(entry))?.[1] ?? ".git");
  const common = textOf(path.join(own, "commondir"));
  return { own, common: path.resolve(own, common) };
}

function textOf(file: string): string {
  try {
    return readFileSync(file, "utf8").trim();
  } catch {
    return "";
  }
}
