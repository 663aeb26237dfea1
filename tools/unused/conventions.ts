import type { Range } from "vscode-languageserver-protocol";
import { type Capture, type Context, contains, groupBy, type Place, samePlace } from "../../core/api/index.ts";

/** A declaration that could be unused. It has the place and the text of its name. */
export interface Candidate extends Capture {
  kind: string;
  whole: Capture;
  conventions: FileConventions;
}

/** What a route's `unused` query says of one file. docs/refactors/edit.md describes the captures. */
export interface FileConventions {
  candidates: Omit<Candidate, "conventions">[];
  /** The file that marks a package whose modules are all public, if this module would be one of them. */
  libraryMarker: string | undefined;
  all(capture: string): Capture[];
  /** Whether the name at a place lies in a node with this capture. */
  has(capture: string, name: Place): boolean;
  /** Whether the code in a range does something besides giving a value. */
  hasEffects(range: Range): boolean;
  isLookedUp(name: Place): boolean;
}

/** Nothing if the file's route has no such query. */
export async function conventionsOf(ctx: Context, file: string): Promise<FileConventions | undefined> {
  const matches = await ctx.syntax.captures(file, "unused");
  if (!matches) return undefined;
  const byLabel = groupBy(matches.flatMap(Object.entries<Capture | undefined>), ([label]) => label);
  const nodes = new Map([...byLabel].map(([label, entries]) => [label, entries.flatMap(([, node]) => node ?? [])]));
  const all = (label: string) => nodes.get(label) ?? [];
  const candidates = matches.flatMap(({ name, ...others }) =>
    Object.entries(others).flatMap(([label, whole]) =>
      name && whole && label.startsWith("candidate.") ? { ...name, kind: label.slice("candidate.".length), whole } : [],
    ),
  );
  const candidateAt = (name: Place) => candidates.find((one) => samePlace(one, name));
  const has = (label: string, name: Place) => all(label).some(({ range }) => contains(range, name));
  return {
    candidates,
    libraryMarker: [...byLabel.keys()].find((label) => label.startsWith("library."))?.slice("library.".length),
    all,
    has,
    hasEffects(range) {
      const within = (label: string) => all(label).filter((node) => contains(range, node));
      const isDeferred = (effect: Capture) => within("deferred").some((node) => contains(node.range, effect));
      return !within("effect").every(isDeferred);
    },
    isLookedUp(name) {
      const kind = candidateAt(name)?.kind;
      if (!kind || !isMember({ kind })) return kind !== undefined && all("lookup.global").length > 0;
      const owner = candidates.findLast((one) => one.kind === "class" && contains(one.whole.range, name));
      return all("lookup.member").some((node) => !owner || contains(owner.whole.range, node));
    },
  };
}

export function isMember({ kind }: { kind: string }): boolean {
  return kind === "method" || kind === "field";
}

/** The classes around a candidate, outermost first. */
export function ownersOf(one: Candidate): FileConventions["candidates"] {
  return one.conventions.candidates.filter(
    ({ kind, whole }) => kind === "class" && whole !== one.whole && contains(whole.range, one),
  );
}

export function isValue({ kind }: { kind: string }): boolean {
  return /^(variable|constant|field|property)$/.test(kind);
}
