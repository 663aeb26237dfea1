import path from "node:path";
import {
  type CodeSymbol,
  type Context,
  type Declared,
  type FileEdit,
  type HspError,
  inverted,
  isCode,
  isType,
  type Place,
  placeKey,
  qualifiedName,
  type Source,
  type Splice,
  symbolOf,
  touches,
} from "../../core/api/index.ts";
import { definitionsAfter, isEdited, routeOf } from "../edits/planned.ts";

const MAX_NAME_LENGTH = 255;

/** Refuses what can be refused before any edit is asked for. Servers accept most of it. */
export async function assertRenamable(ctx: Context, symbol: CodeSymbol, newName: string): Promise<void> {
  const { name, declaration, declared } = symbol;
  const route = routeOf(ctx, symbol.at.path);
  const isWord = route.words.inText(newName)[0] === newName && !/^[\p{N}\p{M}]/u.test(newName);
  const why =
    !isWord || newName.length > MAX_NAME_LENGTH
      ? "is not an identifier"
      : (await route.module()).refusesName?.(newName, symbol);
  if (why)
    throw ctx.error(
      `${JSON.stringify(newName.slice(0, 80))} ${why} in ${route.language}. Choose another new_name.`,
      "usage",
    );
  if (newName === name) throw ctx.error(`${name} has that name already. Give another new_name.`, "usage");
  if (!declaration) return;
  const foreign = isForeign(ctx, symbol, declaration) ? declaration : await inheritedFromLibrary(ctx, declared);
  if (foreign)
    throw ctx.error(
      `${name} belongs to a library (${ctx.where(foreign)}), so it cannot be renamed. Rename only the workspace's own symbols.`,
    );
  const outline = declared && !declared.local ? await ctx.symbols.outlineIfAny(declared.path) : [];
  const taken = qualifiedName({ scope: symbol.scope, name: newName });
  const { sharesName } = await route.module();
  const twin = outline
    .filter((other) => qualifiedName(other) === taken && other.parent?.kind === declared?.parent?.kind)
    .find((other) => !declared || !sharesName?.(declared, other, ctx));
  if (twin) throw clash(ctx, name, newName, `it is taken by ${ctx.rows.describe(symbolOf(twin))}`);
}

/**
 * Refuses a rename after which a name would mean something else, which need not be an error to any compiler: a use of
 * the symbol that a namesake now hides, or a use of a namesake that the symbol now hides.
 */
export async function assertNoCapture(
  ctx: Context,
  changes: FileEdit[],
  symbol: CodeSymbol,
  newName: string,
  namesakes: Place[],
): Promise<void> {
  if (namesakes.length === 0) return;
  const texts = new EditedTexts(ctx, changes, newName);
  const files = new Set([...changes.map(({ to }) => to), ...namesakes.map((place) => place.path)]);
  // Some servers guess a definition for a word in a comment or a string.
  const spelled = [...files].flatMap((file) => texts.uses(file)).map((use) => ({ ...texts.original(use), use }));
  const uses = (await ctx.syntax.withRoles(spelled))
    .filter((word) => isCode(word) || (word.role === "string" && texts.isRenamed(word.use)))
    .map(({ use }) => use);
  const definitions = await definitionsAfter(ctx, changes, uses);
  for (const [index, use] of uses.entries()) {
    const isRenamed = texts.isRenamed(use);
    const stranger = definitions[index]?.find((place) => texts.isUse(place) && texts.isRenamed(place) !== isRenamed);
    if (!stranger) continue;
    const namesake = texts.original(isRenamed ? stranger : use);
    // An alias that already spelled the new name meant this symbol all along.
    const [earlier] = await ctx.definitions([namesake]);
    if (
      earlier?.state === "answered" &&
      earlier.value.some((place) => isEdited(ctx, changes, place, symbol.name.length))
    )
      continue;
    const mixed = ctx.where(texts.original(isRenamed ? use : stranger));
    throw clash(
      ctx,
      symbol.name,
      newName,
      `at ${mixed} it would be confused with the ${newName} of ${ctx.where(namesake)} \`${ctx.excerpt(namesake)}\``,
    );
  }
  await assertNoNewOverride(ctx, symbol, newName, namesakes);
  const [field] = routeOf(ctx, symbol.at.path).overrides ? await inheritedFields(ctx, symbol, namesakes) : [];
  if (field) throw clash(ctx, symbol.name, newName, `its class has that field already, at ${ctx.where(field)}`);
}

function clash(ctx: Context, name: string, newName: string, why: string): HspError {
  return ctx.error(`${name} cannot be renamed to ${newName}: ${why}. Choose another name.`);
}

