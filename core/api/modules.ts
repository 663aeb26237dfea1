import type { Range, TextEdit } from "vscode-languageserver-protocol";
import type { Place } from "../model/place.ts";
import type { Proposal } from "./edits.ts";

/** What a route knows of its files' declarations and imports. It lives for one call. */
export interface ModuleSystem {
  /** Removes the imports that only the code in these ranges needs. */
  orphanedImports(file: string, ranges: Range[]): Promise<TextEdit[]>;
  /** Moves top-level declarations, or with `*` all of a file. Throws if that cannot be done. */
  move(from: string, to: string, names: string[] | "*"): Promise<SymbolMove>;
}

export interface SymbolMove extends Pick<Proposal, "edits" | "creates" | "deletes" | "doubts" | "check"> {
  errors: (Place & { message: string })[];
  /** The names of the moved declarations that other files can use. */
  declarations: Place[];
  /** Whether the move has dealt with a spelling, or has shown that it needs no change. */
  isSettled(place: Place): boolean;
  /** How settings and documents spell what moves, and how they must afterwards. */
  spellings: [before: string, after: string][];
}
