import { readFileSync } from "node:fs";
import path from "node:path";
import type { System } from "../../core/api/index.ts";

// Hooks come here on every event, so git's files are read and git is never run.

/** The main checkout of the worktree's repository, or its git folder if it has none. Outside git, the folder itself. */
export function repositoryOf(system: System, root: string): string {
  const { own, common } = system.gitFolders(root);
  if (own === common) return root;
  return path.basename(common) === ".git" ? path.dirname(common) : common;
}

/** Null outside git, before the first commit, and where git keeps its refs in a reftable. */
export function headOf(system: System, root: string): string | null {
  const { own, common } = system.gitFolders(root);
  const head = textOf(path.join(own, "HEAD"));
  const ref = /^ref: (refs\/.+)/.exec(head)?.[1];
  const packed = () =>
    textOf(path.join(common, "packed-refs"))
      .split("\n")
      .find((line) => line.endsWith(` ${ref}`));
  const found = ref ? textOf(path.join(common, ref)) || packed() : head;
  return /^[0-9a-f]{40,64}/.exec(found ?? "")?.[0] ?? null;
}

function textOf(file: string): string {
  try {
    return readFileSync(file, "utf8").trim();
  } catch {
    return "";
  }
}
