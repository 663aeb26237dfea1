import { type Capture, type Context, contains, groupBy, type Place, samePlace } from "../../core/api/index.ts";

/** What a route's `unused` query says of one file. docs/refactors/edit.md describes the captures. */
export interface FileConventions {
  /** The declarations that could be unused. Each has the place and the text of its name. */
  candidates: (Capture & { kind: string; whole: Capture })[];
  all(capture: string): Capture[];
  /** Whether the name at a place lies in a node with this capture. */
  has(capture: string, name: Place): boolean;
  hasEffects(name: Place): boolean;
  isLookedUp(name: Place): boolean;
}

/** Nothing if the file's route has no such query. */
export async function conventionsOf(ctx: Context, file: string): Promise<FileConventions | undefined> {
  const matches = await ctx.syntax.captures(file, "unused");
  if (!matches) return undefined;
  const byLabel = groupBy(matches.flatMap(Object.entries<Capture | undefined>), ([label]) => label);
  const all = (label: string) => byLabel.get(label)?.flatMap(([, node]) => node ?? []) ?? [];
  const candidates = matches.flatMap(({ name, ...others }) =>
    Object.entries(others).flatMap(([label, whole]) =>
      name && whole && label.startsWith("candidate.") ? { ...name, kind: label.slice("candidate.".length), whole } : [],
    ),
  );
  const candidateAt = (name: Place) => candidates.find((one) => samePlace(one, name));
  const has = (label: string, name: Place) => all(label).some(({ range }) => contains(range, name));
  return {
    candidates,
    all,
    has,
    hasEffects(name) {
      const { whole, kind } = candidateAt(name) ?? {};
      const within = (label: string) => all(label).filter((node) => whole && contains(whole.range, node));
      const isDeferred = (effect: Capture) => within("deferred").some(({ range }) => contains(range, effect));
      return (kind === "variable" || kind === "field") && !within("effect").every(isDeferred);
    },
    isLookedUp(name) {
      const kind = candidateAt(name)?.kind;
      if (kind !== "method" && kind !== "field") return kind !== undefined && all("lookup.global").length > 0;
      const owner = candidates.findLast((one) => one.kind === "class" && contains(one.whole.range, name));
      return all("lookup.member").some((node) => !owner || contains(owner.whole.range, node));
    },
  };
}
