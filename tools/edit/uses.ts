import { dirname } from "node:path";
import {
  type CodeSymbol,
  type Context,
  type Doubt,
  declaredAt,
  fileMatcher,
  isCallable,
  type Place,
  qualifiedName,
  samePlace,
  uniqueBy,
} from "../../core/api/index.ts";
import { isHistory, isProse } from "../edits/file-kinds.ts";
import { routeOf } from "../edits/planned.ts";
import { otherFiles } from "../rename/other-files.ts";
import { extentAt, extentsOf } from "./extents.ts";
import { ownSpan } from "./removal.ts";
import { covers, type Extent } from "./spans.ts";

/** A symbol's declarations, and all that spells its name outside them and is not ruled out. */
export interface Usage {
  extents: Extent[];
  uses: Place[];
  doubts: Doubt[];
  mentions: Place[];
}

export async function usageOf(ctx: Context, symbol: CodeSymbol): Promise<Usage> {
  const { name, at, declared } = symbol;
  const { group } = await extentsOf(ctx, symbol);
  const [references, hits] = await Promise.all([
    ctx.references(symbol, { forEdit: true }),
    symbol.within ? [] : ctx.search.everywhere([name], dirname(at.path)),
  ]);
  // A prototype, a stub or a definition for another platform goes with the function.
  const twins: Extent[] = [];
  for (const place of declared && isCallable(declared) ? references.places : []) {
    if (ctx.files.isLibrary(place.path) || references.overrides.some((one) => samePlace(one, place))) continue;
    if (!(await declares(ctx, place))) continue;
    const twin = declaredAt(await ctx.symbols.outlineIfAny(place.path), place);
    const extent =
      twin && isCallable(twin) && qualifiedName(twin) === qualifiedName(symbol) && (await extentAt(ctx, place));
    if (extent) twins.push(extent);
  }
  const extents = uniqueBy([...group, ...twins], ({ path, head }) => `${path} ${head}`);

  const route = routeOf(ctx, at.path);
  const isLinked = fileMatcher((await route.module()).linkedFiles ?? []);
  const isForeign = ({ path }: Place) => {
    const other = ctx.files.route(path);
    return !(other && ctx.files.areRelated(route, other)) && !isLinked(path);
  };
  const others = await otherFiles(ctx, symbol, hits.filter(isForeign));
  const isOutside = (place: Place) => !extents.some((one) => covers(ctx.source(one.path), ownSpan(one), place));
  return {
    extents,
    uses: references.places.filter(isOutside),
    doubts: [...references.unresolved, ...others.doubts].filter(isOutside),
    mentions: [
      ...references.mentions,
      ...others.mentions.filter(({ path }) => isProse(path) && !isHistory(ctx, path)),
    ].filter(isOutside),
  };
}

/** Spares the servers an outline of each file that only uses the symbol. */
async function declares(ctx: Context, place: Place): Promise<boolean> {
  const matches = await ctx.syntax.captures(place.path, "declarations");
  return matches?.some(({ name }) => name && samePlace(name, place)) ?? true;
}
