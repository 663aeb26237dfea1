import type { ReferenceOptions, References } from "../api/references.ts";
import type { Route } from "../api/route.ts";
import type { RouteRules } from "../api/route-module.ts";
import { sharedModule } from "../config/modules.ts";
import { caveatOf } from "../model/caveats.ts";
import { isKind } from "../model/errors.ts";
import { groupBy } from "../model/lists.ts";
import { fileMatcher } from "../model/paths.ts";
import { contains, type Place, type ServerPlace } from "../model/place.ts";
import { at, type Query } from "../model/query.ts";
import type { CodeSymbol } from "../model/symbols.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { locate, locateAll } from "./locations.ts";
import { PlaceSet } from "./place-set.ts";
import { withRoles } from "./roles.ts";
import { type Match, SpellingLedger } from "./spelling-ledger.ts";
import { filesSpelling, hitsIn, search } from "./text-matches.ts";

export const REFERENCES = "textDocument/references";

/** Checking more would take a read most of a minute. */
const MAX_READ_MATCHES = 5000;
const MAX_OPENED_TOGETHER = 1000;
/** Declarations that lead to further declarations, at most this deep. */
const MAX_ROUNDS = 6;
/** A shorter alias, such as `_`, is spelled everywhere and is hardly ever imported onward. */
const MIN_SEARCHED_ALIAS = 4;

export function referencesQuery(place: Place, open?: string[]): Query {
  return { ...at(place, { context: { includeDeclaration: true } }), open };
}

/**
 * All references to a symbol, with an account of every other place that spells its name. A ready server leaves out
 * files that it has not loaded and links that it does not understand, so a text search runs beside the request. Each
 * match that the server did not return is asked about in its own file, and put to the rules of the symbol's route.
 */
export async function referencesOf(
  call: ToolCall,
  symbol: CodeSymbol,
  options: ReferenceOptions = {},
): Promise<References> {
  const rules = await call.routeOf(symbol.at.path).module();
  const [returned, matches] = await Promise.all([
    locate(call, REFERENCES, referencesQuery(symbol.at)).catch(unlessUnfinished([])),
    matchesOf(call, symbol, symbol.name, rules),
  ]);
  const ledger = new SpellingLedger(call, symbol, returned);
  const found = { origins: [symbol.at], overrides: [] };
  const unlisted = matches.filter((match) => !ledger.uses.covers(match));
  const affordable = (some: Match[]) => (options.forEdit || some.length <= MAX_READ_MATCHES ? some : undefined);
  const checked = affordable(unlisted) ?? affordable(unlisted.filter(({ path }) => options.first?.(path) ?? true));
  if (checked !== unlisted)
    call.context.incomplete(
      `${unlisted.length - (checked?.length ?? 0)} places that the server does not list spell ${symbol.name} too, more than are checked at once. To have a part checked, give lsp_refs a pattern`,
    );
  await ledger.take(checked ?? []);
  if (checked) await settle(call, ledger, rules, options, found).catch(unlessUnfinished(undefined));
  return { ...(await ledger.close(rules)), ...found };
}

/** A read that runs out of time goes on with what it has. */
function unlessUnfinished<T>(fallback: T): (error: unknown) => Promise<T> {
  return async (error) => (isKind(error, "unfinished") ? fallback : Promise.reject(error));
}

async function settle(
  call: ToolCall,
  ledger: SpellingLedger,
  rules: RouteRules,
  options: ReferenceOptions,
  { origins, overrides }: Pick<References, "origins" | "overrides">,
): Promise<void> {
  await rules.screen?.(ledger.account(options), call.context);
  await ledger.bind();
  overrides.push(...(await overridesOf(call, ledger, options)));
  for (const override of overrides) ledger.declare(override);
  // Servers return no references for a module, so count the matches whose definition is that module.
  if (ledger.symbol.kind === "module") ledger.uses.add(ledger.open.filter((one) => ledger.definesSymbol(one)));
  for (let round = 0, known = -1; known < ledger.declarations.length && round < MAX_ROUNDS; round++) {
    origins.push(...(await askAtClaims(call, ledger)));
    known = ledger.declarations.length;
    await rules.link?.(ledger.account(options), call.context);
    if (known === ledger.declarations.length && rules.asksNextServer) await ledger.bindByNextServer(options);
  }
  await addAliasUses(call, ledger, rules);
}

