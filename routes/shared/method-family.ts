import { type Context, type Place, placeKey, reachable, samePlace, uniqueBy } from "../../core/api/index.ts";

/**
 * The methods that implement, or are implemented by, the known ones. With `whole`, also those that are related through
 * them. Each namesake is asked about too, since a server answers for one direction or one build at a time.
 */
export async function methodFamily(ctx: Context, known: Place[], namesakes: Place[], whole: boolean): Promise<Place[]> {
  const asked = uniqueBy([...known, ...namesakes], placeKey).filter(({ path }) => !ctx.files.isLibrary(path));
  const answers = await ctx.servers.locateAll(
    "textDocument/implementation",
    asked.map((place) => ctx.at(place)),
  );
  const pairs = asked.flatMap((place, index) => {
    const answer = answers[index];
    return answer?.state === "answered" ? answer.value.map((other) => [place, other] as const) : [];
  });
  const isKnown = (place: Place) => known.some((one) => samePlace(one, place));
  // All that implements a library's interface is related through it, and need not be renamed together.
  const next = async (place: Place) =>
    ctx.files.isLibrary(place.path) || !(whole || isKnown(place))
      ? []
      : pairs.flatMap(([one, other]) => (samePlace(one, place) ? other : samePlace(other, place) ? one : []));
  const families = await Promise.all(known.map((place) => reachable(place, placeKey, next)));
  return uniqueBy(families.flat(), placeKey).filter((place) => !isKnown(place));
}
