import { isUtf8 } from "node:buffer";
import { diffArrays } from "diff";
import type { TextEdit } from "vscode-languageserver-protocol";
import { HspError } from "./errors.ts";
import { uniqueBy } from "./lists.ts";
import { ODD_BREAKS, type Source } from "./source.ts";

/** A replacement of the text between two UTF-16 offsets. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

/**
 * A server's edits as the least replacements that have the same effect, in order. All count from the original text.
 * An edit that was sent twice counts once, and new lines take the ending of the line where they go.
 */
export function splicesOf(source: Source, edits: TextEdit[]): Splice[] {
  const all = edits.map(({ range, newText }) => ({
    start: offsetIn(source, range.start),
    end: offsetIn(source, range.end),
    text: newText,
  }));
  // Insertions at one place keep their order, and there a repeated bracket or line break is meant.
  const key = (splice: Splice) =>
    splice.start === splice.end && !/[\p{L}\p{N}]/u.test(splice.text) ? splice : JSON.stringify(splice);
  const sorted = uniqueBy(all, key).sort((a, b) => a.start - b.start || a.end - b.end);
  for (const [index, { start, end }] of sorted.entries()) {
    const line = source.positionAt(start).line + 1;
    if (start < (sorted[index - 1]?.end ?? 0)) throw new HspError(`two edits overlap on line ${line}`);
    if (end < start || splitsPair(source.text, start) || splitsPair(source.text, end))
      throw new HspError(`an edit on line ${line} does not fit the text`);
  }
  return sorted.flatMap((splice) => narrowed(source.text, splice));
}

export function spliced(text: string, splices: Splice[]): string {
  const parts = splices.map((splice, index) => text.slice(splices[index - 1]?.end ?? 0, splice.start) + splice.text);
  return parts.join("") + text.slice(splices.at(-1)?.end ?? 0);
}

/** The same on the file's bytes, of which all outside the splices stay, even those that are not UTF-8. */
export function splicedBytes(bytes: Buffer, source: Source, splices: Splice[]): Buffer {
  const mark = source.hasBom ? "\uFEFF" : "";
  if (isUtf8(bytes)) return Buffer.from(mark + spliced(source.text, splices));
  if (splices.some(({ start, end, text }) => /[^\0-\x7f]/.test(text + source.text.slice(start, end))))
    throw new HspError("it is not UTF-8, and the edit involves characters beyond ASCII; convert it to UTF-8 first");
  // Decoding keeps each ASCII byte as one character, so the two texts agree on the order of those.
  const raw = bytes.toString("latin1");
  const asciiAt = [...raw.matchAll(/[\0-\x7f]/g)].map((match) => match.index);
  const rawOffset = (offset: number) => {
    const before = source.text.slice(0, offset).replace(/[^\0-\x7f]/g, "").length;
    if (!(source.text.charCodeAt(offset) > 0x7f)) return asciiAt[before] ?? raw.length;
    if (offset === 0) return Buffer.byteLength(mark);
    if (source.text.charCodeAt(offset - 1) <= 0x7f) return (asciiAt[before - 1] ?? 0) + 1;
    throw new HspError("it is not UTF-8, and an edit falls between two such characters; convert it to UTF-8 first");
  };
  const moved = splices.map(({ start, end, text }) => ({ start: rawOffset(start), end: rawOffset(end), text }));
  return Buffer.from(spliced(raw, moved), "latin1");
}

/** The splices that turn the new text back into the old. Their offsets say where the new text lies. */
export function inverted(text: string, splices: Splice[]): Splice[] {
  let shift = 0;
  return splices.map((splice) => {
    const start = splice.start + shift;
    shift += splice.text.length - (splice.end - splice.start);
    return { start, end: start + splice.text.length, text: text.slice(splice.start, splice.end) };
  });
}

/** Whether a splice lies in or right beside the text between two offsets. */
export function touches(splices: Splice[], start: number, end: number): boolean {
  return splices.some((splice) => splice.start <= end && start <= splice.end);
}

/** A column past the end of its line means the end of the line, before its ending. */
function offsetIn(source: Source, { line, character }: TextEdit["range"]["start"]): number {
  return source.offsetAt({ line, character: Math.min(character, source.line(line).length) });
}

function splitsPair(text: string, offset: number): boolean {
  return offset > 0 && (text.codePointAt(offset - 1) ?? 0) > 0xffff;
}

/** Some servers replace a whole file to change one word, and give all its lines one kind of ending as they do. */
function narrowed(text: string, { start, end, text: replacement }: Splice): Splice[] {
  const linesOf = (part: string) => part.match(/[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+/g) ?? [];
  const old = linesOf(text.slice(start, end));
  const fresh = linesOf(replacement);
  const asSeen = (line: string) => line.replace(ODD_BREAKS, " ").replace(/\r\n?$/, "\n");
  const parts = diffArrays(old.map(asSeen), fresh.map(asSeen));
  const hunks: { start: number; old: string[]; fresh: string[] }[] = [];
  let offset = start;
  for (const [index, { added, removed, count }] of parts.entries()) {
    const [gone, come] = [added ? [] : old.splice(0, count), removed ? [] : fresh.splice(0, count)];
    const previous = parts[index - 1];
    if (previous?.removed && added) hunks.at(-1)?.fresh.push(...come);
    else if (added || removed) hunks.push({ start: offset, old: gone, fresh: come });
    offset += gone.join("").length;
  }
  return hunks.flatMap((hunk) => {
    if (hunk.old.length !== hunk.fresh.length) return trimmed(text, hunk.start, hunk.old.join(""), hunk.fresh.join(""));
    let at = hunk.start;
    return hunk.old.flatMap((line, index) => {
      at += line.length;
      return trimmed(text, at - line.length, line, hunk.fresh[index] ?? "");
    });
  });
}

function trimmed(text: string, start: number, old: string, replacement: string): Splice[] {
  const units = (part: string) => part.match(/\r\n|[\s\S]/gu) ?? [];
  const [before, after] = [units(old), units(replacement.replace(/\r\n|\r|\n/g, () => endingAt(text, start)))];
  const same = (a = "", b = "") => a === b || a.replace(ODD_BREAKS, " ") === b;
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && same(before[head], after[head])) head++;
  while (head + tail < shortest && same(before.at(-1 - tail), after.at(-1 - tail))) tail++;
  if (head + tail === before.length && before.length === after.length) return [];
  const offsetOf = (count: number) => start + before.slice(0, count).join("").length;
  return [
    {
      start: offsetOf(head),
      end: offsetOf(before.length - tail),
      text: after.slice(head, after.length - tail).join(""),
    },
  ];
}

/** The last line may have no ending, and then takes that of the line before it. */
function endingAt(text: string, offset: number): string {
  return /\r\n|\r|\n/.exec(text.slice(offset))?.[0] ?? /(\r\n|\r|\n)[^\r\n]*$/.exec(text)?.[1] ?? "\n";
}
