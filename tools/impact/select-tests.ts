import { basename, dirname } from "node:path";
import {
  type Context,
  counted,
  fileMatcher,
  type ImportGraph,
  isInside,
  relativeTo,
  someOf,
  type TextChange,
} from "../../core/api/index.ts";
import { isProse } from "../edits/file-kinds.ts";
import { ChangeReach } from "./reach.ts";
import { holdsLine } from "./statements.ts";
import type { Suite } from "./suite.ts";

/** Documents, and the settings of editors, forges and git. */
const NOT_RUN =
  /^(docs?|\.(github|gitlab|vscode|idea|changeset|circleci))\/|(^|\/)\.(git\w+|editorconfig|mailmap|pre-commit.*|prettier.*)$/;

/** A change, the lines of changed declarations, or a whole file. */
export type ImpactSubject = TextChange | { path: string; lines?: number[] };

export interface TestSelection {
  /** Nearest first. */
  tests: string[];
  /** Why tests were added that no import leads to. */
  widened: string[];
}

/** The tests that may run the changed code. `withTypes` if the change may alter a type. */
export async function selectTests(
  ctx: Context,
  graph: ImportGraph,
  suite: Suite,
  subjects: ImpactSubject[],
  withTypes: boolean,
): Promise<TestSelection> {
  const reach = Object.assign(new ChangeReach(ctx, graph, suite), { withTypes });
  const tests = new Set(suite.tests);
  const selected = new Set<string>();
  const widened: string[] = [];
  const follow = async () => {
    const size = selected.size;
    for (const file of await reach.follow()) if (tests.has(file)) selected.add(file);
    return selected.size - size;
  };
  for (const subject of subjects) {
    if (suite.isSetup(subject.path) || !isSource(ctx, subject.path)) continue;
    if (tests.has(subject.path)) selected.add(subject.path);
    if ("before" in subject) await reach.addChange(subject.path, subject.before, subject.after);
    else if (subject.lines)
      await reach.addWhere(subject.path, (code) => subject.lines?.some((line) => holdsLine(code, line)) === true);
    else reach.addWhole(subject.path);
  }
  await follow();

  for (const { path: file } of subjects) {
    const doubt = doubtAbout(ctx, graph, suite, file);
    if (!isSource(ctx, file) || doubt) reach.addWhole(file);
    for (const other of doubt ? graph.files.filter((one) => isInside(doubt.folder, one)) : []) reach.addWhole(other);
    if ((await follow()) > 0 && doubt) widened.push(`${ctx.display(file)} ${doubt.why}`);
    for (const other of await testsNaming(ctx, graph, suite, file)) reach.addWhole(other);
    const named = await follow();
    if (named > 0) widened.push(`${counted(named, "test")} may load ${ctx.display(file)} by its name`);
  }

  const opaque = subjects.some(
    ({ path }) => isSource(ctx, path) && (!tests.has(path) || graph.importersOf(path).length > 0),
  )
    ? suite.code.filter((file) => !selected.has(file) && suite.holds(file, ctx.files.route(file)?.tests?.opaque))
    : [];
  for (const file of opaque) {
    const pattern = new RegExp(ctx.files.route(file)?.tests?.opaque ?? "", "m");
    if (tests.has(file)) reach.addWhole(file);
    else await reach.addWhere(file, ({ text }) => pattern.test(text));
  }
  if ((await follow()) > 0)
    widened.push(
      `${someOf(opaque.map(ctx.display), 3)} may run any code, by starting a program or loading modules by name`,
    );
  return { tests: [...selected], widened };
}

function isSource(ctx: Context, file: string): boolean {
  const route = ctx.files.route(file);
  return route !== undefined && route.kind !== "data";
}

/** The folder in which any code may depend on a file, if imports do not show what does. */
function doubtAbout(
  ctx: Context,
  graph: ImportGraph,
  suite: Suite,
  file: string,
): { folder: string; why: string } | undefined {
  if (suite.isSetup(file)) return { folder: dirname(file), why: "applies to all the tests below its folder" };
  const folder = suite.projectOf(file);
  // A text file further down may be a template, or what a test expects.
  const isDocument =
    isProse(file) && !isSource(ctx, file) && (dirname(file) === folder || /^readme\b/i.test(basename(file)));
  if (isDocument || [folder, suite.root].some((top) => NOT_RUN.test(relativeTo(top, file)))) return undefined;
  if (!isSource(ctx, file) || fileMatcher(ctx.files.route(file)?.markers ?? [])(file)) {
    const isImported = dirname(file) !== folder && graph.importersOf(file).some(({ kind }) => kind === "value");
    const isSnapshot = suite.tests.some((test) => basename(file).startsWith(`${basename(test)}.`));
    return isImported || isSnapshot ? undefined : { folder, why: "is a setting or data, which any code may read" };
  }
  const isLoaded =
    suite.tests.includes(file) ||
    graph.dependents([file]).some(({ path }) => suite.tests.includes(path) || suite.isSetup(path));
  if (isLoaded) return undefined;
  // Examples and scripts lie apart from the code that tests import.
  const neighbours = [
    ...graph.files.filter((other) => dirname(other) === dirname(file)),
    ...graph.importsOf(file).flatMap(({ kind, to }) => (kind === "load" && isInside(dirname(to), file) ? to : [])),
  ];
  const hasTests = ctx.files.route(file)?.tests || ctx.files.route(file)?.related;
  return !hasTests ||
    suite.code.includes(file) ||
    neighbours.some((other) => suite.imports(other) && !suite.isSetup(other))
    ? { folder, why: "is imported by no test, and may be loaded in a way that HSP cannot follow" }
    : undefined;
}

/** Test code that spells the name of a document, a plugin or a script without importing it, or that owns a snapshot. */
async function testsNaming(ctx: Context, graph: ImportGraph, suite: Suite, file: string): Promise<string[]> {
  const importers = graph.importersOf(file).flatMap(({ from, kind }) => (kind === "load" ? [] : from));
  if (suite.tests.includes(file) || importers.some((one) => !suite.code.includes(one))) return [];
  const [name = ""] = isSource(ctx, file) ? ctx.impact.moduleNames(file) : [basename(file)];
  return suite.code.filter(
    (one) =>
      basename(file).startsWith(`${basename(one)}.`) ||
      (one !== file && !importers.includes(one) && ctx.search.inFile(one, name).length > 0),
  );
}
