import type { EditResult } from "../api/edits.ts";
import { type CheckedText, distinctFindings, severityOf } from "../api/impact.ts";
import { diagnosticHandle } from "../code/anchors.ts";
import { diagnose } from "../impact/diagnostics.ts";
import { newErrors } from "../impact/new-errors.ts";
import { type Caveat, skippedFiles } from "../model/caveats.ts";
import { afterMoves, type Move } from "../model/moves.ts";
import type { ToolCall } from "../session/tool-call.ts";
import type { StagedEdit } from "./stages.ts";

/** By file, its errors and warnings. Nothing for a file that does not exist or is not code. */
type Survey = Map<string, (CheckedText & { gaps: Caveat[] }) | undefined>;

/** A server that fails leaves a gap, and never stops the edit. */
export async function surveyOf(call: ToolCall, files: string[]): Promise<Survey> {
  const present = files.filter((file) => call.isCode(file) && call.readable(file));
  const survey: Survey = new Map(files.map((file) => [file, undefined]));
  for (const { path, findings, gaps } of await diagnose(call, present))
    survey.set(path, { text: call.source(path).text, findings: findings.filter((one) => severityOf(one) <= 2), gaps });
  return survey;
}

/** Compares a survey from before a transaction with the files as it has left them. */
export async function resultOf(call: ToolCall, before: Survey, staged: StagedEdit, moves: Move[]): Promise<EditResult> {
  const later = call.later();
  const after = await surveyOf(
    later,
    [...before.keys()].map((file) => afterMoves(moves, file)),
  );
  const result: EditResult = { title: staged.title, files: staged.files, checked: 0, arisen: [], resolved: 0 };
  const gaps: { file: string; cause: Caveat }[] = [];
  for (const [file, old] of before) {
    const path = afterMoves(moves, file);
    const now = after.get(path);
    if (!now) continue;
    const origin = path === staged.carries?.to ? before.get(staged.carries.from) : undefined;
    const arisen = newErrors(origin, { ...now, findings: newErrors(old, now, staged) });
    for (const cause of [...now.gaps, ...(arisen.length > 0 ? (old?.gaps ?? []) : [])])
      gaps.push({ file: call.display(path), cause });
    for (const finding of distinctFindings(arisen)) {
      const handle = () => {
        const text = diagnosticHandle(later, path, finding);
        call.rows.push(...later.rows.splice(0));
        return text;
      };
      result.arisen.push({ ...finding, path, handle });
    }
    result.checked++;
    if (now.gaps.length === 0) result.resolved += (old?.findings.length ?? 0) - (now.findings.length - arisen.length);
  }
  call.incomplete(...later.caveats, ...skippedFiles(gaps, "not fully checked"));
  return result;
}
