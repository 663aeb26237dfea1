import type { CallHierarchyItem } from "vscode-languageserver-protocol";
import {
  type CodeSymbol,
  type Context,
  comparePlaces,
  groupBy,
  isCallable,
  isKind,
  isNamed,
  kindName,
  type Place,
  placeKey,
  qualifiedName,
  remember,
  symbolKey,
  uniqueBy,
} from "../../core/api/index.ts";
import { paged } from "./rows.ts";
import { testsLast } from "./test-code.ts";

export interface Edge {
  symbol: CodeSymbol;
  /** Where the call is written. */
  sites: Place[];
}

export interface Walk {
  title: string;
  maxDepth: number;
  maxEdges: number;
  /** How many edges earlier pages have shown, counted breadth first. */
  offset?: number;
  edgesOf(symbol: CodeSymbol): Promise<Edge[]>;
  /** Why a symbol is only counted, and neither listed nor followed. */
  whyHidden?(symbol: CodeSymbol): string | undefined;
}

interface Node extends Edge {
  overloads: CodeSymbol[];
  depth: number;
  /** Its place in the order in which edges are found. */
  number: number;
  children: Node[];
  /** Its own edges are listed elsewhere, or were not looked for. */
  mark?: string;
}

export const GRAPH_LIMITS = {
  max_depth: { type: "integer", minimum: 1, maximum: 10, default: 1 },
  max_edges: { type: "integer", minimum: 1, default: 50 },
} as const;

/** Follows edges breadth first, so that a cut drops the farthest ones, and renders them as a tree. Empty when there are none. */
export async function walk(ctx: Context, start: CodeSymbol, options: Walk): Promise<string[]> {
  const { title, maxDepth, maxEdges, offset, edgesOf, whyHidden } = options;
  const root: Node = { symbol: start, overloads: [start], sites: [], depth: 0, number: -1, children: [] };
  const seen = new Set([overloadKey(start)]);
  const hidden = new Map<string, Set<string>>();
  const queue = [root];
  const end = (offset ?? 0) + maxEdges;
  let [shown, cut, direct] = [0, 0, 0];
  for (const node of queue) {
    if (shown >= end) {
      node.mark = "not followed";
      continue;
    }
    const found: Edge[] = [];
    for (const overload of node.overloads) found.push(...(await edgesOf(overload)));
    const edges = inOrder(ctx, found).filter(({ symbol }) => {
      const why = whyHidden?.(symbol);
      if (why) remember(hidden, why, () => new Set()).add(overloadKey(symbol));
      return !why;
    });
    node.children = edges
      .slice(0, end - shown)
      .map((edge) => ({ ...edge, depth: node.depth + 1, number: shown++, children: [] }));
    cut += edges.length - node.children.length;
    if (node === root) direct = edges.length;
    for (const child of node.children.filter(
      ({ depth, symbol }) =>
        depth < maxDepth && symbol.kind !== "module" && !ctx.files.isLibrary((symbol.declaration ?? symbol.at).path),
    )) {
      if (seen.has(overloadKey(child.symbol))) child.mark = "listed above or below";
      else queue.push(child);
      seen.add(overloadKey(child.symbol));
    }
  }
  if (direct === 0 && hidden.size === 0) return [];
  // A later page repeats the rows that lead to its own.
  const flat = (node: Node): Node[] =>
    node.children.flatMap((child) => {
      const below = flat(child);
      return below.length > 0 || child.number >= (offset ?? 0) ? [child, ...below] : [];
    });
  const nodes = flat(root);
  const rows = paged(nodes, { limit: nodes.length, noun: "edges" }, (node) => [row(ctx, node)]);
  const next = `raise max_edges to unfold${offset === undefined ? "" : `, or pass offset ${end}`}.`;
  const unfollowed = queue.some((node) => node.mark === "not followed");
  return [
    `${title} ${direct}`,
    ...(nodes.length === 0 && shown > 0 ? [`offset ${offset} is past the last of ${shown} edges.`] : rows),
    ...(cut > 0 ? [`... +${cut} more edges; ${next}`] : unfollowed ? [`... some rows were not followed; ${next}`] : []),
    ...[...hidden].map(([why, symbols]) => `... +${symbols.size} ${why}.`),
  ];
}

