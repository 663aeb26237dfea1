import {
  type CodeSymbol,
  type Context,
  comparePlaces,
  HspError,
  type QualifiedName,
  type Route,
  type Spot,
  type Target,
  uniqueBy,
} from "../../core/api/index.ts";
import { bindByNextServer } from "./at-place.ts";
import { nearNames, someSymbolsNamed, symbolsNamed } from "./by-name.ts";
import { symbolsFor, wordsOn } from "./on-line.ts";

const MAX_CANDIDATES = 30;
/** A few declarations may be one symbol's, as a prototype and its definition are. */
const SURELY_AMBIGUOUS = 6;

/**
 * The one symbol that a target means. Anything else is an error that lists what can be sent back.
 * `fits` rules out candidates that the tool could do nothing with.
 */
export async function resolveSymbol(
  ctx: Context,
  target: Target,
  fits?: (symbol: CodeSymbol) => boolean,
): Promise<CodeSymbol> {
  const fitting = (symbols: CodeSymbol[]) => (fits && symbols.some(fits) ? symbols.filter(fits) : symbols);
  const { spot, name, file } = target;
  if (spot) {
    const asked = `${name ? `${name} at ` : ""}${ctx.where(spot)}`;
    return bindByNextServer(ctx, only(ctx, fitting(await symbolsFor(ctx, spot, name)), asked));
  }
  const readings = readingsOf(ctx, name, file, target.routes);
  for (const { parts, where } of readings) {
    const some = typeof where === "string" ? [] : await someSymbolsNamed(ctx, parts, where, MAX_CANDIDATES);
    const fit = some.filter(fits ?? Boolean);
    if (fit.length >= SURELY_AMBIGUOUS) throw ambiguous(ctx, name, fit, true);
  }
  const search = async (change?: Partial<QualifiedName>) => {
    const wanted = readings.filter(({ parts }) => !change || parts.qualifiers.length > 0);
    return (
      await Promise.all(wanted.map(({ parts, where }) => symbolsNamed(ctx, { ...parts, ...change }, where)))
    ).flat();
  };
  const symbols = await search();
  if (symbols.length > 0) return only(ctx, fitting(symbols), name);
  const wanted = ctx.symbols.parseName(name, file ? ctx.files.route(file)?.conventions : undefined);
  const searched = file ? ctx.display(file) : ctx.root;
  const unqualified = await search({ qualifiers: [] });
  if (unqualified.length > 0)
    throw new HspError(
      [
        `No symbol ${name} in ${searched}. Symbols named ${unqualified[0]?.name}:`,
        ...candidateRows(ctx, unqualified),
      ].join("\n"),
    );
  if (!file) await ctx.search.noteUnrouted(wanted.name);
  const near = await nearNames(ctx, wanted, file);
  const next =
    near.length > 0
      ? `Similar names: ${near.join(", ")}.`
      : "Names match exactly; lsp_outline with query finds parts of names.";
  throw new HspError(`${ctx.isIncomplete() ? "So far, no" : "No"} symbol ${name} in ${searched}. ${next}`);
}

/** The ways to read a name, each with where it holds: `$total` is a name in one language, and `total` in another. */
function readingsOf(ctx: Context, text: string, file: string | undefined, routes: Route[]) {
  if (file) return [{ parts: ctx.symbols.parseName(text, ctx.files.route(file)?.conventions), where: file }];
  const keyOf = (route: Route | undefined) => JSON.stringify(ctx.symbols.parseName(text, route?.conventions));
  return uniqueBy([undefined, ...routes], keyOf).map((first) => ({
    parts: ctx.symbols.parseName(text, first?.conventions),
    where: { inRoute: (route: Route) => ctx.search.covers(route) && keyOf(route) === keyOf(first) },
  }));
}

/** The line that a target means. A name means the line that declares it. */
export async function resolveSpot(ctx: Context, target: Target): Promise<Spot> {
  const { spot, name } = target;
  if (spot && !name) return spot;
  const [named] = spot ? await wordsOn(ctx, spot, name) : [];
  return named ?? (await resolveSymbol(ctx, target)).at;
}

function only(ctx: Context, symbols: CodeSymbol[], asked: string): CodeSymbol {
  const [symbol] = symbols;
  if (symbol && symbols.length === 1) return spelled(ctx, symbol);
  throw ambiguous(ctx, asked, symbols);
}

function ambiguous(ctx: Context, asked: string, symbols: CodeSymbol[], areSome = false): HspError {
  const count = `${symbols.length} symbols${areSome ? " or more; to narrow them give file_path, or the type or module too, as in Cart.total" : ""}`;
  const heading = `${asked} is ambiguous: ${count}. Send one handle as target:`;
  return new HspError([heading, ...candidateRows(ctx, symbols)].join("\n"), "usage");
}

/** Servers are asked by position, so a symbol whose place holds another name would get that name's answers. */
function spelled(ctx: Context, symbol: CodeSymbol): CodeSymbol {
  const { name, at } = symbol;
  const { kind, conventions } = ctx.files.route(at.path) ?? {};
  const isThere = ctx.files.readable(at.path)?.line(at.line).startsWith(name, at.character) ?? true;
  if (isThere || kind === "data" || name === conventions?.defaultExport || ctx.symbols.nameAt(at) === name)
    return symbol;
  throw new HspError(
    `The server lists ${name} at ${ctx.where(at)}, but the name is not written there. Give a place that spells it, as in file:L1:C5.`,
  );
}

function candidateRows(ctx: Context, symbols: CodeSymbol[]): string[] {
  const rows = symbols
    .toSorted((a, b) => comparePlaces(a.at, b.at))
    .slice(0, MAX_CANDIDATES)
    .map((symbol) => ctx.symbolRow(symbol));
  return symbols.length > rows.length
    ? [...rows, `... +${symbols.length - rows.length} more; give file_path or a qualified name.`]
    : rows;
}
