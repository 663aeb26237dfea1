import { structuredPatch } from "diff";
import type { FileEdit, Leftover, PreviewOptions, Proposal } from "../api/edits.ts";
import { excerpt, where } from "../code/rows.ts";
import { errorRows, faultsOf } from "../edit/confirm.ts";
import { stageProposals } from "../edit/propose.ts";
import type { StagedEdit } from "../edit/stages.ts";
import { clip, counted, firstRows, groupBy } from "../model/lists.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { describeCaveat } from "./caveat-words.ts";

const DIFF_LENGTH = 6000;
const MAX_LINE_LENGTH = 160;
const MAX_DOUBT_ROWS = 40;
const MAX_MENTION_ROWS = 12;

/** Counts, new errors and doubts come first, and then as many changed lines as there is room for. */
export async function proposeAndPreview(
  call: ToolCall,
  given: Proposal | Proposal[],
  how: PreviewOptions = {},
): Promise<string> {
  const { id: stage, options } = await stageProposals(call, [given].flat(), how);
  const [isList, { offset }] = [Array.isArray(given), how];
  const rows = options.flatMap(({ proposal, plan, trial, staged }, index) => {
    call.incomplete(...trial.gaps);
    for (const limit of trial.limits)
      call.notes.add(`${describeCaveat(limit)}. lsp_confirm checks the written files, and can undo.`);
    const partly = trial.gaps.length + trial.limits.length > 0 ? ", but only in part" : "";
    const moves = plan.moves.map(({ from, to }) => `${call.display(from)} => ${call.display(to)}`);
    return [
      `${isList ? `index ${index}: ` : ""}${proposal.heading ?? proposal.title} — ${extent(plan.changes)}`,
      `new errors ${trial.errors.length} (${counted(trial.count, "file")} checked${partly})`,
      ...errorRows(call, trial.errors),
      ...leftoverRows(call, staged.leftovers, offset),
      ...(offset !== undefined
        ? []
        : [...firstRows(moves, 24, "moves"), ...diffRows(call, plan.changes, DIFF_LENGTH / options.length)]),
      confirmRow(staged, { stage, index: isList ? index : undefined }),
    ];
  });
  return rows.join("\n");
}

function leftoverRows(call: ToolCall, leftovers: Leftover[], offset: number | undefined): string[] {
  const numbered = leftovers.map((one, number) => ({ ...one, number }));
  const sharesLine = ({ path, line }: Leftover) =>
    leftovers.filter((one) => one.path === path && one.line === line).length > 1;
  const section = (isDoubt: boolean, room: number, heading: string, state: string) => {
    const all = numbered.filter((one) => one.isDoubt === isDoubt);
    const groups = [
      ...groupBy(
        all.filter(({ number }) => number >= (offset ?? 0)),
        ({ cause }) => cause,
      ),
    ];
    // The first page shows some of every cause, and a later one goes on in order.
    const rows = groups.flatMap(([cause, group], index) => {
      const share =
        offset !== undefined
          ? index === 0
            ? MAX_DOUBT_ROWS
            : 0
          : group[0]?.brief
            ? 0
            : Math.ceil(room / groups.length);
      const range = group.length > 1 ? ` (u${group[0]?.number}-u${group.at(-1)?.number})` : "";
      const rest = group[share] ? [`  ... +${group.length - share} more; pass offset ${group[share].number}.`] : [];
      const row = (one: (typeof group)[number]) =>
        `  (u${one.number}) ${where(call, one)}${sharesLine(one) ? `:C${one.character + 1}` : ""} ${excerpt(call, one)}${one.edit ? "" : " (by hand)"}`;
      return [` ${cause}${range}`, ...group.slice(0, share).map(row), ...rest];
    });
    return all.length > 0 ? [`${heading} ${all.length}: ${state}`, ...rows] : [];
  };
  return [
    ...section(true, MAX_DOUBT_ROWS, "unresolved", "not changed, and may have to be"),
    ...section(false, MAX_MENTION_ROWS, "leftover mentions", "not changed"),
  ];
}

