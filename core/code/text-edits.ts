import { diffArrays } from "diff";
import type { TextEdit } from "vscode-languageserver-protocol";
import { HspError } from "../model/errors.ts";
import { uniqueBy } from "../model/lists.ts";
import { ODD_BREAKS, type Source } from "../model/source.ts";
import type { Splice } from "../model/splices.ts";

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
