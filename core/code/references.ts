import type { ReferenceOptions, References } from "../api/references.ts";
import type { Role } from "../api/symbols.ts";
import { isCode, isText } from "../api/symbols.ts";
import { caveatOf } from "../model/caveats.ts";
import { groupBy, remember } from "../model/lists.ts";
import type { ServerPlace } from "../model/place.ts";
import { comparePlaces, contains, type Place, placeKey } from "../model/place.ts";
import { PlaceSet } from "../model/place-set.ts";
import type { Query } from "../model/query.ts";
import { at } from "../model/query.ts";
import type { CodeSymbol } from "../model/symbols.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { locate, locateAll } from "./locations.ts";
import { withRoles } from "./roles.ts";
import { definitionsOf } from "./symbols.ts";
import { filesSpelling, hitsIn, isBuildOutput } from "./text-matches.ts";
import { relatedMethods } from "./type-hierarchy.ts";

export const REFERENCES = "textDocument/references";

/** Text matches that one call asks the servers about, beyond those that they returned by themselves. */
const MAX_CHECKED = 5000;
const MAX_OPENED_TOGETHER = 1000;
/** A shorter alias, such as `_`, is spelled everywhere and is hardly ever imported onward. */
const MIN_SEARCHED_ALIAS = 4;

export function referencesQuery(place: Place, open?: string[]): Query {
  return { ...at(place, { context: { includeDeclaration: true } }), open };
}

/** A place that spells a name. */
interface Match extends ServerPlace {
  /** Git ignores its file, so it counts only if a server binds it. */
  ignored: boolean;
}

/** A match in code, and where its own file's server says that it leads: nowhere if it is unbound. */
interface Lead extends Match {
  role: Role;
  definitions: Place[];
}

/** The state of one search. */
interface Search {
  call: ToolCall;
  symbol: CodeSymbol;
  places: PlaceSet;
  /** Keys of the declarations that count as this symbol's. */
  own: Set<string>;
}

/**
 * All references to a symbol. A ready server still leaves out files that it has not loaded, so a text search runs
 * beside the request, and each match that the server did not return is asked about in its own file.
 */
export async function referencesOf(
  call: ToolCall,
  symbol: CodeSymbol,
  { wholeFamily = false }: ReferenceOptions = {},
): Promise<References> {
  const [returned, matches] = await Promise.all([
    locate(call, REFERENCES, referencesQuery(symbol.at)),
    matchesOf(call, symbol, symbol.name),
  ]);
  const search = {
    call,
    symbol,
    places: new PlaceSet(call, returned),
    own: new Set([symbol.at, symbol.declaration ?? symbol.at].map(placeKey)),
  };
  const { leads, mentions } = await follow(search, matches);
  // A call of a subclass runs its own constructor, never the one that it replaces.
  const isVirtual = call.routeOf(symbol.at.path).overrides && !/^__(init|new)__$/.test(symbol.name);
  const inherits = symbol.declared?.parent && isVirtual ? symbol.declared : undefined;
  const overrides = inherits
    ? await relatedMethods(
        call,
        inherits,
        leads.flatMap((lead) => lead.definitions),
        wholeFamily,
      )
    : [];
  for (const override of overrides) search.own.add(placeKey(override));
  // Servers list no references for a module, though they lead to it.
  if (symbol.kind === "module") search.places.add(leads.filter((lead) => leadsHome(search, lead)));
  const { origins, doubtful } = await askAtClaims(search, leads);
  addExports(search, leads);
  await addAliasUses(search);
  const unbound = leads.filter((lead) => lead.definitions.length === 0 && lead.role !== "export");
  const unresolved = [...unbound, ...doubtful].filter((lead) => !lead.ignored && !search.places.covers(lead));
  return {
    places: search.places.sorted,
    unresolved: unresolved.sort(comparePlaces),
    mentions,
    origins: [symbol.at, ...origins],
    overrides,
    namesakes: leads.flatMap((lead) => lead.definitions).filter((found) => !search.places.covers(found)),
  };
}

async function matchesOf(
  call: ToolCall,
  { at: place, within, declaration }: CodeSymbol,
  name: string,
): Promise<Match[]> {
  if (within && declaration) return matchesIn(call, declaration.path, name).filter((match) => contains(within, match));
  const route = call.routeOf(place.path);
  const files = await filesSpelling(call, [name], {
    near: place.path,
    inRoute: (other) => call.table.areRelated(route, other),
  });
  return files.flatMap(({ path, ignored }) => matchesIn(call, path, name, ignored));
}

function matchesIn(call: ToolCall, file: string, name: string, ignored = false): Match[] {
  return remember(call.derived<Match[]>(file), `matches ${ignored} ${name}`, () =>
    hitsIn(call, file, name).map(({ path, line, character }) => ({
      path,
      line,
      character,
      end: { line, character: character + name.length },
      ignored,
    })),
  );
}

