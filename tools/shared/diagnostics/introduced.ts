import path from "node:path";
import {
  type CheckedText,
  type Context,
  type FileReport,
  type Finding,
  groupBy,
  isKind,
  type Overlay,
  severityOf,
  type TextChange,
} from "../../../core/api/index.ts";
import { blameOf } from "./blame.ts";

/** Changes that are on disk, and how their findings are told from older ones. */
export interface Comparison {
  changes: TextChange[];
  /** The least severe level that counts, from 1 for errors. */
  least: number;
  /** The changes are a rename or a move, after which old findings may spell new names. */
  keepsMeaning?: boolean;
  /** What a check before the changes found. Others may since have mended or added some of a stale one, so it serves only where no trial can. */
  recorded?(file: CheckedFile): (CheckedText & { stale?: true }) | undefined;
}

export interface CheckedFile extends FileReport, CheckedText {
  /** Its earlier state is known only in part, so some findings count as new or old by whether they point at the changes. */
  isGuessed?: boolean;
  /** The check of its earlier state failed, so none of its findings is known to be new. */
  isUndecided?: boolean;
}

/** The files with only the findings that the changes introduced. */
export async function introducedIn(ctx: Context, comparison: Comparison, files: CheckedFile[]): Promise<CheckedFile[]> {
  const failing = files.filter(({ findings }) => findings.length > 0);
  const known = failing.flatMap((file) => {
    const earlier = comparison.recorded?.(file);
    return earlier && !earlier.stale ? { ...file, findings: ctx.impact.newErrors(earlier, file, comparison) } : [];
  });
  const unknown = failing.filter((file) => !known.some((other) => other.path === file.path));
  return withoutCarried(ctx, comparison, [...known, ...(await byTrial(ctx, comparison, unknown))]);
}

/** Linters look only at the changed files, since they judge each file by itself. */
export async function checkFiles(
  ctx: Context,
  { changes, least }: Comparison,
  files: string[],
  overlay?: Overlay,
): Promise<CheckedFile[]> {
  const texts = files.map((file) => overlay?.[file] ?? ctx.files.readable(file)?.text ?? "");
  const reports = await ctx.diagnose(files, overlay, { linters: changes.map((change) => change.path) });
  return reports.map((report, index) => ({
    ...report,
    findings: report.findings.filter((finding) => severityOf(finding) <= least),
    text: texts[index] ?? "",
  }));
}

export function earlierTexts({ changes }: Comparison): Overlay {
  return Object.fromEntries(changes.map((change) => [change.path, change.before ?? null]));
}

/** A server and its compiler word one error differently. */
export function repeats(findings: Finding[], { range, code }: Finding): boolean {
  return findings.some((finding) => finding.range.start.line === range.start.line && finding.code === code);
}

/** Shows the server the texts from before the changes, and asks which of the findings it had then. */
async function byTrial(ctx: Context, comparison: Comparison, files: CheckedFile[]): Promise<CheckedFile[]> {
  const origins = files.map((file) => originOf(comparison.changes, file.path));
  const asked = [...new Set(origins.flatMap((origin) => origin ?? []))];
  const earlier = await checkFiles(ctx, comparison, asked, earlierTexts(comparison));
  const befores = origins.map((origin) => earlier.find((file) => file.path === origin));
  // A compiler's check reads the disk, so it is missing from the trial. An empty overlay shows what is left without it.
  const partial = files
    .filter((_, index) => befores[index]?.gaps.length && !befores[index].failure)
    .map((file) => file.path);
  const alike = await checkFiles(ctx, comparison, partial, {});
  const blame = blameOf(ctx, comparison.changes);
  const modules = await Promise.all(files.map((file) => ctx.files.route(file.path)?.module()));
  return files.map((after, index) => {
    if (!origins[index]) return after;
    const before = befores[index];
    const unrecorded = ctx.impact.newErrors(comparison.recorded?.(after), after, comparison);
    // Guessing is for a checker that can never be shown another text, and not for a server that ran out of time.
    if (before?.failure && !isKind(before.failure, "unavailable"))
      return { ...after, findings: [], isUndecided: unrecorded.length > 0 };
    const { findings } = alike.find((file) => file.path === after.path && !file.failure) ?? after;
    // A linter that reads the disk is missing from the trial too.
    const comparable = findings.filter(({ server }) => before?.by.includes(server));
    const sure = ctx.impact.newErrors(before, { text: after.text, findings: comparable }, comparison);
    const unsure = unrecorded.filter((one) => !repeats(sure, one));
    // Servers that are not listed as blind should see a deleted file in a trial. An import that still fails shows otherwise.
    const mayBeBlind = ({ server, code }: Finding) =>
      (modules[index]?.blindToNewFiles?.includes(server) ?? true) ||
      ctx.files.route(after.path)?.missingImports?.includes(String(code));
    const blamed = unsure.filter((one) =>
      repeats(comparable, one) ? mayBeBlind(one) && blame.byDeletion(after.path, one) : blame.byAny(after.path, one),
    );
    return {
      ...after,
      findings: [...sure, ...blamed].sort((a, b) => a.range.start.line - b.range.start.line),
      isGuessed: unsure.some((one) => !blamed.includes(one) && !repeats(comparable, one)),
    };
  });
}

