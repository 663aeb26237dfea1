import { applyPatch, structuredPatch } from "diff";
import { type Context, distinctFindings, type Finding } from "../../core/api/index.ts";
import { digestOf, type ReportState, type UncheckedChange } from "./store.ts";

const MAX_BASELINE_FILES = 300;
/** An edit that has not ended after this long was denied, and the file may have changed by other hands since. */
const EDITS_OVERLAP_MS = 10_000;

/** `null` if the file is gone, and nothing if it is not source text. */
export function textOnDisk(ctx: Context, file: string): string | null | undefined {
  return ctx.files.isGone(file) ? null : ctx.files.readable(file)?.text;
}

export function beginEdit(state: ReportState, ctx: Context, file: string): void {
  const text = textOnDisk(ctx, file);
  if (text !== undefined && Date.now() - (state.editing[file]?.at ?? 0) > EDITS_OVERLAP_MS)
    state.editing[file] = { text, at: Date.now() };
}

/** Adds a change of the agent's own. */
export function record(state: ReportState, { path, before, after, confirmed }: UncheckedChange): void {
  if (before === after) return;
  follow(state, path, before);
  const first = state.pending[path] ? state.pending[path].before : before;
  state.pending[path] = { before: first, after, confirmed };
  state.run = undefined;
  if (first === after) delete state.pending[path];
}

/** Takes in what others have done to the files that the pending changes and their results are about. */
export function reconcile(state: ReportState, ctx: Context, othersChanged: boolean | undefined): void {
  if (othersChanged !== false) doubtBaseline(state);
  for (const file of Object.keys(state.pending)) if (!state.editing[file]) follow(state, file, textOnDisk(ctx, file));
  const moved = Object.entries(state.run?.introduced ?? {}).some(
    ([file, { digest }]) => digest !== digestOf(textOnDisk(ctx, file)),
  );
  if (othersChanged || moved) state.run = undefined;
}

export function doubtBaseline(state: ReportState): void {
  for (const known of Object.values(state.baseline)) known.stale = true;
}

/** The introduced errors that the agent has not heard of yet, which it now has. */
export function tell(state: ReportState): Map<string, Finding[]> {
  const news = new Map<string, Finding[]>();
  for (const [file, { errors }] of Object.entries(state.run?.introduced ?? {})) {
    const told = [...(state.told[file] ?? [])];
    const fresh = distinctFindings(errors).filter((error) => {
      const index = told.findIndex(({ code, message }) => code === error.code && message === error.message);
      return index < 0 || told.splice(index, 1).length === 0;
    });
    state.told[file] = errors;
    if (fresh.length > 0) news.set(file, fresh);
  }
  state.suspects = state.suspects?.filter((file) => !state.run?.introduced[file]);
  return news;
}

/** The files that went unchecked and that the agent has not heard of. A missing server is told once. */
export function tellMissed(state: ReportState): string[] {
  const { run, toldOfRoutes = [] } = state;
  const missed = Object.entries(run?.missed ?? {}).filter(([, route]) => !toldOfRoutes.includes(route));
  if (!run || missed.length === 0) return [];
  run.missed = undefined;
  state.toldOfRoutes = [...new Set([...toldOfRoutes, ...missed.flatMap(([, route]) => route || [])])];
  return missed.map(([file]) => file);
}

/** Closes the changes whose check has ended, and whose errors have been told if there were any. */
export function settle(state: ReportState): void {
  const { run } = state;
  for (const { files, seen } of run?.ended.splice(0) ?? []) {
    for (const file of files) delete state.pending[file];
    for (const file of Object.keys(seen))
      for (const table of [state.told, state.baseline, run?.introduced ?? {}]) delete table[file];
    const newestLast = [...Object.entries(state.baseline), ...Object.entries(seen)];
    state.baseline = Object.fromEntries(newestLast.slice(-MAX_BASELINE_FILES));
  }
  if (Object.keys(state.pending).length === 0) Object.assign(state, { run: undefined, suspects: undefined, told: {} });
}

/** Another's change to a pending file is made to its earlier text too, so that only the agent's own is left between the two. */
function follow(state: ReportState, file: string, now: string | null | undefined): void {
  const change = state.pending[file];
  if (!change || change.after === now) return;
  const { before, after } = change;
  const theirs =
    typeof after === "string" && typeof now === "string"
      ? structuredPatch("", "", after, now, "", "", { context: 1, maxEditLength: 2000 })
      : undefined;
  const rebased = theirs && before !== null && applyPatch(before, theirs, { fuzzFactor: 1 });
  if (typeof rebased === "string" && typeof now === "string" && rebased !== now)
    state.pending[file] = { ...change, before: rebased, after: now };
  else delete state.pending[file];
  state.run = undefined;
}
