import path from "node:path";
import { type Context, type FileReport, type Finding, groupBy, severityOf } from "../../core/api/index.ts";
import { blameOf } from "./blame.ts";
import { digestOf, type FileErrors, type PendingChange, type ReportState } from "./store.ts";

/** The likeliest dependents are reported before the rest are asked for. */
const FIRST_DEPENDENTS = 12;
const MAX_DEPENDENTS = 200;

export interface CheckInput {
  /** The context for the next step. */
  ctx(): Context;
  changes: (PendingChange & { tried?: true })[];
  baseline: ReportState["baseline"];
}

/** By file, the new errors and all of them. */
export interface CheckStep {
  introduced: Record<string, FileErrors>;
  seen: Record<string, FileErrors>;
  /** How many dependents will not be checked. */
  skipped?: number;
  isLast?: boolean;
}

/** Changes that one kind of server checks, so that a slow one holds up no other. */
export function byLanguage(ctx: Context, changes: PendingChange[]): PendingChange[][] {
  const routes = [...new Set(changes.flatMap((change) => ctx.files.route(change.path) ?? []))];
  const kindOf = ({ path: file }: PendingChange) => {
    const own = ctx.files.route(file);
    return own && routes.find((route) => ctx.files.areRelated(route, own));
  };
  return [...groupBy(changes, kindOf).values()];
}

/** The errors that the changes introduced: in the files of `subject`, then in those that depend on them. */
export async function* stepsOf(check: CheckInput, subject: PendingChange[]): AsyncGenerator<CheckStep> {
  const ctx = check.ctx();
  const changed = subject.filter(({ after }) => after !== null).map((change) => change.path);
  const code = subject.filter((change) => ctx.files.route(change.path)?.kind !== "data");
  const texts = code.map(({ path, before, after }) => ({
    path,
    before: before ?? undefined,
    after: after ?? undefined,
  }));
  // Where the server may be slow, the changed files' own errors must not wait for the others'.
  const costly = (await Promise.all(changed.map((file) => ctx.servers.isCostly(file)))).includes(true);
  const ownFirst = costly || changed.some((file) => !check.baseline[file] || check.baseline[file].stale);
  if (ownFirst) yield await compare(check, await errorsOf(check, changed));
  const dependents = ctx.impact.dependents(texts, { likely: true });
  const first = await Promise.all([
    errorsOf(check, ownFirst ? [] : changed),
    dependents.then((files) => errorsOf(check, files.slice(0, FIRST_DEPENDENTS))),
  ]);
  const rest = (await dependents).slice(FIRST_DEPENDENTS, MAX_DEPENDENTS);
  const skipped = Math.max(0, (await dependents).length - MAX_DEPENDENTS);
  yield { ...(await compare(check, first.flat())), skipped, isLast: rest.length === 0 };
  const size = costly ? FIRST_DEPENDENTS : MAX_DEPENDENTS;
  for (let start = 0; start < rest.length; start += size) {
    const step = await compare(check, await errorsOf(check, rest.slice(start, start + size)));
    yield { ...step, isLast: start + size >= rest.length };
  }
}

interface Report extends FileReport {
  text: string;
  by: string;
}

/** Only errors are kept, and only files that could be checked. */
export async function errorsOf(
  check: Pick<CheckInput, "ctx">,
  files: string[],
  overlay?: Record<string, string | null>,
): Promise<Report[]> {
  const ctx = check.ctx();
  const texts = new Map(files.map((file) => [file, overlay?.[file] ?? ctx.files.readable(file)?.text ?? ""]));
  return (await ctx.diagnose(files, overlay))
    .filter((report) => !report.failure)
    .map((report) => ({
      ...report,
      findings: report.findings.filter((finding) => severityOf(finding) === 1),
      by: ctx.servers.diagnosedBy().join(),
      text: texts.get(report.path) ?? "",
    }));
}

