import { dirname } from "node:path";
import type { Context, FileReport, TextChange } from "../../../core/api/index.ts";

const MAX_DEPENDENTS = 2000;
/** For a server that compiles each file as it is opened. */
const MAX_COSTLY_DEPENDENTS = 200;
/** A server keeps a program in memory for each project, and a monorepo may have a hundred examples. */
const MAX_PROJECTS = 24;

/** All the files that the changes could have broken, likeliest first: those to check, and those past the limits. */
export async function allDependents(
  ctx: Context,
  changes: TextChange[],
): Promise<{ files: string[]; skipped: string[] }> {
  const code = changes.filter(({ path }) => ctx.files.route(path)?.kind !== "data");
  const all = await ctx.impact.dependents(code, "all");
  const most = all[0] && (await ctx.servers.isCostly(all[0])) ? MAX_COSTLY_DEPENDENTS : MAX_DEPENDENTS;
  const projects = new Set<string>();
  const files = new Set<string>();
  for (const file of all.slice(0, most)) {
    const { nearest } = await ctx.files.project(file);
    if (projects.size < MAX_PROJECTS) projects.add(nearest);
    if (projects.has(nearest)) files.add(file);
  }
  return { files: [...files], skipped: all.filter((file) => !files.has(file)) };
}

/**
 * The files whose server could not follow one of their imports of the changed code, and so cannot see what broke there.
 * An import that the changes themselves broke is among the `introduced` errors, and does not count.
 */
export async function cutOffFrom(
  ctx: Context,
  changes: TextChange[],
  reports: FileReport[],
  introduced: Pick<FileReport, "path" | "findings">[],
): Promise<string[]> {
  const isNew = (file: string, line: number) =>
    introduced.some((one) => one.path === file && one.findings.some(({ range }) => range.start.line === line));
  const lost = reports.flatMap(({ path, findings }) =>
    findings
      .filter(({ code }) => ctx.files.route(path)?.missingImports?.includes(String(code)))
      .flatMap(({ range: { start } }) => (isNew(path, start.line) ? [] : { path, line: start.line })),
  );
  if (!lost[0]) return [];
  const graph = await ctx.impact.imports(dirname(lost[0].path));
  const changed = changes.map(({ path }) => path);
  const binds = ({ kind }: { kind: string }) => kind === "value" || kind === "type";
  const reached = new Set([...changed, ...graph.dependents(changed, binds).map(({ path }) => path)]);
  const cut = lost.filter(({ path, line }) =>
    graph.importsOf(path).some((edge) => edge.line === line && binds(edge) && reached.has(edge.to)),
  );
  return [...new Set(cut.map(({ path }) => path))];
}
