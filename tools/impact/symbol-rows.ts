import {
  type Context,
  clip,
  counted,
  firstRows,
  groupBy,
  type ImportGraph,
  isCode,
  type Place,
  someOf,
} from "../../core/api/index.ts";
import { shortened } from "../shared/signatures.ts";
import { testsLast } from "../shared/test-code.ts";
import type { FileSymbols, SymbolChange } from "./changed-symbols.ts";

const MAX_ROWS = 50;
const MAX_LEFT = 10;
const SIGNATURE_LENGTH = 140;

/** A changed symbol, and where it is on disk if it is there. */
export type LocatedChange = SymbolChange & { place: Place | undefined };

/** The changed symbols under their files. Those that can break a caller come first when there are too many. */
export function symbolRows(ctx: Context, files: Map<string, FileSymbols>, symbols: LocatedChange[]): string[] {
  const shown = new Set(testsLast(ctx, byRisk(symbols)).slice(0, MAX_ROWS));
  const byFile = groupBy(
    testsLast(ctx, symbols).filter((one) => shown.has(one)),
    ({ path }) => path,
  );
  const rows = [...byFile].flatMap(([path, own]) => [ctx.display(path), ...own.map((one) => `  ${row(ctx, one)}`)]);
  const named = (label: string, wanted: (file: FileSymbols) => boolean) => {
    const paths = [...files].flatMap(([path, file]) => (wanted(file) ? ctx.display(path) : []));
    return paths.length > 0 ? [`${label}: ${someOf(paths, 8)}`] : [];
  };
  return [
    ...rows,
    ...(symbols.length > MAX_ROWS ? [`... +${symbols.length - MAX_ROWS} more symbols; ask about fewer commits.`] : []),
    ...named("imports or top-level code changed", ({ atTopLevel }) => atTopLevel === true),
    ...named("only comments or layout changed", (file) => file.atTopLevel === false && file.symbols.length === 0),
    ...named("other files", ({ atTopLevel }) => atTopLevel === undefined),
  ];
}

export function byRisk<T extends SymbolChange>(symbols: T[]): T[] {
  const order = ["removed", "signature", "decorators", "value", "body", "added"];
  return symbols.toSorted((a, b) => order.indexOf(a.how) - order.indexOf(b.how));
}

function row(ctx: Context, { place, how, names, kind, signature, was, line }: LocatedChange): string {
  const name = names.join("::");
  const start = place ? `${ctx.rows.handle(place, { declares: name })} L${place.line + 1}` : `was L${line + 1}`;
  const change = how === "added" || how === "removed" ? how : `${how} of`;
  return `${start} ${change} ${kind} ${name} — ${was ? contrast(signature, was) : shortened(signature, SIGNATURE_LENGTH)}`;
}

/** Two signatures. Long ones begin shortly before their first difference. */
function contrast(signature: string, was: string): string {
  let same = 0;
  while (same < signature.length && signature[same] === was[same]) same++;
  const start = same < SIGNATURE_LENGTH - 40 ? 0 : signature.lastIndexOf(" ", same - 30) + 1;
  const part = (text: string) => (start > 0 ? "…" : "") + clip(text.slice(start), SIGNATURE_LENGTH);
  return `${part(signature)} (was ${part(was)})`;
}

/** No server binds a name that is gone, so these are its spellings in the code that could see it. */
export async function leftoverRows(ctx: Context, graph: ImportGraph, symbols: SymbolChange[]): Promise<string[]> {
  const added = new Set(symbols.flatMap(({ how, names }) => (how === "added" ? names.join("::") : [])));
  const rows: string[] = [];
  for (const { path, names } of symbols.filter(({ how }) => how === "removed")) {
    const near = graph.dependents([path], ({ kind }) => kind !== "load").map((one) => one.path);
    const name = names.at(-1) ?? "";
    // The name of a symbol that has moved is still in use, and only an import from its old file is wrong.
    const files = added.has(names.join("::"))
      ? []
      : [path, ...near].filter((file) => ctx.files.readable(file)?.text.includes(name));
    const stale = graph
      .importersOf(path)
      .filter((edge) => files.length === 0 && edge.names?.some((one) => one.name === name));
    const isPassedOn = graph.importsOf(path).some((edge) => edge.names?.some(({ local }) => local === name));
    const hits = (await ctx.syntax.withRoles(files.flatMap((file) => ctx.search.inFile(file, name)))).filter(isCode);
    const places = isPassedOn ? [] : [...hits, ...stale.map(({ from, line }) => ({ path: from, line, character: 0 }))];
    if (places.length === 0) continue;
    const shown = places
      .slice(0, 3)
      .map((place) => `  ${ctx.rows.handle(place)} ${ctx.where(place)} ${ctx.excerpt(place)}`);
    rows.push(
      [
        `${names.join("::")} is removed, and its name is still spelled in ${counted(places.length, "place")}`,
        ...shown,
        ...(places.length > shown.length
          ? [`  ... +${places.length - shown.length} more; a text search lists them.`]
          : []),
      ].join("\n"),
    );
  }
  return firstRows(rows, MAX_LEFT, "removed names are still spelled");
}
