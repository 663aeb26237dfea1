import { hash } from "node:crypto";
import { rmSync } from "node:fs";
import { LRUCache } from "lru-cache";
import { type Finding, remember, type System } from "../../core/api/index.ts";

/** A file's text before and after an agent's change. `null` where there was no file. */
export interface PendingChange {
  path: string;
  before: string | null;
  after: string | null;
}

export interface UncheckedChange extends PendingChange {
  /** A run has begun on it. */
  tried?: true;
  /** Its likely files have been checked, so the rest is left to the background. */
  likelyChecked?: true;
  /** HSP's own edit made it, and has told the errors in its likely files. */
  confirmed?: true;
}

/** A file's errors, and the digest of the text that had them. */
export interface FileErrors {
  digest: string;
  errors: Finding[];
  /** The servers and checkers that looked. Others would find other errors in the same text. */
  by: string;
  /** Beside new errors: the old ones about imports that cannot be found, from which they may follow. */
  missingImports?: Finding[];
}

/** One check of the pending changes. It begins anew whenever a file changes. */
export interface CheckRun {
  id: string;
  /** The process that is at it. */
  runner?: number;
  /** By file, the errors that the changes introduced, as far as they are known. */
  introduced: Record<string, FileErrors>;
  /** The files that may depend on the changes and were not checked, each with its route if that has no server. */
  missed?: Record<string, string>;
  /** The changed files whose check has ended, in groups, each with all that it saw. */
  ended: { files: string[]; seen: Record<string, FileErrors> }[];
}

/** What one agent has changed and not yet heard about. */
export interface ReportState {
  version: 1;
  /** The texts of files that an edit is about to change. `null` where there is no file. */
  editing: Record<string, { text: string | null; at: number }>;
  pending: Record<string, Omit<UncheckedChange, "path">>;
  run?: CheckRun;
  /** Files with errors that the agent has not heard of. A run that replaces this one checks them first. */
  suspects?: string[];
  /** By file, the errors that the agent has been told of while their changes were still pending. */
  told: Record<string, Finding[]>;
  /** The errors that files had before the pending changes. A stale one may since have lost or gained some. */
  baseline: Record<string, FileErrors & { stale?: true }>;
  /** The checkouts that are too large to check whole before the first report. */
  largeCheckouts?: string[];
  /** The agent has heard what `hsp trust` would add. */
  toldOfTrust?: true;
  /** The routes of which it has heard that no server checks them. */
  toldOfRoutes?: string[];
}

/** An agent's state, in a file, since each of its hooks may be a new process and several may run at once. */
export class ReportStore {
  readonly file: string;

  constructor(
    private readonly system: System,
    agent: string,
  ) {
    this.file = system.temporaryFile("reports", agent);
  }

  /** Nothing in it matters for long, so a file that cannot be read counts as empty. */
  read(): ReportState {
    const state = this.system.readJson<ReportState>(this.file);
    return state?.version === 1 ? state : { version: 1, editing: {}, pending: {}, told: {}, baseline: {} };
  }

  update<T>(change: (state: ReportState) => T): Promise<T> {
    return this.system.withLock(this.file, () => {
      const state = this.read();
      const before = JSON.stringify(state);
      const result = change(state);
      const after = JSON.stringify(state);
      if (after !== before) this.system.writeAtomically(this.file, after);
      return result;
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
