import path from "node:path";
import { diffLines } from "diff";
import {
  type Context,
  type Declared,
  groupBy,
  isCallable,
  isNamed,
  type Reach,
  type Route,
  type TextChange,
} from "../../core/api/index.ts";
import { routeOf } from "./import-graph.ts";

/** Lines of the new text that a change added, or where it removed some. */
interface Hunk {
  first: number;
  last: number;
  removed: string | undefined;
}

/**
 * The other files that changes could have broken, likeliest first: those that spell a name which a change touched, then
 * the importers, nearest first. `after` is the text on disk.
 */
export async function dependentsOf(ctx: Context, changes: TextChange[], reach: Reach = "direct"): Promise<string[]> {
  const found: string[] = [];
  const byProject = groupBy(
    changes,
    ({ path: file }) => `${routeOf(ctx, file).id} ${ctx.files.checkout(path.dirname(file))}`,
  );
  for (const group of byProject.values()) {
    const near = group[0]?.path ?? "";
    const inRoute = (other: Route) => ctx.files.areRelated(routeOf(ctx, near), other);
    const spelling = await ctx.search.files(await touchedNames(ctx, group), { near, inRoute });
    const others = spelling.flatMap((one) => (one.ignored ? [] : one.path));
    // A common name is spelled by many files that have nothing to do with this one.
    const names = ctx.impact.moduleNames(near);
    found.push(...others.filter((file) => names.some((name) => ctx.source(file).text.includes(name))), ...others);
    if (reach === "likely") continue;
    const gone = changes.flatMap((change) => (ctx.files.isGone(change.path) ? change.path : []));
    const graph = await ctx.impact.imports(path.dirname(near), gone);
    const importers = graph.dependents(
      group.map((change) => change.path),
      ({ kind }) => kind !== "load" && kind !== "text",
    );
    found.push(...importers.flatMap((one) => (reach === "all" || one.distance === 1 ? one.path : [])));
    const { isGlobal } = await routeOf(ctx, near).module();
    const isSeenEverywhere = ({ path, before, after }: TextChange) =>
      [before, after].some((text) => text !== undefined && isGlobal?.(path, text));
    if (reach === "all" && group.some(isSeenEverywhere)) found.push(...graph.files);
  }
  const routes = [...new Set(changes.map((change) => routeOf(ctx, change.path)))];
  const changed = new Set(changes.map((change) => change.path));
  const isRelated = (file: string) => routes.some((route) => ctx.files.areRelated(route, routeOf(ctx, file)));
  return [...new Set(found)].filter((file) => !changed.has(file) && isRelated(file));
}

/** What other files may spell if these changes break them. */
export async function touchedNames(ctx: Context, changes: TextChange[]): Promise<string[]> {
  return [...new Set((await Promise.all(changes.map((change) => namesOf(ctx, change)))).flat())].sort();
}

/** A change inside a method leaves out the users of its class. */
async function namesOf(ctx: Context, change: TextChange): Promise<string[]> {
  const { path: file, before = "", after } = change;
  const { words, grammar, conventions: { specialMethods, defaultExport = "" } = {} } = routeOf(ctx, file);
  const hunks = hunksOf(before, after ?? "", grammar?.lineComment);
  const outline = after === undefined ? [] : await ctx.symbols.outlineIfAny(file);
  const [known, kept] = [new Set(words.inText(before)), new Set(words.inText(after ?? ""))];
  const isCalledByName = ({ kind, name }: Declared) =>
    kind !== "constructor" && !(specialMethods && new RegExp(specialMethods).test(name));
  const inBody = (hunk: Hunk) => {
    const inner = around(outline, hunk).at(-1);
    return inner && isCallable(inner) && isCalledByName(inner) && known.has(inner.name) && isBelowName(inner, hunk);
  };
  const lost = hunks.flatMap((hunk) => words.inText(hunk.removed ?? "")).filter((word) => !kept.has(word));
  // A name that is no longer declared may still be spelled, by its uses or by a namesake.
  const undeclared = hunks
    .filter((hunk) => !around(outline, hunk).some((entry) => isCallable(entry) && isBelowName(entry, hunk)))
    .flatMap((hunk) => namesDeclaredIn(hunk.removed ?? ""));
  const touched = hunks.flatMap((hunk) => around(outline, hunk).filter((entry) => !inBody(hunk) || isCallable(entry)));
  const declared = [...undeclared, ...touched.map(({ name }) => name)];
  // The module's name stands in for a single letter, which is spelled everywhere, and for what has no name of its own.
  const names = [...lost, ...declared].filter((name) => /^\D./.test(name));
  const isNameless = (hunk: Hunk) =>
    hunk.removed &&
    (around(outline, hunk).length === 0 || (!inBody(hunk) && words.inText(hunk.removed).includes(defaultExport)));
  const whole =
    declared.some((name) => name.length === 1) ||
    outline.length === 0 ||
    names.includes(defaultExport) ||
    hunks.some(isNameless);
  return whole ? [...names, ...ctx.impact.moduleNames(file)] : names;
}

/** A removed comment counts as no text: its words lead to no dependent, and are often common ones. */
function hunksOf(before: string, after: string, lineComment: string | undefined): Hunk[] {
  const parts = diffLines(before, after, { maxEditLength: 2000, stripTrailingCr: true });
  if (!parts) return [{ first: 0, last: Number.MAX_SAFE_INTEGER, removed: before }];
  const isCodeLine = (text: string) => text.trim() !== "" && !(lineComment && text.trimStart().startsWith(lineComment));
  let line = 0;
  return parts.flatMap(({ added, removed, value, count }): Hunk[] => {
    const first = line;
    if (!removed) line += count;
    const code = removed ? value.split("\n").filter(isCodeLine).join("\n") : "";
    return added || removed ? [{ first, last: Math.max(first, line - 1), removed: code || undefined }] : [];
  });
}

/** No server outlines a text that is gone, so this takes the word before the first bracket or sign on each outermost line. */
function namesDeclaredIn(text: string): string[] {
  const lines = text.split("\n").filter((line) => line.trim());
  const outermost = lines.reduce((least, line) => Math.min(least, line.search(/\S/)), Number.POSITIVE_INFINITY);
  return lines
    .filter((line) => line.search(/\S/) === outermost)
    .flatMap((line) => /([\p{L}\p{N}_$]+)(?:[(<]|\s*[=:{;])/u.exec(line.slice(0, 300))?.[1] ?? []);
}

function isBelowName({ line, range }: Declared, { first, last }: Hunk): boolean {
  return line < first && last <= range.end.line;
}

/** The declarations that other files can name and that a hunk touches, outermost first. */
function around(outline: Declared[], { first, last }: Hunk): Declared[] {
  return outline.filter(
    (entry) => !entry.local && isNamed(entry) && first <= entry.range.end.line && entry.range.start.line <= last,
  );
}
