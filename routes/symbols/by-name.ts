import path from "node:path";
import {
  type CodeSymbol,
  type Context,
  contains,
  type Declared,
  groupBy,
  isCallable,
  isCode,
  isType,
  nearest,
  type Place,
  placeKey,
  type QualifiedName,
  qualifiedName,
  type SearchOptions,
  samePlace,
  symbolKey,
  symbolOf,
  uniqueBy,
} from "../../core/api/index.ts";
import { DEFINITION, symbolsAt } from "./at-place.ts";
import { holdAgainstSyntax, outlineBySyntax, outlineEntries, worthAsking } from "./declarations.ts";

const COMMON_NAME_FILES = 50;
const MAX_BOUND_USES = 300;

/** Every distinct symbol with exactly this name, in one file or in the files of some routes. */
export async function symbolsNamed(
  ctx: Context,
  wanted: QualifiedName,
  where: string | SearchOptions,
): Promise<CodeSymbol[]> {
  const named = typeof where === "string";
  const found = named ? [{ path: where, ignored: false }] : await ctx.search.files([wanted.name], where);
  const candidates = found.filter(({ path }) => couldDeclare(ctx, path, wanted));
  const inCode = (ignored: boolean) => {
    const files = candidates.filter((one) => one.ignored === ignored).map((one) => one.path);
    return named ? files : worthAsking(ctx, files, (file) => ctx.search.inFile(file, wanted.name));
  };
  // Ignored files are often stale copies, so they count only where nothing else declares the name.
  for (const ignored of [false, true]) {
    const entries = await outlineEntries(ctx, await inCode(ignored), wanted.name, named);
    const declared = entries.filter(
      (one) =>
        one.name === wanted.name &&
        one.kind !== "object" &&
        fitsSigil(ctx, one, one.kind, wanted) &&
        isQualifiedBy(one, wanted.qualifiers, entries),
    );
    // A type's name means the type, although its constructors bear it too.
    const hasType = declared.some(isType);
    const visible = declared.filter(
      (one) => !one.local && !(hasType && isCallable(one) && one.scope.at(-1) === one.name),
    );
    const symbols = await distinct(ctx, visible);
    if (symbols.length > 0) return symbols;
  }
  const sources = await inCode(false);
  const used = await symbolsUsed(ctx, wanted, sources);
  for (const file of used.length === 0 ? sources : []) await holdAgainstSyntax(ctx, file, wanted.name);
  return used;
}

/** Some of a common name's symbols, from the syntax trees of the smallest files that may declare it. No server is asked. */
export async function someSymbolsNamed(
  ctx: Context,
  { name, qualifiers, sigil }: QualifiedName,
  where: SearchOptions,
  most: number,
): Promise<CodeSymbol[]> {
  const all = qualifiers.length > 0 || sigil ? [] : await ctx.search.files([name], where);
  const mayDeclare = (file: string) => ctx.search.inFile(file, name).some((hit) => !ctx.symbols.qualifiersBefore(hit));
  const files = all.length < COMMON_NAME_FILES ? [] : all.flatMap(({ path, ignored }) => (ignored ? [] : path));
  const found: Declared[] = [];
  let parsed = 0;
  for (const file of files.sort((a, b) => ctx.source(a).text.length - ctx.source(b).text.length)) {
    // A name that is much used and seldom declared is left to the servers.
    if (found.length >= most || parsed > 10 + 8 * found.length) break;
    if (!mayDeclare(file)) continue;
    parsed++;
    found.push(...(await outlineBySyntax(ctx, file)).filter((one) => one.name === name && !one.local));
  }
  return uniqueBy(found, (one) => `${path.dirname(one.path)} ${qualifiedName(one)}`).map(symbolOf);
}

/** Names in the file, or in the workspace, that look like this one. They are only ever suggested. */
export async function nearNames(ctx: Context, { name }: QualifiedName, file: string | undefined): Promise<string[]> {
  const fragments = [name.slice(0, 4), name.slice(-4)];
  const files = file
    ? [file]
    : (await ctx.search.files(fragments, { loose: true, optional: true })).slice(0, 300).map((found) => found.path);
  return nearest(
    name,
    files.flatMap((one) => [...new Set(ctx.search.words(one).inText(ctx.source(one).text))]),
    5,
  );
}

/** `$total` means a variable, and never a function or a constant of that name. */
export function fitsSigil(
  ctx: Context,
  { path, line, character }: Place,
  kind: string,
  { sigil }: QualifiedName,
): boolean {
  return !sigil || kind === "variable" || ctx.source(path).line(line).endsWith(sigil, character);
}

