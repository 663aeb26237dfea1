import { diffArrays } from "diff";
import { groupBy } from "../model/lists.ts";
import type { Finding } from "./diagnostics.ts";

/** A file's text and what was reported for it. */
export interface Checked {
  text: string;
  findings: Finding[];
}

/**
 * The findings of `after` that `before` did not have. One that only moved to another line is old, and so is one
 * whose message differs only as `respell` says, for example by a renamed symbol.
 */
export function introduced(
  before: Checked,
  after: Checked,
  respell: (message: string) => string = (message) => message,
): Finding[] {
  const identity = (finding: Finding, message: string) =>
    `${finding.severity ?? 1} ${finding.code} ${message.replace(/\bline \d+|:\d+(:\d+)?/g, "")}`;
  const old = groupBy(before.findings, (finding) => identity(finding, respell(finding.message)));
  const oldLines = lines(before.text);
  const newLines = after.text === before.text ? oldLines : lines(after.text);
  const moved = before.findings.length > 0 ? lineMap(oldLines, newLines) : () => undefined;
  return [...groupBy(after.findings, (finding) => identity(finding, respell(finding.message)))].flatMap(
    ([key, findings]) => {
      const earlier = [...(old.get(key) ?? [])];
      const unmatched = findings.filter((finding) => {
        const index = earlier.findIndex((one) => moved(one.range.start.line) === finding.range.start.line);
        return index < 0 || earlier.splice(index, 1).length === 0;
      });
      // An old finding may have gone along with a line that was edited or moved. One on a line that stayed was resolved.
      const texts = new Set(unmatched.map((finding) => newLines[finding.range.start.line]));
      const isTwin = (one: Finding) => texts.has(oldLines[one.range.start.line]);
      return unmatched.slice(earlier.filter((one) => moved(one.range.start.line) === undefined || isTwin(one)).length);
    },
  );
}

function lines(text: string): string[] {
  return text.split(text.includes("\r") ? /\r\n|\r|\n/ : "\n");
}

/** For each line that an edit left alone, where it is now. */
function lineMap(before: string[], after: string[]): (line: number) => number | undefined {
  if (before === after) return (line) => line;
  const map = new Map<number, number>();
  let [from, to] = [0, 0];
  for (const { added, removed, count } of diffArrays(before, after, { maxEditLength: 2000 }) ?? []) {
    if (!added && !removed) for (let offset = 0; offset < count; offset++) map.set(from + offset, to + offset);
    if (!added) from += count;
    if (!removed) to += count;
  }
  return (line) => map.get(line);
}
