import { dirname } from "node:path";
import {
  type Context,
  counted,
  defineTool,
  type EntryPoint,
  firstRows,
  groupBy,
  type ImportGraph,
  isCallable,
  someOf,
  type TargetArguments,
} from "../core/api/index.ts";
import { isCodeFile } from "./edits/planned.ts";
import { callerRows } from "./impact/callers.ts";
import { changedSymbols, type DeclaredSymbol, declarationsOf, type FileSymbols } from "./impact/changed-symbols.ts";
import { publishedBy } from "./impact/public-exports.ts";
import { type ImpactSubject, selectTests } from "./impact/select-tests.ts";
import { Suite } from "./impact/suite.ts";
import { byRisk, type LocatedChange, leftoverRows, symbolRows } from "./impact/symbol-rows.ts";
import { testRows } from "./impact/test-rows.ts";
import { entryPoints } from "./shared/entry-points.ts";
import { reportUnread } from "./shared/selection.ts";
import { fileTarget, TARGET } from "./shared/target.ts";
import { isTestCode } from "./shared/test-code.ts";

/** Leaves room for the tests, which come last. */
const ROWS_LENGTH = 9000;

interface Checkout {
  graph: ImportGraph;
  suite: Suite;
  entries: EntryPoint[];
}

export default defineTool({
  apiVersion: 1,
  description:
    "What uncommitted changes, those since a revision, or a target affect: changed symbols, callers, public exports, and the tests to run.",
  when: "what a diff or commit changed and which tests to run; beats git diff and a full test run",
  effect: "read",
  input: {
    type: "object",
    properties: { ...TARGET, since: { type: "string", description: "Revision, or a..b", maxLength: 500 } },
  },
  async run({ since, ...target }, ctx) {
    ctx.headline("textDocument/references");
    const hasTarget = Object.values(target).some((value) => String(value).trim());
    if (hasTarget && since?.trim()) throw ctx.error("Give since or a target, not both.", "usage");
    return (hasTarget ? await ofTarget(ctx, target) : await ofChanges(ctx, since?.trim() || undefined)).join("\n");
  },
});

async function ofChanges(ctx: Context, since: string | undefined): Promise<string[]> {
  const all = await ctx.impact.changes((file) => !ctx.files.isLibrary(file), since);
  const changes = all.filter(({ path, before, after }) => before !== after || !isCodeFile(ctx, path));
  const title = since ? `${since.includes("..") ? "in" : "since"} ${since}` : "since the last commit";
  if (changes.length === 0)
    return [`No changes ${title}.${since ? "" : " For the last commit itself, pass since=HEAD~1."}`];
  const files = new Map<string, FileSymbols>();
  const symbols: LocatedChange[] = [];
  const subjects: ImpactSubject[] = [];
  let hasMovedOn = false;
  for (const change of changes) {
    const { path, after } = change;
    const isRead = isCodeFile(ctx, path) && (ctx.files.readable(path) || ctx.files.isGone(path));
    const found = isRead ? await changedSymbols(ctx, change) : { symbols: [], atTopLevel: undefined };
    const text = isRead ? ctx.files.readable(path)?.text : after;
    const onDisk = text !== after && (await declarationsOf(ctx, path, text ?? ""))?.declared;
    hasMovedOn ||= text !== after;
    files.set(path, found);
    // Where only the bodies of functions changed, their lines say it all, and the old text needs no second parse.
    const bodies = found.symbols.filter((one) => one.how === "body" && isCallable(one));
    const isInBodies =
      text === after && found.atTopLevel === false && bodies.length > 0 && bodies.length === found.symbols.length;
    subjects.push(isInBodies ? { path, lines: bodies.map(({ line }) => line) } : change);
    for (const symbol of found.symbols) {
      const now =
        symbol.how === "removed" ? undefined : onDisk === false ? symbol : onDisk?.get(symbol.names.join("::"));
      symbols.push({ ...symbol, place: now && { path, line: now.line, character: now.character } });
    }
  }
  if (hasMovedOn)
    ctx.note("Some of these files have changed again since. Lines, callers and tests are those of today's files.");
  const counts = groupBy(symbols, ({ how }) => (how === "added" || how === "removed" ? how : "changed"));
  const summary = [...counts].map(([how, own]) => `${own.length} ${how}`).join(", ");
  const used = byRisk(symbols).filter(({ path, how }) => how !== "added" && !isTestCode(ctx, path));
  const withTypes =
    symbols.some(({ how }) => how !== "body") || [...files.values()].some((one) => one.atTopLevel !== false);
  const places = used.flatMap(({ place }) => place ?? []);
  // The servers look for callers while the imports are read.
  const reading = checkoutOf(ctx, ctx.root, changes.map(({ path }) => path).filter(ctx.files.isGone));
  const [callers, checkout, tested] = await Promise.all([
    places.length > 0 ? callerRows(ctx, places) : [],
    reading,
    reading.then((own) => tests(ctx, own, subjects, withTypes)),
  ]);
  const rows = [
    `${counted(changes.length, "file")} changed ${title}; symbols: ${summary || "none"}`,
    ...(await publicRows(ctx, checkout, byRisk(symbols))),
    ...symbolRows(ctx, files, symbols),
    ...(await leftoverRows(ctx, checkout.graph, symbols)),
    ...callers,
  ];
  return [...bounded(rows), ...tested];
}

