import { type Context, clip, counted, groupBy, isInside, type Place } from "../../core/api/index.ts";
import { Suite } from "../impact/suite.ts";
import { commandRow } from "../impact/test-rows.ts";
import { declaredIn } from "../shared/bindings.ts";
import { entryPoints } from "../shared/entry-points.ts";
import { shortened, signatureOf } from "../shared/signatures.ts";
import { fitting, folderRows, isInMinorFolder } from "./folders.ts";
import { type Ranked, ranked } from "./ranking.ts";

/** With the answer's frame and a note or two, a map stays within 6,000 characters. */
const LENGTH = 5600;
const FOLDERS_LENGTH = 2000;
const ENTRIES_LENGTH = 600;
const SIGNATURE_LENGTH = 130;
const MAX_PER_FILE = 6;
const MAX_COMMANDS = 2;

/** A folder's layout, entry points, tests and most used declarations. It reads text, and asks no server. */
export async function mapOf(ctx: Context, folder: string, footer: string): Promise<string> {
  const root = ctx.files.checkout(folder);
  const [graph, files] = await Promise.all([ctx.impact.imports(root), ctx.files.list(root)]);
  const isHere = (file: string) => isInside(folder, file);
  const sources = graph.files.filter(isHere);
  if (sources.length === 0)
    throw ctx.error(`${folder} holds no source file that a route claims. Check the path, or name a file.`, "usage");
  const suite = new Suite(ctx, graph, root, files);
  const testCode = new Set(suite.testCode);
  const languages = [...groupBy(sources, (file) => ctx.files.route(file)?.language)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([language, own]) => `${language} ${own.length}`);
  const allEntries = (await entryPoints(ctx, graph, { root, files })).filter(
    ({ path, kind }) => kind !== "module" && isHere(path),
  );
  const main = allEntries.filter(({ path }) => !isInMinorFolder(folder, path));
  const entries = (main.length > 0 ? main : allEntries)
    .sort((a, b) => graph.importersOf(b.path).length - graph.importersOf(a.path).length)
    .map(({ path, name, kind }) => `${ctx.display(path)} (${[kind, name].join(" ").trim()})`);
  const groups = suite.groups.filter(({ tests }) => tests.some(isHere)).sort((a, b) => b.tests.length - a.tests.length);
  const tests = new Set(suite.tests.filter(isHere));
  const commands = groups.slice(0, MAX_COMMANDS).map((group) => `  ${clip(commandRow(ctx, group, tests, 100), 200)}`);
  const known = new Set(sources);
  const others = files.filter((file) => isHere(file) && !known.has(file));
  const head = [
    `map of ${clip(ctx.display(folder), 200)} — ${counted(sources.length, "source file")}: ${fitting(languages, 150)}`,
    "packages and folders, with their source files",
    ...folderRows(ctx, folder, { sources, others, testCode }, FOLDERS_LENGTH),
    ...(entries.length > 0 ? [`entry points: ${fitting(entries, ENTRIES_LENGTH)}`] : []),
    ...(tests.size > 0
      ? [`tests: ${counted(tests.size, "file")}${groups.length > 1 ? ` in ${groups.length} suites` : ""}`, ...commands]
      : []),
  ].join("\n");
  const own = sources.filter((file) => !testCode.has(file) && !isInMinorFolder(folder, file));
  const symbols = ranked(ctx, graph, own.length > 0 ? own : sources, testCode);
  const rows = symbolRows(ctx, symbols, LENGTH - head.length - footer.length);
  return [
    head,
    ...(rows.length > 0 ? ["most depended on, with how many files import each", ...rows] : []),
    footer,
  ].join("\n");
}

function symbolRows(ctx: Context, symbols: Ranked[], room: number): string[] {
  const byFile = new Map<string, (() => string)[]>();
  const perFile = Math.max(MAX_PER_FILE, 50 / new Set(symbols.map(({ path }) => path)).size);
  let left = room;
  for (const { path, name, users, tests } of symbols) {
    const rows = byFile.get(path) ?? [];
    if (rows.length >= perFile || (users + tests === 0 && !name)) continue;
    const source = ctx.source(path);
    const start = declaredIn(ctx, path).get(name) ?? 0;
    const place = {
      path,
      ...source.positionAt(name ? start + (nameOffset(source.text.slice(start, start + 500), name) ?? 0) : 0),
    };
    const signature = name ? headOf(ctx, source.text.slice(start, start + 5000), place) : "the whole file";
    if (
      users + tests === 0 &&
      !new RegExp(ctx.files.route(path)?.conventions?.public ?? "", "u").test(source.line(place.line))
    )
      continue;
    const count = `${users}${tests > 0 ? ` and ${counted(tests, "test")}` : ""}`;
    const text = `L${place.line + 1} ${signature} — ${count}`;
    left -= text.length + "  [00000] \n".length + (rows.length > 0 ? 0 : ctx.display(path).length + 1);
    if (left < 0) break;
    byFile.set(path, [...rows, () => `  ${ctx.rows.handle(place, { declares: name || undefined })} ${text}`]);
  }
  return [...byFile].flatMap(([path, rows]) => [ctx.display(path), ...rows.map((row) => row())]);
}

/** A function's or a type's signature, or a variable with the start of its value. */
function headOf(ctx: Context, text: string, place: Place): string {
  const head = signatureOf(text).replace(/^export /, "");
  const isValue = signatureOf(text, "value") !== signatureOf(text) && ctx.rows.kind("variable", place) !== "function";
  return shortened(head, isValue ? SIGNATURE_LENGTH / 2 : SIGNATURE_LENGTH);
}

function nameOffset(text: string, name: string): number | undefined {
  return [...text.matchAll(/[\p{L}\p{N}_$]+/gu)].find(([word]) => word === name)?.index;
}
