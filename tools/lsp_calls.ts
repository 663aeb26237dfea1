import type { CallHierarchyIncomingCall, CallHierarchyOutgoingCall, Range } from "vscode-languageserver-protocol";
import {
  type CodeSymbol,
  type Context,
  comparePlaces,
  contains,
  counted,
  declaredAt,
  defineTool,
  enclosing,
  groupBy,
  isCode,
  matchesAt,
  type Place,
  placeKey,
  samePlace,
  symbolKey,
  symbolOf,
  uniqueBy,
} from "../core/api/index.ts";
import { askHierarchy, type Edge, GRAPH_LIMITS, symbolOfItem, topLevel, walk } from "./shared/graph.ts";
import { descendantsOf } from "./shared/hierarchy.ts";
import { constructedBy, implicitUses, referencesToShow } from "./shared/implicit.ts";
import { PATTERN, rowFilter } from "./shared/pattern.ts";
import { none, unresolvedRows } from "./shared/rows.ts";
import { TARGET } from "./shared/target.ts";

const PREPARE = "textDocument/prepareCallHierarchy";
const INCOMING = "callHierarchy/incomingCalls";
const OUTGOING = "callHierarchy/outgoingCalls";
/** Some outlines call a property that holds a function a method. */
const HOLDERS = ["variable", "constant", "property", "method"];
const MAX_OTHER_USES = 5;

/** What a search for callers finds besides them. */
interface Leftovers {
  unresolved: Place[];
  /** References that are not calls. */
  uses: Place[];
}

export default defineTool({
  apiVersion: 1,
  description:
    "Who calls a function (in) and what it calls (out), as a tree with the calling lines. Example: target=total direction=in",
  when: "who calls a function and what it calls, to any depth",
  effect: "read",
  needs: [PREPARE, "textDocument/references"],
  input: {
    type: "object",
    properties: {
      ...TARGET,
      direction: { type: "string", enum: ["in", "out", "both"], default: "both" },
      ...PATTERN,
      libraries: { type: "boolean", description: "List their calls too" },
      ...GRAPH_LIMITS,
      offset: { type: "integer", minimum: 0 },
    },
  },
  async run({ direction, max_depth: maxDepth, max_edges: maxEdges, offset = 0, pattern, libraries, ...target }, ctx) {
    ctx.headline(direction === "out" ? OUTGOING : INCOMING);
    const symbol = await ctx.symbol(target);
    const left: Leftovers = { unresolved: [], uses: [] };
    const lines = [ctx.rows.describe(symbol)];
    const walks = [
      { on: direction !== "out", title: "callers", edgesOf: (one: CodeSymbol) => callers(ctx, one, left) },
      { on: direction !== "in", title: "callees", edgesOf: (one: CodeSymbol) => callees(ctx, one) },
    ];
    const isKept = rowFilter(ctx, pattern);
    const whyHidden = ({ declaration, at }: CodeSymbol) => {
      if (!libraries && ctx.files.isLibrary((declaration ?? at).path)) return "in libraries; libraries=true lists them";
      return isKept(declaration ?? at) ? undefined : "outside the pattern, and not followed";
    };
    for (const { title, edgesOf } of walks.filter(({ on }) => on)) {
      const rows = await walk(ctx, symbol, { title, maxDepth, maxEdges, offset, edgesOf, whyHidden });
      if (rows.length > 0) lines.push(...rows);
      else lines.push(...(title === "callers" ? await noCallers(ctx, symbol, left) : [none(ctx, title, symbol.name)]));
    }
    return [...lines, ...unresolvedRows(ctx, uniqueBy(left.unresolved, placeKey))].join("\n");
  },
});

/** A function that is passed on or stored is called from somewhere, so it must not look unused. */
async function noCallers(ctx: Context, symbol: CodeSymbol, left: Leftovers): Promise<string[]> {
  const { name } = constructedBy(ctx, symbol) ?? symbol;
  const named = (await ctx.syntax.withRoles(left.uses)).filter(({ role }) => role === "name");
  const outlines = await ctx.symbols.outlines(named.map((place) => place.path));
  const uses = named.filter((place) => {
    const answer = outlines.get(place.path);
    return answer?.state !== "answered" || !declaredAt(answer.value, place);
  });
  if (uses.length === 0) return [none(ctx, "callers", symbol.name, left.unresolved)];
  return [
    `Found no direct call of ${name}, but it may be called through ${counted(uses.length, "other use")}:`,
    ...uses.slice(0, MAX_OTHER_USES).map((use) => `  ${ctx.rows.handle(use)} ${ctx.where(use)} ${ctx.excerpt(use)}`),
    ...(uses.length > MAX_OTHER_USES
      ? [`  ... +${uses.length - MAX_OTHER_USES} more; lsp_refs for ${name} lists them.`]
      : []),
  ];
}

async function callers(ctx: Context, symbol: CodeSymbol, left: Leftovers): Promise<Edge[]> {
  const type = constructedBy(ctx, symbol);
  const edges: Edge[] = [];
  for (const called of [symbol, ...(type ? await heirsOf(ctx, type, symbol.name) : [])])
    edges.push(...(await callersByName(ctx, called, left)));
  const unlisted = !type && implicitUses(symbol, ctx);
  if (unlisted) ctx.incomplete(unlisted);
  return merged(edges);
}

/** The type, and its descendants that inherit the member rather than declare their own. */
async function heirsOf(ctx: Context, type: CodeSymbol, member: string): Promise<CodeSymbol[]> {
  const heirs = await descendantsOf(ctx, type, { keep: ({ members }) => !members.some(({ name }) => name === member) });
  return [type, ...heirs.map(({ symbol }) => symbol)];
}

