import type { BaseList, Capture } from "../api/symbols.ts";
import { remember, uniqueBy } from "../model/lists.ts";
import { comparePlaces, contains, type Place, placeKey, samePlace } from "../model/place.ts";
import { type CodeSymbol, type Declared, declaredAt, isType, reachable, symbolKey } from "../model/symbols.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { outlineIfAny, outlinesOf } from "./outline.ts";
import { qualifiersBefore } from "./qualified-names.ts";
import { definitionsOf, symbolFrom } from "./symbols.ts";
import { capturesIn } from "./syntax.ts";

const MAX_ALIASES = 5;

/** All that a type inherits from, nearest first. */
export function ancestorsOf(call: ToolCall, type: Declared, { inLibraries = true } = {}): Promise<Declared[]> {
  return reachable(type, placeKey, async (next) =>
    inLibraries || !call.isLibrary(next.path) ? (await basesOf(call, next)).flatMap((base) => base.declared ?? []) : [],
  );
}

/** The types that a type's declaration names as its bases, bound by the server. */
export function basesOf(call: ToolCall, type: Declared): Promise<CodeSymbol[]> {
  return call.once(`bases ${placeKey(type)}`, async () => {
    const lists = await baseListsIn(call, type.path);
    const own =
      lists?.find(({ name }) => name && samePlace(name, type)) ??
      lists?.find((list) => !list.name && contains(type.range, list) && list.range.end.line === type.range.end.line);
    const symbols = await withoutAliases(call, lists ? (own?.bases ?? []) : wordsAfterName(call, type));
    const isBase = ({ declaration, kind }: CodeSymbol) =>
      declaration &&
      !samePlace(declaration, type) &&
      (isType({ kind }) || (call.isLibrary(declaration.path) && kind !== "module"));
    return uniqueBy(symbols.filter(isBase), symbolKey);
  });
}

/** The file's types and aliases, each with the places where it names its bases. Nothing without a `bases` query. */
export async function baseListsIn(call: ToolCall, file: string): Promise<BaseList[] | undefined> {
  const matches = await capturesIn(call, file, "bases");
  if (!matches) return undefined;
  const lastWord = ({ range }: Capture) => {
    const { line, character } = call.wordsOf(file).at(call.source(file), range.end) ?? range.start;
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
async function withoutAliases(call: ToolCall, places: Place[], depth = 0): Promise<CodeSymbol[]> {
  const answers = await definitionsOf(call, places);
  const symbols = places.map(async (place, index) => {
    const found = answers[index]?.state === "answered" ? answers[index].value : [];
    // Behind `import *` a server may also give a namesake that is no type, and may give it first.
    const each = await Promise.all(found.length > 1 ? found.map((one) => symbolFrom(call, place, [one])) : []);
    const symbol = each.find(isType) ?? (await symbolFrom(call, place, found));
    const { declaration: at } = symbol;
    if (!at || call.isLibrary(at.path) || depth >= MAX_ALIASES) return symbol;
    const list = (await baseListsIn(call, at.path))?.find(({ name }) => name && samePlace(name, at));
    if (list?.isAlias) return withoutAliases(call, list.bases, depth + 1);
    // Outlines call a class expression by the kind of the variable that holds it.
    return list && !isType(symbol) ? { ...symbol, kind: "class" } : symbol;
  });
  return (await Promise.all(symbols)).flat();
}

/** Without a query, any word between a type's name and the end of its line, or its first member, may name a base. */
function wordsAfterName(call: ToolCall, { path, line, character, children: [member] }: Declared): Place[] {
  const end = member?.line === line ? member.character : Number.POSITIVE_INFINITY;
  const words = call.wordsOf(path).onLine(call.source(path), line);
  return words.filter((word) => character < word.character && word.character < end).map((word) => ({ path, ...word }));
}

/**
 * Of some declarations with a member's name, those in ancestors and descendants of its class. With `wholeFamily`,
 * also those that are related to it through them.
 */
export async function relatedMethods(
  call: ToolCall,
  member: Declared,
  places: Place[],
  wholeFamily: boolean,
): Promise<Declared[]> {
  const others = uniqueBy(places, placeKey).filter((place) => call.readable(place.path) && !samePlace(place, member));
  await outlinesOf(call, [...new Set(others.map((place) => place.path))]);
  const declared = await Promise.all(
    others.map(async (place) => declaredAt(await outlineIfAny(call, place.path), place) ?? []),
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
      lineages.set(method, new Set([owner, ...(await ancestorsOf(call, owner, { inLibraries: false }))].map(placeKey)));
    }),
  );
  const inherits = (one: Declared, from: Declared) => lineages.get(one)?.has(placeKey(from.parent ?? from));
  return reachable(member, placeKey, async (known) =>
    wholeFamily || known === member ? members.filter((other) => inherits(other, known) || inherits(known, other)) : [],
  );
}

/** The type whose member a declaration is: one in its body, or one that a method assigns through its receiver. */
export async function ownerOf(call: ToolCall, declaration: Place): Promise<Declared | undefined> {
  const outline = await outlineIfAny(call, declaration.path);
  const { parent } = declaredAt(outline, declaration) ?? {};
  if (parent && isType(parent)) return parent;
  return (
    qualifiersBefore(call, declaration) && outline.findLast((one) => isType(one) && contains(one.range, declaration))
  );
}
