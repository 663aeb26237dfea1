import { remember, uniqueBy } from "../model/lists.ts";
import { contains, type Place, placeKey } from "../model/place.ts";
import type { CodeSymbol, Declared } from "../model/symbols.ts";
import { declaredAt, isType } from "../model/symbols.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { outlineIfAny, outlinesOf } from "./outline.ts";
import { definitionsOf, symbolAt, symbolFrom } from "./symbols.ts";

const MAX_HEADER_LENGTH = 2000;
const MAX_ALIASES = 5;
/** An assignment of one dotted name, up to that name's last word. */
const ALIAS = /^[\p{L}\p{N}_$]+\s*(:[^=]*)?=\s*([\p{L}\p{N}_$]+\.)*(?=[\p{L}\p{N}_$]+\s*($|[[;#]))/u;

/** The types that a type's declaration names as its bases, bound by the server. Each alias costs one more request. */
export async function basesOf(call: ToolCall, type: Declared): Promise<CodeSymbol[]> {
  const words = headerWords(call, type);
  const answers = await definitionsOf(call, words);
  const symbols = await Promise.all(
    words.map(async (word, index) => {
      const symbol = await symbolFrom(call, word, answers[index]?.state === "answered" ? answers[index].value : []);
      return unaliased(call, symbol);
    }),
  );
  const bases = symbols.filter(
    (symbol) =>
      symbol.declaration && (isType(symbol) || call.isLibrary(symbol.declaration.path)) && symbol.kind !== "module",
  );
  return uniqueBy(bases, (base) => placeKey(base.declaration ?? base.at)).filter(
    (base) => placeKey(base.at) !== placeKey(type),
  );
}

/** What a variable such as `Base = shapes.Shape[int]` stands for. Any other symbol stands for itself. */
async function unaliased(call: ToolCall, symbol: CodeSymbol, depth = 0): Promise<CodeSymbol> {
  const { declaration: at } = symbol;
  if (!at || isType(symbol) || call.isLibrary(at.path) || depth >= MAX_ALIASES) return symbol;
  const rest =
    call
      .readable(at.path)
      ?.line(at.line)
      .slice(at.character, at.character + MAX_HEADER_LENGTH) ?? "";
  const [before] = ALIAS.exec(rest) ?? [];
  if (!before) return symbol;
  return unaliased(
    call,
    await symbolAt(call, { path: at.path, line: at.line, character: at.character + before.length }),
    depth + 1,
  );
}

/** The words between a type's name and its body, without type arguments, qualifiers and keyword arguments. */
export function headerWords(call: ToolCall, type: Declared): Place[] {
  const source = call.source(type.path);
  const start = source.offsetAt(type) + type.name.length;
  const text = source.text.slice(start, Math.min(start + MAX_HEADER_LENGTH, source.offsetAt(type.range.end)));
  let [brackets, parentheses, header] = [0, 0, ""];
  for (const [index, character] of text.split("").entries()) {
    const closesHeader =
      character === ":" &&
      (header.trimEnd().endsWith(")") || /^:[ \t]*(\r|\n|#|pass\b|\.\.\.)/.test(text.slice(index, index + 80)));
    if (brackets === 0 && parentheses === 0 && (character === "{" || character === ";" || closesHeader)) break;
    if ("<[".includes(character)) brackets++;
    header += brackets > 0 ? " " : character;
    if (">]".includes(character) && text[index - 1] !== "=") brackets = Math.max(0, brackets - 1);
    parentheses += Number(character === "(") - Number(character === ")");
  }
  const blank = (match: string) => " ".repeat(match.length);
  const bases = header.replace(
    /\bwhere\b[\s\S]*|(#|\/\/).*|\w+\s*=[^,)]*|[\p{L}\p{N}_$]+(\.|::)|\b(extends|implements)\b/gu,
    blank,
  );
  return [...bases.matchAll(/[\p{L}_$][\p{L}\p{N}_$]*/gu)].map((match) => ({
    path: type.path,
    ...source.positionAt(start + match.index),
  }));
}

/**
 * Of some declarations with a member's name, those in ancestors and descendants of its class. With `wholeFamily`,
 * also those that are related to it through them.
 */
export async function relatedMethods(
  call: ToolCall,
  member: Declared,
  places: Place[],
  wholeFamily: boolean,
): Promise<Declared[]> {
  const others = uniqueBy(places, placeKey).filter((place) => call.readable(place.path));
  await outlinesOf(
    call,
    others.map((place) => place.path),
  );
  const declared = await Promise.all(
    others.map(async (place) => declaredAt(await outlineIfAny(call, place.path), place) ?? []),
  );
  const members = [member, ...declared.flat()].filter(
    ({ name, parent }) => name === member.name && parent && isType(parent),
  );
  if (members[0] !== member || members.length === 1) return [];

  const bases = new Map<string, Promise<CodeSymbol[]>>();
  const lineage = async (type: Declared) => {
    const found = new Map([[placeKey(type), type]]);
    for (const [key, next] of found) {
      // A library's own ancestors cannot be declared in the workspace.
      if (call.isLibrary(next.path)) continue;
      for (const { declared: base } of await remember(bases, key, () => basesOf(call, next)))
        if (base && !found.has(placeKey(base))) found.set(placeKey(base), base);
    }
    return found;
  };
  const all = await Promise.all(
    members.map(async (method) => ({
      method,
      owner: placeKey(method.parent ?? method),
      lineage: await lineage(method.parent ?? method),
    })),
  );
  const family = all.slice(0, 1);
  for (const known of family) {
    family.push(
      ...all.filter(
        (other) => !family.includes(other) && (other.lineage.has(known.owner) || known.lineage.has(other.owner)),
      ),
    );
    if (!wholeFamily) break;
  }
  return family
    .slice(1)
    .map(({ method }) => method)
    .filter((method) => placeKey(method) !== placeKey(member));
}

/** All that a type inherits from, nearest first. */
export async function ancestorsOf(call: ToolCall, type: Declared): Promise<Declared[]> {
  const found = new Map([[placeKey(type), type]]);
  for (const next of found.values())
    for (const { declared } of await basesOf(call, next))
      if (declared && !found.has(placeKey(declared))) found.set(placeKey(declared), declared);
  return [...found.values()].slice(1);
}

/** The type whose member a declaration is: one in its body, or one after a dot in one of its methods. */
export async function ownerOf(call: ToolCall, declaration: Place): Promise<Declared | undefined> {
  const outline = await outlineIfAny(call, declaration.path);
  const { parent } = declaredAt(outline, declaration) ?? {};
  if (parent && isType(parent)) return parent;
  return isAfterDot(call, declaration)
    ? outline.findLast((one) => isType(one) && contains(one.range, declaration))
    : undefined;
}

/** A spread or a range has dots too, and names no member. */
export function isAfterDot(call: ToolCall, { path, line, character }: Place): boolean {
  return /(?<!\.)\.$/.test(
    call
      .readable(path)
      ?.line(line)
      .slice(Math.max(0, character - 2), character) ?? "",
  );
}
