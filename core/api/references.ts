import type { TextEdit } from "vscode-languageserver-protocol";
import type { Place, ServerPlace } from "../model/place.ts";
import type { CodeSymbol } from "../model/symbols.ts";
import type { Role } from "./symbols.ts";

/** The account of a name: each place that spells it is a reference, a doubt or a mention, or was ruled out. */
export interface References {
  /** Every reference, declarations included, in order: the workspace's before the libraries'. */
  places: ServerPlace[];
  /** Every declaration that counts as the symbol's. */
  declarations: Place[];
  /** Those references that a rule of the language found, or has its own replacement for. */
  linked: (Place & Replacement)[];
  /** What may mean the symbol, and could be neither bound to it nor ruled out. */
  unresolved: (Place & Reason & Replacement)[];
  /** The name in comments and prose. */
  mentions: Place[];
  /** What rules have found to be another symbol, and the symbol in built code. */
  ruledOut: Place[];
  copies: Place[];
  /** The places that had to be asked to get all of them. An edit such as a rename must ask at each too. */
  origins: Place[];
  /** Declarations of the methods that it overrides or that override it, whose references are included. */
  overrides: Place[];
}

export interface ReferenceOptions {
  /** As an edit must: follow overrides to their other ancestors and descendants, and start further servers if need be. */
  forEdit?: boolean;
  /** The files whose spellings are checked if there are too many to check all. */
  first?(file: string): boolean;
  /** For a rename. Whether a name that a framework looks for is lost depends on it. */
  newName?: string;
}

/** The state of an account, as a route's `screen` and `link` see it. */
export interface Account extends ReferenceOptions {
  symbol: CodeSymbol;
  /** The declarations that count as the symbol's, and the references, so far. */
  declarations: Place[];
  uses: Place[];
  /** The spellings that nothing has settled. */
  open: Spelling[];
  /** Settles a place, which may be any, even one that a server lists. */
  rule(place: Place, ruling: Ruling): void;
}

export interface Spelling extends Place {
  role: Role;
  /** Git ignores its file, so it may be generated or a stale copy. */
  ignored?: boolean;
  /** Where a server binds it. Empty if none does, and for all spellings during `screen`. */
  definitions: Place[];
}

export type Ruling =
  /** A `declaration` is one more of the same symbol, and brings its own references. */
  | ({ is: "use" | "declaration" } & Replacement)
  | ({ is: "doubt" } & Reason & Replacement)
  /** A rename changes the place, and may break something that does not spell the name at all. */
  | ({ is: "risk" } & Reason)
  /** A `copy` is the symbol in built code. It is never written, but a trial sees it renamed. */
  | { is: "mention" | "other" | "copy" };

export interface Reason {
  cause: string;
  /** The cause says it all, so its places are counted and not listed. */
  brief?: boolean;
}

export interface Replacement {
  /** What a rename puts in the name's place, if that is not just the new name. `null` if HSP cannot change it. */
  becomes?: ((newName: string) => string) | null;
  /** What stands at the place, if that is another form of the name, as `item-count` is of `itemCount`. */
  spelled?: string;
  /** A further edit in the same file that the rename of a use needs. */
  along?: TextEdit;
}
