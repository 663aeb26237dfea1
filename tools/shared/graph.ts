import type { CallHierarchyItem } from "vscode-languageserver-protocol";
import {
  type CodeSymbol,
  type Context,
  comparePlaces,
  isKind,
  kindName,
  type Place,
  symbolKey,
} from "../../core/api/index.ts";
import { paged } from "./rows.ts";

export interface Edge {
  symbol: CodeSymbol;
  /** Where the call is written. */
  sites: Place[];
}

export interface Walk {
  title: string;
  maxDepth: number;
  maxEdges: number;
  edgesOf(symbol: CodeSymbol): Promise<Edge[]>;
}

interface Node extends Edge {
  depth: number;
  children: Node[];
  /** Its own edges are listed elsewhere, or were not looked for. */
  mark?: string;
}

export const GRAPH_LIMITS = {
  max_depth: { type: "integer", minimum: 1, maximum: 10, default: 1 },
  max_edges: { type: "integer", minimum: 1, default: 50 },
} as const;

/** Follows edges breadth first, so that a cut drops the farthest ones, and renders them as a tree. Empty when there are none. */
export async function walk(
  ctx: Context,
  start: CodeSymbol,
  { title, maxDepth, maxEdges, edgesOf }: Walk,
): Promise<string[]> {
  const root: Node = { symbol: start, sites: [], depth: 0, children: [] };
  const seen = new Set([symbolKey(start)]);
  const queue = [root];
  let [shown, cut] = [0, 0];
  for (const node of queue) {
    if (shown >= maxEdges) {
      node.mark = "not followed";
      continue;
    }
    const edges = (await edgesOf(node.symbol)).sort((a, b) =>
      comparePlaces(a.sites[0] ?? a.symbol.at, b.sites[0] ?? b.symbol.at),
    );
    node.children = edges.slice(0, maxEdges - shown).map((edge) => ({ ...edge, depth: node.depth + 1, children: [] }));
    shown += node.children.length;
    cut += edges.length - node.children.length;
    if (node === root) root.mark = String(edges.length);
    for (const child of node.children.filter(
      ({ depth, symbol }) =>
        depth < maxDepth && symbol.kind !== "module" && !ctx.files.isLibrary((symbol.declaration ?? symbol.at).path),
    )) {
      if (seen.has(symbolKey(child.symbol))) child.mark = "listed above or below";
      else queue.push(child);
      seen.add(symbolKey(child.symbol));
    }
  }
  if (root.children.length === 0) return [];
  const flat = (node: Node): Node[] => node.children.flatMap((child) => [child, ...flat(child)]);
  const rows = paged(flat(root), { limit: maxEdges, noun: "edges" }, (node) => [row(ctx, node)]);
  const unfollowed = queue.some((node) => node.mark === "not followed");
  const more =
    cut > 0
      ? [`... +${cut} more edges; raise max_edges to unfold.`]
      : unfollowed
        ? ["... some rows were not followed; raise max_edges to unfold."]
        : [];
  return [`${title} ${root.mark}`, ...rows, ...more];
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