async function matchesOf(call: ToolCall, symbol: CodeSymbol, name: string, rules: RouteRules): Promise<Match[]> {
  const { at: place, within, declaration, kind } = symbol;
  const inFile = (file: string) => hitsIn(call, file, name);
  if (within && declaration && !(kind === "parameter" && rules.namedArguments))
    return inFile(declaration.path).filter((match) => contains(within, match));
  const route = call.routeOf(place.path);
  const isRelated = (other: Route | undefined) => other !== undefined && call.table.areRelated(route, other);
  const isLinked = fileMatcher(rules.linkedFiles ?? []);
  const [sources, all] = await Promise.all([
    filesSpelling(call, [name], { near: place.path, inRoute: isRelated }),
    rules.linkedFiles ? search(call, [call.scopeOf(place.path)], [name]) : [],
  ]);
  const others = all.filter(({ path, ignored }) => !ignored && isLinked(path) && !isRelated(call.router.routeOf(path)));
  const unread = others.filter(({ path }) => !call.readable(path)).map(({ path }) => call.display(path));
  const cause = caveatOf({ message: "it is binary, too large or unreadable" });
  if (unread.length > 0)
    call.incomplete({ kind: "skipped", files: unread, what: `that spells ${name} was not searched`, cause });
  return [
    ...sources.flatMap(({ path, ignored }) =>
      ignored ? inFile(path).map((hit) => ({ ...hit, ignored })) : inFile(path),
    ),
    ...others
      .filter(({ path }) => call.readable(path))
      .flatMap(({ path }) => inFile(path).map((match) => ({ ...match, foreign: true }))),
  ];
}

/** A call of a subtype runs its own constructor, never the one that it replaces. */
async function overridesOf(
  call: ToolCall,
  ledger: SpellingLedger,
  { forEdit = false }: ReferenceOptions,
): Promise<Place[]> {
  const { at: place, name, declared } = ledger.symbol;
  const { overrides, conventions } = call.routeOf(place.path);
  if (!overrides || !declared?.parent || conventions?.constructors?.includes(name)) return [];
  const namesakes = ledger.open.flatMap((one) => one.definitions);
  return (await sharedModule("symbols")).relatedMethods(call.context, declared, namesakes, forEdit);
}

/**
 * Asks for references at the matches that lead to the symbol or to one of its references, and returns where it did.
 * One answer settles all those in its project. Some servers guess a definition from the spelling, so a match that they
 * do not also list stays in doubt.
 */
async function askAtClaims(call: ToolCall, ledger: SpellingLedger): Promise<Place[]> {
  const { uses } = ledger;
  const heard = new PlaceSet(call, []);
  const origins: Place[] = [];
  const claims: Place[] = [
    ...ledger.unasked.splice(0),
    ...ledger.open.filter((one) => ledger.definesSymbol(one) || one.definitions.some((found) => uses.covers(found))),
  ];
  const chains = new Map(await Promise.all(claims.map(async (one) => [one, await call.chainOf(one.path)] as const)));
  for (let left of groupBy(claims, (one) => `${chains.get(one)?.route.id} ${chains.get(one)?.project.root}`).values())
    for (let claim = left.find((one) => !heard.covers(one)); claim && !call.stopsEarly(); claim = left[0]) {
      const open = [...new Set(left.map(({ path }) => path))].slice(0, MAX_OPENED_TOGETHER);
      const [answer] = await locateAll(call, REFERENCES, [referencesQuery(claim, open)]);
      const listed = new PlaceSet(call, answer?.state === "answered" ? answer.value : []);
      const isOwn = [claim, ...listed.all].some((one) => ledger.isDeclaration(one)) || ledger.definesSymbol(claim);
      if (isOwn && listed.covers(claim)) {
        uses.add(listed.all);
        origins.push(claim);
      }
      heard.add(listed.all);
      left = left.filter((other) => other !== claim && !heard.covers(other));
    }
  return origins;
}

/** What is imported under another name is used under that name, which some servers leave out. */
async function addAliasUses(call: ToolCall, ledger: SpellingLedger, rules: RouteRules): Promise<void> {
  const { symbol, uses } = ledger;
  const { aliasKeyword, defaultExport } = call.routeOf(symbol.at.path).conventions ?? {};
  if (!aliasKeyword) return;
  const aliasAt = ({ path, end }: ServerPlace) => {
    const rest =
      call
        .readable(path)
        ?.line(end.line)
        .slice(end.character, end.character + 200)
        .trimStart() ?? "";
    const [keyword, alias] = rest.startsWith(aliasKeyword) ? call.wordsOf(path).inText(rest) : [];
    return keyword === aliasKeyword ? alias : undefined;
  };
  const imports = (await withRoles(call, uses.all.filter(aliasAt))).filter(({ role }) => role === "import");
  for (const [alias, sites] of groupBy(imports, aliasAt)) {
    if (!alias || alias === symbol.name || alias === defaultExport) continue;
    const matches =
      alias.length < MIN_SEARCHED_ALIAS
        ? [...new Set(sites.map(({ path }) => path))].flatMap((file) => hitsIn(call, file, alias))
        : await matchesOf(call, symbol, alias, { ...rules, linkedFiles: undefined });
    const aliases = new SpellingLedger(call, { ...symbol, name: alias }, uses.all);
    await aliases.take(matches);
    await aliases.bind();
    const isSite = (found: Place) => sites.some(({ path, line }) => found.path === path && found.line === line);
    uses.add(
      aliases.open.filter((one) => one.definitions.some((found) => ledger.isDeclaration(found) || isSite(found))),
    );
  }
}
