import {
  type CodeSymbol,
  type Context,
  comparePlaces,
  counted,
  declaredAt,
  enclosing,
  groupBy,
  isCode,
  isKind,
  messageOf,
  type Place,
  placeKey,
  qualifiedName,
  someOf,
  symbolKey,
  symbolOf,
  uniqueBy,
} from "../../core/api/index.ts";
import { constructedBy } from "../shared/implicit.ts";
import { inFiles, unresolvedRows } from "../shared/rows.ts";
import { isTestCode } from "../shared/test-code.ts";

/** Each costs a search for references. */
const MAX_SEARCHES = 12;
const MAX_ROWS = 30;
const MAX_DISTANCE = 2;

interface Caller {
  /** Nothing for code outside all declarations. */
  symbol: CodeSymbol | undefined;
  site: Place;
  callee: CodeSymbol;
  distance: number;
}

/** The code that uses the declarations at these places, and then its own callers. Tests are only counted. */
export async function callerRows(ctx: Context, declarations: Place[]): Promise<string[]> {
  const queue: { symbol: CodeSymbol; distance: number }[] = [];
  const callers: Caller[] = [];
  const [inTests, unresolved]: [Place[], Place[]] = [[], []];
  const skipped = declarations.slice(MAX_SEARCHES).map((place) => ctx.symbols.nameAt(place) ?? "");
  const attempt = (place: Place, task: () => Promise<void>) =>
    task().catch((error: unknown) => {
      if (!isKind(error, "failed", "unavailable", "unsupported", "crashed", "usage")) throw error;
      ctx.incomplete(`the callers of ${ctx.symbols.nameAt(place)} are not listed: ${messageOf(error)}`);
    });
  for (const place of declarations.slice(0, MAX_SEARCHES))
    await attempt(place, async () => void queue.push({ symbol: await ctx.symbolAt(place), distance: 1 }));
  const seen = new Set(queue.map(({ symbol }) => symbolKey(symbol)));
  for (const [index, { symbol: callee, distance }] of queue.entries()) {
    if (distance > 1 && (index >= MAX_SEARCHES || callers.length >= MAX_ROWS)) break;
    await attempt(callee.at, async () => {
      const references = await ctx.references(constructedBy(ctx, callee) ?? callee);
      const declared = new Set(references.declarations.map(placeKey));
      const places = references.places.filter(
        (place) => !declared.has(placeKey(place)) && !ctx.files.isLibrary(place.path),
      );
      const byKind = groupBy(places, ({ path }) => isTestCode(ctx, path));
      if (distance === 1) inTests.push(...(byKind.get(true) ?? []));
      if (distance === 1) unresolved.push(...references.unresolved.filter(({ path }) => !isTestCode(ctx, path)));
      for (const { symbol, site } of await callersAt(ctx, byKind.get(false) ?? [])) {
        const key = symbol ? symbolKey(symbol) : site.path;
        const isNew = seen.size < seen.add(key).size;
        if (isNew || distance === 1) callers.push({ symbol, site, callee, distance });
        if (isNew && symbol && distance < MAX_DISTANCE) queue.push({ symbol, distance: distance + 1 });
      }
    });
  }
  if (skipped.length > 0)
    ctx.incomplete(`the callers of ${someOf(skipped)} are not listed; ask lsp_calls. The tests cover them`);
  const direct = callers.filter(({ distance }) => distance === 1);
  const tested = inTests.length > 0 ? `, and ${counted(inTests.length, "use")} in ${inFiles(inTests)} of tests` : "";
  const shown = [...fairShare(direct), ...callers.slice(direct.length)].slice(0, MAX_ROWS);
  return [
    `callers ${direct.length}${tested}`,
    ...shown.map((caller) => row(ctx, caller)),
    ...(direct.length > MAX_ROWS
      ? [`... +${direct.length - MAX_ROWS} more; lsp_calls lists those of one symbol.`]
      : []),
    ...unresolvedRows(ctx, uniqueBy(unresolved, placeKey)),
  ];
}

/** The first use in each declaration. Imports use nothing. */
async function callersAt(ctx: Context, places: Place[]): Promise<Pick<Caller, "symbol" | "site">[]> {
  const outlines = await ctx.symbols.outlines(places.map(({ path }) => path));
  const found = places.map((site) => {
    const answer = outlines.get(site.path);
    const outline = answer?.state === "answered" ? answer.value : [];
    return { site, around: enclosing(outline, site), declares: declaredAt(outline, site) };
  });
  const loose = await ctx.syntax.withRoles(found.flatMap(({ site, around }) => (around ? [] : site)));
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
