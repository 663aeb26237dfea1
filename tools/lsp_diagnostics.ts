import {
  type Context,
  counted,
  defineTool,
  distinctFindings,
  type FileReport,
  SEVERITIES,
  severityOf,
  someOf,
} from "../core/api/index.ts";
import { collapseMissingDependencies } from "./shared/diagnostics/missing-dependencies.ts";
import { newSince } from "./shared/diagnostics/since.ts";
import { type FileFinding, findingRows } from "./shared/findings.ts";
import { paged } from "./shared/rows.ts";
import { reportSkipped, selectSources } from "./shared/selection.ts";

const MAX_ROWS = 100;

export default defineTool({
  apiVersion: 1,
  description:
    "Errors and warnings in files or a folder. With no file: those that are new since HEAD, in the changed files and all that depend on them.",
  when: "check your edits in milliseconds, and the files that they could break",
  effect: "read",
  input: {
    type: "object",
    properties: {
      file_path: { type: "string", description: "Files or folders, comma-separated" },
      pattern: { type: "string", description: "Glob" },
      since: { type: "string", description: "Only what is new since this revision" },
      severity: {
        type: "string",
        description: "Least severe to show",
        enum: [...SEVERITIES, "all"],
        default: "warning",
      },
      offset: { type: "integer", minimum: 0 },
    },
  },
  async run({ file_path, pattern, since, severity, offset = 0 }, ctx) {
    ctx.headline("textDocument/diagnostic");
    const least = severity === "all" ? SEVERITIES.length : SEVERITIES.indexOf(severity) + 1;
    const files = file_path || pattern ? await selectSources(ctx, file_path, pattern) : undefined;
    const revision = since || (files ? undefined : "HEAD");
    const { reports, fresh } = revision
      ? await newSince(ctx, revision, files, least)
      : { reports: await ctx.diagnose(files ?? []), fresh: undefined };
    if (reports.length === 0)
      return `Nothing was checked: git shows no source file as changed since ${revision} that others depend on. Give file_path to check files anyway.`;
    const checked = reports.filter((report) => !report.failure);
    if (checked.length === 0) throw reports[0]?.failure;
    reportSkipped(
      ctx,
      reports.flatMap(({ path, gaps }) => gaps.map((cause) => ({ path, cause }))),
      "not fully checked",
    );

    const all = findingsOf(checked);
    const severe = all.filter((finding) => severityOf(finding) <= least);
    const shown = fresh ? findingsOf(fresh) : severe;
    const ranges = new Set(shown.map(({ range }) => range));
    const older = severe.filter(({ range }) => !ranges.has(range));
    const olderLine = older.length > 0 ? [`Older, and not shown: ${totals(older, least)}. file_path lists them.`] : [];
    if (shown.some((finding) => severityOf(finding) === 1)) ctx.exitStatus(1);
    if (shown.length === 0) return [clean(ctx, checked, revision, all.length - severe.length), ...olderLine].join("\n");

    const { setUp, rest } =
      severity === "all" ? { setUp: [], rest: shown } : await collapseMissingDependencies(ctx, shown, all);
    // Errors come first, so that a cut never hides one behind a warning.
    const rows = paged(
      rest.toSorted((a, b) => severityOf(a) - severityOf(b)),
      { limit: MAX_ROWS, offset, noun: "diagnostics" },
      (finding, previous) => findingRows(ctx, finding, previous),
    );
    const fixable =
      (await ctx.registry()).tools.includes("lsp_fix") &&
      !ctx.isSyntactic() &&
      /(?<=^ {2})\(d\d+\)/m.exec(rows.join("\n"))?.[0];
    const where = `in ${new Set(shown.map(({ path }) => path)).size} of ${counted(checked.length, "file")}`;
    return [
      `${totals(shown, least)} ${where}${revision ? `, new since ${revision}` : ""}`,
      ...olderLine,
      ...setUp,
      ...rows,
      ...(fixable ? [`lsp_fix with target ${fixable} previews the server's fixes for that row.`] : []),
    ].join("\n");
  },
});

function findingsOf(reports: Pick<FileReport, "path" | "findings">[]): FileFinding[] {
  return reports.flatMap(({ path, findings }) => distinctFindings(findings).map((finding) => ({ ...finding, path })));
}

function totals(findings: FileFinding[], least: number): string {
  const count = (level: number) => findings.filter((finding) => severityOf(finding) === level).length;
  return [
    counted(count(1), "error"),
    ...(least > 1 ? [counted(count(2), "warning")] : []),
    ...(least > 2 ? [counted(count(3) + count(4), "lesser note")] : []),
  ].join(", ");
}

function clean(ctx: Context, checked: FileReport[], revision: string | undefined, hidden: number): string {
  const names = checked.map(({ path }) => ctx.display(path));
  const files = names.length > 5 ? `${names.length} files (${someOf(names, 3)})` : names.join(", ");
  if (ctx.isIncomplete()) return `Nothing ${revision ? "new " : ""}reported so far in ${files}; that is not final.`;
  if (revision) return `No new diagnostics since ${revision} for ${files}.`;
  return `No diagnostics for ${files}.${hidden > 0 ? ` ${hidden} less severe hidden; severity all shows them.` : ""}`;
}
