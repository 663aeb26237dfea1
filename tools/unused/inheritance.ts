import { type Context, contains, type Declared, isType, placeKey, reachable, samePlace } from "../../core/api/index.ts";
import { conventionsOf } from "./conventions.ts";

/**
 * What inheritance may do with a type or a member. It `overrides` a member of an ancestor, is `looked-up` by an
 * ancestor that finds its subtypes or their members at run time, or is `exposed` to one outside the workspace.
 */
export async function inheritedRole(
  ctx: Context,
  declared: Declared,
): Promise<"overrides" | "looked-up" | "exposed" | undefined> {
  const owner = isType(declared) ? declared : declared.parent;
  if (!owner || !isType(owner)) return undefined;
  const declaresIt = ({ children }: Declared) =>
    owner !== declared && children.some(({ name }) => name === declared.name);
  if ((await ctx.symbols.ancestors(owner)).some(declaresIt)) return "overrides";
  // A mixin's member can override that of another base of the class which mixes it in.
  const heirs = owner === declared ? [] : await reachable(owner, placeKey, (type) => subtypesOf(ctx, type));
  const ancestors = (await Promise.all([owner, ...heirs].map((type) => ctx.symbols.ancestors(type)))).flat();
  const others = ancestors.filter((type) => !samePlace(type, owner));
  if (others.some(declaresIt)) return "overrides";
  for (const type of [owner, ...heirs, ...others].filter(({ path }) => !ctx.files.isLibrary(path))) {
    const conventions = await conventionsOf(ctx, type.path);
    const lookups = conventions?.all(owner === declared ? "lookup.subtype" : "lookup.member") ?? [];
    if (lookups.some((node) => contains(type.range, node))) return "looked-up";
    const list = (await ctx.symbols.baseLists(type.path))?.find(({ name }) => name && samePlace(name, type));
    const written = list?.bases.filter((base) => !conventions?.has("inert", base)) ?? [];
    if (written.length === 0) continue;
    const own = (await ctx.symbols.bases(type)).filter(
      ({ declaration }) => declaration && !ctx.files.isLibrary(declaration.path),
    );
    if (own.length < written.length) return "exposed";
  }
  return undefined;
}

/** The types that spell this one's name among their bases. */
async function subtypesOf(ctx: Context, type: Declared): Promise<Declared[]> {
  const found: Declared[] = [];
  for (const { path } of await ctx.search.files([type.name], { near: type.path })) {
    const lists = (await ctx.symbols.baseLists(path)) ?? [];
    const heirs = lists.filter(({ bases }) => bases.some((base) => ctx.symbols.nameAt(base) === type.name));
    const outline = heirs.length > 0 ? await ctx.symbols.outlineIfAny(path) : [];
    found.push(...outline.filter((one) => heirs.some(({ name }) => name && samePlace(name, one))));
  }
  return found;
}
