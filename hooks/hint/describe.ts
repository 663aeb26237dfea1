import path from "node:path";
import {
  type CodeSymbol,
  clip,
  counted,
  type HookContext,
  isInside,
  placeKey,
  qualifiedName,
  someOf,
  symbolKey,
  uniqueBy,
} from "../../core/api/index.ts";
import { implicitUses } from "../../tools/shared/implicit.ts";
import type { WordSearch } from "./searches.ts";

/** More would keep a server busy for an answer that nobody asked for. */
const MAX_FILES = 200;
const MAX_DECLARATIONS = 20;

/** What the word's matches are, in at most three lines. Nothing unless a warm server can say it in full. */
export async function describeMatches(ctx: HookContext, search: WordSearch): Promise<string | undefined> {
  const { word } = search;
  const paths = search.paths.map(ctx.files.realPath);
  const isSearched = ({ path }: { path: string }) => paths.some((one) => isInside(one, path));
  // A search from the home folder must not make the broker scan it.
  const isProject = ctx.isProjectFile(path.join(ctx.root, word));
  if (!isProject || !paths.some((one) => isInside(ctx.files.checkout(ctx.root), one))) return undefined;
  const files = (await ctx.search.files([word])).filter(({ ignored }) => !ignored);
  if (files.length > MAX_FILES || !files.some(isSearched)) return undefined;
  const warmth = await Promise.all(files.map(({ path }) => ctx.isWarm(path)));
  const warm = files.filter((_, index) => warmth[index]).map(({ path }) => path);
  if (!warm.some((path) => isSearched({ path }))) return undefined;
  const symbols = await declarationsOf(ctx, word, warm);
  const [symbol] = symbols;
  if (!symbol) return undefined;
  const lines = symbols.length > 1 ? several(ctx, word, symbols) : await single(ctx, symbol, paths);
  return ctx.isIncomplete() || ctx.isSyntactic() ? undefined : lines?.join("\n");
}

async function declarationsOf(ctx: HookContext, word: string, files: string[]): Promise<CodeSymbol[]> {
  const entries = await ctx.symbols.declaredIn(files, word, true);
  const named = entries.filter(({ name, local }) => name === word && !local);
  if (named.length > MAX_DECLARATIONS) return [];
  // An outline may also list imports and overloads, which lead to one symbol.
  return uniqueBy(await Promise.all(named.map(ctx.symbolAt)), symbolKey);
}

function several(ctx: HookContext, word: string, symbols: CodeSymbol[]): string[] {
  const places = symbols.map((symbol) => `${qualifiedName(symbol)} ${ctx.where(symbol.declaration ?? symbol.at)}`);
  return [
    `[hsp] ${word} has at least ${symbols.length} declarations: ${clip(someOf(places.sort(), 4), 400)}`,
    `lsp_grep with query ${word} groups the matches by the one that they mean.`,
  ];
}

async function single(ctx: HookContext, symbol: CodeSymbol, paths: string[]) {
  const { name, declaration } = symbol;
  if (!declaration || implicitUses(symbol, ctx)) return undefined;
  const [{ places, declarations, unresolved }, spellings] = await Promise.all([
    ctx.references(symbol),
    ctx.search.everywhere([name], ctx.root),
  ]);
  const matches = new Set(spellings.filter(({ path }) => paths.some((one) => isInside(one, path))).map(placeKey));
  const declaring = new Set([declaration, ...declarations].map(placeKey));
  const uses = places.filter((place) => !declaring.has(placeKey(place)) && !ctx.files.isLibrary(place.path));
  const [found, doubts] = [uses, unresolved].map((some) => some.filter((place) => matches.has(placeKey(place))).length);
  const unseen = uses.length - (found ?? 0);
  const scope = clip(
    someOf(
      paths.map((one) => (one === ctx.root ? "the workspace" : ctx.display(one))),
      3,
    ),
    200,
  );
  const counts = [
    `${found} of the ${counted(matches.size, "whole-word match", "whole-word matches")} in ${scope} ${found === 1 ? "is a use" : "are uses"} of it`,
    doubts && `${doubts} more may be`,
    unseen && `it has ${counted(unseen, "use")} elsewhere or under another name`,
  ];
  return [
    `[hsp] ${ctx.rows.describe(symbol)} — ${ctx.excerpt(declaration)}`,
    `${counts.filter(Boolean).join("; ")}.`,
    ...(uses.length + unresolved.length > 0
      ? [`lsp_refs with target ${ctx.where(declaration)}:C${declaration.character + 1} lists the uses.`]
      : []),
  ];
}
