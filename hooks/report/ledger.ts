import { hash } from "node:crypto";
import { rmSync } from "node:fs";
import path from "node:path";
import { LRUCache } from "lru-cache";
import type { Finding } from "../../core/api/index.ts";
import { remember } from "../../core/model/lists.ts";
import { statOf } from "../../core/os/disk.ts";
import { readDisposable } from "../../core/os/json.ts";
import { replaceLocked, whileLocked } from "../../core/os/lock.ts";
import { tidyFolder } from "../state.ts";

const FORGET_AFTER_MS = 24 * 3600_000;

/** A file's errors, and the digest of the text that had them. */
export interface Errors {
  digest: string;
  errors: Finding[];
  /** The servers and checkers that looked. Others would find other errors in the same text. */
  by: string;
}

/** One check of the pending changes. It begins anew whenever a file changes. */
export interface Round {
  id: string;
  /** The process that is at it. */
  runner?: number;
  /** By file, the errors that the changes introduced, as far as they are known. */
  introduced: Record<string, Errors>;
  /** How many files that may depend on the changes are past the limit. */
  skipped?: number;
  /** The changed files whose check has ended, in groups, each with all that it saw. */
  ended: { files: string[]; seen: Record<string, Errors> }[];
}

/** What one agent has changed and not yet heard about. */
export interface Entries {
  version: 1;
  /** The texts of files that an edit is about to change. `null` where there is no file. */
  editing: Record<string, { text: string | null; at: number }>;
  /** `tried` once a round has begun on the change. */
  pending: Record<string, { before: string | null; after: string | null; tried?: true }>;
  round?: Round;
  /** By file, the errors that the agent has been told of while their changes were still pending. */
  told: Record<string, Finding[]>;
  /** The errors that files had before the pending changes. A stale one may since have gained others. */
  baseline: Record<string, Errors & { stale?: true }>;
}

/** An agent's entries, in a file, since each of its hooks may be a new process and several may run at once. */
export class Ledger {
  constructor(private readonly file: string) {}

  /** The entries last for minutes and are the only copy of nothing, so any that cannot be read are begun anew. */
  read(): Entries {
    const entries = readDisposable<Entries>(this.file);
    return entries?.version === 1 ? entries : { version: 1, editing: {}, pending: {}, told: {}, baseline: {} };
  }

  async update<T>(change: (entries: Entries) => T): Promise<T> {
    if (!statOf(this.file)) tidyFolder(path.dirname(this.file), FORGET_AFTER_MS);
    return whileLocked(this.file, () => {
      const entries = this.read();
      const before = JSON.stringify(entries);
      const result = change(entries);
      const after = JSON.stringify(entries);
      if (after !== before) replaceLocked(this.file, after);
      return { result };
    });
  }

  remove(): void {
    rmSync(this.file, { force: true });
  }
}

/** One hook compares each file's text several times over. */
const digests = new LRUCache<string, string>({ maxSize: 1_000_000, sizeCalculation: (_, text) => text.length + 1000 });

export function digestOf(text: string | null | undefined): string {
  return typeof text === "string" ? remember(digests, text, () => hash("sha1", text, "base64")) : "";
}
