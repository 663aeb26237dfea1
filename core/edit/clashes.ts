import path from "node:path";
import { type Declared, isType, outlineIfAny, qualifiedName } from "../code/outline.ts";
import { describe, excerpt, where } from "../code/rows.ts";
import { type CodeSymbol, definitionsOf, nameAt, symbolOf } from "../code/symbols.ts";
import { HspError } from "../model/errors.ts";
import { type Place, placeKey } from "../model/place.ts";
import type { Source } from "../model/source.ts";
import { inverted, type Splice, touches } from "../model/splices.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { definitionsAfter } from "./check.ts";
import { isEdited, type Plan } from "./plan.ts";
import { inheritedFields, lineageOf } from "./redeclarations.ts";

const MAX_NAME_LENGTH = 255;

/** Refuses what can be refused before any edit is asked for. Servers accept most of it. */
export async function assertRenamable(call: ToolCall, symbol: CodeSymbol, newName: string): Promise<void> {
  const { name, declaration, declared } = symbol;
  const route = call.routeOf(symbol.at.path);
  const isWord = route.words.inText(newName)[0] === newName && !/^[\p{N}\p{M}]/u.test(newName);
  const why =
    !isWord || newName.length > MAX_NAME_LENGTH
      ? "is not an identifier"
      : (await route.module()).refusesName?.(newName, symbol);
  if (why)
    throw new HspError(
      `${JSON.stringify(newName.slice(0, 80))} ${why} in ${route.language}. Choose another new_name.`,
      "usage",
    );
  if (newName === name) throw new HspError(`${name} has that name already. Give another new_name.`, "usage");
  if (!declaration)
    throw new HspError(
      `No server can find where ${name} (${where(call, symbol.at)}) is declared, so its uses cannot be told from others.`,
    );
  const foreign = isForeign(call, symbol, declaration) ? declaration : await inheritedFromLibrary(call, declared);
  if (foreign)
    throw new HspError(
      `${name} belongs to a library (${where(call, foreign)}), so it cannot be renamed. Rename only the workspace's own symbols.`,
    );
  const outline = declared && !declared.local ? await outlineIfAny(call, declared.path) : [];
  const taken = qualifiedName({ scope: symbol.scope, name: newName });
  const twin = outline.find((other) => qualifiedName(other) === taken && other.parent?.kind === declared?.parent?.kind);
  if (twin) throw clash(name, newName, `it is taken by ${describe(call, symbolOf(twin))}`);
}

/**
 * Refuses a rename after which a name would mean something else, which need not be an error to any compiler: a use of
 * the symbol that a namesake now hides, or a use of a namesake that the symbol now hides.
 */
export async function assertNoCapture(
  call: ToolCall,
  plan: Plan,
  symbol: CodeSymbol,
  newName: string,
  namesakes: Place[],
): Promise<void> {
  if (namesakes.length === 0) return;
  const texts = new EditedTexts(call, plan, newName);
  const files = new Set([...plan.changes.map(({ to }) => to), ...namesakes.map((place) => place.path)]);
  const uses = [...files].flatMap((file) => texts.uses(file));
  const definitions = await definitionsAfter(call, plan, uses);
  for (const [index, use] of uses.entries()) {
    const isRenamed = texts.isRenamed(use);
    const stranger = definitions[index]?.find((place) => texts.isUse(place) && texts.isRenamed(place) !== isRenamed);
    if (!stranger) continue;
    const namesake = texts.original(isRenamed ? stranger : use);
    // An alias that already spelled the new name meant this symbol all along.
    const [earlier] = await definitionsOf(call, [namesake]);
    if (earlier?.state === "answered" && earlier.value.some((place) => isEdited(call, plan, place, symbol.name.length)))
      continue;
    const mixed = where(call, texts.original(isRenamed ? use : stranger));
    throw clash(
      symbol.name,
      newName,
      `at ${mixed} it would be confused with the ${newName} of ${where(call, namesake)} \`${excerpt(call, namesake)}\``,
    );
  }
  await assertNoNewOverride(call, symbol, newName, namesakes);
  const [field] = call.routeOf(symbol.at.path).overrides ? await inheritedFields(call, symbol, namesakes) : [];
  if (field) throw clash(symbol.name, newName, `its class has that field already, at ${where(call, field)}`);
}

function clash(name: string, newName: string, why: string): HspError {
  return new HspError(`${name} cannot be renamed to ${newName}: ${why}. Choose another name.`);
}

/** A local alias of a library's symbol or module is the workspace's own. */
function isForeign(call: ToolCall, { name, kind }: CodeSymbol, declaration: Place): boolean {
  if (!call.isLibrary(declaration.path)) return false;
  if (kind !== "module") return !call.readable(declaration.path) || nameAt(call, declaration) === name;
  return declaration.path
    .split(path.sep)
    .slice(-2)
    .some((part) => part.split(".")[0] === name);
}

/** A method that a library calls by name would silently stop being called. */
async function inheritedFromLibrary(call: ToolCall, member: Declared | undefined): Promise<Place | undefined> {
  if (!member?.parent || !isType(member.parent) || !call.routeOf(member.path).overrides) return undefined;
  const members = (await ancestorsOf(call, member.parent)).flatMap(({ children }) => children);
  return members.find(({ name, path: file }) => name === member.name && call.isLibrary(file));
}

/** A member that takes the name of one in a base or a subtype starts to override it, or to be overridden. */
async function assertNoNewOverride(
  call: ToolCall,
  { name, declared }: CodeSymbol,
  newName: string,
  namesakes: Place[],
) {
  const owner = declared?.parent;
  if (!owner || !isType(owner)) return;
  const above = (await ancestorsOf(call, owner)).flatMap(({ children }) => children);
  const related = above.filter((member) => member.name === newName);
  for (const file of new Set(namesakes.map((place) => place.path))) {
    for (const member of (await outlineIfAny(call, file)).filter((one) => one.name === newName)) {
      const bases = member.parent && isType(member.parent) ? await ancestorsOf(call, member.parent) : [];
      if (bases.some((base) => placeKey(base) === placeKey(owner))) related.push(member);
    }
  }
  if (related[0])
    throw clash(name, newName, `it would override, or be overridden by, ${describe(call, symbolOf(related[0]))}`);
}

async function ancestorsOf(call: ToolCall, type: Declared): Promise<Declared[]> {
  return (await lineageOf(call, type)).slice(1);
}

/** The files as a rename would leave them, and which spellings of the new name in them are its work. */
class EditedTexts {
  private readonly edited: Map<string, { path: string; source: Source; undo: Splice[] }>;

  constructor(
    private readonly call: ToolCall,
    plan: Plan,
    private readonly name: string,
  ) {
    this.edited = new Map(
      plan.changes.flatMap(({ path: file, to, before, after, splices }) =>
        before && after ? [[to, { path: file, source: after, undo: inverted(before.text, splices) }]] : [],
      ),
    );
  }

  uses(file: string): Place[] {
    const source = this.sourceOf(file);
    const positions = source ? this.call.wordsOf(file).occurrences(source, this.name) : [];
    return positions.map((position) => ({ path: file, ...position }));
  }

  isUse(place: Place): boolean {
    const source = this.sourceOf(place.path);
    return source !== undefined && this.call.wordsOf(place.path).at(source, place)?.name === this.name;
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
    return { path: edited.path, ...this.call.source(edited.path).positionAt(offset + shift) };
  }

  private sourceOf(file: string): Source | undefined {
    return this.edited.get(file)?.source ?? this.call.readable(file);
  }
}
