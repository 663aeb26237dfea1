import {
  type Context,
  type Declared,
  declaredAt,
  enclosing,
  type Place,
  qualifiedName,
  type ServerPlace,
} from "../../core/api/index.ts";

export interface Labels {
  /** The qualified name of what encloses the place: empty at the top level, and nothing if unknown. */
  inside: string | undefined;
  /** The qualified name of what the place declares. */
  declares: string | undefined;
}

/** Looks up what encloses each place. Where opening a file is slow, the server's own word for it is taken. */
export async function labeller(
  ctx: Context,
  places: Place[],
): Promise<(place: Place & Pick<ServerPlace, "container">) => Labels> {
  const files = [...new Set(places.map((place) => place.path))].filter((file) => ctx.files.readable(file));
  const costly = await Promise.all(files.map(ctx.servers.isCostly));
  const outlines = await ctx.symbols.outlines(files.filter((_, index) => !costly[index]));
  const nameOf = (declared: Declared | undefined) => declared && qualifiedName(declared);
  return (place) => {
    const answer = outlines.get(place.path);
    if (answer?.state !== "answered") return { inside: place.container, declares: undefined };
    return { inside: nameOf(enclosing(answer.value, place)) ?? "", declares: nameOf(declaredAt(answer.value, place)) };
  };
}
