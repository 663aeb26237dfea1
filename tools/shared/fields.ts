import {
  type CodeSymbol,
  type Context,
  type Declared,
  isCallable,
  type Place,
  placeKey,
  samePlace,
  uniqueBy,
} from "../../core/api/index.ts";

/**
 * Of some namesakes' declarations, the first in each base or subclass that sets this field too. A server may take each
 * for a field of its own. Kinship is read from the base lists in their files, so it costs no request beyond the outlines.
 */
export async function fieldsOfKin(ctx: Context, symbol: CodeSymbol, namesakes: Place[]): Promise<Place[]> {
  const { declaration } = symbol;
  if (!declaration || isCallable(symbol) || symbol.within || symbol.scope.length === 0) return [];
  if (!ctx.files.route(declaration.path)?.overrides) return [];
  const fields = namesakes.filter(
    ({ path, line, character }) =>
      !ctx.files.isLibrary(path) && ctx.files.readable(path)?.line(line)[character - 1] === ".",
  );
  if (fields.length === 0) return [];
  const owner = await ctx.symbols.owner(declaration);
  if (!owner) return [];
  const inherits = async (type: Declared, base: Declared) =>
    (await ctx.symbols.ancestors(type)).some((one) => samePlace(one, base));
  const kin = new Map<string, Place>();
  for (const field of uniqueBy(fields, placeKey)) {
    const type = await ctx.symbols.owner(field);
    if (!type || samePlace(type, owner) || kin.has(placeKey(type))) continue;
    if ((await inherits(type, owner)) || (await inherits(owner, type))) kin.set(placeKey(type), field);
  }
  return [...kin.values()];
}