/** A server's callers have the same gaps as its references, so every call among the whole references is added. */
async function callersByName(ctx: Context, symbol: CodeSymbol, left: Leftovers): Promise<Edge[]> {
  const references = await referencesToShow(ctx, symbol);
  left.unresolved.push(...references.unresolved);
  left.uses.push(...references.places.filter((place) => !samePlace(place, symbol.declaration ?? symbol.at)));
  const listed = await askHierarchy<CallHierarchyIncomingCall>(ctx, symbol.at, PREPARE, INCOMING);
  if (!listed) ctx.note("callers are derived from references.");
  const edges = await Promise.all(
    (listed ?? []).map(async ({ from, fromRanges }) => {
      // Some servers select the call, and not the name of the caller.
      const isSite = fromRanges.some((range) => contains(range, from.selectionRange.start));
      const site = { path: ctx.servers.pathOf(from.uri, symbol.at.path), ...from.selectionRange.start };
      const outline = isSite ? await ctx.symbols.outlineIfAny(site.path) : [];
      const around = declaredAt(outline, site) ? undefined : enclosing(outline, site);
      const caller = around ? symbolOf(around) : await symbolOfItem(ctx, from, symbol.at.path);
      return {
        symbol: caller,
        sites: fromRanges.map(({ start }) => ({ path: caller.at.path, ...start })),
        ranges: fromRanges,
      };
    }),
  );
  const byFile = groupBy(edges, (edge) => edge.symbol.at.path);
  const isListed = (place: Place) =>
    byFile
      .get(place.path)
      ?.some(({ ranges }) => ranges.some(({ start, end }) => start.line <= place.line && place.line <= end.line));
  const missed = references.places.filter((place) => !isListed(place) && isCalled(ctx, place, place.end.character));
  const outlines = await ctx.symbols.outlines(missed.map((place) => place.path));
  const derived = missed.flatMap((place) => {
    const answer = outlines.get(place.path);
    const outline = answer?.state === "answered" ? answer.value : [];
    const caller = enclosing(outline, place);
    return declaredAt(outline, place)
      ? []
      : { symbol: caller ? symbolOf(caller) : topLevel(ctx, place.path), sites: [place] };
  });
  return [...edges, ...derived];
}

async function callees(ctx: Context, symbol: CodeSymbol): Promise<Edge[]> {
  const { path } = symbol.declaration ?? symbol.at;
  const listed = await askHierarchy<CallHierarchyOutgoingCall>(ctx, symbol.at, PREPARE, OUTGOING);
  if (!listed) {
    if (symbol.declared) ctx.note("callees are derived from the definitions of the names that the body calls.");
    return merged(await namesCalled(ctx, symbol, []));
  }
  const edges = await Promise.all(
    listed.map(async ({ to, fromRanges }) => ({
      symbol: await symbolOfItem(ctx, to, path),
      sites: fromRanges.map(({ start }) => ({ path, ...start })),
    })),
  );
  // Servers leave out a function that a variable or property holds, and some count the namespace before a name.
  const others = await namesCalled(
    ctx,
    symbol,
    listed.flatMap(({ fromRanges }) => fromRanges),
  );
  const held = others.filter(
    ({ symbol: { declared } }) => declared && !declared.local && HOLDERS.includes(declared.kind),
  );
  return merged([...edges.filter((edge) => !["namespace", "module"].includes(edge.symbol.kind)), ...held]);
}

/** What the names that a body calls lead to, other than those that end one of the known ranges. */
async function namesCalled(ctx: Context, { declared }: CodeSymbol, known: Range[]): Promise<Edge[]> {
  if (!declared) return [];
  const { path } = declared;
  const { start, end } = declared.range;
  const words = Array.from({ length: end.line - start.line + 1 }, (_, index) =>
    ctx.search.words(path).onLine(ctx.source(path), start.line + index),
  ).flat();
  const outline = await ctx.symbols.outlineIfAny(path);
  const called = words
    .map((word) => ({ path, ...word }))
    .filter(
      (word) =>
        contains(declared.range, word) &&
        !declaredAt(outline, word) &&
        !known.some(({ end }) => end.line === word.line && end.character === word.character + word.name.length) &&
        isCalled(ctx, word, word.character + word.name.length),
    );
  const sites = (await ctx.syntax.withRoles(called)).filter(isCode);
  const answers = await ctx.definitions(sites);
  return Promise.all(
    sites.map(async (site, index) => ({
      symbol: await ctx.symbols.from(site, answers[index]?.state === "answered" ? answers[index].value : []),
      sites: [site],
    })),
  );
}

/** Whether an argument list follows the name that ends at the column, or the route's `bareCall` fits. */
function isCalled(ctx: Context, { path, line, character }: Place, end: number): boolean {
  const text = ctx.files.readable(path)?.line(line) ?? "";
  if (/^(\?\.|!|(::)?<[^()]*>)?\(/.test(text.slice(end, end + 200))) return true;
  const bare = ctx.files.route(path)?.conventions?.bareCall;
  return bare !== undefined && matchesAt(bare, text, character);
}

function merged(edges: Edge[]): Edge[] {
  const groups = groupBy(edges, ({ symbol }) => symbolKey(symbol));
  return [...groups.values()].flatMap((group) =>
    group[0] ? { symbol: group[0].symbol, sites: group.flatMap((edge) => edge.sites).sort(comparePlaces) } : [],
  );
}
