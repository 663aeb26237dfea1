import type { TextEdit } from "vscode-languageserver-protocol";
import { type Source, type Span, spliced } from "../../core/api/index.ts";
import { blankLines, type Extent, editOf, lineStart, spliceOf, startsLine } from "./spans.ts";

/** The text that belongs to the symbol alone. */
export function ownSpan(extent: Extent): Span {
  return extent.declarator ?? { start: extent.start, end: extent.lineEnd ?? extent.end };
}

/**
 * The edits that take declarations out of one file, and leave valid syntax and the usual blank lines. `others` are
 * further edits of the file, which may claim the same blank lines.
 */
export function removalEdits(source: Source, extents: Extent[], others: TextEdit[]): TextEdit[] {
  const runs: Extent[] = [];
  for (const extent of extents.toSorted((a, b) => a.start - b.start)) {
    const last = runs.at(-1);
    const isNext = last && !last.declarator && !extent.declarator && last.parent === extent.parent;
    if (isNext && !source.text.slice(ownSpan(last).end, extent.start).trim())
      runs[runs.length - 1] = {
        ...extent,
        start: last.start,
        hasPrevious: last.hasPrevious,
        commaBefore: last.commaBefore,
      };
    else runs.push(extent);
  }
  const cuts = [...runs.flatMap((run) => cutsOf(source, run)), ...others.map((edit) => spliceOf(source, edit))];
  const merged: typeof cuts = [];
  for (const cut of cuts.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && cut.start < last.end)
      Object.assign(last, { end: Math.max(last.end, cut.end), text: last.text + cut.text });
    else merged.push({ ...cut });
  }
  // Imports and a declaration that go together can leave blank lines at either end of the file.
  let text = spliced(source.text, merged);
  if (!/^\r?\n/.test(source.text)) text = text.replace(/^(\r?\n)+/, "");
  if (!/\n\r?\n$/.test(source.text)) text = text.replace(/(\r?\n)+$/, "$1");
  return [editOf(source, { start: 0, end: source.text.length }, text)];
}

function cutsOf(source: Source, extent: Extent): (Span & { text: string })[] {
  const { start, end, lineEnd, declarator, body, commaBefore } = extent;
  const cut = (from: number, to: number, text = "") => ({ start: from, end: to, text });
  if (declarator) return [{ ...withSeparator(source, declarator), text: "" }];
  if (body?.statements.every((offset) => start <= offset && offset < end))
    return [cut(start, lineEnd ?? end, body.filler)];
  if (lineEnd === undefined || !startsLine(source, start)) return [{ ...withSeparator(source, extent), text: "" }];

  const [first, last] = [source.positionAt(start).line, source.positionAt(lineEnd).line];
  const [above, below] = [blankLines(source, start, -1), blankLines(source, lineEnd, 1)];
  const startOf = (line: number) => source.offsetAt({ line, character: 0 });
  const isAtEnd = startOf(last + 1 + below) >= source.text.length;
  // At the edge of a body the outer gap stays, and between two neighbours the wider one.
  const keepsAbove =
    !isAtEnd && (extent.hasNext ? !extent.hasPrevious || above >= below : !extent.hasPrevious && above > below);
  const lines = keepsAbove
    ? cut(lineStart(source, start), startOf(last + 1 + below))
    : cut(startOf(first - above), startOf(last + 1));
  if (lineEnd === source.text.length) lines.start = source.text.slice(0, lines.start).trimEnd().length;
  // A list with no comma after its last item stays that way.
  const wasLast = extent.isListItem && !/^\s*,/.test(source.text.slice(end, lineEnd));
  return wasLast && commaBefore !== undefined ? [cut(commaBefore, commaBefore + 1), lines] : [lines];
}

/** With the comma after it, or else the one before it. */
function withSeparator({ text }: Source, { start, end }: Span): Span {
  const after = /^\s*,\s*/.exec(text.slice(end, end + 500))?.[0];
  if (after) return { start, end: end + after.length };
  const before = text.slice(Math.max(0, start - 500), start);
  const separator = /,\s*$/.exec(before)?.[0];
  if (separator) return { start: start - separator.length, end };
  const [spaces = ""] = /^[ \t]*(?=\S)/.exec(text.slice(end, end + 500)) ?? [];
  return spaces
    ? { start, end: end + spaces.length }
    : { start: start - (/[ \t]*$/.exec(before)?.[0].length ?? 0), end };
}