function couldDeclare(ctx: Context, file: string, { qualifiers }: QualifiedName): boolean {
  const owner = qualifiers.at(-1);
  return !owner || file.includes(owner) || ctx.source(file).text.includes(owner);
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
async function distinct(ctx: Context, entries: Declared[]): Promise<CodeSymbol[]> {
  if (entries.length <= 1 && entries.every((entry) => isCallable(entry) || isType(entry))) return entries.map(symbolOf);
  const answers = await ctx.servers.locateAll(
    DEFINITION,
    entries.map((entry) => ctx.at(entry)),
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
  const imports = new Set((await ctx.syntax.withRoles(suspects)).filter(({ role }) => role === "import").map(placeKey));
  const own = remaining.filter((entry) => !imports.has(placeKey(entry)));

  const kept: Declared[] = [];
  for (const namesakes of groupBy(own, qualifiedName).values()) {
    const extent = (entry: Declared) =>
      ctx.source(entry.path).offsetAt(entry.range.end) - ctx.source(entry.path).offsetAt(entry.range.start);
    // The longest is the one with the body.
    for (let rest = namesakes.toSorted((a, b) => extent(b) - extent(a)); rest[0]; ) {
      const [first, ...others] = rest;
      const linked = (other: Declared) =>
        other.path === first.path ||
        [
          [first, other],
          [other, first],
        ].some(([a, b]) => a && b && leadsTo(entries.indexOf(a)).some((found) => samePlace(found, b)));
      const [answer] = others.some(linked)
        ? await ctx.servers.locateAll("textDocument/references", [
            ctx.at(first, { context: { includeDeclaration: true } }),
          ])
        : [];
      const references = ctx.servers.places(answer?.state === "answered" ? answer.value : []);
      kept.push(first);
      rest = others.filter((other) => !(linked(other) && references.covers(other)));
    }
  }
  return kept.map(symbolOf);
}

/** A name that no outline declares may be a parameter, an attribute, or a library's. Its uses lead to it. */
async function symbolsUsed(ctx: Context, wanted: QualifiedName, files: string[]): Promise<CodeSymbol[]> {
  const hits = files.flatMap((file) => ctx.search.inFile(file, wanted.name));
  const qualified = hits.length > MAX_BOUND_USES ? await nearOwner(ctx, hits, wanted.qualifiers) : [];
  const all = qualified.length > 0 ? qualified : hits;
  if (all.length > MAX_BOUND_USES && all !== qualified)
    ctx.incomplete({
      kind: "limit",
      done: MAX_BOUND_USES,
      total: all.length,
      things: `text matches of ${wanted.name} were looked at`,
      advice: "give file_path",
    });
  const uses = (await ctx.syntax.withRoles(all.slice(0, MAX_BOUND_USES))).filter(isCode);
  const symbols = await symbolsAt(ctx, uses, (errors) => {
    const failure = errors.find(({ kind }) => kind !== "failed");
    if (failure && errors.length === uses.length) throw failure;
  });
  const fits = ({ name, kind, scope, declaration }: CodeSymbol, use: Place | undefined) =>
    use &&
    declaration &&
    name === wanted.name &&
    fitsSigil(ctx, use, kind, wanted) &&
    (isQualifiedBy({ ...declaration, scope }, wanted.qualifiers) || isWrittenAfter(ctx, use, wanted.qualifiers));
  return uniqueBy(
    symbols.filter((symbol, index) => fits(symbol, uses[index])),
    symbolKey,
  );
}

/** The hits that are written after the qualifiers, or inside what the last of them declares. */
async function nearOwner(ctx: Context, hits: Place[], qualifiers: string[]): Promise<Place[]> {
  if (qualifiers.length === 0) return [];
  const written = hits.filter((hit) => isWrittenAfter(ctx, hit, qualifiers));
  if (written.length > 0) return written;
  const files = [...new Set(hits.map((hit) => hit.path))];
  const owners = (await outlineEntries(ctx, files, qualifiers.at(-1) ?? "", false)).filter(
    ({ name }) => name === qualifiers.at(-1),
  );
  const inside = hits.filter((hit) => owners.some((owner) => owner.path === hit.path && contains(owner.range, hit)));
  return inside.length > MAX_BOUND_USES ? [] : inside;
}

function isWrittenAfter(ctx: Context, use: Place, qualifiers: string[]): boolean {
  return ctx.symbols.qualifiersBefore(use)?.slice(-qualifiers.length).join(".") === qualifiers.join(".");
}
