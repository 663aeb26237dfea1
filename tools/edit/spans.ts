import type { TextEdit } from "vscode-languageserver-protocol";
import { type Place, type Source, type Span, type Splice, spliced } from "../../core/api/index.ts";

/**
 * Where a declaration lies, as offsets in this order: `start` (its comments), `decorators`, `head` (`export`),
 * `afterExport` (`const`), `own` (its name, or its own keyword), `value`, `end`, `lineEnd`. A part that it lacks is empty.
 */
export interface Extent extends Span {
  path: string;
  decorators: number;
  head: number;
  afterExport: number;
  own: number;
  /** Where the function starts, if it is declared by an assignment to a property. */
  value?: number;
  /** Where its code ends, if documentation follows that before `end`. */
  codeEnd?: number;
  /** Past a comma and a comment that follow it, if nothing else does on that line. */
  lineEnd: number | undefined;
  /** Its own part of a statement that declares several names. */
  declarator?: Span;
  /** The same for all declarations in one body. */
  parent: number;
  hasPrevious: boolean;
  hasNext: boolean;
  /** Commas part it from its neighbours. */
  isListItem: boolean;
  /** The comma after the item before it. */
  commaBefore?: number;
  isOverload?: boolean;
  /** The values of the members after it follow from its place. */
  isPositional?: boolean;
  /** The blank lines that the language puts around a function here. */
  blockGap: number;
  /** The body around it, if that may not be empty: what stands for nothing, and where its statements start. */
  body?: { filler: string; statements: number[] };
}

export function editOf(source: Source, { start, end }: Span, newText: string): TextEdit {
  return { range: { start: source.positionAt(start), end: source.positionAt(end) }, newText };
}

export function spliceOf(source: Source, { range, newText }: TextEdit): Splice {
  return { start: source.offsetAt(range.start), end: source.offsetAt(range.end), text: newText };
}

export function textAfter(source: Source, edits: TextEdit[]): string {
  return spliced(
    source.text,
    edits.map((edit) => spliceOf(source, edit)).sort((a, b) => a.start - b.start),
  );
}

export function covers(source: Source, { start, end }: Span, place: Place): boolean {
  return place.path === source.path && start <= source.offsetAt(place) && source.offsetAt(place) < end;
}

export function lineStart(source: Source, offset: number): number {
  return source.offsetAt({ line: source.positionAt(offset).line, character: 0 });
}

export function startsLine(source: Source, offset: number): boolean {
  return source.text.slice(lineStart(source, offset), offset).trim() === "";
}

export function indentAt(source: Source, offset: number): string {
  return /^[ \t]*/.exec(source.line(source.positionAt(offset).line))?.[0] ?? "";
}

/** The number of blank lines right above (-1) or below (1) the line of an offset. */
export function blankLines(source: Source, offset: number, step: -1 | 1): number {
  const isBlank = (line: number) =>
    line >= 0 && source.offsetAt({ line, character: 0 }) < source.text.length && source.line(line).trim() === "";
  const { line } = source.positionAt(offset);
  let count = 0;
  while (isBlank(line + step * (count + 1))) count++;
  return count;
}
