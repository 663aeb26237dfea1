import { diffWordsWithSpace } from "diff";
import { diagnosticHandle } from "../code/anchors.ts";
import { diagnose, type Finding } from "../impact/diagnostics.ts";
import { groupBy, someOf } from "../model/lists.ts";
import { afterMoves, type Move } from "../model/moves.ts";
import type { Source } from "../model/source.ts";
import { type Splice, splicesOf } from "../model/splices.ts";
import { statOf } from "../os/disk.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { isChecked, newErrors } from "./check.ts";

/** How the errors and warnings on disk really changed. */
export interface Aftermath {
  checked: number;
  /** Each can be given a handle, which is anchored in the new text. */
  arisen: (Finding & { path: string; handle(): string })[];
  resolved: number;
}

type Survey = Map<string, { source: Source; findings: Finding[]; gaps: string[] } | undefined>;

/** The errors and warnings of the files that exist. A server that fails leaves a gap, and never stops the edit. */
export async function surveyOf(call: ToolCall, files: string[]): Promise<Survey> {
  const present = files.filter((file) => statOf(file) && isChecked(call, file) && call.readable(file));
  const survey: Survey = new Map(files.map((file) => [file, undefined]));
  for (const { path, findings, gaps } of await diagnose(call, present))
    survey.set(path, {
      source: call.source(path),
      findings: findings.filter(({ severity = 1 }) => severity <= 2),
      gaps,
    });
  return survey;
}

/** Compares a survey from before a transaction with one by a call that began after it. */
export async function aftermathOf(
  call: ToolCall,
  later: ToolCall,
  before: Survey,
  moves: Move[],
  refactors: boolean,
): Promise<Aftermath> {
  const after = await surveyOf(
    later,
    [...before.keys()].map((file) => afterMoves(moves, file)),
  );
  const result: Aftermath = { checked: 0, arisen: [], resolved: 0 };
  const gaps: { path: string; reason: string }[] = [];
  for (const [file, old] of before) {
    const path = afterMoves(moves, file);
    const now = after.get(path);
    if (!now) continue;
    const splices = old && old.findings.length > 0 ? difference(old.source, now.source) : [];
    const arisen = newErrors(
      { before: old?.source, after: now.source, splices },
      old?.findings ?? [],
      now.findings,
      refactors,
    );
    const reasons = new Set([...now.gaps, ...(arisen.length > 0 ? (old?.gaps ?? []) : [])]);
    gaps.push(...[...reasons].map((reason) => ({ path, reason })));
    for (const { server, ...diagnostic } of arisen) {
      const handle = () => {
        const text = diagnosticHandle(later, path, diagnostic, server);
        call.rows.push(...later.rows.splice(0));
        return text;
      };
      result.arisen.push({ ...diagnostic, server, path, handle });
    }
    result.checked++;
    if (now.gaps.length === 0) result.resolved += (old?.findings.length ?? 0) - (now.findings.length - arisen.length);
  }
  for (const caveat of later.caveats) call.caveats.add(caveat);
  for (const [reason, own] of groupBy(gaps, (gap) => gap.reason))
    call.caveats.add(
      `${someOf(
        own.map(({ path }) => call.display(path)),
        3,
      )} not fully checked: ${reason}`,
    );
  return result;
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
