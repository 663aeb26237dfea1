import { structuredPatch } from "diff";
import { type Change, type Context, counted, type EditDraft, type Place, uniqueBy } from "../../core/api/index.ts";
import { findingText } from "./findings.ts";
import { clip, underFile } from "./rows.ts";

const DIFF_LENGTH = 6000;
const MAX_LINE_LENGTH = 160;
const MAX_ROWS = 12;
/** Nobody mends a source map or a bundle by hand. */
const GENERATED_LINE_LENGTH = 1000;

/** Stages one edit and shows it. `unresolved` says what its places of that name are. */
export async function preview(ctx: Context, draft: EditDraft, heading: string, unresolved: string): Promise<string> {
  const stage = await ctx.edits.stage(JSON.stringify(draft.recipe), [draft]);
  const mentions = draft.mentions.filter(
    ({ path, line }) => ctx.source(path).line(line).length < GENERATED_LINE_LENGTH,
  );
  const body = previewRows(ctx, draft, DIFF_LENGTH);
  if (draft.unresolved.length > 0)
    ctx.incomplete(`${counted(draft.unresolved.length, "place")} listed under unresolved may break`);
  return [
    `${heading} — ${extent(draft)}`,
    ...body,
    ...placeRows(ctx, draft.unresolved, `unresolved ${draft.unresolved.length}: ${unresolved}`),
    ...placeRows(ctx, mentions, `leftover mentions ${mentions.length}: not changed`),
    confirmRow(stage, ctx.edits.doubts(draft)),
  ].join("\n");
}

/** The changed lines, and then the verdict of the trial. */
export function previewRows(ctx: Context, { plan, check }: EditDraft, room: number): string[] {
  for (const gap of check.gaps) ctx.incomplete(gap);
  for (const limit of check.limits) ctx.note(`${limit}. lsp_confirm checks the written files, and can undo.`);
  const moves = plan.moves.map(({ from, to }) => `${ctx.display(from)} => ${ctx.display(to)}`);
  const partly = check.gaps.length + check.limits.length > 0 ? ", but only in part" : "";
  const errors = check.errors
    .slice(0, MAX_ROWS)
    .flatMap((error, index) => underFile(ctx, error, check.errors[index - 1], findingText(error)));
  return [
    ...cut(moves, MAX_ROWS * 2, "moves"),
    ...diffRows(ctx, plan.changes, room),
    `new errors ${check.errors.length} (${counted(check.files.length, "file")} checked${partly})`,
    ...errors,
    ...(check.errors.length > MAX_ROWS ? [`... +${check.errors.length - MAX_ROWS} more errors`] : []),
  ];
}

export function extent({ plan: { changes } }: EditDraft): string {
  const edited = changes.filter(({ before, after, splices }) => splices.length > 0 && before && after);
  const count = (test: (change: Change) => unknown, verb: string) =>
    changes.some(test) ? [`${counted(changes.filter(test).length, "file")} ${verb}`] : [];
  const edits = edited.reduce((sum, { splices }) => sum + splices.length, 0);
  return [
    ...count(({ path, to, before, after }) => path !== to && (before || !after), "moved"),
    `${counted(edits, "edit")} in ${counted(edited.length, "file")}`,
    ...count(({ before, after }) => after && !before, "created"),
    ...count(({ before, after }) => before && !after, "deleted"),
  ].join(", ");
}

export function confirmRow(stage: string, doubts: string[], index?: number): string {
  const call = `lsp_confirm ${JSON.stringify({ stage, index, force: doubts.length > 0 || undefined })}`;
  return doubts.length > 0
    ? `Nothing is written yet. This preview ${doubts.join(" and ")}; to apply it all the same: ${call}`
    : `Nothing is written yet. To apply: ${call}`;
}

/** Files past the room are still named, as far as a second, smaller room goes. */
function diffRows(ctx: Context, changes: Change[], room: number): string[] {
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
    rows.push(`${ctx.display(to)}${!before ? " (new)" : !after ? " (deleted)" : ""}`, ...fitting, ...rest);
    length += to.length;
    next++;
  }
  const names = shown.slice(next).map(({ to }) => ctx.display(to));
  return names.length > 0
    ? [...rows, clip(`... +${counted(names.length, "more file")}: ${names.join(", ")}`, 2000)]
    : rows;
}

function changedLines({ before, after }: Change): string[] {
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

function placeRows(ctx: Context, places: Place[], heading: string): string[] {
  const lines = uniqueBy(places, ctx.where);
  const rows = lines.slice(0, MAX_ROWS).map((place) => `  ${ctx.where(place)} ${ctx.excerpt(place)}`);
  const rest =
    lines.length > MAX_ROWS ? [`  ... +${lines.length - MAX_ROWS} more lines; a text search lists them.`] : [];
  return places.length > 0 ? [heading, ...rows, ...rest] : [];
}

export function cut(rows: string[], most: number, noun: string): string[] {
  return rows.length > most ? [...rows.slice(0, most), `... +${rows.length - most} more ${noun}`] : rows;
}