async function ofTarget(ctx: Context, target: TargetArguments): Promise<string[]> {
  const file = await fileTarget(ctx, target);
  if (file) {
    const checkout = await checkoutOf(ctx, dirname(file));
    const dependents = checkout.graph.dependents([file], ({ kind }) => kind !== "load");
    const direct = dependents.filter(({ distance }) => distance === 1).length;
    const heading = `file ${ctx.display(file)} — imported by ${direct}, and through those by ${dependents.length - direct} more; lsp_refs lists them`;
    return [heading, ...(await tests(ctx, checkout, [{ path: file }], true))];
  }
  const symbol = await ctx.symbol(target);
  const place = symbol.declaration;
  if (!place || ctx.files.isLibrary(place.path))
    throw ctx.error(`${symbol.name} is not declared in this project. lsp_refs lists its uses.`, "usage");
  const checkout = await checkoutOf(ctx, dirname(place.path));
  const all = (await declarationsOf(ctx, place.path, ctx.source(place.path).text))?.declared.values() ?? [];
  const declared = [...all].filter(({ line, names }) => line === place.line && names.at(-1) === symbol.name);
  const rows = [
    ctx.rows.describe(symbol),
    ...(await publicRows(ctx, checkout, declared)),
    ...(await callerRows(ctx, [place])),
  ];
  return [...bounded(rows), ...(await tests(ctx, checkout, [{ path: place.path, lines: [place.line] }], true))];
}

async function checkoutOf(ctx: Context, folder: string, gone: string[] = []): Promise<Checkout> {
  const root = ctx.files.checkout(folder);
  const [graph, files] = await Promise.all([ctx.impact.imports(root, gone), ctx.files.list(root)]);
  reportUnread(ctx, graph.unread);
  return { graph, suite: new Suite(ctx, graph, root, files), entries: await entryPoints(ctx, graph, { root, files }) };
}

async function publicRows(ctx: Context, { graph, entries }: Checkout, symbols: DeclaredSymbol[]): Promise<string[]> {
  const found: { library: string; name: string }[] = [];
  for (const symbol of symbols) {
    const [library] = await publishedBy(ctx, graph, entries, symbol);
    if (library !== undefined) found.push({ library, name: symbol.names.join("::") });
  }
  const rows = [...groupBy(found, ({ library }) => library)].map(
    ([library, own]) =>
      `public${library && ` in ${library}`}: ${someOf(
        own.map(({ name }) => name),
        12,
      )}`,
  );
  return firstRows(rows, 8, "libraries");
}

async function tests(
  ctx: Context,
  { graph, suite }: Checkout,
  subjects: ImpactSubject[],
  withTypes: boolean,
): Promise<string[]> {
  const selection =
    suite.tests.length > 0 ? await selectTests(ctx, graph, suite, subjects, withTypes) : { tests: [], widened: [] };
  return testRows(ctx, suite, selection);
}

function bounded(rows: string[]): string[] {
  let length = 0;
  const kept = rows.filter((row) => {
    length += row.length + 1;
    return length <= ROWS_LENGTH;
  });
  return firstRows(rows, kept.length, "rows; ask about one commit or one symbol");
}