/** A local alias of a library's symbol or module is the workspace's own. */
function isForeign(ctx: Context, { name, kind }: CodeSymbol, declaration: Place): boolean {
  if (!ctx.files.isLibrary(declaration.path)) return false;
  if (kind !== "module") return !ctx.files.readable(declaration.path) || ctx.symbols.nameAt(declaration) === name;
  return declaration.path
    .split(path.sep)
    .slice(-2)
    .some((part) => part.split(".")[0] === name);
}

/** A method that a library calls by name would silently stop being called. */
async function inheritedFromLibrary(ctx: Context, member: Declared | undefined): Promise<Place | undefined> {
  if (!member?.parent || !isType(member.parent) || !routeOf(ctx, member.path).overrides) return undefined;
  const members = (await ctx.symbols.ancestors(member.parent)).flatMap(({ children }) => children);
  return members.find(({ name, path: file }) => name === member.name && ctx.files.isLibrary(file));
}

/** A member that takes the name of one in a base or a subtype starts to override it, or to be overridden. */
async function assertNoNewOverride(ctx: Context, { name, declared }: CodeSymbol, newName: string, namesakes: Place[]) {
  const owner = declared?.parent;
  if (!owner || !isType(owner)) return;
  const above = (await ctx.symbols.ancestors(owner)).flatMap(({ children }) => children);
  const related = above.filter((member) => member.name === newName);
  for (const file of new Set(namesakes.map((place) => place.path))) {
    for (const member of (await ctx.symbols.outlineIfAny(file)).filter((one) => one.name === newName)) {
      const bases = member.parent && isType(member.parent) ? await ctx.symbols.ancestors(member.parent) : [];
      if (bases.some((base) => placeKey(base) === placeKey(owner))) related.push(member);
    }
  }
  if (related[0])
    throw clash(
      ctx,
      name,
      newName,
      `it would override, or be overridden by, ${ctx.rows.describe(symbolOf(related[0]))}`,
    );
}

/** The files as a rename would leave them, and which spellings of the new name in them are its work. */
class EditedTexts {
  private readonly edited: Map<string, { path: string; source: Source; undo: Splice[] }>;

  constructor(
    private readonly ctx: Context,
    changes: FileEdit[],
    private readonly name: string,
  ) {
    this.edited = new Map(
      changes.flatMap(({ path: file, to, before, after, splices }) =>
        before && after ? [[to, { path: file, source: after, undo: inverted(before.text, splices) }]] : [],
      ),
    );
  }

  uses(file: string): Place[] {
    const source = this.sourceOf(file);
    const positions = source ? this.ctx.search.words(file).occurrences(source, this.name) : [];
    return positions.map((position) => ({ path: file, ...position }));
  }

  isUse(place: Place): boolean {
    const source = this.sourceOf(place.path);
    return source !== undefined && this.ctx.search.words(place.path).at(source, place)?.name === this.name;
  }

  isRenamed(place: Place): boolean {
    const { source, undo = [] } = this.edited.get(place.path) ?? {};
    const start = source?.offsetAt(place) ?? 0;
    return touches(undo, start, start + this.name.length);
  }

  original(place: Place): Place {
    const edited = this.edited.get(place.path);
    if (!edited) return place;
    const offset = edited.source.offsetAt(place);
    const shift = edited.undo.reduce(
      (sum, { start, end, text }) => sum + (end <= offset && start < offset ? text.length - (end - start) : 0),
      0,
    );
    return { path: edited.path, ...this.ctx.source(edited.path).positionAt(offset + shift) };
  }

  private sourceOf(file: string): Source | undefined {
    return this.edited.get(file)?.source ?? this.ctx.files.readable(file);
  }
}

/** The matches that lead to a field of the same name in a base or a subtype of the symbol's type. */
async function inheritedFields<P extends Place>(ctx: Context, symbol: CodeSymbol, matches: P[]): Promise<P[]> {
  const owner = symbol.declaration && (await ctx.symbols.owner(symbol.declaration));
  if (!owner) return [];
  const answers = await ctx.definitions(matches);
  const candidates: { match: P; type: string }[] = [];
  const lineages = new Map<string, string[]>();
  for (const [index, match] of matches.entries()) {
    const answer = answers[index];
    const [definition] = answer?.state === "answered" ? answer.value : [];
    const type = definition && !ctx.files.isLibrary(definition.path) && (await ctx.symbols.owner(definition));
    if (!type) continue;
    const lineage = lineages.get(placeKey(type)) ?? [type, ...(await ctx.symbols.ancestors(type))].map(placeKey);
    lineages.set(placeKey(type), lineage);
    candidates.push({ match, type: placeKey(type) });
  }
  const family = new Map([[placeKey(owner), [owner, ...(await ctx.symbols.ancestors(owner))].map(placeKey)]]);
  for (const [key, lineage] of family)
    for (const [other, own] of lineages) if (own.includes(key) || lineage.includes(other)) family.set(other, own);
  return candidates.filter(({ type }) => family.has(type)).map(({ match }) => match);
}
