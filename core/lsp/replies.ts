import type { Caveat } from "../model/caveats.ts";

export type Outcome<T = unknown> =
  | { state: "answered"; value: T; tag?: string }
  /** The caller would not wait any longer. The work goes on, and its answer is kept. */
  | { state: "pending" }
  /** The server, or the file itself, turned this one request down. */
  | { state: "refused"; reason: string };

/** What a server said to a batch of queries for one method. */
export type Reply<T = unknown> =
  | { state: "unsupported" }
  /** Each caveat is a reason why the outcomes may be incomplete. */
  | { state: "supported"; outcomes: Outcome<T>[]; caveats: Caveat[]; readySince?: number };

/** Stands for the value of an answer whose tag the query gave as `known`. */
export const UNCHANGED = "unchanged";

/** The broker answers this method with a Verdict, whether the server pulls, pushes or checks on save. */
export const DIAGNOSTICS = "textDocument/diagnostic";

/**
 * The broker answers this method, whose parameters are those of `workspace/executeCommand`, with the edits that the
 * server asked to have applied while the command ran. It must be asked under an overlay, so that no other runs.
 */
export const COMMAND_EDITS = "hsp/commandEdits";

export interface FileChange {
  path: string;
  type: "created" | "changed" | "deleted";
  /** Set for a folder, whose files each have a change of their own. */
  folder?: true;
}
