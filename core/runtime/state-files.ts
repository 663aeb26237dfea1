import { mkdirSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { statOf } from "../os/disk.ts";

const DAY_MS = 24 * 3600_000;
const MAX_NAME = 200;

/** Where something is kept under a name that a host chose. Spelling a short one out spares an idle hook from loading a hash. */
export function stateFile(state: string, folder: string, name: string): string {
  const spelled = name.replace(/[^a-z0-9-]/g, (character) => `_${character.charCodeAt(0).toString(16)}_`);
  const short = spelled.length > MAX_NAME ? process.getBuiltinModule("node:crypto").hash("sha256", name) : spelled;
  return path.join(state, folder, `${short}.json`);
}

/** A state file in a folder that is tidied whenever a new file is about to appear in it. */
export function temporaryFile(state: string, folder: string, name: string): string {
  const file = stateFile(state, folder, name);
  if (!statOf(file)) tidyFolder(path.dirname(file), DAY_MS);
  return file;
}

/** Makes a private folder, and removes what has lain in it for too long. */
export function tidyFolder(folder: string, maxAgeMs: number): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const file of readdirSync(folder).map((name) => path.join(folder, name)))
    if (Date.now() - (statOf(file)?.mtimeMs ?? Date.now()) > maxAgeMs) rmSync(file, { force: true, recursive: true });
}
