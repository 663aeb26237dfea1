import path from "node:path";
import type { SymbolInformation } from "vscode-languageserver-protocol";
import type { SearchOptions } from "../api/files.ts";
import { isCode, isText, type QualifiedName } from "../api/symbols.ts";
import { nearest } from "../config/validation.ts";
import { caveatOf, skippedFiles } from "../model/caveats.ts";
import { HspError } from "../model/errors.ts";
import { groupBy, uniqueBy } from "../model/lists.ts";
import { contains, type Place, placeKey, samePlace } from "../model/place.ts";
import { at } from "../model/query.ts";
import {
  type CodeSymbol,
  type Declared,
  isCallable,
  isType,
  qualifiedName,
  symbolKey,
  symbolOf,
} from "../model/symbols.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { locateAll, pathOf } from "./locations.ts";
import { holdAgainstSyntax, outlineBySyntax, outlinesOf } from "./outline.ts";
import { PlaceSet } from "./place-set.ts";
import { qualifiersBefore } from "./qualified-names.ts";
import { REFERENCES, referencesQuery } from "./references.ts";
import { askAll } from "./requests.ts";
import { withRoles } from "./roles.ts";
import { DEFINITION, isCostly, symbolsAt } from "./symbols.ts";
import { filesSpelling, hitsIn } from "./text-matches.ts";

const MAX_OUTLINED_FILES = 3000;
const COMMON_NAME_FILES = 50;
const MAX_BOUND_USES = 300;

/** Every distinct symbol with exactly this name, in one file or in the files of some routes. */
export async function symbolsNamed(
  call: ToolCall,
  wanted: QualifiedName,
  where: string | SearchOptions,
): Promise<CodeSymbol[]> {
  const named = typeof where === "string";
  const found = named ? [{ path: where, ignored: false }] : await filesSpelling(call, [wanted.name], where);
  const candidates = found.filter(({ path }) => couldDeclare(call, path, wanted));
  const inCode = (ignored: boolean) => {
    const files = candidates.filter((one) => one.ignored === ignored).map((one) => one.path);
    return named ? files : worthAsking(call, files, (file) => hitsIn(call, file, wanted.name));
  };
  // Ignored files are often stale copies, so they count only where nothing else declares the name.
  for (const ignored of [false, true]) {
    const entries = await outlineEntries(call, await inCode(ignored), wanted.name, named);
    const declared = entries.filter(
      (one) =>
        one.name === wanted.name &&
        one.kind !== "object" &&
        fitsSigil(call, one, one.kind, wanted) &&
        isQualifiedBy(one, wanted.qualifiers, entries),
    );
    // A type's name means the type, although its constructors bear it too.
    const hasType = declared.some(isType);
    const visible = declared.filter(
      (one) => !one.local && !(hasType && isCallable(one) && one.scope.at(-1) === one.name),
    );
    const symbols = await distinct(call, visible);
    if (symbols.length > 0) return symbols;
  }
  const sources = await inCode(false);
  const used = await symbolsUsed(call, wanted, sources);
  for (const file of used.length === 0 ? sources : []) await holdAgainstSyntax(call, file, wanted.name);
  return used;
}

/** Some of a common name's symbols, from the syntax trees of the smallest files that may declare it. No server is asked. */
export async function someSymbolsNamed(
  call: ToolCall,
  { name, qualifiers, sigil }: QualifiedName,
  where: SearchOptions,
  most: number,
): Promise<CodeSymbol[]> {
  const all = qualifiers.length > 0 || sigil ? [] : await filesSpelling(call, [name], where);
  const mayDeclare = (file: string) => hitsIn(call, file, name).some((hit) => !qualifiersBefore(call, hit));
  const files = all.length < COMMON_NAME_FILES ? [] : all.flatMap(({ path, ignored }) => (ignored ? [] : path));
  const found: Declared[] = [];
  let parsed = 0;
  for (const file of files.sort((a, b) => call.source(a).text.length - call.source(b).text.length)) {
    // A name that is much used and seldom declared is left to the servers.
    if (found.length >= most || parsed > 10 + 8 * found.length) break;
    if (!mayDeclare(file)) continue;
    parsed++;
    found.push(...(await outlineBySyntax(call, file)).filter((one) => one.name === name && !one.local));
  }
  return uniqueBy(found, (one) => `${path.dirname(one.path)} ${qualifiedName(one)}`).map(symbolOf);
}

/** The outlines' entries in files that hold a text in any case. Files that were not `named` may be passed over. */
export async function declarationsIn(
  call: ToolCall,
  files: string[],
  text: string,
  named: boolean,
): Promise<Declared[]> {
  const hitsOf = (file: string) =>
    [...new Set(call.wordsOf(file).inText(call.source(file).text))]
      .filter((word) => word.toLowerCase().includes(text.toLowerCase()))
      .flatMap((word) => hitsIn(call, file, word));
  return outlineEntries(call, named ? files : await worthAsking(call, files, hitsOf), text, named);
}

