import { mkdirSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { statOf } from "../core/os/disk.ts";

/** Where hooks keep something under a name that a host chose. Spelling it out spares an idle hook from loading a hash. */
export function stateFile(state: string, folder: "reports" | "senders", name: string): string {
  const spelled = name.replace(/[^a-z0-9-]/g, (character) => `_${character.charCodeAt(0).toString(16)}_`);
  return path.join(state, folder, `${spelled.slice(-200)}.json`);
}

/** Makes a private folder, and removes what has lain in it for too long. */
export function tidyFolder(folder: string, maxAgeMs: number): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const file of readdirSync(folder).map((name) => path.join(folder, name)))
    if (Date.now() - (statOf(file)?.mtimeMs ?? Date.now()) > maxAgeMs) rmSync(file, { force: true, recursive: true });
}
