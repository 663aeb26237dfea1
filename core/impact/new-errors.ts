import { diffArrays, diffWordsWithSpace } from "diff";
import { type CheckedText, type Finding, severityOf } from "../api/impact.ts";
import { splicesOf } from "../code/text-edits.ts";
import { groupBy } from "../model/lists.ts";
import { Source } from "../model/source.ts";
import type { Splice } from "../model/splices.ts";

/**
 * The findings of `after` that `before` did not have. One that only moved to another line is old. With `keepsMeaning`,
 * so is one that stayed in its place under other words, as when it names a renamed symbol.
 */
export function newErrors(
  before: CheckedText | undefined,
  after: CheckedText,
  { keepsMeaning = false } = {},
): Finding[] {
  if (!before || before.findings.length === 0) return after.findings;
  const old = [...before.findings];
  const isSame = (one: Finding, other: Finding) =>
    one.range.start.line === other.range.start.line && wordsOf(one) === wordsOf(other) && before.text === after.text;
  const isInPlace = keepsMeaning ? samePlaceTest(before.text, after.text) : isSame;
  const rest = after.findings.filter((finding) => !takeFirst(old, (one) => isInPlace(one, finding)));
  if (old.length === 0 || rest.length === 0) return rest;
  const [oldLines, newLines] = [linesOf(before.text), linesOf(after.text)];
  const moved = lineMap(oldLines, newLines);
  const oldByWords = groupBy(old, wordsOf);
  return [...groupBy(rest, wordsOf)].flatMap(([words, findings]) => {
    const earlier = oldByWords.get(words) ?? [];
    const unmatched = findings.filter(
      ({ range }) => !takeFirst(earlier, (one) => moved.get(one.range.start.line) === range.start.line),
    );
    // An old finding may have gone along with a line that was edited or moved. One on a line that stayed was resolved.
    const texts = new Set(unmatched.map(({ range }) => newLines[range.start.line]));
    const wentAlong = ({ range: { start } }: Finding) => !moved.has(start.line) || texts.has(oldLines[start.line]);
    return unmatched.slice(earlier.filter(wentAlong).length);
  });
}

function wordsOf(finding: Finding): string {
  return `${severityOf(finding)} ${finding.code} ${finding.message.replace(/\bline \d+|:\d+(:\d+)?/g, "")}`;
}

/** Removes the first match, and says whether there was one. */
function takeFirst(findings: Finding[], matches: (finding: Finding) => boolean): boolean {
  const index = findings.findIndex(matches);
  return index >= 0 && findings.splice(index, 1).length > 0;
}

function linesOf(text: string): string[] {
  return text.split(/\r\n|\r|\n/);
}

/** For each line that an edit left alone, where it is now. */
function lineMap(before: string[], after: string[]): Map<number, number> {
  const map = new Map<number, number>();
  let [from, to] = [0, 0];
  for (const { added, removed, count } of diffArrays(before, after, { maxEditLength: 2000 }) ?? []) {
    if (!added && !removed) for (let offset = 0; offset < count; offset++) map.set(from + offset, to + offset);
    if (!added) from += count;
    if (!removed) to += count;
  }
  return map;
}

/** Tests whether a finding in the new text has the code of one in the old, and starts where that one's text went. */
function samePlaceTest(oldText: string, newText: string): (old: Finding, now: Finding) => boolean {
  const [before, after] = [new Source("", oldText), new Source("", newText)];
  const splices = difference(before, after);
  const shifted = (offset: number, passes: (splice: Splice) => boolean) =>
    splices.filter(passes).reduce((sum, { start, end, text }) => sum + text.length - (end - start), offset);
  return (old, now) => {
    if (old.code !== now.code) return false;
    const [start, end] = [before.offsetAt(old.range.start), before.offsetAt(old.range.end)];
    const offset = after.offsetAt(now.range.start);
    const first = shifted(start, (splice) => splice.end <= start && splice.start < start);
    const last = shifted(end, (splice) => splice.end <= end);
    return first <= offset && offset <= Math.max(first, last - 1);
  };
}

/** Word by word, so that a finding between two changes on one line can be followed. */
function difference(before: Source, after: Source): Splice[] {
  const range = { start: before.positionAt(0), end: before.positionAt(before.text.length) };
  return splicesOf(before, [{ range, newText: after.text }]).flatMap((splice) => {
    const parts = diffWordsWithSpace(before.text.slice(splice.start, splice.end), splice.text, { maxEditLength: 500 });
    let offset = splice.start;
    return (
      parts?.flatMap(({ added, removed, value }) => {
        const start = offset;
        if (!added) offset += value.length;
        return added || removed ? { start, end: offset, text: added ? value : "" } : [];
      }) ?? splice
    );
  });
}
