import { applyPatch, structuredPatch } from "diff";
import type { Finding } from "../../core/api/index.ts";
import type { Rewrite } from "../../core/broker/history.ts";
import type { ToolCall } from "../../core/session/tool-call.ts";
import { digestOf, type Entries } from "./ledger.ts";

const MAX_BASELINE_FILES = 300;
/** An edit that has not ended after this long was denied, and the file may have changed by other hands since. */
const EDITS_OVERLAP_MS = 10_000;

/** `null` if the file is gone, and nothing if it is not source text. */
export function textOnDisk(call: ToolCall, file: string): string | null | undefined {
  return call.isGone(file) ? null : call.readable(file)?.text;
}

export function beginEdit(entries: Entries, call: ToolCall, file: string): void {
  const text = textOnDisk(call, file);
  if (text !== undefined && Date.now() - (entries.editing[file]?.at ?? 0) > EDITS_OVERLAP_MS)
    entries.editing[file] = { text, at: Date.now() };
}

/** Adds a change of the agent's own. */
export function record(entries: Entries, { path, before, after }: Rewrite): void {
  if (before === after) return;
  follow(entries, path, before);
  const first = entries.pending[path] ? entries.pending[path].before : before;
  entries.pending[path] = { before: first, after };
  entries.round = undefined;
  if (first === after) delete entries.pending[path];
}

/** Takes in what others have done to the files that the pending changes and their results are about. */
export function reconcile(entries: Entries, call: ToolCall, disturbed: boolean | undefined): void {
  if (disturbed !== false) doubtBaseline(entries);
  for (const file of Object.keys(entries.pending))
    if (!entries.editing[file]) follow(entries, file, textOnDisk(call, file));
  const moved = Object.entries(entries.round?.introduced ?? {}).some(
    ([file, { digest }]) => digest !== digestOf(textOnDisk(call, file)),
  );
  if (disturbed || moved) entries.round = undefined;
}

export function doubtBaseline(entries: Entries): void {
  for (const known of Object.values(entries.baseline)) known.stale = true;
}

/** The introduced errors that the agent has not heard of yet, which it now has. */
export function tell(entries: Entries): Map<string, Finding[]> {
  const news = new Map<string, Finding[]>();
  for (const [file, { errors }] of Object.entries(entries.round?.introduced ?? {})) {
    const told = [...(entries.told[file] ?? [])];
    const fresh = errors.filter((error) => {
      const index = told.findIndex(({ code, message }) => code === error.code && message === error.message);
      return index < 0 || told.splice(index, 1).length === 0;
    });
    entries.told[file] = errors;
    if (fresh.length > 0) news.set(file, fresh);
  }
  return news;
}

/** Closes the changes whose check has ended, and whose errors have been told if there were any. */
export function settle(entries: Entries): void {
  const { round } = entries;
  for (const { files, seen } of round?.ended.splice(0) ?? []) {
    for (const file of files) delete entries.pending[file];
    for (const file of Object.keys(seen))
      for (const table of [entries.told, entries.baseline, round?.introduced ?? {}]) delete table[file];
    const newestLast = [...Object.entries(entries.baseline), ...Object.entries(seen)];
    entries.baseline = Object.fromEntries(newestLast.slice(-MAX_BASELINE_FILES));
  }
  if (Object.keys(entries.pending).length === 0) Object.assign(entries, { round: undefined, told: {} });
}

/** Another's change to a pending file is made to its earlier text too, so that only the agent's own is left between the two. */
function follow(entries: Entries, file: string, now: string | null | undefined): void {
  const change = entries.pending[file];
  if (!change || change.after === now) return;
  const { before, after } = change;
  const theirs =
    typeof after === "string" && typeof now === "string"
      ? structuredPatch("", "", after, now, "", "", { context: 1, maxEditLength: 2000 })
      : undefined;
  const rebased = theirs && before !== null && applyPatch(before, theirs, { fuzzFactor: 1 });
  if (typeof rebased === "string" && typeof now === "string" && rebased !== now)
    entries.pending[file] = { before: rebased, after: now };
  else delete entries.pending[file];
  entries.round = undefined;
}
