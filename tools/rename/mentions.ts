import { type CodeSymbol, type Context, type Doubt, isCode, type Place } from "../../core/api/index.ts";
import { isGenerated, isHistory } from "../edits/file-kinds.ts";
import { isCodeFile } from "../edits/planned.ts";

/**
 * Says which mentions mean the symbol, as against the same word in a sentence or a namesake. One does if it is written
 * as code is, and nothing says that it belongs to something else.
 */
export async function classifyMentions(
  ctx: Context,
  symbol: CodeSymbol,
  places: Place[],
  edited: Set<string>,
): Promise<(Doubt & { meansSymbol: boolean })[]> {
  const { name, scope, at, declared } = symbol;
  const owners = [
    ...scope.slice(-1),
    ...(scope.length === 0 ? ctx.display(at.path).split(/[/.]/) : ["self", "this", "cls"]),
  ];
  const isNoWord = /[_\d$]|\p{Ll}\p{Lu}/u.test(name);
  const hasNamesakes = places.length > 0 && (await hasNamesakesIn(ctx, symbol, edited));
  const mentions = await ctx.syntax.withRoles(places.filter((place) => !isGenerated(ctx, place)));
  return mentions.map(({ role, ...place }) => {
    const text = ctx.source(place.path).line(place.line);
    const [before, after] = [text.slice(0, place.character), text.slice(place.character + name.length)];
    const [, qualifier] = /([\p{L}\p{N}_]+)(?:\.|::|#)$/u.exec(before) ?? [];
    const isPath = /[/\\-]$/.test(before) || /^([/\\-]|\.[a-z]{1,4}\b(?!\())/.test(after);
    const isMarked =
      before.split("`").length % 2 === 0 ||
      /(\{@link\s+|[@:]param\s+(\{.*\}\s*)?|\[|cref=")$/.test(before) ||
      after.startsWith("(");
    const isOwnComment =
      place.path === at.path && declared && Math.abs(place.line - at.line) <= 1 && /^\s*\W+\s*$/.test(before);
    const isInReach = edited.has(place.path) || (!hasNamesakes && !symbol.within);
    // A string in code is the program's data, unless it stands on lines of its own as a docstring does.
    const isData =
      role === "string" &&
      isCodeFile(ctx, place.path) &&
      /["'`]/.test(before.replace(/^\s*r?("""|''')|`[^`]*`|`+[^`]*$/g, ""));
    const looksLikeIt = qualifier
      ? owners.includes(qualifier) || (scope.length > 0 && isInReach && isNoWord)
      : isInReach && (isNoWord || isMarked || isOwnComment);
    const isPast = isHistory(ctx, place.path);
    const meansSymbol = Boolean(looksLikeIt) && !isPath && !isData && !isPast;
    return {
      ...place,
      meansSymbol,
      cause: isPast
        ? "in a changelog"
        : meansSymbol
          ? "likely about this symbol; mentions=true rewrites these"
          : "the same word",
    };
  });
}

/** Whether a file that the rename leaves alone has code that spells the name. */
async function hasNamesakesIn(ctx: Context, { name, at }: CodeSymbol, edited: Set<string>): Promise<boolean> {
  const files = await ctx.search.files([name], {
    near: at.path,
    inRoute: (route) => route === ctx.files.route(at.path),
  });
  const hits = files.flatMap(({ path, ignored }) => (ignored || edited.has(path) ? [] : ctx.search.inFile(path, name)));
  return (await ctx.syntax.withRoles(hits)).some(isCode);
}