/** One edge for all the overloads of a function, in the order of their calls, with tests last. */
function inOrder(ctx: Context, edges: Edge[]): (Edge & Pick<Node, "overloads">)[] {
  // An outline may list only the last overload. The others are known by being listed for the same call.
  const callOf = ({ symbol: { name, at }, sites: [site] }: Edge) => site && `${name} ${at.path} ${placeKey(site)}`;
  const keys = new Map(
    edges
      .toSorted((a, b) => Number(!!a.symbol.declared) - Number(!!b.symbol.declared))
      .map((edge) => [callOf(edge), overloadKey(edge.symbol)]),
  );
  const keyOf = (edge: Edge) =>
    (!edge.symbol.declared && callOf(edge) && keys.get(callOf(edge))) || overloadKey(edge.symbol);
  const merged = [...groupBy(edges, keyOf).values()].flatMap((group) => {
    const overloads = uniqueBy(
      group.map(({ symbol }) => symbol),
      symbolKey,
    ).sort((a, b) => comparePlaces(a.at, b.at));
    const symbol = overloads.find(({ declared }) => declared) ?? overloads[0];
    const sites = group.flatMap((edge) => edge.sites).sort(comparePlaces);
    return symbol ? { symbol, overloads, sites, path: (symbol.declaration ?? symbol.at).path } : [];
  });
  return testsLast(
    ctx,
    merged.sort((a, b) => comparePlaces(a.sites[0] ?? a.symbol.at, b.sites[0] ?? b.symbol.at)),
  );
}

function overloadKey(symbol: CodeSymbol): string {
  const { declared } = symbol;
  const mayBeOverloaded = declared && isCallable(declared) && isNamed(declared) && !declared.local;
  return mayBeOverloaded ? `${declared.path} ${qualifiedName(declared)}` : symbolKey(symbol);
}

/** A server's answer to a call or type hierarchy request. Nothing when none can say, so that the caller derives it. */
export async function askHierarchy<T>(
  ctx: Context,
  at: Place,
  prepare: string,
  method: string,
): Promise<T[] | null | undefined> {
  try {
    const { value: items, server } = await ctx.ask<object[] | null>(prepare, ctx.at(at));
    const [item] = items ?? [];
    return item && (await ctx.ask<T[] | null>(method, { file: at.path, params: { item } }, { server })).value;
  } catch (error) {
    if (isUnoffered(ctx, error) || isKind(error, "failed")) return undefined;
    throw error;
  }
}

/** Whether the method is one that the server lacks, or that tree-sitter lacks where it stands in for a server. */
export function isUnoffered(ctx: Context, error: unknown): boolean {
  return isKind(error, "unsupported") || (isKind(error, "unavailable") && ctx.isSyntactic());
}

/** The symbol that an item of a call or type hierarchy stands for. */
export async function symbolOfItem(ctx: Context, item: CallHierarchyItem, origin: string): Promise<CodeSymbol> {
  const place = {
    path: ctx.servers.pathOf(item.uri, origin),
    line: item.selectionRange.start.line,
    character: item.selectionRange.start.character,
  };
  const plain = {
    name: item.name,
    kind: kindName(item.kind),
    scope: [],
    at: place,
    declaration: place,
    declared: undefined,
    within: undefined,
  };
  if (plain.kind === "file" || plain.kind === "module") return topLevel(ctx, place.path);
  if (!ctx.files.readable(place.path) || (await ctx.servers.isCostly(place.path))) return plain;
  const symbol = await ctx.symbols.from(place, [place]);
  return symbol.declared ? symbol : { ...plain, name: ctx.symbols.nameAt(place) ?? item.name };
}

/** Stands for the code of a file that is in no function. */
export function topLevel(ctx: Context, file: string): CodeSymbol {
  const at = { path: file, line: 0, character: 0 };
  return {
    name: ctx.display(file),
    kind: "module",
    scope: [],
    at,
    declaration: at,
    declared: undefined,
    within: undefined,
  };
}

function row(ctx: Context, { symbol, sites, depth, mark }: Node): string {
  const [first] = sites;
  const subject =
    symbol.kind === "module" && first
      ? `${ctx.rows.handle(first)} top level — ${ctx.where(first)}`
      : `${ctx.handleOf(symbol)} ${ctx.rows.describe(symbol)}`;
  const lines = [...new Set(sites.map((site) => `L${site.line + 1}`))];
  const detail = first
    ? `at ${lines.slice(0, 6).join(",")}${lines.length > 6 ? ",..." : ""} ${ctx.excerpt(first)}`
    : ctx.excerpt(symbol.declaration ?? symbol.at);
  return `${"  ".repeat(depth)}${subject} — ${detail}${mark ? ` (${mark})` : ""}`;
}
