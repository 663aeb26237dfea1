import type { Stats } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import which from "which";
import { isInside } from "../model/paths.ts";
import { realPath, statOf } from "./disk.ts";
export const IS_WINDOWS = process.platform === "win32";
export const IS_MACOS = process.platform === "darwin";

/** The names that a manifest's `${platform}` and `${arch}` stand for. */
export const PLATFORM = { platform: process.platform, arch: process.arch };

/** Where desktop programs keep the user's settings. */
export function applicationData({ APPDATA, XDG_CONFIG_HOME }: NodeJS.ProcessEnv): string {
  if (IS_MACOS) return path.join(homedir(), "Library", "Application Support");
  return (IS_WINDOWS ? APPDATA : XDG_CONFIG_HOME) || path.join(homedir(), ".config");
}

/** Whether any user can leave a file in the folder, as in /tmp. */
export function isShared(folder: string): boolean {
  return !IS_WINDOWS && ((statOf(folder)?.mode ?? 0) & 0o1002) === 0o1002;
}

export function isExecutable(stats: Stats): boolean {
  return stats.isFile() && (IS_WINDOWS || (stats.mode & 0o111) !== 0);
}

/** A socket's address from what a user wrote. On Windows that names a pipe, and is no path. */
export function socketAddress(text: string): string {
  return IS_WINDOWS ? text : path.resolve(text);
}

/** Each runnable copy of a program in the folders. An absolute name is looked for nowhere else. */
export function findExecutables(name: string, folders: string[]): string[] {
  const candidates = path.isAbsolute(name) ? [name] : folders.map((folder) => path.join(folder, name));
  // A miss costs `which` an exception, and most candidates are misses.
  const possible = IS_WINDOWS ? candidates : candidates.filter(statOf);
  return possible.flatMap((file) => which.sync(file, { nothrow: true }) ?? []);
}

/**
 * PATH's folders inside the project, as npx or an activated virtualenv adds them, and the others. A relative entry
 * would resolve inside whichever project is open, so it is neither.
 */
export function splitPath(env: NodeJS.ProcessEnv, boundary: string): { inside: string[]; outside: string[] } {
  const folders = pathFolders(env);
  // An agent that is started in the home folder has no project, and the programs below it are the user's own.
  if (isInside(boundary, realPath(homedir()))) return { inside: [], outside: folders };
  const ownSpelling = (folder: string) => [folder, realPath(folder)].find((one) => isInside(boundary, one));
  return {
    inside: folders.flatMap((folder) => ownSpelling(folder) ?? []),
    outside: folders.filter((folder) => !ownSpelling(folder)),
  };
}

export function pathFolders(env: NodeJS.ProcessEnv): string[] {
  return (env.PATH ?? env.Path ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
}
