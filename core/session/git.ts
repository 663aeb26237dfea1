import path from "node:path";
import which from "which";
import type { TextChange } from "../api/impact.ts";
import { HspError } from "../model/errors.ts";
import { inParallel } from "../model/waiting.ts";
import { gitStatus, runGit } from "../os/git.ts";
import { splitPath } from "../routing/programs.ts";
import type { ToolCall } from "./tool-call.ts";

const MAX_CHANGED_FILES = 1000;

/** The files for which `wanted` holds that differ from the last commit, with both texts. */
export async function uncommittedChanges(call: ToolCall, wanted: (file: string) => boolean): Promise<TextChange[]> {
  const { root } = call.router.scopeOf(call.root);
  const top = await git(call, root, ["rev-parse", "--show-prefix"]).catch(() => undefined);
  if (top?.trim() !== "")
    throw new HspError(
      `${root} is not a git repository, or git is not installed, so there are no changed files to check. Give file_path or pattern.`,
      "usage",
    );
  const status = await gitStatus((args) => git(call, root, args));
  const entries = status.filter(({ name }) => wanted(path.join(root, name)));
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

export async function git(call: ToolCall, cwd: string, args: string[]): Promise<string> {
  const program = findGit(call);
  if (!program) throw new HspError("git is not installed.", "unavailable");
  return runGit(program, cwd, args, call.signal);
}

export function findGit(call: ToolCall): string | undefined {
  // PATH may lead into the project, whose programs are not the user's.
  const folders = splitPath(call.workspace.setup.environment.variables, call.router.scopeOf(call.root).root).outside;
  if (folders.length === 0) return undefined;
  return which.sync("git", { path: folders.join(path.delimiter), nothrow: true }) ?? undefined;
}
