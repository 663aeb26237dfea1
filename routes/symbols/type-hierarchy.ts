import {
  type BaseList,
  type Capture,
  type CodeSymbol,
  type Context,
  comparePlaces,
  contains,
  type Declared,
  declaredAt,
  isType,
  type Place,
  placeKey,
  reachable,
  remember,
  samePlace,
  symbolKey,
  uniqueBy,
} from "../../core/api/index.ts";
import { definitionsOf, symbolFrom } from "./at-place.ts";

const MAX_ALIASES = 5;
const basesByCall = new WeakMap<Context, Map<string, Promise<CodeSymbol[]>>>();

/** All that a type inherits from, nearest first. */
export function ancestorsOf(ctx: Context, type: Declared, { inLibraries = true } = {}): Promise<Declared[]> {
  return reachable(type, placeKey, async (next) =>
    inLibraries || !ctx.files.isLibrary(next.path)
      ? (await basesOf(ctx, next)).flatMap((base) => base.declared ?? [])
      : [],
  );
}

/** The types that a type's declaration names as its bases, bound by the server. */
export function basesOf(ctx: Context, type: Declared): Promise<CodeSymbol[]> {
  const known = remember(basesByCall, ctx, () => new Map());
  return remember(known, placeKey(type), async () => {
    const lists = await baseListsIn(ctx, type.path);
    const own =
      lists?.find(({ name }) => name && samePlace(name, type)) ??
      lists?.find((list) => !list.name && contains(type.range, list) && list.range.end.line === type.range.end.line);
    const symbols = await withoutAliases(ctx, lists ? (own?.bases ?? []) : wordsAfterName(ctx, type));
    const isBase = ({ declaration, kind }: CodeSymbol) =>
      declaration &&
      !samePlace(declaration, type) &&
      (isType({ kind }) || (ctx.files.isLibrary(declaration.path) && kind !== "module"));
    return uniqueBy(symbols.filter(isBase), symbolKey);
  });
}

/** The file's types and aliases, each with the places where it names its bases. Nothing without a `bases` query. */
export async function baseListsIn(ctx: Context, file: string): Promise<BaseList[] | undefined> {
  const matches = await ctx.syntax.captures(file, "bases");
  if (!matches) return undefined;
  const lastWord = ({ range }: Capture) => {
    const { line, character } = ctx.search.words(file).at(ctx.source(file), range.end) ?? range.start;
    return { path: file, line, character };
  };
  const lists = new Map<string, BaseList>();
  for (const { type, alias, name } of matches) {
    const node = type ?? alias;
    if (node)
      remember(lists, placeKey(node), () => ({ ...node, name: name && lastWord(name), isAlias: !type, bases: [] }));
  }
  const sorted = [...lists.values()].sort(comparePlaces);
  for (const base of matches.flatMap((match) => match.base ?? []).sort(comparePlaces))
    sorted.findLast(({ range }) => contains(range, base))?.bases.push(lastWord(base));
  return sorted;
}

/** The symbols at the places, with what an alias such as `Base = shapes.Shape[int]` stands for in place of the alias. */
async function withoutAliases(ctx: Context, places: Place[], depth = 0): Promise<CodeSymbol[]> {
  const answers = await definitionsOf(ctx, places);
  const symbols = places.map(async (place, index) => {
    const found = answers[index]?.state === "answered" ? answers[index].value : [];
    // Behind `import *` a server may also give a namesake that is no type, and may give it first.
    const each = await Promise.all(found.length > 1 ? found.map((one) => symbolFrom(ctx, place, [one])) : []);
    const symbol = each.find(isType) ?? (await symbolFrom(ctx, place, found));
    const { declaration: at } = symbol;
    if (!at || ctx.files.isLibrary(at.path) || depth >= MAX_ALIASES) return symbol;
    const list = (await baseListsIn(ctx, at.path))?.find(({ name }) => name && samePlace(name, at));
    if (list?.isAlias) return withoutAliases(ctx, list.bases, depth + 1);
    // Outlines call a class expression by the kind of the variable that holds it.
    return list && !isType(symbol) ? { ...symbol, kind: "class" } : symbol;
  });
  return (await Promise.all(symbols)).flat();
}

/** Without a query, any word between a type's name and the end of its line, or its first member, may name a base. */
function wordsAfterName(ctx: Context, { path, line, character, children: [member] }: Declared): Place[] {
  const end = member?.line === line ? member.character : Number.POSITIVE_INFINITY;
  const words = ctx.search.words(path).onLine(ctx.source(path), line);
  return words.filter((word) => character < word.character && word.character < end).map((word) => ({ path, ...word }));
}

/**
 * Of some declarations with a member's name, those in ancestors and descendants of its class. With `wholeFamily`,
 * also those that are related to it through them.
 */
export async function relatedMethods(
  ctx: Context,
  member: Declared,
  places: Place[],
  wholeFamily: boolean,
): Promise<Declared[]> {
  const others = uniqueBy(places, placeKey).filter(
    (place) => ctx.files.readable(place.path) && !samePlace(place, member),
  );
  await ctx.symbols.outlines([...new Set(others.map((place) => place.path))]);
  const declared = await Promise.all(
    others.map(async (place) => declaredAt(await ctx.symbols.outlineIfAny(place.path), place) ?? []),
  );
  const members = [member, ...declared.flat()].filter(
    ({ name, parent }) => name === member.name && parent && isType(parent),
  );
  if (members[0] !== member || members.length === 1) return [];
  const lineages = new Map<Declared, Set<string>>();
  await Promise.all(
    members.map(async (method) => {
      const owner = method.parent ?? method;
      // A library's own ancestors cannot be declared in the workspace.
      lineages.set(method, new Set([owner, ...(await ancestorsOf(ctx, owner, { inLibraries: false }))].map(placeKey)));
    }),
  );
  const inherits = (one: Declared, from: Declared) => lineages.get(one)?.has(placeKey(from.parent ?? from));
  return reachable(member, placeKey, async (known) =>
    wholeFamily || known === member ? members.filter((other) => inherits(other, known) || inherits(known, other)) : [],
  );
}

/** The type whose member a declaration is: one in its body, or one that a method assigns through its receiver. */
export async function ownerOf(ctx: Context, declaration: Place): Promise<Declared | undefined> {
  const outline = await ctx.symbols.outlineIfAny(declaration.path);
  const { parent } = declaredAt(outline, declaration) ?? {};
  if (parent && isType(parent)) return parent;
  return (
    ctx.symbols.qualifiersBefore(declaration) &&
    outline.findLast((one) => isType(one) && contains(one.range, declaration))
  );
}
