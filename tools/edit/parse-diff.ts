import { parsePatch, type StructuredPatch } from "diff";
import { HspError, messageOf } from "../../core/api/index.ts";

const NUMBERS = /^@@+ *-(\d+)(?:,(\d+))? +\+\d+(?:,(\d+))?/;
const FILE_START = /^(diff -|Index: )/;

export interface Hunk {
  /** Each with its sign: a space, `-`, `+`, or `\` for the remark on a missing final newline. */
  lines: string[];
  /** The line of the old file at which its header says that it starts, from 0. */
  stated: number | undefined;
}

export type FileDiff = Omit<StructuredPatch, "hunks"> & { hunks: Hunk[] };

/** Reads a unified diff. Its hunks are counted afresh, since people and models get the headers wrong. */
export function parseDiff(text: string): FileDiff[] {
  if (/^\*\*\* (Begin Patch|(Update|Add|Delete) File:)/m.test(text))
    throw new HspError(
      "This is not a unified diff. Start each file with `--- a/path` and `+++ b/path`, and each hunk with `@@`.",
      "usage",
    );
  const lines = text.replace(/^\s*```\w*\r?\n([\s\S]*\n)```\s*$/, "$1").split(/\r?\n/);
  const endsHunk = (index: number) =>
    lines[index]?.startsWith("@@") ||
    FILE_START.test(lines[index] ?? "") ||
    (lines[index]?.startsWith("--- ") &&
      lines[index + 1]?.startsWith("+++ ") &&
      !/^[-+ ]/.test(lines[index + 2] ?? ""));
  const recounted: string[] = [];
  const stated: Hunk["stated"][] = [];
  for (let index = 0; index < lines.length; ) {
    const header = lines[index++] ?? "";
    if (!header.startsWith("@@")) {
      recounted.push(header);
      continue;
    }
    const first = index;
    while (index < lines.length && !endsHunk(index)) index++;
    const body = bodyOf(header, lines.slice(first, index));
    if (body.length === 0) continue;
    const [, start, length] = NUMBERS.exec(header) ?? [];
    // A hunk with no old lines names the line after which it goes.
    stated.push(start === undefined ? undefined : Number(start) - Number(length !== "0"));
    recounted.push(`@@ -1,${sideOf(body, "-").length} +1,${sideOf(body, "+").length} @@`, ...body);
  }
  try {
    return parsePatch(`${recounted.join("\n")}\n`)
      .map((file) => ({ ...file, hunks: file.hunks.map((hunk) => ({ lines: hunk.lines, stated: stated.shift() })) }))
      .filter((file) => file.oldFileName !== undefined || file.hunks.length > 0);
  } catch (error) {
    throw new HspError(
      `The patch is not a unified diff: ${messageOf(error)}. Correct that and send it again.`,
      "usage",
    );
  }
}

/** A hunk's lines before (`-`) or after (`+`) the change, without their signs. */
export function sideOf(lines: string[], sign: "-" | "+"): string[] {
  return lines.filter((line) => line[0] === sign || line[0] === " ").map((line) => line.slice(1));
}

/** A line with no sign is context that lost its space, unless the header's counts show that the hunk ended before it. */
function bodyOf(header: string, lines: string[]): string[] {
  const signed = lines.map((line) => (/^([-+ ]|\\ )/.test(line) ? line : ` ${line}`));
  const [numbers, , old = "1", fresh = "1"] = NUMBERS.exec(header) ?? [];
  // `git format-patch` ends with a signature: two dashes, and git's version.
  const signature = lines.findIndex((line, index) => line === "-- " && /^\d/.test(lines[index + 1] ?? ""));
  const end = signature < 0 ? lines.findLastIndex((line) => /^([-+ ]|\\ )/.test(line)) + 1 : signature;
  const counted = signed.slice(0, end);
  const missing = Number(old) - sideOf(counted, "-").length;
  const endsInContext = numbers && missing > 0 && missing === Number(fresh) - sideOf(counted, "+").length;
  return endsInContext && signature < 0
    ? signed.slice(0, Math.min(end + missing, lines.findLastIndex(Boolean) + 1))
    : counted;
}
