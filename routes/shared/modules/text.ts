import { structuredPatch } from "diff";
import type { Position, TextEdit } from "vscode-languageserver-protocol";
import type { Node } from "web-tree-sitter";
import { type Span, type Splice, spliced } from "../../../core/api/index.ts";

/** Stands where lines were cut or put in, until `rewritten` has settled the blank lines there. No source text holds it. */
const SEAM = "\0";
const SEAM_WITH_BLANK_LINES = /(?<=^|\n)(?:[ \t]*\r?\n)*[ \t]*\0[\0 \t]*(?:\r?\n|$)(?:[\0 \t]*\r?\n)*(?:[\0 \t]*$)?/g;

/** Applies splices in any order. Where code was cut or put in, the widest of the gaps that meet is kept. */
export function rewritten(text: string, splices: Splice[]): string {
  const sorted = splices.toSorted((a, b) => a.start - b.start || a.end - b.end);
  const cuts = sorted.filter((one) => one.text === SEAM);
  const isCutAway = (one: Splice) =>
    cuts.some((other) => other.start < one.end && one.start < other.end && lengthOf(other) > lengthOf(one));
  const whole = spliced(
    text,
    sorted.filter((one) => !isCutAway(one)),
  );
  const settled = whole.replace(SEAM_WITH_BLANK_LINES, (run, offset: number) => {
    if (offset === 0 || offset + run.length === whole.length) return "";
    return run.split(/^.*\0.*\r?\n/m).reduce((widest, gap) => (gap.length > widest.length ? gap : widest));
  });
  return settled.replaceAll(SEAM, "");
}

/** The edits that turn a text into another, line by line. Line endings do not count as a difference. */
export function editsTo(text: string, newText: string): TextEdit[] {
  const options = { context: 0, stripTrailingCr: true };
  return structuredPatch("", "", text, newText, "", "", options).hunks.map(({ oldStart, oldLines, lines }) => {
    const [start, end] = [oldStart - 1, oldStart - 1 + oldLines].map((line) => ({ line, character: 0 })) as [
      Position,
      Position,
    ];
    const added = lines.flatMap((line, at) =>
      line[0] === "+" ? line.slice(1) + (lines[at + 1]?.[0] === "\\" ? "" : "\n") : [],
    );
    return { range: { start, end }, newText: added.join("") };
  });
}

export function cut({ start, end }: Span): Splice {
  return { start, end, text: SEAM };
}

/** Puts lines before the line that starts at an offset, with at least these blank lines above and below. */
export function inserted(text: string, offset: number, lines: string, above = "", below = ""): Splice {
  const opening = offset > 0 && text[offset - 1] !== "\n" ? "\n" : "";
  return { start: offset, end: offset, text: `${opening}${SEAM}\n${above}${lines}\n${below}${SEAM}\n` };
}

export function replaced({ start, end }: Span, text: string): Splice {
  return { start, end, text };
}

export function spanOf(node: Node): Span {
  return { start: node.startIndex, end: node.endIndex };
}

export function holds(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function textAt(text: string, { start, end }: Span): string {
  return text.slice(start, end);
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

export function nextLine(text: string, offset: number): number {
  return text.indexOf("\n", offset) + 1 || text.length;
}

export function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? "";
}

export function startsLine(text: string, offset: number): boolean {
  return text.slice(lineStart(text, offset), offset).trim() === "";
}

/** Comments about the whole file, which stay at its top even when code follows them directly. */
export const FILE_COMMENT =
  /^#!|^#.*coding[:=]|copyright|\blicen[sc]ed?\b|SPDX-|^\/\/\/\s*<reference|@(ts-(no)?check|jsx|flow|file|module|packageDocumentation|\w+-environment)\b|eslint-disable(?!-)|^#\s*(ruff|flake8|mypy|pyright|pylint):/i;

/**
 * A node with its decorators, the comments right above it and the one that ends its last line. A doc comment may stand
 * a line apart, but at the top of a file only if the others do too.
 */
export function withComments(text: string, node: Node): Span {
  let first = node;
  for (let above = first.previousSibling; above; above = first.previousSibling) {
    const blankLines = first.startPosition.row - above.endPosition.row - 1;
    const isDoc = first === node && /^\/\*\*[^*]/.test(above.text) && !/@(typedef|callback)\b/.test(above.text);
    const isOwn =
      above.type === "comment" &&
      startsLine(text, above.startIndex) &&
      (blankLines <= 0 ||
        (isDoc &&
          blankLines === 1 &&
          (!opensFile(above) || /\*\/\r?\n\r?\n(?!import)\w/.test(text.slice(node.endIndex))))) &&
      !(opensFile(above) && isAboutFile(above));
    if (!isOwn && above.type !== "decorator") break;
    first = above;
  }
  const rest = /^[ \t]*(;[ \t]*)?((#|\/\/)[^\r\n]*|\/\*.*?\*\/(?=[ \t]*\r?\n))?/.exec(text.slice(node.endIndex));
  return { start: first.startIndex, end: node.endIndex + (rest?.[0].length ?? 0) };
}

function opensFile(comment: Node): boolean {
  const above = comment.previousSibling;
  return above ? /comment|hash_bang/.test(above.type) && opensFile(above) : !comment.parent?.parent;
}

/** A licence of several line comments is one block. */
function isAboutFile(comment: Node): boolean {
  const above = comment.previousSibling;
  const continues =
    above?.endPosition.row === comment.startPosition.row - 1 && /copyright|licen[sc]e/i.test(above.text);
  return FILE_COMMENT.test(comment.text) || continues;
}

function lengthOf({ start, end }: Span): number {
  return end - start;
}
