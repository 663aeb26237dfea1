import { type Context, type Finding, groupBy, isKind, LATE, type TextChange, within } from "../../core/api/index.ts";
import { allDependents, cutOffFrom } from "../../tools/shared/diagnostics/dependents.ts";
import { inInactiveCode } from "../../tools/shared/diagnostics/inactive-code.ts";
import {
  type CheckedFile,
  type Comparison,
  checkFiles,
  introducedIn,
} from "../../tools/shared/diagnostics/introduced.ts";
import { digestOf, type FileErrors, type ReportState, type UncheckedChange } from "./store.ts";

/** The likeliest dependents are reported before the rest, unless both are checked soon. */
const FIRST_DEPENDENTS = 12;
const BOTH_WITHIN_MS = 200;
const MAX_LIKELY = 200;
/** A trial has the server to itself, so the agent's own requests may wait for one batch. */
const BACKGROUND_BATCH = 25;
/** Every hook reads the baseline, so distant files with more errors than this are left out of it. */
const MAX_DISTANT_ERRORS = 5;
/** These leave a file's errors unknown. Other gaps are how its server always is. */
const FAILED_CHECKS = ["message", "unpublished", "check-running"];

export interface CheckInput {
  /** The context for the next step. */
  ctx(): Context;
  changes: UncheckedChange[];
  baseline: ReportState["baseline"];
}

export interface CheckStep {
  /** For each file that was checked, its new errors. */
  introduced: Record<string, FileErrors>;
  /** All the errors of the files that are worth a baseline. */
  seen: Record<string, FileErrors>;
  /** The files that could not be checked, each with its route if that has no server. */
  missed: Record<string, string>;
  /** Whether it ends its part of the check. */
  isLast?: boolean;
}

/** Changes that one kind of server checks, so that a slow one holds up no other. */
export function byLanguage<C extends { path: string }>(ctx: Context, changes: C[]): C[][] {
  const routes = [...new Set(changes.flatMap((change) => ctx.files.route(change.path) ?? []))];
  const kindOf = ({ path: file }: C) => {
    const own = ctx.files.route(file);
    return own && routes.find((route) => ctx.files.areRelated(route, own));
  };
  return [...groupBy(changes, kindOf).values()];
}

/** The check of one group of changes: first the likely files, for the report at hand, and then all the others. */
export class Check {
  private readonly comparison: Comparison;
  private readonly checked = new Map<string, CheckedFile>();
  private readonly introduced: CheckStep["introduced"] = {};

  constructor(private readonly input: CheckInput) {
    this.comparison = {
      changes: input.changes.map(asTextChange),
      least: 1,
      keepsMeaning: input.changes.every((change) => change.confirmed),
      recorded: (file) => this.baselineOf(file),
    };
  }

  /** The files of `subject`, then the `suspects` and the files that spell a name which it touched. */
  async *likely(subject: UncheckedChange[], suspects: string[]): AsyncGenerator<CheckStep> {
    const { baseline } = this.input;
    const ctx = this.input.ctx();
    const changed = subject.filter(({ after }) => after !== null).map((change) => change.path);
    const code = subject.filter((change) => ctx.files.route(change.path)?.kind !== "data").map(asTextChange);
    // Where the server may be slow, the changed files' own errors must not wait for the others'.
    const costly = (await Promise.all(changed.map((file) => ctx.servers.isCostly(file)))).includes(true);
    const ownFirst = costly || changed.some((file) => !baseline[file] || baseline[file].stale);
    if (ownFirst) yield await this.compare(await this.errorsOf(changed));
    const [spelling, own] = [ctx.impact.dependents(code, "likely"), this.errorsOf(changed)];
    const dependents = await Promise.race([spelling, own.then(() => spelling)]);
    const rest = [...new Set([...suspects, ...dependents])]
      .filter((file) => !changed.includes(file))
      .slice(0, MAX_LIKELY);
    const nearest = Promise.all([own, this.errorsOf(rest.splice(0, FIRST_DEPENDENTS))]).then((parts) => parts.flat());
    const next = () => this.errorsOf(rest.splice(0, costly ? FIRST_DEPENDENTS : MAX_LIKELY));
    // The server need not idle between the two batches, and one step for both saves a comparison and a write.
    const both = Promise.all([nearest, costly ? [] : next()]).then((parts) => parts.flat());
    const soon = await within(both, BOTH_WITHIN_MS);
    const first = soon === LATE ? await nearest : [];
    if (first.length > 0) yield await this.compare(first);
    yield { ...(await this.compare((await both).slice(first.length))), isLast: rest.length === 0 };
    while (rest.length > 0) yield { ...(await this.compare(await next())), isLast: rest.length === 0 };
  }