/** Asks where each match leads that is not yet accounted for. */
async function follow(
  { call, symbol, places, own }: Search,
  matches: Match[],
): Promise<{ leads: Lead[]; mentions: Place[] }> {
  const leftover = matches.filter((match) => !places.covers(match));
  if (leftover.length > MAX_CHECKED)
    call.incomplete({
      kind: "limit",
      done: MAX_CHECKED,
      total: leftover.length,
      things: `further text matches of ${symbol.name} were checked`,
      advice: "there may be more references",
    });
  const words = await withRoles(call, leftover.slice(0, MAX_CHECKED));
  const code = words.filter(isCode);
  const answers = await definitionsOf(call, code);
  reportFailures(
    call,
    code.filter((match, index) => answers[index]?.state === "failed" && !match.ignored),
    answers,
  );
  const ignored = new Set(matches.filter((match) => match.ignored).map((match) => match.path));
  const leads = code.map((match, index) => {
    const answer = answers[index];
    const all = answer?.state === "answered" ? answer.value : [];
    return {
      ...match,
      definitions: all.filter((found) => own.has(placeKey(found)) || !isCopy(call, found, match, ignored)),
    };
  });
  return { leads, mentions: words.filter(isText) };
}

/** A definition in a compiled copy may well be this symbol, so it does not rule the match out. */
function isCopy(call: ToolCall, { path }: Place, match: Match, ignored: Set<string>): boolean {
  if (path === match.path || call.isLibrary(path) || !call.readable(path)) return false;
  return (
    isBuildOutput(call, path) ||
    (ignored.has(path) && !match.ignored && /(^|\/)(dist|build|out|lib)\//.test(call.display(path)))
  );
}

function leadsHome({ own }: Search, { definitions }: Lead): boolean {
  return definitions.some((found) => own.has(placeKey(found)));
}

/**
 * Asks for references at the matches that lead to the symbol or to one of its references. One answer settles all
 * those in its project. Some servers guess a definition from the spelling, so a match that they do not also list is doubtful.
 */
async function askAtClaims(search: Search, leads: Lead[]): Promise<{ origins: Place[]; doubtful: Lead[] }> {
  const { call, places, own } = search;
  const [origins, doubtful]: [Place[], Lead[]] = [[], []];
  let claims = leads.filter(
    (lead) =>
      !places.covers(lead) && (leadsHome(search, lead) || lead.definitions.some((found) => places.covers(found))),
  );
  for (let claim = claims[0]; claim; claim = claims[0]) {
    const route = call.routeOf(claim.path);
    const open = [...new Set(claims.map((other) => other.path))]
      .filter((file) => call.routeOf(file) === route)
      .slice(0, MAX_OPENED_TOGETHER);
    const [answer] = await locateAll(call, REFERENCES, [referencesQuery(claim, open)]);
    const listed = new PlaceSet(call, answer?.state === "answered" ? answer.value : []);
    if (leadsHome(search, claim) || listed.all.some((found) => own.has(placeKey(found)))) {
      if (listed.covers(claim)) places.add(listed.all);
      (listed.covers(claim) ? origins : doubtful).push(claim);
    }
    claims = claims.slice(1).filter((other) => !listed.covers(other));
  }
  return { origins, doubtful };
}

/** A string in a module's export list names the symbol if the module has it, and declares no namesake. */
function addExports({ symbol, places }: Search, leads: Lead[]): void {
  if (symbol.scope.length > 0 || !leads.some(({ role }) => role === "export")) return;
  const users = new Set(places.all.map((place) => place.path));
  const shadowed = new Set(
    leads
      .filter((lead) => !places.covers(lead) && lead.definitions.some((found) => found.path === lead.path))
      .map((lead) => lead.path),
  );
  const exported = leads.filter(
    ({ role, definitions, path }) =>
      role === "export" && definitions.length === 0 && users.has(path) && !shadowed.has(path),
  );
  places.add(exported);
}

/** What is imported `as` another name is used under that name, which some servers leave out. */
async function addAliasUses(search: Search): Promise<void> {
  const { call, symbol, places } = search;
  const as = /[ \t]+as[ \t].{1,200}/y;
  const aliasAt = ({ path, end }: ServerPlace) => {
    const source = call.readable(path);
    as.lastIndex = source?.offsetAt(end) ?? 0;
    const rest = source && as.exec(source.text)?.[0];
    return rest ? call.wordsOf(path).inText(rest)[1] : undefined;
  };
  const imports = (await withRoles(call, places.all.filter(aliasAt))).filter(({ role }) => role === "import");
  for (const [alias, sites] of groupBy(imports, aliasAt)) {
    if (!alias || alias === symbol.name || alias === "default") continue;
    const files = [...new Set(sites.map((site) => site.path))];
    const matches =
      alias.length < MIN_SEARCHED_ALIAS
        ? files.flatMap((file) => matchesIn(call, file, alias))
        : await matchesOf(call, symbol, alias);
    const isSite = (found: Place) => sites.some(({ path, line }) => found.path === path && found.line === line);
    places.add(
      (await follow(search, matches)).leads.filter((lead) => leadsHome(search, lead) || lead.definitions.some(isSite)),
    );
  }
}

/** A server that is missing or fails leaves its matches unresolved, and the answer says why. */
export function reportFailures(
  call: ToolCall,
  hits: Place[],
  answers: ({ state: "answered" } | { state: "failed"; error: Error })[],
): void {
  const [first] = answers.flatMap((answer) => (answer.state === "failed" ? answer.error : []));
  const files = [...new Set(hits.map((hit) => call.display(hit.path)))];
  if (first && hits.length > 0)
    call.incomplete({ kind: "skipped", files, what: "with text matches could not be checked", cause: caveatOf(first) });
}
