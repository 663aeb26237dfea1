import path from "node:path";
import type { TextChange } from "../api/impact.ts";
import { HspError, messageOf } from "../model/errors.ts";
import { someOf } from "../model/lists.ts";
import { inParallel } from "../os/concurrency.ts";
import { gitStatus, runGit } from "../os/git.ts";
import { isRepository } from "../os/repository.ts";
import { listFiles } from "./file-arguments.ts";
import type { ToolCall } from "./tool-call.ts";

const MAX_CHANGED_FILES = 1000;

/** The files for which `wanted` holds that differ from the last commit of their repository, with both texts. */
export async function uncommittedChanges(call: ToolCall, wanted: (file: string) => boolean): Promise<TextChange[]> {
  const { root: top, git } = call.router.scopeOf(call.root);
  const refusal = (why: string) => new HspError(`${why}. Give file_path or pattern.`, "usage");
  const files = await listFiles(call, top);
  const rootOf = (file: string) => call.router.repositoryOf(path.dirname(file)).root;
  const roots = [...new Set([top, ...files.map(rootOf)])].filter(isRepository);
  if (!git || roots.length === 0)
    throw refusal(`${top} is not a git repository, or git is not installed, so there are no changed files to check`);
  const loose = files.filter((file) => !roots.includes(rootOf(file)) && wanted(file)).map((file) => call.display(file));
  if (loose.length > 0) call.notes.add(`Files in no repository are checked only when named: ${someOf(loose, 3)}.`);
  const statuses = await inParallel(roots, 4, async (root) => {
    const status = await gitStatus(git, root, call.signal).catch((error: unknown) => {
      throw refusal(`git could not list the changed files of ${root} (${messageOf(error).trim().split("\n").at(-1)})`);
    });
    return status.map((entry) => ({ ...entry, root, file: path.join(root, entry.name) }));
  });
  const entries = statuses.flat().filter(({ file }) => wanted(file));
  if (entries.length > MAX_CHANGED_FILES)
    throw refusal(`git shows ${entries.length} changed source files, past the limit of ${MAX_CHANGED_FILES}`);
  return inParallel(entries, 4, async ({ code, name, root, file }) => ({
    path: file,
    before: /[?A]/.test(code)
      ? undefined
      : await runGit(git, root, ["cat-file", "blob", `HEAD:${name}`], call.signal).catch(() => undefined),
    after: call.readable(file)?.text,
  }));
}
