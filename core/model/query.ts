import type { HspError } from "./errors.ts";
import { toUri } from "./paths.ts";
import { type Place, positionOf } from "./place.ts";

/** One LSP request. */
export interface Query {
  /** The file that it is about, which is opened first. */
  file: string;
  params: object;
  /** Further files that must be open while it runs. */
  open?: string[];
  /** The `tag` of an earlier answer, which need not be sent again. */
  known?: string;
}

/**
 * Texts that a server is shown in place of the disk's, for one batch only; `null` stands for a file that is gone.
 * Checks that read the disk are left out under any overlay, so an empty one gives a baseline to compare with.
 */
export type Overlay = Record<string, string | null>;

export type Answer<T> =
  { state: "answered"; value: T; server: string; tag?: string } | { state: "failed"; error: HspError };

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