function confirmRow(staged: StagedEdit, chosen: { stage: string; index: number | undefined }): string {
  const confirm = (more: object) => `lsp_confirm ${JSON.stringify({ ...chosen, ...more })}`;
  const doubts = staged.leftovers.filter(({ isDoubt }) => isDoubt);
  const faults = faultsOf(staged);
  if (doubts.length > 0)
    return `Nothing is written yet. Put each unresolved row in include (change it too) or skip (leave it), by handle, range, path glob or "unresolved" for all; the result is checked again: ${confirm({ include: "", skip: "", force: staged.incomplete || undefined })}`;
  return faults
    ? `Nothing is written yet. This preview ${faults}; to apply it all the same: ${confirm({ force: true })}`
    : `Nothing is written yet. To apply: ${confirm({})}`;
}

function extent(changes: FileEdit[]): string {
  const edited = changes.filter(({ before, after, splices }) => splices.length > 0 && before && after);
  const count = (test: (change: FileEdit) => unknown, verb: string) =>
    changes.some(test) ? [`${counted(changes.filter(test).length, "file")} ${verb}`] : [];
  const edits = edited.reduce((sum, { splices }) => sum + splices.length, 0);
  return [
    ...count(({ path, to, before, after }) => path !== to && (before || !after), "moved"),
    `${counted(edits, "edit")} in ${counted(edited.length, "file")}`,
    ...count(({ before, after }) => after && !before, "created"),
    ...count(({ before, after }) => before && !after, "deleted"),
  ].join(", ");
}

/** Files past the room are still named, as far as a second, smaller room goes. */
function diffRows(call: ToolCall, changes: FileEdit[], room: number): string[] {
  const shown = changes.filter(({ before, after, splices }) => splices.length > 0 || !before !== !after);
  const rows: string[] = [];
  let [length, next] = [0, 0];
  for (const change of shown) {
    if (length >= room) break;
    const { before, after, to } = change;
    const lines = after ? changedLines(change) : [];
    const fitting = lines.filter((line) => {
      length += line.length;
      return length < room + 500;
    });
    const rest = lines.length > fitting.length ? [`  ... +${lines.length - fitting.length} more changed lines`] : [];
    rows.push(`${call.display(to)}${!before ? " (new)" : !after ? " (deleted)" : ""}`, ...fitting, ...rest);
    length += to.length;
    next++;
  }
  const names = shown.slice(next).map(({ to }) => call.display(to));
  return names.length > 0
    ? [...rows, clip(`... +${counted(names.length, "more file")}: ${names.join(", ")}`, 2000)]
    : rows;
}

function changedLines({ before, after }: FileEdit): string[] {
  const plain = (text = "") => text.replace(/\r\n?/g, "\n");
  const { hunks } = structuredPatch("", "", plain(before?.text), plain(after?.text), "", "", { context: 0 });
  return hunks.flatMap(({ oldStart, newStart, lines }) => {
    const side = (sign: string) => lines.filter((line) => line[0] === sign).map((line) => line.slice(1));
    const [old, fresh] = [side("-"), side("+")];
    return [
      ...old.map((line, index) => `  L${oldStart + index} - ${around(line, fresh[index])}`),
      ...fresh.map((line, index) => `  L${newStart + index} + ${around(line, old[index])}`),
    ];
  });
}

/** Of a long line, the part where it first differs from the other. */
function around(line: string, other = ""): string {
  if (line.trim().length <= MAX_LINE_LENGTH) return line.trim();
  const differs = line.split("").findIndex((unit, index) => unit !== other[index]);
  const start = Math.max(0, differs - MAX_LINE_LENGTH / 4);
  return (start > 0 ? "…" : "") + clip(line.slice(start).trim(), MAX_LINE_LENGTH).toWellFormed();
}
