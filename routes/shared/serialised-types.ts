import { type Context, contains, isCode, type Place } from "../../core/api/index.ts";

/** Types within types, and functions that return them, are followed this far. */
const MAX_DEPTH = 3;

/**
 * A file that may hand a value of the type to a serialiser: one for which `serialises` holds, and that spells the type,
 * a type that contains it, or a function whose signature has it. Values that travel further are not followed.
 */
export async function fileThatSerialises(
  ctx: Context,
  type: string,
  near: string,
  serialises: (text: string) => boolean,
): Promise<string | undefined> {
  const seen = new Set([type]);
  const inRoute = (route: unknown) => route === ctx.files.route(near);
  for (let depth = 0, names = [type]; depth <= MAX_DEPTH && names.length > 0; depth++) {
    const files = (await ctx.search.files(names, { near, inRoute })).flatMap(({ path, ignored }) =>
      ignored ? [] : path,
    );
    const found = files.find((file) => serialises(ctx.source(file).text));
    if (found) return found;
    const hits = await ctx.syntax.withRoles(
      files.flatMap((file) => names.flatMap((name) => ctx.search.inFile(file, name))),
    );
    const holders = await Promise.all(hits.filter(isCode).map((hit) => holdersOf(ctx, hit)));
    names = [...new Set(holders.flat())].filter((name) => !seen.has(name));
    for (const name of names) seen.add(name);
  }
  return undefined;
}

async function holdersOf(ctx: Context, place: Place): Promise<string[]> {
  const declarations = (await ctx.syntax.captures(place.path, "declarations")) ?? [];
  return declarations.flatMap(({ name, owner, ...kinds }) => {
    const type = kinds["definition.class"] ?? kinds["definition.struct"];
    const callable = kinds["definition.function"] ?? kinds["definition.method"];
    const isReceiver = owner !== undefined && contains(owner.range, place);
    const holds = type ? contains(type.range, place) : callable && name?.line === place.line && !isReceiver;
    return name && holds ? name.text : [];
  });
}
