import { type Declared, declaredAt, isType, outlineIfAny } from "../code/outline.ts";
import { PlaceSet } from "../code/place-set.ts";
import { type CodeSymbol, definitionsOf } from "../code/symbols.ts";
import { isCode, withRoles } from "../code/text-matches.ts";
import { basesOf } from "../code/type-hierarchy.ts";
import { groupBy, uniqueBy } from "../model/lists.ts";
import { contains, type Place, placeKey } from "../model/place.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { parseFile } from "./syntax.ts";

/**
 * Where any assignment declares a name, a server may take each for a symbol of its own, although the running program
 * has only one. Finds those among the matches that are not references: leaving one behind is no error to any checker.
 */
export async function redeclarationsOf(
  call: ToolCall,
  symbol: CodeSymbol,
  references: Place[],
  matches: Place[],
): Promise<(Place & { role: string })[]> {
  const route = call.routeOf(symbol.at.path);
  const { sameVariable } = await route.module();
  if (!sameVariable && !route.overrides) return [];
  const known = new PlaceSet(
    call,
    references.map((place) => ({ end: place, ...place })),
  );
  const others = (
    await withRoles(
      call,
      matches.filter((match) => !known.covers(match)),
    )
  ).filter(isCode);
  const found = route.overrides ? await inheritedFields(call, symbol, others) : [];
  for (const [file, own] of groupBy(others, ({ path }) => path)) {
    const source = call.source(file);
    const renamed = references.filter(({ path }) => path === file).map((place) => source.offsetAt(place));
    if (!sameVariable || renamed.length === 0) continue;
    const isSame = (root: Parameters<typeof sameVariable>[0], place: Place) =>
      renamed.some((offset) => sameVariable(root, offset, source.offsetAt(place)));
    found.push(...(await parseFile(call, file, (root) => own.filter((place) => isSame(root, place)))));
  }
  return uniqueBy(found, placeKey);
}

/** The type itself and all that it inherits from. */
export async function lineageOf(call: ToolCall, type: Declared): Promise<Declared[]> {
  const found = new Map([[placeKey(type), type]]);
  for (const next of found.values())
    for (const { declared } of await basesOf(call, next))
      if (declared && !found.has(placeKey(declared))) found.set(placeKey(declared), declared);
  return [...found.values()];
}

/** The matches that lead to a field of the same name in a base or a subtype of the symbol's type. */
export async function inheritedFields<P extends Place>(call: ToolCall, symbol: CodeSymbol, matches: P[]): Promise<P[]> {
  const owner = symbol.declaration && (await ownerOf(call, symbol.declaration));
  if (!owner) return [];
  const answers = await definitionsOf(call, matches);
  const candidates: { match: P; type: string }[] = [];
  const lineages = new Map<string, string[]>();
  for (const [index, match] of matches.entries()) {
    const answer = answers[index];
    const [definition] = answer?.state === "answered" ? answer.value : [];
    const type = definition && !call.isLibrary(definition.path) && (await ownerOf(call, definition));
    if (!type) continue;
    const lineage = lineages.get(placeKey(type)) ?? (await lineageOf(call, type)).map(placeKey);
    lineages.set(placeKey(type), lineage);
    candidates.push({ match, type: placeKey(type) });
  }
  const family = new Map([[placeKey(owner), (await lineageOf(call, owner)).map(placeKey)]]);
  for (const [key, lineage] of family)
    for (const [other, own] of lineages) if (own.includes(key) || lineage.includes(other)) family.set(other, own);
  return candidates.filter(({ type }) => family.has(type)).map(({ match }) => match);
}

/** The type whose member a declaration is: one in its body, or one after a dot in one of its methods. */
async function ownerOf(call: ToolCall, declaration: Place): Promise<Declared | undefined> {
  const outline = await outlineIfAny(call, declaration.path);
  const { parent } = declaredAt(outline, declaration) ?? {};
  if (parent && isType(parent)) return parent;
  return isAfterDot(call, declaration)
    ? outline.findLast((one) => isType(one) && contains(one.range, declaration))
    : undefined;
}

/** A spread or a range has dots too, and names no member. */
export function isAfterDot(call: ToolCall, { path, line, character }: Place): boolean {
  return /(?<!\.)\.$/.test(
    call
      .readable(path)
      ?.line(line)
      .slice(Math.max(0, character - 2), character) ?? "",
  );
}
