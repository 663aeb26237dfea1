import type { Diagnostic } from "vscode-languageserver-protocol";
import type { Caveat } from "./caveats.ts";
import type { HspError } from "./errors.ts";
import { toUri } from "./paths.ts";
import type { Place } from "./place.ts";
import { positionOf } from "./place.ts";

/** One LSP request. */
export interface Query {
  /** The file that it is about, which is opened first. */
  file: string;
  params: object;
  /** Further files that must be open while it runs. */
  open?: string[];
}

export type Outcome<T = unknown> =
  | { state: "answered"; value: T }
  /** The server, or the file itself, turned this one request down. */
  | { state: "refused"; reason: string };

/** What a server said to a batch of queries for one method. */
export type Reply<T = unknown> =
  | { state: "unsupported" }
  /** Each caveat is a reason why the outcomes may be incomplete. */
  | { state: "supported"; outcomes: Outcome<T>[]; caveats: Caveat[] };

/** The outcome of DIAGNOSTICS. Silence must never read as a clean file. */
export type Verdict =
  { state: "settled"; diagnostics: Diagnostic[] } | { state: "unconfirmed"; diagnostics: Diagnostic[]; reason: Caveat };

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

/**
 * Texts that a server is shown in place of the disk's, for one batch only; `null` stands for a file that is gone.
 * Checks that read the disk are left out under any overlay, so an empty one gives a baseline to compare with.
 */
export type Overlay = Record<string, string | null>;

export type Answer<T> = { state: "answered"; value: T; server: string } | { state: "failed"; error: HspError };

export interface AskOptions {
  /** Ask only this server, for example the one that made the item that is being sent back. */
  server?: string;
  overlay?: Overlay;
}

/** A query about a position. */
export function at(place: Place, more?: object): Query {
  return {
    file: place.path,
    params: { textDocument: { uri: toUri(place.path) }, position: positionOf(place), ...more },
  };
}

/** A query about a whole file. */
export function about(file: string, more?: object): Query {
  return { file, params: { textDocument: { uri: toUri(file) }, ...more } };
}
