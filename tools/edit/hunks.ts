import type { TextEdit } from "vscode-languageserver-protocol";
import { clip, HspError, type Source, someOf } from "../../core/api/index.ts";
import { type Hunk, sideOf } from "./parse-diff.ts";

/** Finds each hunk's place by its lines. The header's line number only chooses between places that fit. */
export function hunkEdits(source: Source, hunks: Hunk[], shownPath: string): TextEdit[] {
  const lines = linesOf(source);
  return hunks.flatMap((hunk, index) => {
    const refuse = (why: string) => new HspError(`Hunk ${index + 1} of ${shownPath} ${why} Nothing was staged.`);
    const clean = { ...hunk, lines: hunk.lines.map((line) => line.replace(/^(.)\uFEFF/, "$1")) };
    return editsAt(source, clean, placeOf(lines, clean, refuse));
  });
}

export function linesOf(source: Source): string[] {
  const lines = Array.from({ length: source.lineCount }, (_, line) => source.line(line));
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

/** Whether the hunk says that the old (`-`) or the new (`+`) text has no final newline. */
export function lacksNewline({ lines }: Hunk, sign: "-" | "+"): boolean {
  return lines.some((line, index) => line[0] === "\\" && [sign, " "].includes(lines[index - 1]?.[0] ?? ""));
}

function placeOf(lines: string[], hunk: Hunk, refuse: (why: string) => Error): number {
  const { stated } = hunk;
  const old = sideOf(hunk.lines, "-");
  if (old.length === 0) {
    if (lines.length === 0) return 0;
    if (stated !== undefined && stated >= 0 && stated <= lines.length) return stated;
    throw refuse("has no context and no line number within the file. Add the lines around it.");
  }
  const exact = startsOf(lines, old, (line) => line);
  const fits = exact.length > 0 ? exact : startsOf(lines, old, (line) => line.trimEnd());
  const [first] = fits;
  if (first === undefined) throw refuse(whyNot(lines, hunk));
  if (fits.length === 1) return first;
  if (stated !== undefined && fits.includes(stated)) return stated;
  const places = someOf(fits.map((line) => `L${line + 1}`));
  throw refuse(`fits in ${fits.length} places: ${places}. Add context, or put the right line in its @@ header.`);
}

function startsOf(lines: string[], wanted: string[], asCompared: (line: string) => string): number[] {
  const [have, want] = [lines.map(asCompared), wanted.map(asCompared)];
  return [...have.keys()].filter((start) => want.every((line, index) => have[start + index] === line));
}

/** Names the first line that differs, at the place where most lines agree. */
function whyNot(lines: string[], { lines: signed, stated = 0 }: Hunk): string {
  const [old, fresh] = [sideOf(signed, "-"), sideOf(signed, "+")];
  const [applied] = signed.some((line) => /^\+\s*\S/.test(line)) ? startsOf(lines, fresh, (line) => line) : [];
  if (applied !== undefined) return `does not fit: L${applied + 1} already reads as it would afterwards. Leave it out.`;
  const trimmed = lines.map((line) => line.trim());
  const wanted = old.map((line) => line.trim());
  const scored = trimmed.map((_, start) => ({
    start,
    score: wanted.filter((line, index) => line !== "" && trimmed[start + index] === line).length,
  }));
  const [best] = scored.sort((a, b) => b.score - a.score || Math.abs(a.start - stated) - Math.abs(b.start - stated));
  const start = best?.start ?? 0;
  const index = old.findIndex((line, at) => lines[start + at]?.trimEnd() !== line.trimEnd());
  const quote = (line: string | undefined) =>
    line === undefined ? "has ended" : `has ${JSON.stringify(clip(line, 200))}`;
  return `does not fit. At the nearest place, L${start + index + 1}, the patch ${quote(old[index])} and the file ${quote(lines[start + index])}. Read the file and correct the hunk.`;
}

/** One edit for each run of changed lines, so that context keeps its own bytes and hunks may share it. */
function editsAt(source: Source, hunk: Hunk, start: number): TextEdit[] {
  const runs: { first: number; next: number; added: string[] }[] = [];
  let line = start;
  for (const signed of hunk.lines.filter((one) => one[0] !== "\\")) {
    if (signed[0] !== " " && runs.at(-1)?.next !== line) runs.push({ first: line, next: line, added: [] });
    if (signed[0] !== "+") line++;
    const run = runs.at(-1);
    if (run && signed[0] === "+") run.added.push(signed.slice(1));
    if (run && signed[0] === "-") run.next = line;
  }
  const { text } = source;
  const isUnended = /[^\r\n]$/.test(text.slice(-1));
  const staysUnended = lacksNewline(hunk, "+") || (isUnended && !lacksNewline(hunk, "-"));
  return runs.map(({ first, next, added }) => {
    let [from, to] = [first, next].map((at) => source.offsetAt({ line: at, character: 0 })) as [number, number];
    let newText = added.map((one) => `${one}\n`).join("");
    if (to === text.length) {
      if (isUnended && from === to) newText = `\n${newText}`;
      if (staysUnended && !newText) from = text.slice(0, from).replace(/\r?\n$/, "").length;
      if (staysUnended) newText = newText.slice(0, -1);
    }
    return { range: { start: source.positionAt(from), end: source.positionAt(to) }, newText };
  });
}
