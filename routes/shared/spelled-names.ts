import { type Context, declaredNames, type ImportEdge, remember, type Source } from "../../core/api/index.ts";

const COMMENT = /^[ \t]*(\/\/.*|\/\*[\s*][\s\S]*?\*\/)/gm;

const words = new WeakMap<Source, Set<string>>();

/** The words of a file, but for those of the C-style comments that begin a line. */
export function wordsIn(ctx: Context, source: Source): Set<string> {
  return remember(words, source, () => new Set(ctx.search.words(source.path).inText(source.text.replace(COMMENT, ""))));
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
