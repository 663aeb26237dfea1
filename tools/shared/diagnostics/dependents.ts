import type { Context, TextChange } from "../../../core/api/index.ts";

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
