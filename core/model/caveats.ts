import { groupBy } from "./lists.ts";

/** A reason why an answer may not be the whole answer. Code tests `kind`; its words are written when an answer is. */
export type Caveat =
  | { kind: "loading"; by: string; activity: string }
  /** A server's own message about a fault, such as a project that did not load. */
  | { kind: "reported"; by: string; message: string; untilRestart?: boolean }
  | { kind: "unfinished" }
  | { kind: "unpublished"; by: string; seconds: number }
  | { kind: "stopped-elsewhere"; by: string; file: string }
  | { kind: UnfinishedCheck; by: string }
  /** No server was there. `cause` says why. */
  | { kind: "syntactic"; cause: string }
  | { kind: "shallow-check"; depth: "parser" | "syntax" | "lint"; cause: string }
  /** `files` are spelled as the answer shows them, and `what` follows their count, as in "not checked". */
  | { kind: "skipped"; files: string[]; what: string; cause: Caveat }
  | { kind: "limit"; done: number; total: number; things: string; advice: string }
  /** What a route says that its server always lacks in this project. */
  | { kind: "known-gap"; method: string; message: string }
  /** The words of an error, or of a tool. */
  | { kind: "message" | "linter-failed"; message: string };

export type UnfinishedCheck =
  | "no-end-signal"
  | "maybe-outdated"
  | "check-not-started"
  | "check-running"
  | "needs-saved-text"
  | "related-unseen"
  | "left-out"
  | "build-unlisted";

/** An error's or a tool's words as a caveat. */
export function caveatOf({ message }: { message: string }): Caveat {
  return { kind: "message", message };
}

/** One caveat for each cause, with all the files that it holds for. */
export function skippedFiles(skipped: { file: string; cause: Caveat }[], what: string): Caveat[] {
  return [...groupBy(skipped, ({ cause }) => JSON.stringify(cause)).values()].flatMap((group) =>
    group[0]
      ? { kind: "skipped", files: [...new Set(group.map(({ file }) => file))], what, cause: group[0].cause }
      : [],
  );
}
