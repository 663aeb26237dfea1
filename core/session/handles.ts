import type { Diagnostic } from "vscode-languageserver-protocol";
import { HspError } from "../model/errors.ts";
import type { Place } from "../model/place.ts";

const MAX_KEPT = 10_000;

/** What a row pointed at, with enough of its surroundings to find it again after an edit. */
export interface Anchor extends Place {
  name: string;
  /** Hashes of the whole file, of the line, and of the lines around it. */
  file: string;
  text: string;
  neighbours: [string, string];
  /** Which of the name's occurrences on the line it is. */
  nth: number;
  /** The qualified name of what the row declares. */
  declares?: string;
  /** The qualified name of what encloses it, if that was known. */
  inside?: string;
  /** For a library file, the project file whose servers answer for it. */
  origin?: string;
  diagnostic?: Diagnostic;
  /** The server that reported the diagnostic. */
  server?: string;
}

export interface HandleState {
  symbols: { next: number; anchors: Anchor[] };
  diagnostics: { next: number; anchors: Anchor[] };
}

/** The `[3]` and `(d0)` of one connection. Numbers are never reused; only the oldest anchors are forgotten. */
export class Handles {
  constructor(
    readonly state: HandleState = { symbols: { next: 0, anchors: [] }, diagnostics: { next: 0, anchors: [] } },
  ) {}

  add(kind: keyof HandleState, anchor: Anchor): number {
    const table = this.state[kind];
    if (table.anchors.push(anchor) > MAX_KEPT * 1.1) table.anchors.splice(0, table.anchors.length - MAX_KEPT);
    return table.next++;
  }

  get(kind: keyof HandleState, number: number): Anchor {
    const { next, anchors } = this.state[kind];
    const anchor = anchors[anchors.length - (next - number)];
    if (anchor) return anchor;
    const why = number < next ? "is too old to be kept" : "was never given to this agent";
    throw new HspError(
      `Handle ${handleText(kind, number)} ${why}. Name the symbol, or repeat the call that listed it.`,
      "usage",
    );
  }
}

export function handleText(kind: keyof HandleState, number: number): string {
  return kind === "symbols" ? `[${number}]` : `(d${number})`;
}
