import {
  type CodeSymbol,
  type Context,
  contains,
  type Declared,
  declaredAt,
  isKind,
  isNamed,
  isType,
  type Place,
  placeKey,
  type References,
  samePlace,
  symbolOf,
  uniqueBy,
} from "../../core/api/index.ts";

const IMPLEMENTATION = "textDocument/implementation";

/** Direct subtypes: the types whose base list refers to this one, and for an interface those that a separate block implements it for. */
export async function derivedSubtypes(ctx: Context, type: CodeSymbol, references: References): Promise<CodeSymbol[]> {
  const places = references.places.filter((place) => ctx.files.readable(place.path));
  const outlines = await ctx.symbols.outlines(places.map((place) => place.path));
  const declaring = (
    await Promise.all(
      places.map(async (place) => {
        const answer = outlines.get(place.path);
        const around = answer?.state === "answered" ? answer.value.filter(({ range }) => contains(range, place)) : [];
        const owner = around.findLast(isType);
        const inHeader =
          owner && isNamed(owner) && (await ctx.symbols.baseNames(owner)).some((word) => samePlace(word, place));
        return inHeader ? symbolOf(owner) : (classExpression(ctx, place, around.findLast(isNamed)) ?? []);
      }),
    )
  ).flat();
  const blocks = type.kind === "interface" ? await implementationBlocks(ctx, type) : [];
  return distinctTypes([...declaring, ...(await Promise.all(blocks.map(ctx.symbolAt)))], type);
}

/** The class that extends the name at a place and that outlines do not list as one. It goes by the variable that holds it. */
function classExpression(ctx: Context, place: Place, holder: Declared | undefined): CodeSymbol | undefined {
  const before = ctx.source(place.path).line(place.line).slice(0, place.character);
  const match = /\bclass\s+(?:([\w$]+)\s+)?extends\s+(?:[\w$]+\.)*$/.exec(before);
  if (!match) return undefined;
  if (holder?.line === place.line && before.slice(holder.character + holder.name.length, match.index).trim() === "=")
    return { ...symbolOf(holder), kind: "class" };
  const at = { path: place.path, line: place.line, character: match.index };
  const scope = holder ? [...holder.scope, holder.name] : [];
  return {
    name: match[1] ?? "(anonymous)",
    kind: "class",
    scope,
    at,
    declaration: at,
    declared: undefined,
    within: undefined,
  };
}

/** Direct supertypes: the type's base list, and the interfaces that separate blocks implement for it. */
export async function derivedSupertypes(ctx: Context, type: CodeSymbol): Promise<CodeSymbol[]> {
  if (!type.declared) return [];
  const blocks = type.kind === "interface" ? [] : await implementationBlocks(ctx, type);
  const named = await Promise.all(
    blocks.map(async (block) =>
      (await ctx.symbols.onLine(block)).filter(({ use }) => use.character <= block.character),
    ),
  );
  const interfaces = named.flatMap((line) => line.findLast(({ symbol }) => symbol.kind === "interface")?.symbol ?? []);
  return distinctTypes([...(await ctx.symbols.bases(type.declared)), ...interfaces], type);
}

/** For a server with no implementation method: a type's descendants, or a method's overrides in them. */
export async function derivedImplementations(
  ctx: Context,
  symbol: CodeSymbol,
  references: References,
): Promise<Place[]> {
  const owner = isType(symbol)
    ? symbol
    : symbol.declared?.parent && isType(symbol.declared.parent)
      ? symbolOf(symbol.declared.parent)
      : undefined;
  if (!owner) return [];
  const family = new Map([[placeKey(owner.at), owner]]);
  for (const type of family.values()) {
    for (const subtype of await derivedSubtypes(ctx, type, type === symbol ? references : await ctx.references(type))) {
      if (!family.has(placeKey(subtype.at))) family.set(placeKey(subtype.at), subtype);
    }
  }
  const descendants = [...family.values()].slice(1);
  return descendants.flatMap(({ at, declared }) =>
    owner === symbol ? at : (declared?.children.filter(({ name }) => name === symbol.name) ?? []),
  );
}

/** Implementations that are not type declarations themselves, such as `impl Shape for Square`. */
async function implementationBlocks(ctx: Context, type: CodeSymbol): Promise<Place[]> {
  const found = await ctx.servers
    .locate(IMPLEMENTATION, ctx.at(type.at))
    .catch((error: unknown) => (isKind(error, "unsupported", "failed") ? [] : Promise.reject(error)));
  const blocks = await Promise.all(
    found
      .filter((place) => ctx.files.readable(place.path))
      .map(async (place) => {
        const declared = declaredAt(await ctx.symbols.outlineIfAny(place.path), place);
        return declared?.kind === "object" ? place : [];
      }),
  );
  return blocks.flat();
}

function distinctTypes(types: CodeSymbol[], except: CodeSymbol): CodeSymbol[] {
  const key = ({ declaration, at }: CodeSymbol) => placeKey(declaration ?? at);
  return uniqueBy(types, key).filter((type) => type.declaration && key(type) !== key(except));
}
