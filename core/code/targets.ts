import type { Route } from "../api/route.ts";
import { isCode, type QualifiedName, type Spot, type TargetArguments } from "../api/symbols.ts";
import { HspError } from "../model/errors.ts";
import { uniqueBy } from "../model/lists.ts";
import { comparePlaces, type Place, placeKey, samePlace } from "../model/place.ts";
import { type CodeSymbol, type Declared, isCallable, isNamed, isType, symbolKey, symbolOf } from "../model/symbols.ts";
import { resolveFile } from "../session/file-arguments.ts";
import { handleText } from "../session/handles.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { follow } from "./anchors.ts";
import { fitsSigil, nearNames, someSymbolsNamed, symbolsNamed } from "./find-by-name.ts";
import { outlineIfAny } from "./outline.ts";
import { parseName } from "./qualified-names.ts";
import { withRoles } from "./roles.ts";
import { symbolRow, where } from "./rows.ts";
import { bindByNextServer, nameAt, symbolAt, symbolsAt } from "./symbols.ts";
import { parseFile } from "./syntax.ts";
import { isSearched, noteUnrouted } from "./text-matches.ts";

const MAX_CANDIDATES = 30;
/** A few declarations may be one symbol's, as a prototype and its definition are. */
const SURELY_AMBIGUOUS = 6;
const MAX_WORDS_ON_LINE = 100;

/**
 * The one symbol that the arguments mean. Anything else is an error that lists what can be sent back.
 * `fits` rules out candidates that the tool could do nothing with.
 */
export async function resolveSymbol(
  call: ToolCall,
  args: TargetArguments,
  fits?: (symbol: CodeSymbol) => boolean,
): Promise<CodeSymbol> {
  const fitting = (symbols: CodeSymbol[]) => (fits && symbols.some(fits) ? symbols.filter(fits) : symbols);
  const { spot, name, file } = await readTarget(call, args);
  if (spot) {
    const asked = `${name ? `${name} at ` : ""}${where(call, spot)}`;
    return bindByNextServer(call, only(call, fitting(await symbolsFor(call, spot, name)), asked));
  }
  // The grammar loads while the server starts.
  if (file && call.routeOf(file).grammar) void parseFile(call, file, () => {}, "").catch(() => {});
  const readings = readingsOf(call, name, file);
  for (const { parts, where } of readings) {
    const some = typeof where === "string" ? [] : await someSymbolsNamed(call, parts, where, MAX_CANDIDATES);
    const fit = some.filter(fits ?? Boolean);
    if (fit.length >= SURELY_AMBIGUOUS) throw ambiguous(call, name, fit, true);
  }
  const search = async (change?: Partial<QualifiedName>) => {
    const wanted = readings.filter(({ parts }) => !change || parts.qualifiers.length > 0);
    return (
      await Promise.all(wanted.map(({ parts, where }) => symbolsNamed(call, { ...parts, ...change }, where)))
    ).flat();
  };
  const symbols = await search();
  if (symbols.length > 0) return only(call, fitting(symbols), name);
  const wanted = parseName(name, file ? call.routeOf(file).conventions : undefined);
  const searched = file ? call.display(file) : call.root;
  const unqualified = await search({ qualifiers: [] });
  if (unqualified.length > 0)
    throw new HspError(
      [
        `No symbol ${name} in ${searched}. Symbols named ${unqualified[0]?.name}:`,
        ...candidateRows(call, unqualified),
      ].join("\n"),
    );
  if (!file) await noteUnrouted(call, wanted.name);
  const near = await nearNames(call, wanted, file);
  const next =
    near.length > 0
      ? `Similar names: ${near.join(", ")}.`
      : "Names match exactly; lsp_outline with query finds parts of names.";
  const isFinal = call.caveats.length === 0;
  throw new HspError(`${isFinal ? "No" : "So far, no"} symbol ${name} in ${searched}. ${next}`);
}

/** The ways to read a name, each with where it holds: `$total` is a name in one language, and `total` in another. */
function readingsOf(call: ToolCall, text: string, file: string | undefined) {
  if (file) return [{ parts: parseName(text, call.routeOf(file).conventions), where: file }];
  const keyOf = (route: Route | undefined) => JSON.stringify(parseName(text, route?.conventions));
  return uniqueBy([undefined, ...call.table.routes], keyOf).map((first) => ({
    parts: parseName(text, first?.conventions),
    where: { inRoute: (route: Route) => isSearched(call, route) && keyOf(route) === keyOf(first) },
  }));
}

/** The line that the arguments mean. A name means the line that declares it. */
export async function resolveSpot(call: ToolCall, args: TargetArguments): Promise<Spot> {
  const { spot, name } = await readTarget(call, args);
  if (spot && !name) return spot;
  const [named] = spot ? await wordsOn(call, spot, name) : [];
  return named ?? (await resolveSymbol(call, args)).at;
}

