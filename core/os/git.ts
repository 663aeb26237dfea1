import { execFile, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { devNull, homedir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import which from "which";
import { isInside, upwards } from "../model/paths.ts";
import { realPath } from "./disk.ts";

/** A checkout's config can name programs, so all that reading could start is switched off. No lock is taken either. */
const INERT = ["--no-pager", "--no-optional-locks", "-c", "core.fsmonitor=", "-c", `core.hooksPath=${devNull}`];

/** Runs a reading command in the repository at `root`. One that compares files' content needs what `gitStatus` adds. */
export async function runGit(program: string, root: string, args: string[], signal?: AbortSignal): Promise<string> {
  return (await promisify(execFile)(program, [...INERT, ...args], { ...optionsIn(root), signal })).stdout;
}

export function runGitSync(program: string, root: string, args: string[]) {
  return spawnSync(program, [...INERT, ...args], optionsIn(root));
}

/** The files that differ from the last commit, with git's two-letter code. Submodules have configs of their own, and are not entered. */
export async function gitStatus(program: string, root: string, signal?: AbortSignal) {
  const keys = (await runGit(program, root, ["config", "-z", "--list", "--name-only"], signal)).split("\0");
  const filters = keys.filter((key) => key.startsWith("filter."));
  if (filters.some((key) => key.includes("\uFFFD"))) throw new Error("a filter in its config cannot be switched off");
  // `-c` ends a key at its first `=`. Git before 2.31 refuses the other form, and so runs nothing.
  const off = filters.flatMap((key) => (key.includes("=") ? `--config-env=${key}=EMPTY_FOR_GIT` : ["-c", `${key}=`]));
  const options = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all"];
  return (await runGit(program, root, [...off, "status", ...options], signal))
    .split("\0")
    .filter(Boolean)
    .map((entry) => ({ code: entry.slice(0, 2), name: entry.slice(3) }));
}

/** The user's git. PATH may lead into the projects or the repositories around them, whose programs are not the user's. */
export function gitOutside(projects: string[]): string | undefined {
  const barred = projects
    .flatMap((project) => [...upwards(project)].filter((one) => one === project || existsSync(path.join(one, ".git"))))
    .filter((folder) => !isInside(folder, realPath(homedir())));
  const isOutside = (file: string) => !barred.some((one) => isInside(one, file) || isInside(one, realPath(file)));
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  for (const folder of folders) {
    const found = which.sync(path.join(folder, "git"), { nothrow: true });
    if (found && isOutside(folder) && isOutside(found)) return found;
  }
  return undefined;
}

function optionsIn(root: string) {
  // Inside one of git's own hooks, variables such as GIT_DIR point to another repository.
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_(GLOBAL|\w*SYSTEM)$)/.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    GIT_WORK_TREE: root,
    GIT_CEILING_DIRECTORIES: path.dirname(root),
    // A partial clone fetches what it lacks, with programs that its config names. Older gits know only the second variable.
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: "",
    EMPTY_FOR_GIT: "",
  };
  return {
    cwd: root,
    env,
    encoding: "utf8",
    maxBuffer: 256 * 1024 * 1024,
    timeout: 30_000,
    windowsHide: true,
  } as const;
}
