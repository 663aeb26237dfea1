import type { Place, ServerPlace } from "../model/place.ts";

/** The account of a name: each place that spells it is a reference, a doubt, a mention, or was ruled out. */
export interface References {
  /** Every reference, declarations included, in order: the workspace's before the libraries'. */
  places: ServerPlace[];
  /** What may mean the symbol, and could be neither bound to it nor ruled out. */
  unresolved: Place[];
  /** The name in comments and prose. */
  mentions: Place[];
  /** The places that had to be asked to get all of them. An edit such as a rename must ask at each too. */
  origins: Place[];
  /** Declarations of the methods that it overrides or that override it, whose references are included. */
  overrides: Place[];
  /** Where the other symbols that bear its name are declared, as far as the search came across them. */
  namesakes: Place[];
}

export interface ReferenceOptions {
  /** Also follow overrides to their other ancestors and descendants, as a rename must. */
  wholeFamily?: boolean;
}
