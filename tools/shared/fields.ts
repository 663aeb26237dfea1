import {
  type CodeSymbol,
  type Context,
  contains,
  type Declared,
  isCallable,
  isType,
  type Place,
  placeKey,
  uniqueBy,
} from "../../core/api/index.ts";

/**
 * Of some namesakes' declarations, the first in each base or subclass that sets this field too. A server may take each
 * for a field of its own. Kinship is read from the base lists in their files, so it costs no request beyond the outlines.
 */
export async function fieldsOfKin(ctx: Context, symbol: CodeSymbol, namesakes: Place[]): Promise<Place[]> {
  const { declaration } = symbol;
  if (!declaration || isCallable(symbol) || symbol.within || symbol.scope.length === 0) return [];
  if (!ctx.route(declaration.path)?.overrides) return [];
  const fields = namesakes.filter(
    ({ path, line, character }) => !ctx.isLibrary(path) && ctx.readable(path)?.line(line)[character - 1] === ".",
  );
  if (fields.length === 0) return [];
  const outlines = await ctx.outlines([declaration, ...fields].map(({ path }) => path));
  const types = [...outlines.values()].flatMap((answer) =>
    answer.state === "answered" ? answer.value.filter(isType) : [],
  );
  const ownerOf = (place: Place) => types.findLast(({ path, range }) => path === place.path && contains(range, place));
  const owner = ownerOf(declaration);
  if (!owner) return [];
  const above = ancestors(ctx, owner, types);
  const kin = fields.flatMap((field) => {
    const type = ownerOf(field);
    return type && type !== owner && (above.has(type) || ancestors(ctx, type, types).has(owner)) ? { field, type } : [];
  });
  return uniqueBy(kin, ({ type }) => placeKey(type)).map(({ field }) => field);
}

function ancestors(ctx: Context, type: Declared, known: Declared[]): Set<Declared> {
  const found = new Set([type]);
  for (const next of found) {
    const bases = ctx.headerWords(next).map(ctx.nameAt);
    for (const base of known.filter(({ name }) => bases.includes(name))) found.add(base);
  }
  return found;
}
