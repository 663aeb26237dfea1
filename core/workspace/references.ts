import { counted, groupBy, someOf } from "../model/lists.ts";
import { comparePlaces, contains, type Place, placeKey } from "../model/place.ts";
import { at } from "./ask.ts";
import type { Call } from "./call.ts";
import { filesSpelling, hitsIn, isBuildOutput, isCode, withRoles } from "./hits.ts";
import { relatedMethods } from "./inheritance.ts";
import { type Found, locate, locateAll } from "./locations.ts";
import { type CodeSymbol, definitionsOf } from "./symbols.ts";

export const REFERENCES = "textDocument/references";

/** Text matches that one call asks the servers about, beyond those that they returned by themselves. */
const MAX_CHECKED = 5000;
const MAX_OPENED_TOGETHER = 1000;

export interface References {
  /** Every reference, declarations included, in order. */
  places: Found[];
  /** Code that spells the name and that no server bound, to this symbol or another. */
  unresolved: Place[];
  /** The name in comments and strings. */
  mentions: Place[];
  /** The places that had to be asked to get all of them. An edit such as a rename must ask at each too. */
  origins: Place[];
  /** Declarations of the methods that it overrides or that override it, whose references are included. */
  overrides: Place[];
}

export interface ReferenceOptions {
  /** Also follow overrides to their other ancestors and descendants, as a rename must. */
  wholeFamily?: boolean;
}

export function referencesQuery(place: Place, open?: string[]) {
  return { ...at(place, { context: { includeDeclaration: true } }), open };
}

/**
 * All references to a symbol. A ready server still leaves out files that it has not loaded, so a text search runs
 * beside the request, and each match that the server did not return is asked about in its own file.
 */
export async function referencesOf(
  call: Call,
  symbol: CodeSymbol,
  options: ReferenceOptions = {},
): Promise<References> {
  const [returned, { hits, ignored }] = await Promise.all([
    locate(call, REFERENCES, referencesQuery(symbol.at)),
    textMatches(call, symbol),
  ]);
  const places = new PlaceSet(call, returned);
  const result: References = { places: [], unresolved: [], mentions: [], origins: [symbol.at], overrides: [] };
  const leftover = hits.filter((hit) => !places.covers(hit));
  if (leftover.length > MAX_CHECKED)
    call.caveats.add(
      `${leftover.length - MAX_CHECKED} further text matches of ${symbol.name} were not checked (the limit is ${MAX_CHECKED}); there may be more references`,
    );
  const words = await withRoles(call, leftover.slice(0, MAX_CHECKED));
  result.mentions = words.filter(({ role }) => role === "text");
  const code = words.filter(isCode);

  const answers = await definitionsOf(call, code);
  const own = new Set([symbol.at, symbol.declaration ?? []].flat().map(placeKey));
  const unbound: typeof code = [];
  const bound = code.flatMap((hit, index) => {
    const answer = answers[index];
    // A definition in a compiled copy may well be this symbol.
    const definitions =
      answer?.state === "answered"
        ? answer.value.filter((found) => own.has(placeKey(found)) || !isCopy(call, found, hit, ignored))
        : [];
    if (definitions.length === 0) unbound.push(hit);
    return definitions.length > 0 ? { hit, definitions } : [];
  });
  reportFailures(
    call,
    code.filter((hit, index) => answers[index]?.state === "failed" && !ignored.has(hit.path)),
    answers,
  );

  result.overrides = await overridesAmong(
    call,
    symbol,
    bound.flatMap(({ definitions }) => definitions),
    options,
  );
  for (const override of result.overrides) own.add(placeKey(override));
  let claims = bound.filter(({ definitions }) =>
    definitions.some((found) => own.has(placeKey(found)) || places.covers(found)),
  );
  for (let claim = claims[0]; claim; claim = claims[0]) {
    const { hit, definitions } = claim;
    const open = [...new Set(claims.map((other) => other.hit.path))].slice(0, MAX_OPENED_TOGETHER);
    const route = call.routeOf(hit.path);
    const [answer] = await locateAll(call, REFERENCES, [
      referencesQuery(
        hit,
        open.filter((file) => call.routeOf(file) === route),
      ),
    ]);
    const more = new PlaceSet(call, answer?.state === "answered" ? answer.value : []);
    const isOurs =
      definitions.some((found) => own.has(placeKey(found))) || more.all.some((found) => own.has(placeKey(found)));
    // Some servers guess a definition from the spelling. A reference is one that they also list.
    if (isOurs && !more.covers(hit)) unbound.push(hit);
    if (isOurs && more.covers(hit)) {
      places.add(more.all);
      result.origins.push(hit);
    }
    claims = claims.slice(1).filter((other) => !more.covers(other.hit));
  }

  const importers = new Set(places.all.map((place) => place.path));
  const declaredHere = new Set(
    bound.flatMap(({ hit, definitions }) => (definitions.some((found) => found.path === hit.path) ? hit.path : [])),
  );
  for (const hit of unbound.filter((hit) => !places.covers(hit))) {
    if (hit.role !== "export") {
      if (!ignored.has(hit.path)) result.unresolved.push(hit);
    } else if (symbol.scope.length === 0 && importers.has(hit.path) && !declaredHere.has(hit.path)) {
      places.add([{ ...hit, end: { line: hit.line, character: hit.character + symbol.name.length } }]);
    }
  }
  return { ...result, places: places.all.sort(comparePlaces), unresolved: result.unresolved.sort(comparePlaces) };
}

