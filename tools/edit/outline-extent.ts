import { type Context, comparePositions, type Declared } from "../../core/api/index.ts";
import { commentsAbove, commentsByTokens, lineEndAfter } from "./comments.ts";
import { type Extent, lineStart } from "./spans.ts";

/** Attributes, as most languages write them on a line of their own. */
const DECORATOR_LINE = /^\s*(@[\w.:]+(\(.*\))?|#?\[.*\])\s*$/;

/**
 * A declaration's extent where no query describes the language: the server's range, with the words before it on its
 * line. Nothing if that range leaves a part of the line out, as it does where a server gives just the name.
 */
export async function outlineExtent(ctx: Context, declared: Declared): Promise<Extent | undefined> {
  const { path, range, parent } = declared;
  const source = ctx.source(path);
  const { text } = source;
  const given = source.offsetAt(range.start);
  const first = given + text.slice(given).search(/\S|$/);
  const last = text.slice(0, source.offsetAt(range.end)).trimEnd().length;
  const end = text[last] === ";" ? last + 1 : text[last - 1] === "," ? last - 1 : last;
  const before = text.slice(lineStart(source, first), first);
  const comments = commentsByTokens(ctx, source);
  const lineEnd = lineEndAfter(source, end, comments);
  if (lineEnd === undefined || /[^\p{L}\s$]/u.test(before)) return undefined;
  const isListItem = text[end] === "," || text.slice(0, first).trimEnd().endsWith(",");
  if (isListItem && before.trim()) return undefined;

  const indented = (line: number) => source.offsetAt({ line, character: source.line(line).search(/\S|$/) });
  let top = declared.line;
  while (top > source.positionAt(first).line && !isPreamble(source.line(top - 1))) top--;
  const head = indented(top);
  let line = source.positionAt(first).line;
  while (line > 0 && DECORATOR_LINE.test(source.line(line - 1))) line--;
  const start = commentsAbove(source, indented(line), comments);
  // Some servers' ranges take in the comments.
  while (line < top && !DECORATOR_LINE.test(source.line(line))) line++;
  const siblings = parent?.children ?? (await ctx.outline(path)).filter((one) => !one.parent);
  return {
    path,
    start,
    decorators: indented(line),
    head,
    afterExport: head + (/^export\s+(default\s+)?/.exec(text.slice(head, end))?.[0].length ?? 0),
    own: Math.max(head, first),
    end,
    lineEnd,
    parent: parent ? source.offsetAt(parent) : -1,
    hasPrevious: siblings.some((one) => comparePositions(one, range.start) < 0),
    hasNext: siblings.some((one) => comparePositions(one, range.end) >= 0),
    isListItem,
    blockGap: 1,
  };
}

function isPreamble(line: string): boolean {
  return DECORATOR_LINE.test(line) || /^\s*[^\p{L}\s]/u.test(line);
}