/** Leaves out the files of each project whose server is not running, if all their hits are in comments and strings. */
async function worthAsking(call: ToolCall, files: string[], hitsOf: (file: string) => Place[]): Promise<string[]> {
  const chains = await Promise.all(files.map((file) => call.chainOf(file)));
  const kept = [...groupBy(files.entries(), ([index]) => chains[index])].map(async ([chain, group]) => {
    const own = group.map(([, file]) => file);
    const server = chain?.servers.find((one) => chain.launchesOf(one).specs.length > 0);
    const key = server && chain?.launchesOf(server).specs[0]?.key;
    if (key && (await call.once(`running ${key}`, () => call.broker("pool/has", { key })))) return own;
    // A grammar that does not load is reported by the request that follows, and must not end the search here.
    const isProse = (file: string) =>
      withRoles(call, hitsOf(file)).then(
        (hits) => hits.every(isText),
        () => false,
      );
    for (const file of own) if (!(await isProse(file))) return own;
    return [];
  });
  return (await Promise.all(kept)).flat();
}

/** Files with no working server make the answer incomplete. */
async function outlineEntries(call: ToolCall, files: string[], text: string, named: boolean): Promise<Declared[]> {
  const narrowed = named ? files : await narrowByIndex(call, files, text);
  if (narrowed.length > MAX_OUTLINED_FILES)
    throw new HspError(
      `${narrowed.length} files spell ${text}, past the limit of ${MAX_OUTLINED_FILES} for a search by name. Give file_path, or a longer name.`,
      "usage",
    );
  const outlines = [...(await outlinesOf(call, narrowed))];
  const failures = outlines.flatMap(([file, answer]) =>
    answer.state === "failed" ? { file, error: answer.error } : [],
  );
  if (failures[0] && failures.length === outlines.length && failures[0].error.kind !== "unsupported")
    throw failures[0].error;
  const unread = failures
    .filter(({ error }) => error.kind !== "unsupported")
    .map(({ file, error }) => ({ file: call.display(file), cause: caveatOf(error) }));
  call.incomplete(...skippedFiles(unread, `with ${text} could not be read`));
  const entries = outlines.flatMap(([, answer]) => (answer.state === "answered" ? answer.value : []));
  // Verifying compiles a query, which a language whose server has found the name is spared.
  const found = entries.filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()));
  const routes = new Set(found.map(({ path }) => call.routeOf(path)));
  for (const file of narrowed) if (!routes.has(call.routeOf(file))) await holdAgainstSyntax(call, file);
  return entries;
}

/** Names in the file, or in the workspace, that look like this one. They are only ever suggested. */
export async function nearNames(call: ToolCall, { name }: QualifiedName, file: string | undefined): Promise<string[]> {
  const fragments = [name.slice(0, 4), name.slice(-4)];
  const files = file
    ? [file]
    : (await filesSpelling(call, fragments, { loose: true, optional: true })).slice(0, 300).map((found) => found.path);
  return nearest(
    name,
    files.flatMap((one) => [...new Set(call.wordsOf(one).inText(call.source(one).text))]),
    5,
  );
}

/** Where opening files is slow, the server's index says which of them are worth it. */
async function narrowByIndex(call: ToolCall, files: string[], text: string): Promise<string[]> {
  const chains = await Promise.all(files.map(async (file) => (await isCostly(call, file)) && call.chainOf(file)));
  const kept = [...groupBy(files.entries(), ([index]) => chains[index])].map(async ([chain, group]) => {
    const own = group.map(([, file]) => file);
    const [file] = own;
    if (!chain || !file || own.length < 8) return own;
    const [answer] = await askAll<SymbolInformation[] | null>(call, "workspace/symbol", [
      { file, params: { query: text } },
    ]);
    const listed = answer?.state === "answered" ? (answer.value ?? []) : [];
    const matches = listed.filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()));
    const indexed = new Set(matches.map(({ location }) => pathOf(call, location.uri, file)));
    return own.some((one) => indexed.has(one)) ? own.filter((one) => indexed.has(one)) : own;
  });
  return (await Promise.all(kept)).flat();
}

/** `$total` means a variable, and never a function or a constant of that name. */
export function fitsSigil(
  call: ToolCall,
  { path, line, character }: Place,
  kind: string,
  { sigil }: QualifiedName,
): boolean {
  return !sigil || kind === "variable" || call.source(path).line(line).endsWith(sigil, character);
}

function couldDeclare(call: ToolCall, file: string, { qualifiers }: QualifiedName): boolean {
  const owner = qualifiers.at(-1);
  return !owner || file.includes(owner) || call.source(file).text.includes(owner);
}

/** Qualifiers name what encloses a declaration: its types, and before them its module's path or its namespace. */
function isQualifiedBy(place: Place & { scope: string[] }, qualifiers: string[], outline: Declared[] = []): boolean {
  const { dir, name } = path.parse(place.path);
  const folders = dir.split(path.sep);
  // A statement such as `namespace App;` holds what follows it, although outlines list that beside it.
  const namespace = outline.findLast(
    (one) => one.kind === "namespace" && one.children.length === 0 && one.path === place.path && one.line < place.line,
  );
  return [[...folders, name], folders, namespace ? [...namespace.scope, namespace.name] : []]
    .map((outer) => [...outer, ...place.scope])
    .some((full) => qualifiers.every((qualifier, index) => full.at(index - qualifiers.length) === qualifier));
}

