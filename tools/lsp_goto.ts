import {
  type CodeSymbol,
  type Context,
  comparePlaces,
  declaredAt,
  defineTool,
  isKind,
  isType,
  type Place,
  placeKey,
  type References,
  samePlace,
  symbolOf,
  uniqueBy,
} from "../core/api/index.ts";
import { labeller } from "./shared/enclosing.ts";
import { isUnoffered } from "./shared/graph.ts";
import { descendantsOf } from "./shared/hierarchy.ts";
import { none, paged, unresolvedRows } from "./shared/rows.ts";
import { TARGET } from "./shared/target.ts";

const MODES = {
  definition: { method: "textDocument/definition", label: "definition" },
  declaration: { method: "textDocument/declaration", label: "declaration" },
  type: { method: "textDocument/typeDefinition", label: "type definition" },
  implementation: { method: "textDocument/implementation", label: "implementation" },
};
type Mode = keyof typeof MODES;

export default defineTool({
  apiVersion: 1,
  description:
    "Where a symbol is defined, declared, typed or implemented, with source lines, libraries included. Example: target=pay.py:L31 symbol=total",
  when: "from a use to its definition, its type or its implementations",
  effect: "read",
  needs: Object.values(MODES).map(({ method }) => method),
  input: {
    type: "object",
    properties: {
      ...TARGET,
      mode: {
        type: "string",
        enum: ["definition", "declaration", "type", "implementation", "all"],
        default: "definition",
      },
    },
  },
  async run({ mode, ...target }, ctx) {
    ctx.headline(MODES[mode === "all" ? "definition" : mode].method);
    const symbol = await ctx.symbol(target);
    if (mode !== "all") return [ctx.rows.describe(symbol), ...(await section(ctx, symbol, mode, 100))].join("\n");
    const lines = [ctx.rows.describe(symbol)];
    for (const one of Object.keys(MODES) as Mode[]) {
      const declined = (error: unknown) =>
        isKind(error, "unsupported", "failed")
          ? [`${MODES[one].label}: ${error.kind}: ${error.message}`]
          : Promise.reject(error);
      lines.push(...(await section(ctx, symbol, one, 30).catch(declined)));
    }
    return lines.join("\n");
  },
});

async function section(ctx: Context, symbol: CodeSymbol, mode: Mode, limit: number): Promise<string[]> {
  const { label } = MODES[mode];
  const { places: found, unresolved = [] } = await destinations(ctx, symbol, mode);
  const places = uniqueBy(found, placeKey).sort(comparePlaces);
  if (places.length === 0) return [none(ctx, label, symbol.name, unresolved), ...unresolvedRows(ctx, unresolved)];
  const labelsOf = await labeller(ctx, places.slice(0, limit));
  const rows = paged(places, { limit, noun: `${label}s` }, (place) => {
    const labels = labelsOf(place);
    return [
      `  ${ctx.rows.handle(place, labels)} ${ctx.where(place)} ${labels.inside ? `${labels.inside} — ` : ""}${ctx.excerpt(place)}`,
    ];
  });
  return [`${label}${places.length > 1 ? `s ${places.length}` : ""}`, ...rows, ...unresolvedRows(ctx, unresolved)];
}

async function destinations(
  ctx: Context,
  symbol: CodeSymbol,
  mode: Mode,
): Promise<{ places: Place[]; unresolved?: Place[] }> {
  const { declaration, at } = symbol;
  const ask = () => ctx.servers.locate(MODES[mode].method, ctx.at(at));
  if (mode === "type") return { places: await ask() };
  if (mode === "implementation") return implementations(ctx, symbol, ask);
  if (mode === "declaration") {
    const places = await ask().catch((error: unknown) => {
      if (!isUnoffered(ctx, error)) throw error;
      ctx.note("the declaration is derived from the definition, which is the same thing to this server.");
      ctx.headline(MODES.definition.method);
      return destinations(ctx, symbol, "definition").then((found) => found.places);
    });
    return { places: places.length > 0 ? places : declaration ? [declaration] : [] };
  }
  if (!declaration) return { places: [], unresolved: [at] };
  // Asked at a definition, a server may point away to a forward declaration. Asked at a use, it also lists overloads.
  const places = await ask();
  return { places: places.some((place) => samePlace(place, declaration)) ? places : [declaration] };
}

/** Implementations lie in any project that uses the symbol, and only a search for its references loads those. */
async function implementations(
  ctx: Context,
  symbol: CodeSymbol,
  ask: () => Promise<Place[]>,
): Promise<{ places: Place[]; unresolved: Place[] }> {
  const references = await ctx.references(symbol);
  const listed = await ask().catch((error: unknown) => (isUnoffered(ctx, error) ? undefined : Promise.reject(error)));
  if (!listed) ctx.note("implementations are derived from references and base lists.");
  const further = await Promise.all(
    (listed ? references.origins.slice(1) : []).map((origin) =>
      ctx.servers.locate(MODES.implementation.method, ctx.at(origin)),
    ),
  );
  // A server lists the implementers in one build, and the route's rules find those in the others.
  const isAbstract = symbol.declared?.parent?.kind === "interface";
  const declared = await Promise.all((isAbstract ? references.declarations : []).map(ctx.symbolAt));
  const linked = declared.flatMap(({ at, declared }) => (declared?.parent?.kind === "interface" ? [] : at));
  const known = [
    ...(listed ?? []),
    ...further.flat().filter((place) => !declared.some(({ at }) => samePlace(at, place))),
    ...linked,
  ];
  const derived =
    listed && !isType(symbol)
      ? await overridesAmong(ctx, symbol, references)
      : await inDescendants(ctx, symbol, !listed);
  const all = [
    ...known,
    ...derived.filter((place) => !known.some(({ path, line }) => path === place.path && line === place.line)),
  ];
  const others = all.filter((place) => !samePlace(place, symbol.at));
  return { places: others.length > 0 || symbol.kind === "interface" ? others : all, unresolved: references.unresolved };
}

/** A type's descendants, or a method's namesakes in them. Beside a server's list, interfaces are left out as it leaves them out. */
async function inDescendants(ctx: Context, symbol: CodeSymbol, isOnlySource: boolean): Promise<Place[]> {
  const owner = isType(symbol) ? symbol : symbol.declared?.parent && symbolOf(symbol.declared.parent);
  if (!owner || !isType(owner)) return [];
  return (await descendantsOf(ctx, owner, { guess: isOnlySource }))
    .filter((subtype) => isOnlySource || subtype.symbol.kind !== "interface")
    .flatMap(({ at, members }) => (owner === symbol ? at : members.filter(({ name }) => name === symbol.name)));
}

/** The references to a method that declare it again in a descendant. A server's list of implementations may lack some. */
async function overridesAmong(
  ctx: Context,
  { declared }: CodeSymbol,
  { places, overrides }: References,
): Promise<Place[]> {
  const owner = declared?.parent;
  if (!owner || !isType(owner) || (await ctx.servers.isCostly(owner.path))) return [];
  const found = [...places, ...overrides].map(async (place) => {
    const { parent } = declaredAt(await ctx.symbols.outlineIfAny(place.path), place) ?? {};
    const ancestors =
      parent && isType(parent) && parent.kind !== "interface" ? await ctx.symbols.ancestors(parent) : [];
    return ancestors.some((one) => samePlace(one, owner)) ? place : [];
  });
  return (await Promise.all(found)).flat();
}
