import { type Context, declaredNames, type ImportEdge, type Source, spelledWords } from "../../core/api/index.ts";

export function wordsIn(ctx: Context, source: Source): Set<string> {
  return spelledWords(source, ctx.search.words(source.path));
}

/** The top-level names of another file that a file spells, for languages whose imports do not list them. */
export function spelledNames(ctx: Context, source: Source, other: string): NonNullable<ImportEdge["names"]> {
  const declared = declaredNames(ctx.files.readable(other), ctx.files.route(other)?.conventions?.declares);
  const spelled = wordsIn(ctx, source);
  return [...declared.keys()].flatMap((name) => (spelled.has(name) ? { name, local: name } : []));
}

/** The line on which a file first spells a word. */
export function lineOfWord(ctx: Context, source: Source, word: string | undefined): number {
  return (word && ctx.search.inFile(source.path, word)[0]?.line) || 0;
}