/** Outlines list imports, forward declarations, overloads and accessors each on their own. */
async function distinct(call: ToolCall, entries: Declared[]): Promise<CodeSymbol[]> {
  if (entries.length <= 1 && entries.every((entry) => isCallable(entry) || isType(entry))) return entries.map(symbolOf);
  const answers = await locateAll(
    call,
    DEFINITION,
    entries.map((entry) => at(entry)),
  );
  const leadsTo = (index: number) => (answers[index]?.state === "answered" ? answers[index].value : []);
  const leadsAway = (entry: Declared, index: number) =>
    leadsTo(index).length > 0 && !leadsTo(index).some((found) => samePlace(found, entry));
  // An entry that leads to another with the same name, in a file of its own, is an import of that one.
  const pointsAtOther = (entry: Declared, index: number) =>
    !isCallable(entry) &&
    leadsAway(entry, index) &&
    entries.some(
      (other, at) => !entry.parent && !leadsAway(other, at) && leadsTo(index).some((found) => samePlace(found, other)),
    );
  const remaining = entries.filter((entry, index) => !pointsAtOther(entry, index));
  const suspects = remaining.filter(
    (entry) => !entry.parent && (remaining.length > 1 || leadsAway(entry, entries.indexOf(entry))),
  );
  const imports = new Set((await withRoles(call, suspects)).filter(({ role }) => role === "import").map(placeKey));
  const own = remaining.filter((entry) => !imports.has(placeKey(entry)));

  const kept: Declared[] = [];
  for (const namesakes of groupBy(own, qualifiedName).values()) {
    const extent = (entry: Declared) =>
      call.source(entry.path).offsetAt(entry.range.end) - call.source(entry.path).offsetAt(entry.range.start);
    // The longest is the one with the body.
    for (let rest = namesakes.toSorted((a, b) => extent(b) - extent(a)); rest[0]; ) {
      const [first, ...others] = rest;
      const linked = (other: Declared) =>
        other.path === first.path ||
        [
          [first, other],
          [other, first],
        ].some(([a, b]) => a && b && leadsTo(entries.indexOf(a)).some((found) => samePlace(found, b)));
      const [answer] = others.some(linked) ? await locateAll(call, REFERENCES, [referencesQuery(first)]) : [];
      const references = new PlaceSet(call, answer?.state === "answered" ? answer.value : []);
      kept.push(first);
      rest = others.filter((other) => !(linked(other) && references.covers(other)));
    }
  }
  return kept.map(symbolOf);
}

/** A name that no outline declares may be a parameter, an attribute, or a library's. Its uses lead to it. */
async function symbolsUsed(call: ToolCall, wanted: QualifiedName, files: string[]): Promise<CodeSymbol[]> {
  const hits = files.flatMap((file) => hitsIn(call, file, wanted.name));
  const qualified = hits.length > MAX_BOUND_USES ? await nearOwner(call, hits, wanted.qualifiers) : [];
  const all = qualified.length > 0 ? qualified : hits;
  if (all.length > MAX_BOUND_USES && all !== qualified)
    call.incomplete({
      kind: "limit",
      done: MAX_BOUND_USES,
      total: all.length,
      things: `text matches of ${wanted.name} were looked at`,
      advice: "give file_path",
    });
  const uses = (await withRoles(call, all.slice(0, MAX_BOUND_USES))).filter(isCode);
  const symbols = await symbolsAt(call, uses, (errors) => {
    const failure = errors.find(({ kind }) => kind !== "failed");
    if (failure && errors.length === uses.length) throw failure;
  });
  const fits = ({ name, kind, scope, declaration }: CodeSymbol, use: Place | undefined) =>
    use &&
    declaration &&
    name === wanted.name &&
    fitsSigil(call, use, kind, wanted) &&
    (isQualifiedBy({ ...declaration, scope }, wanted.qualifiers) || isWrittenAfter(call, use, wanted.qualifiers));
  return uniqueBy(
    symbols.filter((symbol, index) => fits(symbol, uses[index])),
    symbolKey,
  );
}

/** The hits that are written after the qualifiers, or inside what the last of them declares. */
async function nearOwner(call: ToolCall, hits: Place[], qualifiers: string[]): Promise<Place[]> {
  if (qualifiers.length === 0) return [];
  const written = hits.filter((hit) => isWrittenAfter(call, hit, qualifiers));
  if (written.length > 0) return written;
  const files = [...new Set(hits.map((hit) => hit.path))];
  const owners = (await outlineEntries(call, files, qualifiers.at(-1) ?? "", false)).filter(
    ({ name }) => name === qualifiers.at(-1),
  );
  const inside = hits.filter((hit) => owners.some((owner) => owner.path === hit.path && contains(owner.range, hit)));
  return inside.length > MAX_BOUND_USES ? [] : inside;
}

function isWrittenAfter(call: ToolCall, use: Place, qualifiers: string[]): boolean {
  return qualifiersBefore(call, use)?.slice(-qualifiers.length).join(".") === qualifiers.join(".");
}
