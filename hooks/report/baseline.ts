import path from "node:path";
import type { Context, HostEvent } from "../../core/api/index.ts";
import { checkFiles } from "../../tools/shared/diagnostics/introduced.ts";
import { commandsIn } from "../shared/shell-line.ts";
import { asBaseline } from "./check.ts";
import { digestOf, type ReportStore } from "./store.ts";

const MAX_BASELINE_DEPENDENTS = 12;
const MAX_WARMED = 5;
/** Codex has no tool that reads, and uses these. */
const READERS = ["cat", "sed", "head", "tail", "nl", "bat", "less"];

/** The files that tool calls may have read. Some are a command's other arguments, and do not exist. */
export function readBy(ctx: Context, { uses, cwd }: HostEvent): string[] {
  const byCommand = (line: string) =>
    commandsIn(line, cwd).flatMap(({ words: [program = "", ...args], cwd: folder }) =>
      READERS.includes(program)
        ? args.slice(-MAX_WARMED).map((word) => ctx.files.realPath(path.resolve(folder, word)))
        : [],
    );
  return uses.flatMap((use) => (use.type === "shell" ? byCommand(use.command) : use.type === "read" ? use.files : []));
}

/** Records the errors of files that are about to be edited and of their likeliest dependents, unless `isLate` by then. */
export async function takeBaseline(
  store: ReportStore,
  ctx: Context,
  files: string[],
  isLate: () => boolean,
): Promise<void> {
  const { baseline, pending } = store.read();
  if (Object.keys(pending).length > 0) return;
  const unchanged = files.map((path) => ({ path, before: ctx.source(path).text, after: ctx.source(path).text }));
  const wanted = [...files, ...(await ctx.impact.dependents(unchanged)).slice(0, MAX_BASELINE_DEPENDENTS)].filter(
    (file) => baseline[file]?.stale || baseline[file]?.digest !== digestOf(ctx.files.readable(file)?.text),
  );
  const reports = await checkFiles(ctx, { changes: unchanged, least: 1 }, wanted);
  if (!isLate()) await store.update((state) => Object.assign(state.baseline, asBaseline(reports)));
}
