import {
  type Context,
  caveatOf,
  clip,
  counted,
  defineTool,
  groupBy,
  SEVERITIES,
  severityOf,
  someOf,
} from "../core/api/index.ts";
import { type FileFinding, findingRows } from "./shared/findings.ts";
import { inFiles, paged } from "./shared/rows.ts";
import { reportSkipped, selectSources } from "./shared/selection.ts";

const MAX_DEPENDENTS = 300;
const MAX_ROWS = 100;
/** This many imports that cannot be found say more about the set-up than about the code. */
const MASS_IMPORT_FAILURES = 5;

export default defineTool({
  apiVersion: 1,
  description:
    "Current errors and warnings in files or a folder. With no arguments: in what git shows as changed, and the files that depend on it.",
  when: "check your edits in milliseconds, and the files that they could break",
  effect: "read",
  input: {
    type: "object",
    properties: {
      file_path: { type: "string", description: "Files or folders, comma-separated" },
      pattern: { type: "string", description: "Glob" },
      severity: {
        type: "string",
        description: "Least severe to show",
        enum: [...SEVERITIES, "all"],
        default: "warning",
      },
      offset: { type: "integer", minimum: 0 },
    },
  },
  async run({ file_path, pattern, severity, offset = 0 }, ctx) {
    ctx.headline("textDocument/diagnostic");
    const files = file_path || pattern ? await selectSources(ctx, file_path, pattern) : await changedAndDependents(ctx);
    if (files.length === 0)
      return "Nothing was checked: git shows no changed source file that others depend on. Give file_path to check files anyway.";
    const reports = await ctx.diagnose(files);
    const checked = reports.filter((report) => !report.failure);
    if (checked.length === 0) throw reports[0]?.failure;
    reportSkipped(
      ctx,
      reports.flatMap(({ path, gaps }) => gaps.map((cause) => ({ path, cause }))),
      "not fully checked",
    );

    const least = severity === "all" ? SEVERITIES.length : SEVERITIES.indexOf(severity) + 1;
    const all = checked.flatMap(({ path, findings }) => findings.map((finding) => ({ ...finding, path })));
    const shown = all.filter((finding) => severityOf(finding) <= least);
    const count = (level: number) => shown.filter((finding) => severityOf(finding) === level).length;
    if (count(1) > 0) ctx.exitStatus(1);
    if (shown.length === 0)
      return clean(
        ctx,
        checked.map(({ path }) => ctx.display(path)),
        all.length,
      );

    const totals = [
      counted(count(1), "error"),
      ...(least > 1 ? [counted(count(2), "warning")] : []),
      ...(least > 2 ? [counted(count(3) + count(4), "lesser note")] : []),
    ];
    const { setUp, rest } = await collapseImports(ctx, shown);
    // Errors come first, so that a cut never hides one behind a warning.
    const rows = paged(
      rest.sort((a, b) => severityOf(a) - severityOf(b)),
      { limit: MAX_ROWS, offset, noun: "diagnostics" },
      (finding, previous) => findingRows(ctx, finding, previous),
    );
    const fixable =
      (await ctx.registry()).tools.includes("lsp_fix") &&
      !ctx.isSyntactic() &&
      /(?<=^ +)\(d\d+\)/m.exec(rows.join("\n"))?.[0];
    return [
      `${totals.join(", ")} in ${new Set(shown.map(({ path }) => path)).size} of ${counted(checked.length, "file")}`,
      ...setUp,
      ...rows,
      ...(fixable ? [`lsp_fix with target ${fixable} previews the server's fixes for that row.`] : []),
    ].join("\n");
  },
});

async function changedAndDependents(ctx: Context): Promise<string[]> {
  const isCode = (file: string) => {
    const route = ctx.files.route(file);
    return route !== undefined && ctx.search.covers(route) && !ctx.files.isLibrary(file);
  };
  const changes = (await ctx.impact.changes(isCode)).filter(
    ({ path, after }) => after === undefined || !ctx.search.isBuildOutput(path),
  );
  const dependents = await ctx.impact.dependents(changes);
  const left = dependents.slice(MAX_DEPENDENTS).map((path) => ({
    path,
    cause: caveatOf({
      message: `only the ${MAX_DEPENDENTS} likeliest dependents are checked; name a folder to check it all`,
    }),
  }));
  reportSkipped(ctx, left, "not checked");
  return [
    ...changes.filter(({ after }) => after !== undefined).map(({ path }) => path),
    ...dependents.slice(0, MAX_DEPENDENTS),
  ];
}

function clean(ctx: Context, names: string[], hidden: number): string {
  const files = names.length > 5 ? `${names.length} files (${someOf(names, 3)})` : names.join(", ");
  if (ctx.isIncomplete()) return `Nothing reported so far in ${files}; that is not final.`;
  return `No diagnostics for ${files}.${hidden > 0 ? ` ${hidden} less severe hidden; severity all shows them.` : ""}`;
}

async function collapseImports(
  ctx: Context,
  findings: FileFinding[],
): Promise<{ setUp: string[]; rest: FileFinding[] }> {
  const missing = findings.filter(({ path, code }) => ctx.files.route(path)?.missingImports?.includes(String(code)));
  const projects = groupBy(
    await Promise.all(missing.map(async (finding) => ({ finding, project: await ctx.files.project(finding.path) }))),
    ({ finding, project }) => `${ctx.files.route(finding.path)?.id} ${project.nearest}`,
  );
  const collapsed = new Set<FileFinding>();
  const setUp = [...projects.values()].flatMap((group) => {
    const { nearest = ctx.root, environment: setting } = group[0]?.project ?? {};
    const own = group.map(({ finding }) => finding);
    const modules = [
      ...new Set(own.map(({ message }) => /["'`]([^"'`]+)["'`]/.exec(message)?.[1] ?? clip(message, 40))),
    ];
    // One module that many files cannot find is a broken move or deletion, which the agent must see row by row.
    if (own.length < MASS_IMPORT_FAILURES || modules.length < 3) return [];
    for (const finding of own) collapsed.add(finding);
    const environment = setting ? ` (${setting})` : "";
    return `set-up: ${own.length} of these are imports that cannot be found, in ${inFiles(own)}: ${someOf(modules, 10)}. Are the dependencies of ${ctx.display(nearest)} installed${environment}?`;
  });
  return { setUp, rest: findings.filter((finding) => !collapsed.has(finding)) };
}
