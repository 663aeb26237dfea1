import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import which from "which";
import { HspError } from "../model/errors.ts";
import { inParallel } from "../model/waiting.ts";
import { pathFolders } from "../routing/programs.ts";
import type { Call } from "./call.ts";
import type { TextChange } from "./dependents.ts";

const MAX_CHANGED_FILES = 1000;

/** The files for which `wanted` holds that differ from the last commit, with both texts. */
export async function uncommittedChanges(call: Call, wanted: (file: string) => boolean): Promise<TextChange[]> {
  const { root } = call.router.scopeOf(call.root);
  const top = await git(call, root, ["rev-parse", "--show-prefix"]).catch(() => undefined);
  if (top?.trim() !== "")
    throw new HspError(
      `${root} is not a git repository, or git is not installed, so there are no changed files to check. Give file_path or pattern.`,
      "usage",
    );
  const status = await git(call, root, [
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--untracked-files=all",
    "--ignore-submodules",
  ]);
  const entries = status
    .split("\0")
    .filter(Boolean)
    .map((entry) => ({ code: entry.slice(0, 2), name: entry.slice(3) }))
    .filter(({ name }) => wanted(path.join(root, name)));
  if (entries.length > MAX_CHANGED_FILES)
    throw new HspError(
      `git shows ${entries.length} changed source files, past the limit of ${MAX_CHANGED_FILES}. Give file_path or pattern.`,
      "usage",
    );
  return inParallel(entries, 4, async ({ code, name }) => ({
    path: path.join(root, name),
    before: /[?A]/.test(code)
      ? undefined
      : await git(call, root, ["cat-file", "blob", `HEAD:${name}`]).catch(() => undefined),
    after: call.readable(path.join(root, name))?.text,
  }));
}

/** Runs no hook of the repository's, and takes no lock that the user's own git could meet. */
export async function git(call: Call, cwd: string, args: string[]): Promise<string> {
  const program = await which("git", {
    path: pathFolders(call.workspace.setup.environment.variables).join(path.delimiter),
  });
  const options = { cwd, signal: call.signal, maxBuffer: 64 * 1024 * 1024, timeout: 30_000, windowsHide: true };
  return (await promisify(execFile)(program, ["--no-optional-locks", "-c", "core.fsmonitor=false", ...args], options))
    .stdout;
}