  /** Every file that the changes could have broken and that has not been checked, and then inactive code. */
  async *others(): AsyncGenerator<CheckStep> {
    const { changes } = this.comparison;
    const { files, skipped } = await allDependents(this.input.ctx(), changes);
    const present = changes.flatMap((change) => (change.after === undefined ? [] : change.path));
    const left = [...present, ...files].filter((file) => !this.checked.has(file));
    while (left.length > 0) {
      const reports = await this.errorsOf(left.splice(0, BACKGROUND_BATCH));
      const isKept = ({ path, findings }: CheckedFile) =>
        present.includes(path) || this.input.baseline[path] || (findings[0] && findings.length <= MAX_DISTANT_ERRORS);
      yield { ...(await this.compare(reports)), seen: asBaseline(reports.filter(isKept)) };
    }
    const inactive = await inInactiveCode(this.input.ctx(), this.comparison, [...this.checked.values()]);
    const introduced = [...inactive].flatMap(([file, errors]): [string, FileErrors][] => {
      const own = this.introduced[file];
      return own ? [[file, { ...own, errors: [...own.errors, ...errors] }]] : [];
    });
    const known = Object.entries(this.introduced).map(([path, { errors }]) => ({ path, findings: errors }));
    const cutOff = await cutOffFrom(this.input.ctx(), changes, [...this.checked.values()], known);
    const missed = Object.fromEntries([...skipped, ...cutOff].map((file) => [file, ""]));
    yield { introduced: Object.fromEntries(introduced), seen: {}, missed, isLast: true };
  }

  private async errorsOf(files: string[]): Promise<CheckedFile[]> {
    const left = files.filter((file) => !this.checked.has(file));
    const reports = await checkFiles(this.input.ctx(), this.comparison, left);
    for (const report of reports) this.checked.set(report.path, report);
    return reports;
  }

  private async compare(reports: CheckedFile[]): Promise<CheckStep> {
    const ctx = this.input.ctx();
    const done = reports.filter((report) => !report.failure);
    const judged = await introducedIn(ctx, this.comparison, done);
    const introduced = asErrors([...done.map((report) => ({ ...report, findings: [] })), ...judged]);
    for (const { path, findings } of done) {
      const codes = ctx.files.route(path)?.missingImports ?? [];
      const missingImports = findings.filter(({ code }) => codes.includes(String(code)));
      if (introduced[path]?.errors.length) Object.assign(introduced[path], { missingImports });
    }
    Object.assign(this.introduced, introduced);
    const routes = new Set(this.input.changes.map((change) => ctx.files.route(change.path)));
    const missed = reports.flatMap(({ path, basis, failure, gaps }) => {
      const route = ctx.files.route(path);
      // That the changed file's own language has no server is plain from its report.
      if (basis === "syntax" || isKind(failure, "unavailable", "unsupported"))
        return routes.has(route) ? [] : [[path, route?.id ?? ""]];
      const isUndecided = judged.some((one) => one.path === path && one.isUndecided);
      return isUndecided || gaps.some(({ kind }) => FAILED_CHECKS.includes(kind)) ? [[path, ""]] : [];
    });
    return { introduced, seen: asBaseline(done), missed: Object.fromEntries(missed) };
  }

  private baselineOf({ path: file, text: now, by }: CheckedFile) {
    const change = this.input.changes.find((one) => one.path === file);
    const text = change ? change.before : now;
    const known = this.input.baseline[file];
    return text !== null && known?.digest === digestOf(text) && known.by === by.join()
      ? { text, findings: known.errors, stale: known.stale }
      : undefined;
  }
}

/** Of whole reports, only what a comparison needs. Every hook reads it. */
export function asBaseline(reports: CheckedFile[]): Record<string, FileErrors> {
  const slim = ({ range, code, message, server }: Finding) => ({ range, code, message, server });
  const whole = reports.filter(({ gaps }) => gaps.length === 0);
  return asErrors(whole.map((report) => ({ ...report, findings: report.findings.map(slim) })));
}

function asErrors(reports: CheckedFile[]): Record<string, FileErrors> {
  return Object.fromEntries(
    reports.map(({ path, text, findings, by }) => [path, { digest: digestOf(text), errors: findings, by: by.join() }]),
  );
}

function asTextChange({ path, before, after }: UncheckedChange): TextChange {
  return { path, before: before ?? undefined, after: after ?? undefined };
}
