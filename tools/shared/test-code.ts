import picomatch from "picomatch";
import { type Context, relativeTo, remember } from "../../core/api/index.ts";

const matchers = new WeakMap<string[], (file: string) => boolean>();

/** Whether a file's route takes it for a test, or for code that only tests use. */
export function isTestCode(ctx: Context, file: string): boolean {
  const { files, support } = ctx.files.route(file)?.tests ?? {};
  return isAmong(ctx, file, files) || isAmong(ctx, file, support);
}

/** Whether a file matches one of a manifest's globs, which count from the top of the checkout. */
export function isAmong(ctx: Context, file: string, globs: string[] | undefined): boolean {
  if (!globs) return false;
  const matches = remember(matchers, globs, () => picomatch(globs, { dot: true }));
  return matches(relativeTo(ctx.files.checkout(ctx.root), file));
}

/** The same rows in the same order, but that tests follow the project's other code, and libraries follow both. */
export function testsLast<Row extends { path: string }>(ctx: Context, rows: Row[]): Row[] {
  const ranks = new Map<string, number>();
  const rank = ({ path }: Row) =>
    remember(ranks, path, () => (ctx.files.isLibrary(path) ? 2 : Number(isTestCode(ctx, path))));
  return rows.toSorted((a, b) => rank(a) - rank(b));
}