/** Places that servers gave. Some give the range of a whole expression, so a text match counts as given if one covers it. */
export class PlaceSet {
  private readonly lines = new Map<string, Found[]>();

  constructor(
    private readonly call: Call,
    places: Found[],
  ) {
    this.add(places);
  }

  get all(): Found[] {
    return [...this.lines.values()].flat();
  }

  add(places: Found[]): void {
    for (const [key, group] of groupBy(
      places.filter((place) => this.exists(place)),
      ({ path, line }) => `${line}:${path}`,
    )) {
      const known = this.lines.get(key) ?? [];
      this.lines.set(key, [
        ...known,
        ...group.filter((place) => !known.some((other) => other.character === place.character)),
      ]);
    }
  }

  covers(place: Place): boolean {
    const covering = (found: Found) =>
      found.character === place.character || contains({ start: found, end: found.end }, place);
    return this.lines.get(`${place.line}:${place.path}`)?.some(covering) ?? false;
  }

  /** An index can outlive a file that was deleted or cut short while its server was not running. */
  private exists(place: Place): boolean {
    const source = this.call.readable(place.path);
    return source ? place.line < source.lineCount : !this.call.isGone(place.path);
  }
}

async function textMatches(
  call: Call,
  { name, at: place, within, declaration }: CodeSymbol,
): Promise<{ hits: Place[]; ignored: Set<string> }> {
  if (within && declaration)
    return { hits: hitsIn(call, declaration.path, name).filter((hit) => contains(within, hit)), ignored: new Set() };
  const route = call.routeOf(place.path);
  const files = await filesSpelling(call, [name], {
    scopes: [call.scopeOf(place.path)],
    inRoute: (other) => call.workspace.table.areRelated(route, other),
  });
  return {
    hits: files.flatMap(({ path }) => hitsIn(call, path, name)),
    ignored: new Set(files.filter((file) => file.ignored).map((file) => file.path)),
  };
}

function isCopy(call: Call, definition: Place, hit: Place, ignored: Set<string>): boolean {
  if (definition.path === hit.path || call.isLibrary(definition.path) || !call.readable(definition.path)) return false;
  return (
    isBuildOutput(call, definition.path) ||
    (ignored.has(definition.path) &&
      !ignored.has(hit.path) &&
      /(^|\/)(dist|build|out|lib)\//.test(call.display(definition.path)))
  );
}

async function overridesAmong(
  call: Call,
  symbol: CodeSymbol,
  definitions: Place[],
  { wholeFamily = false }: ReferenceOptions,
): Promise<Place[]> {
  if (!symbol.declared?.parent || !call.routeOf(symbol.at.path).overrides) return [];
  return relatedMethods(call, symbol.declared, definitions, wholeFamily);
}

/** A server that is missing or fails leaves its matches unresolved, and the answer says why. */
export function reportFailures(
  call: Call,
  hits: Place[],
  answers: ({ state: "answered" } | { state: "failed"; error: Error })[],
): void {
  const [first] = answers.flatMap((answer) => (answer.state === "failed" ? answer.error : []));
  const files = [...new Set(hits.map((hit) => call.display(hit.path)))];
  if (first && hits.length > 0)
    call.caveats.add(
      `${counted(hits.length, "text match", "text matches")} in ${someOf(files, 3)} could not be checked. ${first.message.replace(/\s+/g, " ").slice(0, 400)}`,
    );
}
