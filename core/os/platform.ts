import type { Stats } from "node:fs";
import path from "node:path";
import which from "which";
import { statOf } from "./disk.ts";
export const IS_WINDOWS = process.platform === "win32";

/** The names that a manifest's `${platform}` and `${arch}` stand for. */
export const PLATFORM = { platform: process.platform, arch: process.arch };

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
