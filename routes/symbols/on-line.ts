import {
  type CodeSymbol,
  type Context,
  type Declared,
  HspError,
  isCallable,
  isCode,
  isNamed,
  isType,
  type Place,
  placeKey,
  type Spot,
  samePlace,
  symbolKey,
  symbolOf,
  uniqueBy,
} from "../../core/api/index.ts";
import { symbolAt, symbolsAt } from "./at-place.ts";
import { fitsSigil } from "./by-name.ts";

const MAX_WORDS_ON_LINE = 100;

export async function symbolsFor(ctx: Context, spot: Spot, name: string | undefined): Promise<CodeSymbol[]> {
  const { path, line, character } = spot;
  const word = character === undefined ? undefined : ctx.search.words(path).at(ctx.source(path), { line, character });
  if (word && (!name || ctx.symbols.parseName(name, ctx.files.route(path)?.conventions).name === word.name)) {
    const place = { path, line, character: word.character };
    const symbol = await symbolAt(ctx, place);
    const { declared } = symbol;
    if (declared && samePlace(declared, place) && isTopLevelBody(declared) && declared.name !== word.name)
      return [symbolOf(declared)];
    if (symbol.declaration || (await ctx.syntax.withRoles([place])).some(isCode)) return [symbol];
  }
  const all = await symbolsOnLine(ctx, spot, name);
  const outline = await ctx.symbols.outlineIfAny(path);
  const nameless = outline.find(
    (entry) => entry.line === line && isTopLevelBody(entry) && !all.some(({ use }) => samePlace(use, entry)),
  );
  if (nameless && !name) return [symbolOf(nameless)];
  const text = ctx.source(path).line(line).trim().slice(0, 120);
  if (all.length === 0)
    throw new HspError(
      `${ctx.where(spot)} holds no ${name ?? "symbol"}: \`${text}\`. Check the line${name ? ", or leave it out" : ""}.`,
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
  const chosen = declares && ctx.symbols.nameAt(declares.use) ? [declares] : bound.length > 0 ? bound : all;
  return uniqueBy(
    chosen.map(({ symbol }) => symbol),
    symbolKey,
  );
}

/** Every name on a line, bound or not, with where it stands. */
export async function symbolsOnLine(
  ctx: Context,
  spot: Spot,
  name?: string,
): Promise<{ use: Place; symbol: CodeSymbol }[]> {
  const words = await wordsOn(ctx, spot, name);
  if (words.length > MAX_WORDS_ON_LINE)
    throw new HspError(
      `That line holds ${words.length} names, past the limit of ${MAX_WORDS_ON_LINE}. Give a column, as in file:L1:C5.`,
      "usage",
    );
  const symbols = await symbolsAt(ctx, words, (errors) => {
    for (const error of errors) if (error.kind !== "failed") throw error;
  });
  return symbols.map((symbol, index) => ({ use: words[index] ?? symbol.at, symbol }));
}

export async function wordsOn(ctx: Context, { path, line }: Spot, name: string | undefined): Promise<Place[]> {
  const wanted = name ? ctx.symbols.parseName(name, ctx.files.route(path)?.conventions) : undefined;
  const words = ctx.search
    .words(path)
    .onLine(ctx.source(path), line)
    .filter((word) => !wanted || word.name === wanted.name)
    .map(({ character }) => ({ path, line, character }));
  const withSigil = words.filter((word) => wanted && fitsSigil(ctx, word, "", wanted));
  const roles = await ctx.syntax.withRoles(withSigil.length > 0 ? withSigil : words);
  // A name that was asked for may be in a string that the server binds.
  return wanted && !roles.some(isCode) ? roles : roles.filter(isCode);
}

/** Such a function or type may have no name in the text, as with a default export. */
function isTopLevelBody(entry: Declared): boolean {
  return !entry.parent && (isCallable(entry) || isType(entry)) && isNamed(entry);
}
