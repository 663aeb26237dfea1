import type { CodeSymbol, Context, Place } from "../../core/api/index.ts";
import { groupBy, isCode, placeKey, uniqueBy } from "../../core/api/index.ts";
import { routeOf } from "../edits/planned.ts";

/**
 * Where any assignment declares a name, a server may take each for a symbol of its own, although the running program
 * has only one. Finds those among the matches that are not references: leaving one behind is no error to any checker.
 */
export async function redeclarationsOf(
  ctx: Context,
  symbol: CodeSymbol,
  references: Place[],
  matches: Place[],
): Promise<(Place & { role: string })[]> {
  const route = routeOf(ctx, symbol.at.path);
  const { sameVariable } = await route.module();
  if (!sameVariable && !route.overrides) return [];
  const known = new Set(references.map(placeKey));
  const others = (await ctx.syntax.withRoles(matches.filter((match) => !known.has(placeKey(match))))).filter(isCode);
  const found = route.overrides ? await inheritedFields(ctx, symbol, others) : [];
  for (const [file, own] of groupBy(others, ({ path }) => path)) {
    const source = ctx.source(file);
    const renamed = references.filter(({ path }) => path === file).map((place) => source.offsetAt(place));
    if (!sameVariable || renamed.length === 0) continue;
    const isSame = (root: Parameters<typeof sameVariable>[0], place: Place) =>
      renamed.some((offset) => sameVariable(root, offset, source.offsetAt(place)));
    found.push(...(await ctx.syntax.parse(file, (root) => own.filter((place) => isSame(root, place)))));
  }
  return uniqueBy(found, placeKey);
}

/** The matches that lead to a field of the same name in a base or a subtype of the symbol's type. */
export async function inheritedFields<P extends Place>(ctx: Context, symbol: CodeSymbol, matches: P[]): Promise<P[]> {
  const owner = symbol.declaration && (await ctx.symbols.owner(symbol.declaration));
  if (!owner) return [];
  const answers = await ctx.definitions(matches);
  const candidates: { match: P; type: string }[] = [];
  const lineages = new Map<string, string[]>();
  for (const [index, match] of matches.entries()) {
    const answer = answers[index];
    const [definition] = answer?.state === "answered" ? answer.value : [];
    const type = definition && !ctx.files.isLibrary(definition.path) && (await ctx.symbols.owner(definition));
    if (!type) continue;
    const lineage = lineages.get(placeKey(type)) ?? [type, ...(await ctx.symbols.ancestors(type))].map(placeKey);
    lineages.set(placeKey(type), lineage);
    candidates.push({ match, type: placeKey(type) });
  }
  const family = new Map([[placeKey(owner), [owner, ...(await ctx.symbols.ancestors(owner))].map(placeKey)]]);
  for (const [key, lineage] of family)
    for (const [other, own] of lineages) if (own.includes(key) || lineage.includes(other)) family.set(other, own);
  return candidates.filter(({ type }) => family.has(type)).map(({ match }) => match);
}

/** A spread or a range has dots too, and names no member. */
export function isAfterDot(ctx: Context, { path, line, character }: Place): boolean {
  return /(?<!\.)\.$/.test(
    ctx.files
      .readable(path)
      ?.line(line)
      .slice(Math.max(0, character - 2), character) ?? "",
  );
}
