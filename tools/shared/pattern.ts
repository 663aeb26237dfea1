import { type Context, patternMatcher } from "../../core/api/index.ts";

export const PATTERN = { pattern: { type: "string", description: "File globs; ! negates" } } as const;

/** Whether a row's file matches the `pattern` argument. */
export function rowFilter(ctx: Context, pattern: string | undefined): (row: { path: string }) => boolean {
  const matches = patternMatcher(pattern);
  return ({ path }) => !pattern || matches(ctx.display(path));
}

/** What follows the full count in a heading. */
export function matching(pattern: string | undefined, kept: unknown[]): string {
  return pattern ? `; ${kept.length} in ${pattern}` : "";
}
