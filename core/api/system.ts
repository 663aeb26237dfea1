import type { Stats } from "node:fs";

/** For a plugin that keeps state of its own, which several of HSP's processes may use at once. */
export interface System {
  readonly env: Record<string, string | undefined>;
  /** The user's private folder for HSP's state. */
  readonly stateFolder: string;
  /** A JSON file in a subfolder of that, for a name of any spelling. Files there that lie unchanged for a day are removed. */
  temporaryFile(subfolder: string, name: string): string;
  /** These two give nothing for a file that cannot be read. */
  stat(file: string): Stats | undefined;
  readJson<T>(file: string): T | undefined;
  writeAtomically(file: string, text: string): void;
  withLock<T>(file: string, task: () => T | Promise<T>, signal?: AbortSignal): Promise<T>;
  /** A checkout's own git folder, and the one that all worktrees of its repository share. */
  gitFolders(root: string): { own: string; common: string };
  /** Tells a running process from a later one with its id. `unknown` is for one in another container. */
  identify(pid: number): ProcessIdentity | undefined;
  stateOf(process: ProcessIdentity): "running" | "ended" | "unknown";
}

export type ProcessIdentity = { pid: number; started: string; namespace: string };
