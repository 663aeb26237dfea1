import {
  type CodeSymbol,
  type Context,
  comparePlaces,
  counted,
  declaredAt,
  enclosing,
  groupBy,
  isCallable,
  isCode,
  isKind,
  isType,
  messageOf,
  type Place,
  placeKey,
  qualifiedName,
  someOf,
  symbolKey,
  symbolOf,
  uniqueBy,
} from "../../core/api/index.ts";
import { constructedBy, referencesToShow } from "../shared/implicit.ts";
import { inFiles, unresolvedRows } from "../shared/rows.ts";
import { isTestCode } from "../shared/test-code.ts";

/** Each costs a search for references. */
const MAX_SEARCHES = 12;
const MAX_ROWS = 30;

interface Caller {
  /** Nothing for code outside all declarations. */
  symbol: CodeSymbol | undefined;
  site: Place;
  callee: CodeSymbol;
  distance: number;
}

/** The code that uses the declarations at these places, and then some callers of that code. Tests are only counted. */
export async function callerRows(ctx: Context, declarations: Place[]): Promise<string[]> {
  const skipped = declarations.slice(MAX_SEARCHES).map((place) => ctx.symbols.nameAt(place) ?? "");
  const first = (await Promise.all(declarations.slice(0, MAX_SEARCHES).map((place) => usesOf(ctx, place, 1)))).flat();
  const direct = first.flatMap(({ callers }) => callers);
  const keyOf = ({ symbol, site }: Caller) => (symbol ? symbolKey(symbol) : site.path);
  const seen = new Set(first.map(({ key }) => key));
  const isNew = (caller: Caller) => seen.size < seen.add(keyOf(caller)).size;
  const next = direct.filter(isNew).flatMap(({ symbol }) => symbol?.at ?? []);
  const followed = direct.length < MAX_ROWS ? next.slice(0, Math.max(0, MAX_SEARCHES - declarations.length)) : [];
  const second = (await Promise.all(followed.map((place) => usesOf(ctx, place, 2)))).flat();
  const further = second.flatMap(({ callers }) => callers).filter(isNew);
  const inTests = first.flatMap((uses) => uses.inTests);
  if (skipped.length > 0)
    ctx.incomplete(`the callers of ${someOf(skipped)} are not listed; ask lsp_calls. The tests cover them`);
  const tested = inTests.length > 0 ? `, and ${counted(inTests.length, "use")} in ${inFiles(inTests)} of tests` : "";
  const shown = [...fairShare(direct), ...further].slice(0, MAX_ROWS);
  return [
    `callers ${direct.length}${tested}`,
    ...shown.map((caller) => row(ctx, caller)),
    ...(direct.length > MAX_ROWS
      ? [`... +${direct.length - MAX_ROWS} more; lsp_calls lists those of one symbol.`]
      : []),
    ...unresolvedRows(
      ctx,
      uniqueBy(
        first.flatMap(({ unresolved }) => unresolved),
        placeKey,
      ),
    ),
  ];
}

/** Empty if no server can say, which makes the answer incomplete and leaves the rest of it standing. */
async function usesOf(ctx: Context, place: Place, distance: number) {
  try {
    const callee = await ctx.symbolAt(place);
    const { places, declarations, unresolved } = await referencesToShow(ctx, constructedBy(ctx, callee) ?? callee);
    const declared = new Set(declarations.map(placeKey));
    const uses = places.filter((use) => !declared.has(placeKey(use)) && !ctx.files.isLibrary(use.path));
    const isTest = ({ path }: Place) => isTestCode(ctx, path);
    const found = await callersAt(
      ctx,
      uses.filter((use) => !isTest(use)),
    );
    const callers = found.map((one): Caller => ({ ...one, callee, distance }));
    return [
      {
        key: symbolKey(callee),
        callers,
        inTests: uses.filter(isTest),
        unresolved: unresolved.filter((one) => !isTest(one)),
      },
    ];
  } catch (error) {
    if (!isKind(error, "failed", "unavailable", "unsupported", "crashed", "usage")) throw error;
    ctx.incomplete(`the callers of ${ctx.symbols.nameAt(place)} are not listed: ${messageOf(error)}`);
    return [];
  }
}

/** The first use in each declaration. Imports use nothing. */
async function callersAt(ctx: Context, places: Place[]): Promise<Pick<Caller, "symbol" | "site">[]> {
  const outlines = await ctx.symbols.outlines(places.map(({ path }) => path));
  const found = places.map((site) => {
    const answer = outlines.get(site.path);
    const outline = answer?.state === "answered" ? answer.value : [];
    return { site, around: enclosing(outline, site), declares: declaredAt(outline, site) };
  });
  const loose = await ctx.syntax.withRoles(
    found.flatMap(({ site, around }) => (around && (isCallable(around) || isType(around)) ? [] : site)),
  );
  const imports = new Set(loose.filter((place) => !isCode(place) || /^(im|ex)port$/.test(place.role)).map(placeKey));
  const uses = found.filter(({ site, declares }) => !declares && !imports.has(placeKey(site)));
  return uniqueBy(
    uses.sort((a, b) => comparePlaces(a.site, b.site)),
    ({ site, around }) => around ?? site.path,
  ).map(({ site, around }) => ({ site, symbol: around && symbolOf(around) }));
}

/** The rows that fit, so that one much-used symbol does not crowd out the others. */
function fairShare(callers: Caller[]): Caller[] {
  const turns = [...groupBy(callers, ({ callee }) => callee).values()].flatMap((own) =>
    own.map((caller, turn) => ({ caller, turn })),
  );
  const kept = new Set(
    turns
      .sort((a, b) => a.turn - b.turn)
      .slice(0, MAX_ROWS)
      .map(({ caller }) => caller),
  );
  return callers.filter((caller) => kept.has(caller));
}

function row(ctx: Context, { symbol, site, callee, distance }: Caller): string {
  const handle = symbol ? ctx.handleOf(symbol) : ctx.rows.handle(site);
  const use = `${distance > 1 ? "through" : "uses"} ${qualifiedName(callee)}`;
  return `  ${handle} ${ctx.where(site)} ${symbol ? qualifiedName(symbol) : "top level"} ${use} — ${ctx.excerpt(site)}`;
}
