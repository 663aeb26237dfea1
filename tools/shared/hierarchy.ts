import {
  type BaseList,
  type CodeSymbol,
  type Context,
  contains,
  type Declared,
  declaredAt,
  groupBy,
  isNamed,
  isType,
  type Place,
  placeKey,
  type References,
  reachable,
  samePlace,
  symbolKey,
  symbolOf,
  uniqueBy,
} from "../../core/api/index.ts";

/** Each type that a walk down visits costs a search for its references. */
const MAX_VISITED = 200;
const MAX_ALIASES = 2;

/** A subtype, with the declaration that names its base: its own, or a separate block such as `impl Shape for Square`. */
export interface Subtype {
  symbol: CodeSymbol;
  at: Place;
  members: Declared[];
}

/**
 * Direct subtypes: the types whose base list holds one of the references. Without a `bases` query, that is any type
 * with a reference on its first line, which counts only with `guess`.
 */
export async function directSubtypes(
  ctx: Context,
  type: CodeSymbol,
  { places }: References,
  guess: boolean,
  depth = 0,
): Promise<Subtype[]> {
  const files = groupBy(
    places.filter(({ path }) => ctx.files.readable(path)),
    ({ path }) => path,
  );
  const listed = ctx.servers.places(places);
  const found = [...files].map(async ([file, uses]) => {
    const lists = await ctx.symbols.baseLists(file);
    if (!lists) return guess ? guessedSubtypes(ctx, file, uses) : [];
    const throughAlias = async ({ name }: BaseList) => {
      const alias = name && depth < MAX_ALIASES && (await ctx.symbolAt(name));
      return alias ? directSubtypes(ctx, type, await ctx.references(alias), guess, depth + 1) : [];
    };
    const own = lists.filter(({ bases }) => bases.some((base) => listed.covers(base)));
    return (
      await Promise.all(own.map(async (list) => (list.isAlias ? throughAlias(list) : subtypeOf(ctx, list))))
    ).flat();
  });
  return (await Promise.all(found))
    .flat()
    .filter(({ symbol }) => symbol.declaration && symbolKey(symbol) !== symbolKey(type));
}

/** All subtypes, nearest first. The walk leaves out those that `keep` rejects, and does not go below them. */
export async function descendantsOf(
  ctx: Context,
  type: CodeSymbol,
  { guess = true, keep = (_: Subtype): boolean => true } = {},
): Promise<Subtype[]> {
  let visited = 0;
  const key = ({ at }: Subtype) => placeKey(at);
  const all = await reachable<Subtype>({ symbol: type, at: type.at, members: [] }, key, async ({ symbol, at }) => {
    // A block implements a type that is declared elsewhere, and that inherits nothing by it.
    if (!samePlace(at, symbol.at) || ++visited > MAX_VISITED) return [];
    return (await directSubtypes(ctx, symbol, await ctx.references(symbol), guess)).filter(keep);
  });
  const [things, advice] = [`types below ${type.name} were searched for subtypes`, "ask about one of them for more"];
  if (visited > MAX_VISITED) ctx.incomplete({ kind: "limit", done: MAX_VISITED, total: visited, things, advice });
  return all;
}

/** Direct supertypes: the type's base list, and those of the separate blocks and partial declarations that name it. */
export async function directSupertypes(ctx: Context, type: CodeSymbol): Promise<CodeSymbol[]> {
  if (!type.declared) return [];
  const route = ctx.files.route(type.at.path);
  if (!(await ctx.symbols.baseLists(type.declared.path))) sayGuessed(ctx, type.declared.path);
  const bases = [...(await ctx.symbols.bases(type.declared))];
  for (const { path } of await ctx.search.files([type.name], {
    near: type.at.path,
    inRoute: (other) => other === route,
  }))
    for (const { name, isAlias, bases: places } of (await ctx.symbols.baseLists(path)) ?? []) {
      if (!name || isAlias || samePlace(name, type.declared) || ctx.symbols.nameAt(name) !== type.name) continue;
      const [answer] = await ctx.definitions([name]);
      if (answer?.state === "answered" && answer.value.some((found) => placeKey(found) === symbolKey(type)))
        bases.push(...(await Promise.all(places.map(ctx.symbolAt))).filter(({ declaration }) => declaration));
    }
  return uniqueBy(bases, symbolKey);
}

async function subtypeOf(ctx: Context, list: BaseList): Promise<Subtype> {
  const outline = await ctx.symbols.outlineIfAny(list.path);
  const isAround = (entry: Declared) => contains(entry.range, list) && isNamed(entry);
  const entry = list.name
    ? declaredAt(outline, list.name)
    : outline.findLast((one) => isAround(one) && isType(one) && one.range.end.line === list.range.end.line);
  const block = outline.findLast((one) => one.kind === "object" && contains(one.range, list.name ?? list));
  if (list.name && block && (!entry || entry === block))
    return { symbol: await ctx.symbolAt(list.name), at: list.name, members: block.children };
  // Outlines call a class expression by the kind of the variable that holds it, or leave it out.
  if (entry)
    return {
      symbol: { ...symbolOf(entry), kind: isType(entry) ? entry.kind : "class" },
      at: entry,
      members: entry.children,
    };
  const { path, line, character } = list.name ?? list;
  const [at, holder] = [{ path, line, character }, outline.findLast(isAround)];
  const name = (list.name && ctx.symbols.nameAt(at)) ?? "(anonymous)";
  const scope = holder ? [...holder.scope, holder.name] : [];
  return {
    symbol: { name, kind: "class", scope, at, declaration: at, declared: undefined, within: undefined },
    at,
    members: [],
  };
}

async function guessedSubtypes(ctx: Context, file: string, uses: Place[]): Promise<Subtype[]> {
  const types = (await ctx.symbols.outlineIfAny(file)).filter(
    (entry) => isType(entry) && uses.some(({ line, character }) => line === entry.line && character > entry.character),
  );
  if (types.length > 0) sayGuessed(ctx, file);
  return types.map((entry) => ({ symbol: symbolOf(entry), at: entry, members: entry.children }));
}

function sayGuessed(ctx: Context, file: string): void {
  const id = ctx.files.route(file)?.id;
  ctx.incomplete(`the ${id} route has no bases query, so the types on a declaration's first line count as its bases`);
}
