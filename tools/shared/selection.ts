import { type Caveat, type Context, counted, skippedFiles, someOf } from "../../core/api/index.ts";

const MAX_FILES = 3000;

/** The source files that `file_path` and `pattern` select. A folder yields its code; a pattern, any file that has a route. */
export async function selectSources(
  ctx: Context,
  filePath: string | undefined,
  pattern: string | undefined,
): Promise<string[]> {
  const { named, found } = await ctx.select(filePath, pattern);
  const routed = found.filter((file) => {
    const route = ctx.files.route(file);
    return route && (pattern || ctx.search.covers(route));
  });
  const asked = [filePath, pattern].filter(Boolean).join(" and ");
  if (named.length + routed.length > MAX_FILES)
    throw ctx.error(
      `${asked} holds ${routed.length} source files, past the limit of ${MAX_FILES}. Name a smaller folder or a pattern.`,
      "usage",
    );
  reportUnread(
    ctx,
    routed.filter((file) => !ctx.files.readable(file)),
  );
  const files = [...named, ...routed.filter((file) => ctx.files.readable(file) && !ctx.search.isBuildOutput(file))];
  if (files.length === 0)
    throw ctx.error(
      `No source file that a route claims matches ${asked}. Check the path; ignored files must be named one by one.`,
      "usage",
    );
  return files;
}

export function reportUnread(ctx: Context, files: string[]): void {
  if (files.length > 0)
    ctx.incomplete(
      `${counted(files.length, "file")} skipped as binary, too large or unreadable: ${someOf(files.map(ctx.display))}`,
    );
}

/** Says which files were left out and why, once for each cause. */
export function reportSkipped(ctx: Context, skipped: { path: string; cause: Caveat }[], what: string): void {
  for (const caveat of skippedFiles(
    skipped.map(({ path, cause }) => ({ file: ctx.display(path), cause })),
    what,
  ))
    ctx.incomplete(caveat);
}
