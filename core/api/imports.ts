import { remember } from "../model/lists.ts";
import type { Source } from "../model/source.ts";

/** Which files of a checkout import which, read from their text with no server. Where it cannot tell, it has an edge too many. */
export interface ImportGraph {
  /** The source files, without compiled copies. */
  files: string[];
  /** Those that are binary or too large, whose imports are unknown. */
  unread: string[];
  importsOf(file: string): ImportEdge[];
  importersOf(file: string): ImportEdge[];
  /** The other files that import these, at any remove, nearest first. `follows` chooses the edges. */
  dependents(files: string[], follows?: (edge: ImportEdge) => boolean): Dependent[];
}

export interface ImportEdge {
  from: string;
  to: string;
  line: number;
  /**
   * `load` runs a file and takes nothing from it. `text` is a path in a string. `guess` stands where an import could
   * not be followed, or the language has no import reader and `from` spells a name of `to`.
   */
  kind: "value" | "type" | "load" | "text" | "guess";
  /** What it binds, if that is known. The `name` `*` is the module, and the `local` `*` stands for each of its names. */
  names?: { name: string; local: string; isExported?: boolean }[];
}

/** A file, the one through which it depends on those asked about, and whether the way there has a guess in it. */
export type Dependent = { path: string; through: string; distance: number; guessed: boolean };

/** Gives a file's imports of the checkout's other files. It lives for one call. */
export type ImportReader = (source: Source) => ImportEdge[] | Promise<ImportEdge[]>;

/** A way into a project, under the name by which users run or import it. A `module` is a library's public part. */
export type EntryPoint = { path: string; name: string; kind: "program" | "library" | "module" };

const declared = new WeakMap<Source, Map<string, number>>();

/** The names that a route's `declares` finds in a text, each with the offset of its first declaration. */
export function declaredNames(source: Source | undefined, declares: string | undefined): Map<string, number> {
  if (!source || !declares) return new Map();
  return remember(declared, source, () => {
    const matches = [...source.text.matchAll(new RegExp(declares, "gmu"))].reverse();
    return new Map(matches.map((match) => [match.findLast(Boolean) ?? "", match.index]));
  });
}