/** The file that held this one's text before: itself, the one that it was moved from, or none. */
function originOf(changes: TextChange[], file: string): string | undefined {
  const change = changes.find((one) => one.path === file);
  if (!change || change.before !== undefined) return file;
  const deleted = changes.filter(({ after }) => after === undefined);
  const moved =
    deleted.find(({ before }) => before === change.after) ??
    deleted.find((one) => path.basename(one.path) === path.basename(file)) ??
    (deleted.length === 1 ? deleted[0] : undefined);
  return moved?.path;
}

/** Code that moved from one file to another takes its findings along, and they are still old. */
async function withoutCarried(ctx: Context, comparison: Comparison, files: CheckedFile[]): Promise<CheckedFile[]> {
  const { changes } = comparison;
  const keyed = (file: CheckedFile) => {
    const lines = trimmedLines(file.text);
    return file.findings.map((finding) => {
      const line = lines[finding.range.start.line] ?? "";
      return { finding, line, key: `${finding.code} ${line}` };
    });
  };
  const changed = files.filter((file) => file.findings.length > 0 && changes.some((one) => one.path === file.path));
  const marked = groupBy(
    changed.flatMap((file) => keyed(file).map(({ line }) => ({ path: file.path, line }))),
    ({ line }) => line,
  );
  const isSource = (change: TextChange) =>
    lostLines(change).some((line) => marked.get(line)?.some((one) => one.path !== change.path));
  const sources = marked.size > 0 ? changes.filter(isSource).map((change) => change.path) : [];
  const present = sources.filter((file) => ctx.files.readable(file));
  const kept = (await checkFiles(ctx, comparison, present)).flatMap(keyed).map(({ key }) => key);
  const earlier = await checkFiles(ctx, comparison, sources, earlierTexts(comparison));
  const gone = earlier.flatMap(keyed).flatMap(({ key }) => (take(kept, key) ? [] : key));
  const isUnsure = earlier.some((file) => file.failure);
  const stay = (file: CheckedFile) => keyed(file).flatMap(({ finding, key }) => (take(gone, key) ? [] : finding));
  return files.map((file) =>
    changed.includes(file) ? { ...file, findings: stay(file), isGuessed: file.isGuessed || isUnsure } : file,
  );
}

/** The lines that the file has fewer of. */
function lostLines({ before = "", after = "" }: TextChange): string[] {
  const now = groupBy(trimmedLines(after), (line) => line);
  return trimmedLines(before).filter((line) => now.get(line)?.pop() === undefined && line !== "");
}

function trimmedLines(text: string): string[] {
  return text.split(/\r\n|\r|\n/).map((line) => line.trim());
}

/** Removes one of these keys, and says whether there was one. */
function take(keys: string[], key: string): boolean {
  return keys.includes(key) && keys.splice(keys.indexOf(key), 1).length > 0;
}