/** Every name on a line, bound or not, with where it stands. */
export async function symbolsOnLine(
  call: ToolCall,
  spot: Spot,
  name?: string,
): Promise<{ use: Place; symbol: CodeSymbol }[]> {
  const words = await wordsOn(call, spot, name);
  if (words.length > MAX_WORDS_ON_LINE)
    throw new HspError(
      `That line holds ${words.length} names, past the limit of ${MAX_WORDS_ON_LINE}. Give a column, as in file:L1:C5.`,
      "usage",
    );
  const symbols = await symbolsAt(call, words, (errors) => {
    for (const error of errors) if (error.kind !== "failed") throw error;
  });
  return symbols.map((symbol, index) => ({ use: words[index] ?? symbol.at, symbol }));
}

type Target =
  | { spot: Spot; name: string | undefined; file?: undefined }
  | { spot?: undefined; name: string; file: string | undefined };

async function readTarget(call: ToolCall, { target, file_path, symbol, line }: TargetArguments): Promise<Target> {
  const text = target?.trim() || symbol?.trim() || "";
  const name = target?.trim() ? symbol?.trim() || undefined : undefined;
  const handle = /^\[(\d+)\]$|^\(?d(\d+)\)$/.exec(text);
  if (handle) return { spot: await spotOfHandle(call, handle[1] ? Number(handle[1]) : -1 - Number(handle[2])), name };
  const [, location, row, column] = /^(.*[^:]):L?(\d+):C?(\d+)$/i.exec(text) ?? /^(.*[^:]):L?(\d+)$/i.exec(text) ?? [];
  if (location) return { spot: spotIn(call, await resolveFile(call, location), Number(row), column), name };
  const file = file_path?.trim() ? await resolveFile(call, file_path.trim()) : undefined;
  const [, bare] = (target && /^L(\d+)$/.exec(text)) || [];
  if (bare) return { spot: file ? spotIn(call, file, Number(bare)) : await spotOfLastRow(call, Number(bare)), name };
  if (name && name !== text)
    throw new HspError(`target is ${text} and symbol is ${name}. Give one name; for a file, use file_path.`, "usage");
  if (line !== undefined) {
    if (!file) throw new HspError("line needs file_path. Give both, or a target such as cart.py:L12.", "usage");
    return { spot: spotIn(call, file, line), name: text || undefined };
  }
  if (!text)
    throw new HspError(
      "No target. Give target (a name such as Cart.total, a handle such as [3], or cart.py:L12), or file_path with symbol or line.",
      "usage",
    );
  if (/[\n\r\0]/.test(text) || text.length > 500)
    throw new HspError(
      "The target is not a name: it spans lines or is over 500 characters. Give one identifier.",
      "usage",
    );
  return { name: text, file };
}

function spotIn(call: ToolCall, path: string, line: number, column?: string): Spot {
  const { lineCount, text } = call.source(path);
  const lines = lineCount - Number(/[\r\n]$/.test(text));
  if (line < 1 || line > lines)
    throw new HspError(`${call.display(path)} has lines 1 to ${lines}, so there is no line ${line}.`, "usage");
  if (column !== undefined && Number(column) < 1) throw new HspError("Columns start at 1.", "usage");
  return { path, line: line - 1, character: column === undefined ? undefined : Number(column) - 1 };
}

/** Rows are numbered from 0 up for symbols, and from -1 down for diagnostics. */
function anchorOf(call: ToolCall, row: number) {
  const [kind, number] = row >= 0 ? (["symbols", row] as const) : (["diagnostics", -1 - row] as const);
  return { anchor: call.agent.handles.get(kind, number), handle: handleText(kind, number) };
}

async function spotOfHandle(call: ToolCall, row: number): Promise<Spot> {
  const { anchor, handle } = anchorOf(call, row);
  const { diagnostic: value, server = "" } = anchor;
  return { ...(await follow(call, anchor, handle)), diagnostic: value && { value, server } };
}

async function spotOfLastRow(call: ToolCall, line: number): Promise<Spot> {
  const rows = call.agent.lastRows
    .map((row) => ({ row, ...anchorOf(call, row) }))
    .filter(({ anchor }) => anchor.line === line - 1);
  const [first, ...others] = uniqueBy(rows, ({ anchor }) => anchor.path);
  if (!first)
    throw new HspError(`The last answer has no row at L${line}. Give the file too, as in cart.py:L${line}.`, "usage");
  const choices = [first, ...others].map(({ anchor, handle }) => `${handle} ${call.display(anchor.path)}:L${line}`);
  if (others.length > 0)
    throw new HspError(
      [`The last answer has L${line} in ${choices.length} files. Send one of:`, ...choices].join("\n"),
      "usage",
    );
  const spot = await spotOfHandle(call, first.row);
  return uniqueBy(rows, ({ anchor }) => anchor.name).length > 1 ? { ...spot, character: undefined } : spot;
}

