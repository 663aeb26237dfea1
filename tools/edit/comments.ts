import type { Node } from "web-tree-sitter";
import type { Context, Source } from "../../core/api/index.ts";
import { lineStart, startsLine } from "./spans.ts";

/** A comment that is about the file or a region of it, although no blank line parts it from the code below. */
const ABOUT_FILE =
  /^#!|copyright|licen[sc]e|spdx-|coding[:=]|@ts-(no)?check|@flow|@jsx|@file(overview)?\b|<reference |^\/\*\s*(eslint|global)|^\/[/*]!|^\W*(end)?region\b|^\W*(ruff|flake8|mypy|pyright|fmt):|eslint-enable|go:(build|generate)|^\W*[-=*#/]{8}/im;

/** Where the comment starts that ends at an offset. Nothing if none ends there. */
export type CommentFinder = (end: number) => number | undefined;

/** Where the comments start that stand right above an offset's line, or the offset if there are none. */
export function commentsAbove(source: Source, offset: number, commentEndingAt: CommentFinder): number {
  let start = offset;
  for (;;) {
    const end = source.text.slice(0, start).trimEnd().length;
    const isAdjacent = source.positionAt(start).line - source.positionAt(end).line <= 1;
    const from = end > 0 && isAdjacent ? commentEndingAt(end) : undefined;
    if (from === undefined || !startsLine(source, from)) return start;
    const comment = source.text.slice(from, end);
    // Only the head of a file has a licence. Further down, the word is a function's own business.
    if (
      ABOUT_FILE.test(
        source.positionAt(from).line < 5 ? comment : comment.replace(/copyright|licen[sc]e|[\r\n].*/gi, ""),
      )
    )
      return start;
    start = from;
  }
}

/** The end of an offset's line, if only a comma, a semicolon and a comment follow there. */
export function lineEndAfter(source: Source, offset: number, commentEndingAt: CommentFinder): number | undefined {
  const end = lineStart(source, offset) + source.line(source.positionAt(offset).line).length;
  const next = offset + (/^\s*[,;]?\s*/.exec(source.text.slice(offset, end))?.[0].length ?? 0);
  const trimmed = source.text.slice(0, end).trimEnd().length;
  return next === end || commentEndingAt(trimmed) === next ? end : undefined;
}

/** A text without the comments that it starts with. */
export function afterComments(ctx: Context, file: string, text: string): string {
  const rest = text.trimStart();
  for (const [open = "", close = "\n"] of commentTokens(ctx, file)) {
    if (!rest.startsWith(open)) continue;
    const end = rest.indexOf(close, open.length);
    return end < 0 ? "" : afterComments(ctx, file, rest.slice(end + close.length));
  }
  return rest;
}

/** What opens and what closes each kind of comment. */
function commentTokens(ctx: Context, file: string): string[][] {
  const { tokens, grammar } = ctx.files.route(file) ?? {};
  const line = grammar?.lineComment;
  const usual = line ? [line, ...(line === "//" ? ["/* */"] : [])] : ["//", "/* */", "#"];
  return (tokens?.comments ?? usual).map((pair) => pair.split(" "));
}

export function commentsInTree(root: Node): CommentFinder {
  return (end) => {
    let start: number | undefined;
    for (let node = root.descendantForIndex(end - 1, end); node; node = node.parent)
      if (node.type.includes("comment")) start = node.startIndex;
    return start;
  };
}

export function commentsByTokens(ctx: Context, source: Source): CommentFinder {
  const { path, text } = source;
  return (end) => {
    for (const [open = "", close] of commentTokens(ctx, path)) {
      const start = close ? text.lastIndexOf(open, end - close.length - 1) : text.indexOf(open, lineStart(source, end));
      if (start >= 0 && start < end && (!close || text.endsWith(close, end))) return start;
    }
    return undefined;
  };
}