/** Of whole reports, only what a comparison needs. Every hook reads it. */
export function asBaseline(reports: Report[]): Record<string, FileErrors> {
  const slim = ({ range, code, message, server }: Finding) => ({ range, code, message, server });
  const whole = reports.filter(({ gaps }) => gaps.length === 0);
  return asErrors(whole.map((report) => ({ ...report, findings: report.findings.map(slim) })));
}

function asErrors(reports: Report[]): Record<string, FileErrors> {
  return Object.fromEntries(
    reports.map(({ path, text, findings, by }) => [path, { digest: digestOf(text), errors: findings, by }]),
  );
}

async function compare(check: CheckInput, reports: Report[]): Promise<CheckStep> {
  const failing = reports.filter(({ findings }) => findings.length > 0);
  const known = failing.flatMap((report) => {
    const earlier = baselineOf(check, report);
    const findings =
      earlier && (earlier.findings.length > 0 ? check.ctx().impact.newErrors(earlier, report) : report.findings);
    // A stale baseline still shows that errors are old, but not whose the new ones are.
    return findings && (!earlier.stale || findings.length === 0) ? { ...report, findings } : [];
  });
  const unknown = failing.filter((report) => !known.some((other) => other.path === report.path));
  const judged = [...known, ...(unknown.length > 0 ? await byTrial(check, unknown) : [])];
  return {
    introduced: asErrors(judged.filter(({ findings }) => findings.length > 0)),
    seen: asBaseline(reports),
  };
}

/** Shows the server the texts from before the changes, and asks which of the errors it had then. */
async function byTrial(check: CheckInput, reports: Report[]): Promise<Report[]> {
  const overlay = Object.fromEntries(check.changes.map((change) => [change.path, change.before]));
  const origins = reports.map((report) => originOf(check, report.path));
  const earlier = await errorsOf(check, [...new Set(origins.flatMap((origin) => origin ?? []))], overlay);
  const pairs = reports.map((after, index) => ({
    after,
    isNew: !origins[index],
    before: earlier.find((report) => report.path === origins[index]),
  }));
  // A compiler's check reads the disk, so it is missing from the trial. An empty overlay shows what is left without it.
  const partial = pairs.filter(({ before }) => before?.gaps.length).map(({ after }) => after.path);
  const alike = partial.length > 0 ? await errorsOf(check, partial, {}) : [];
  const blame = blameOf(check.ctx(), check.changes);
  return pairs.map(({ after, before, isNew }) => {
    if (isNew) return after;
    const like = alike.find((report) => report.path === after.path) ?? after;
    const sure = before ? check.ctx().impact.newErrors(before, like) : [];
    const stale = baselineOf(check, after);
    const unsure = (stale ? check.ctx().impact.newErrors(stale, after) : after.findings).filter(
      (error) => !repeats(sure, error),
    );
    const blamed = unsure.filter((error) =>
      before && repeats(like.findings, error) ? blame.byDeletion(after.path, error) : blame.byAny(after.path, error),
    );
    return { ...after, findings: [...sure, ...blamed].sort((a, b) => a.range.start.line - b.range.start.line) };
  });
}

/** A server and its compiler word one error differently. */
function repeats(errors: Finding[], { range, code }: Finding): boolean {
  return errors.some((error) => error.range.start.line === range.start.line && error.code === code);
}

function baselineOf({ changes, baseline }: CheckInput, { path: file, text: now, by }: Report) {
  const change = changes.find((one) => one.path === file);
  const text = change ? change.before : now;
  const known = baseline[file];
  return text !== null && known?.digest === digestOf(text) && known.by === by
    ? { text, findings: known.errors, stale: known.stale }
    : undefined;
}

/** The file that held this one's text before: itself, the one that it was moved from, or none. */
function originOf({ changes }: CheckInput, file: string): string | undefined {
  const change = changes.find((one) => one.path === file);
  if (change?.before !== null) return file;
  const deleted = changes.filter(({ after }) => after === null);
  const moved =
    deleted.find(({ before }) => before === change.after) ??
    deleted.find((one) => path.basename(one.path) === path.basename(file)) ??
    (deleted.length === 1 ? deleted[0] : undefined);
  return moved?.path;
}
