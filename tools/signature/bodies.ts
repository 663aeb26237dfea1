import {
  type Context,
  contains,
  type Doubt,
  isCode,
  type Place,
  type Span,
  samePlace,
  someOf,
} from "../../core/api/index.ts";
import { type Code, holds } from "./code.ts";
import { type Declaration, type Parameter, parametersOf } from "./declarations.ts";
import type { Revision } from "./revisions.ts";

/** Refuses to remove a parameter that is used, other than in the arguments that the change `drops`. */
export async function assertUnused(ctx: Context, revision: Revision, drops: (place: Place) => boolean): Promise<void> {
  const { declaration } = revision;
  const { code, list } = declaration;
  for (const { name, item, text } of removedFrom(revision)) {
    if (parametersOf(revision.after).some((one) => !one.item && one.name === name)) continue;
    const names = name ? [name] : code.inside("binding", item ?? list).map((binding) => binding.text);
    const isRemoved = (place: Place) =>
      removedFrom(revision).some((one) => one.item && holds(one.item, spanAt(code, place, "")));
    const found = await Promise.all(names.map((one) => variablesIn(ctx, declaration, one)));
    const uses = found.flat().filter((place) => !isRemoved(place) && !drops(place));
    const own = item?.mark("parameter.field") && item.mark("parameter.name");
    if (own) {
      const at = code.placeOf(own);
      const { places } = await ctx.references(await ctx.symbols.from(at, [at]), { forEdit: true });
      uses.push(...places.filter((place) => !samePlace(place, at) && !drops(place)));
    }
    if (uses[0])
      throw ctx.error(
        `${name || text} cannot be removed: ${declaration.name.text} still uses it, at ${someOf([...new Set(uses.map(ctx.where))])} \`${ctx.excerpt(uses[0])}\`. Change that first.`,
      );
  }
}

export function removedFrom({ before, after }: Revision): Parameter[] {
  return parametersOf(before).filter((one) => !parametersOf(after).includes(one));
}

/** Where the body spells the new parameter's name and means something else. One that nothing binds is waiting for it. */
export async function hiddenNames(ctx: Context, revision: Revision): Promise<Doubt[]> {
  const added = parametersOf(revision.after).find(({ item }) => !item);
  if (!added || removedFrom(revision).some(({ name }) => name === added.name)) return [];
  const places = await variablesIn(ctx, revision.declaration, added.name);
  const answers = await ctx.definitions(places);
  const cause = `it means another ${added.name}, which the new parameter would hide`;
  return places.flatMap((place, index) => {
    const answer = answers[index];
    return answer?.state === "answered" && answer.value.length === 0 ? [] : { ...place, cause };
  });
}

/**
 * Whether a body looks at the arguments that it collects, other than in the calls that only hand them on. Without
 * such a call, the keywords count only if the new parameter may be among them.
 */
export async function readsCollected(
  ctx: Context,
  { declaration, before }: Revision,
  isOptional: boolean,
  forwarded: Span[],
): Promise<boolean> {
  const { code, extent } = declaration;
  const withKeywords = isOptional || forwarded.some((list) => holds(extent, list));
  const names = [before.rest, withKeywords ? before.keywords : undefined].flatMap((one) => one?.name || []);
  const uses = (await Promise.all(names.map((name) => variablesIn(ctx, declaration, name)))).flat();
  const isHandedOn = (use: Place) =>
    /(\*|\.\.\.)$/.test(code.source.line(use.line).slice(0, use.character)) &&
    forwarded.some((list) => holds(list, spanAt(code, use, "")));
  return !uses.every(isHandedOn);
}

/** Where a body reaches its parameters without their names, as through `arguments`. */
export function namelessUses({ code, extent }: Declaration): Place[] {
  const inner = code.inside("own-arguments", extent).filter(({ end }) => end < extent.end);
  return code
    .inside("all-parameters", extent)
    .filter((mark) => !inner.some((other) => holds(other, mark)))
    .map((mark) => code.placeOf(mark));
}

/** The comments in and above a function that speak of a removed parameter. */
export async function staleComments(ctx: Context, revision: Revision): Promise<Doubt[]> {
  const { code, extent, at } = revision.declaration;
  let first = code.placeOf(extent).line;
  const comments = code
    .all("comment")
    .map((mark) => [mark.start, mark.end].map((one) => code.source.positionAt(one).line));
  for (const [from = 0, to] of comments.reverse()) if (to === first - 1) first = from;
  const range = { start: { line: first, character: 0 }, end: code.source.positionAt(extent.end) };
  const hits = removedFrom(revision).flatMap(({ name }) => ctx.search.inFile(at.path, name));
  const roles = await ctx.syntax.withRoles(hits.filter((hit) => contains(range, hit)));
  const cause = "it may describe the removed parameter";
  return roles.flatMap(({ role, ...place }) => (role === "comment" || role === "string" ? { ...place, cause } : []));
}

/** Where a function spells a name as a variable that no function within it declares anew. */
async function variablesIn(
  ctx: Context,
  { code, extent, list, at, name: own }: Declaration,
  name: string,
): Promise<Place[]> {
  const hits = ctx.search.inFile(at.path, name).filter((hit) => holds(extent, spanAt(code, hit, name)));
  const scopes = code.matches("scope").flatMap(({ scope, parameters }) => {
    const isInner = scope && parameters && parameters.start > list.start && holds(extent, scope);
    const declares = isInner && code.inside("parameter.name", parameters).some(({ text }) => text === name);
    return declares ? { scope, defaults: code.inside("parameter.default", parameters) } : [];
  });
  return (await ctx.syntax.withRoles(hits)).filter((hit) => {
    const span = spanAt(code, hit, name);
    if (hit.role === "string") return code.around("format", span) && isField(code, span);
    const isLabel = ["label", "argument.name", "parameter.name"].some((capture) =>
      code.all(capture).some(({ start }) => start === span.start),
    );
    const isShadowed = scopes.some(
      ({ scope, defaults }) => holds(scope, span) && !defaults.some((one) => holds(one, span)),
    );
    const isMember = /(?<!\.)\.\s*$/.test(
      code.textOf({ start: Math.max(0, span.start - 200), end: span.start }).replace(/.*[\r\n]/s, ""),
    );
    return isCode(hit) && span.start > own.start && !isLabel && !isShadowed && !isMember;
  });
}

/** As in `{name}`, `{name:>8}` and `{:name$}`. */
function isField({ source: { text } }: Code, { start, end }: Span): boolean {
  return (text[start - 1] === "{" && /[}:]/.test(text[end] ?? "")) || text[end] === "$";
}

function spanAt(code: Code, place: Place, name: string): Span {
  const start = code.source.offsetAt(place);
  return { start, end: start + name.length };
}
