import type { TypeHierarchyItem } from "vscode-languageserver-protocol";
import {
  type CodeSymbol,
  type Context,
  defineTool,
  isType,
  type Place,
  placeKey,
  symbolKey,
  uniqueBy,
} from "../core/api/index.ts";
import { askHierarchy, GRAPH_LIMITS, symbolOfItem, walk } from "./shared/graph.ts";
import { directSubtypes, directSupertypes } from "./shared/hierarchy.ts";
import { none, unresolvedRows } from "./shared/rows.ts";
import { TARGET } from "./shared/target.ts";

const PREPARE = "textDocument/prepareTypeHierarchy";

export default defineTool({
  apiVersion: 1,
  description: "A type's supertypes and subtypes, as a tree. Example: target=Shape direction=sub",
  when: "what a class or interface extends, and what extends or implements it",
  effect: "read",
  needs: [PREPARE, "textDocument/references"],
  input: {
    type: "object",
    properties: {
      ...TARGET,
      direction: { type: "string", enum: ["super", "sub", "both"], default: "both" },
      ...GRAPH_LIMITS,
    },
  },
  async run({ direction, max_depth: maxDepth, max_edges: maxEdges, ...target }, ctx) {
    ctx.headline(direction === "super" ? "typeHierarchy/supertypes" : "typeHierarchy/subtypes");
    const symbol = await ctx.symbol(target, mayBeType);
    if (!mayBeType(symbol))
      throw ctx.error(
        `${ctx.rows.describe(symbol)} is not a type. Name a class, interface or struct; lsp_goto with mode type finds a value's.`,
        "usage",
      );
    const unresolved: Place[] = [];
    const lines = [ctx.rows.describe(symbol)];
    const walks = [
      { on: direction !== "sub", title: "supertypes", typesOf: (type: CodeSymbol) => supertypes(ctx, type) },
      { on: direction !== "super", title: "subtypes", typesOf: (type: CodeSymbol) => subtypes(ctx, type, unresolved) },
    ];
    for (const { title, typesOf } of walks.filter(({ on }) => on)) {
      const edgesOf = async (type: CodeSymbol) =>
        uniqueBy(await typesOf(type), symbolKey).map((found) => ({
          symbol: found,
          sites: [],
        }));
      const rows = await walk(ctx, symbol, { title, maxDepth, maxEdges, edgesOf });
      lines.push(...(rows.length > 0 ? rows : [none(ctx, title, symbol.name, title === "subtypes" ? unresolved : [])]));
    }
    return [...lines, ...unresolvedRows(ctx, uniqueBy(unresolved, placeKey))].join("\n");
  },
});

async function supertypes(ctx: Context, type: CodeSymbol): Promise<CodeSymbol[]> {
  const listed = await hierarchy(ctx, type.at, "typeHierarchy/supertypes");
  if (!listed) sayDerived(ctx, "textDocument/definition");
  return listed ?? directSupertypes(ctx, type);
}

/** Subtypes lie in any project that uses the type, and only a search for its references loads those. */
async function subtypes(ctx: Context, type: CodeSymbol, unresolved: Place[]): Promise<CodeSymbol[]> {
  const references = await ctx.references(type);
  unresolved.push(...references.unresolved);
  const listed = await hierarchy(ctx, type.at, "typeHierarchy/subtypes");
  if (!listed) sayDerived(ctx, "textDocument/references");
  // A server's list is evidence: some leave out whole folders that their references cover.
  const derived = await directSubtypes(ctx, type, references, !listed);
  return [...(listed ?? []), ...derived.map(({ symbol }) => symbol).filter(isType)];
}

/** Nothing when no server can say, so that the caller derives the answer. */
async function hierarchy(ctx: Context, at: Place, method: string): Promise<CodeSymbol[] | undefined> {
  const items = await askHierarchy<TypeHierarchyItem>(ctx, at, PREPARE, method);
  return items === undefined ? undefined : Promise.all((items ?? []).map((item) => symbolOfItem(ctx, item, at.path)));
}

function sayDerived(ctx: Context, method: string): void {
  ctx.headline(method);
  ctx.note("the hierarchy is derived from base lists, references and implementations.");
}

function mayBeType({ kind }: CodeSymbol): boolean {
  return !["function", "method", "field", "property", "parameter", "module"].includes(kind);
}