async function wordsOn(call: ToolCall, { path, line }: Spot, name: string | undefined): Promise<Place[]> {
  const wanted = name ? parseName(name, call.routeOf(path).conventions) : undefined;
  const words = call
    .wordsOf(path)
    .onLine(call.source(path), line)
    .filter((word) => !wanted || word.name === wanted.name)
    .map(({ character }) => ({ path, line, character }));
  const withSigil = words.filter((word) => wanted && fitsSigil(call, word, "", wanted));
  const roles = await withRoles(call, withSigil.length > 0 ? withSigil : words);
  // A name that was asked for may be in a string that the server binds.
  return wanted && !roles.some(isCode) ? roles : roles.filter(isCode);
}

async function symbolsFor(call: ToolCall, spot: Spot, name: string | undefined): Promise<CodeSymbol[]> {
  const { path, line, character } = spot;
  const word = character === undefined ? undefined : call.wordsOf(path).at(call.source(path), { line, character });
  if (word && (!name || parseName(name, call.routeOf(path).conventions).name === word.name)) {
    const place = { path, line, character: word.character };
    const symbol = await symbolAt(call, place);
    const { declared } = symbol;
    if (declared && samePlace(declared, place) && isTopLevelBody(declared) && declared.name !== word.name)
      return [symbolOf(declared)];
    if (symbol.declaration || (await withRoles(call, [place])).some(isCode)) return [symbol];
  }
  const all = await symbolsOnLine(call, spot, name);
  const outline = await outlineIfAny(call, path);
  const nameless = outline.find(
    (entry) => entry.line === line && isTopLevelBody(entry) && !all.some(({ use }) => samePlace(use, entry)),
  );
  if (nameless && !name) return [symbolOf(nameless)];
  const text = call.source(path).line(line).trim().slice(0, 120);
  if (all.length === 0)
    throw new HspError(
      `${where(call, spot)} holds no ${name ?? "symbol"}: \`${text}\`. Check the line${name ? ", or leave it out" : ""}.`,
    );
  // A line that declares something means that thing, rather than its parameters or their types.
  const declares = all.find(
    ({ use, symbol }) =>
      symbol.declared &&
      !symbol.declared.local &&
      outline.some((entry) => placeKey(entry) === placeKey(use)) &&
      symbol.declared.path === path,
  );
  const bound = all.filter(({ symbol }) => symbol.declaration);
  const chosen = declares && nameAt(call, declares.use) ? [declares] : bound.length > 0 ? bound : all;
  return uniqueBy(
    chosen.map(({ symbol }) => symbol),
    symbolKey,
  );
}

/** Such a function or type may have no name in the text, as with a default export. */
function isTopLevelBody(entry: Declared): boolean {
  return !entry.parent && (isCallable(entry) || isType(entry)) && isNamed(entry);
}

function only(call: ToolCall, symbols: CodeSymbol[], asked: string): CodeSymbol {
  const [symbol] = symbols;
  if (symbol && symbols.length === 1) return spelled(call, symbol);
  throw ambiguous(call, asked, symbols);
}

function ambiguous(call: ToolCall, asked: string, symbols: CodeSymbol[], areSome = false): HspError {
  const count = `${symbols.length} symbols${areSome ? " or more; to narrow them give file_path, or the type or module too, as in Cart.total" : ""}`;
  const heading = `${asked} is ambiguous: ${count}. Send one handle as target:`;
  return new HspError([heading, ...candidateRows(call, symbols)].join("\n"), "usage");
}

/** Servers are asked by position, so a symbol whose place holds another name would get that name's answers. */
function spelled(call: ToolCall, symbol: CodeSymbol): CodeSymbol {
  const { name, at } = symbol;
  const route = call.routeOf(at.path);
  const isThere = call.readable(at.path)?.line(at.line).startsWith(name, at.character) ?? true;
  if (isThere || route.kind === "data" || name === route.conventions?.defaultExport || nameAt(call, at) === name)
    return symbol;
  throw new HspError(
    `The server lists ${name} at ${where(call, at)}, but the name is not written there. Give a place that spells it, as in file:L1:C5.`,
  );
}

function candidateRows(call: ToolCall, symbols: CodeSymbol[]): string[] {
  const rows = symbols
    .toSorted((a, b) => comparePlaces(a.at, b.at))
    .slice(0, MAX_CANDIDATES)
    .map((symbol) => symbolRow(call, symbol));
  return symbols.length > rows.length
    ? [...rows, `... +${symbols.length - rows.length} more; give file_path or a qualified name.`]
    : rows;
}
