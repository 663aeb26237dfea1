import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Runs no hook of the repository's, and takes no lock that the user's own git could meet. */
export async function runGit(program: string, cwd: string, args: string[], signal?: AbortSignal): Promise<string> {
  const options = { cwd, signal, maxBuffer: 64 * 1024 * 1024, timeout: 30_000, windowsHide: true };
  return (await promisify(execFile)(program, ["--no-optional-locks", "-c", "core.fsmonitor=false", ...args], options))
    .stdout;
}

/** The files that differ from the last commit, by their path from the repository's top, with git's two-letter code. */
export async function gitStatus(git: (args: string[]) => Promise<string>): Promise<{ code: string; name: string }[]> {
  const options = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules"];
  return (await git(["status", ...options]))
    .split("\0")
    .filter(Boolean)
    .map((entry) => ({ code: entry.slice(0, 2), name: entry.slice(3) }));
}
