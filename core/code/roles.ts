import type { Role } from "../api/symbols.ts";
import { groupBy } from "../model/lists.ts";
import type { Place } from "../model/place.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { syntaxAnswerer } from "./requests.ts";

/** Tells code from comments and strings. */
export async function withRoles<P extends Place>(call: ToolCall, places: P[]): Promise<(P & { role: Role })[]> {
  const key = ({ line, character }: Place) => `role ${line}:${character}`;
  const known = (place: Place) => call.derived<Role>(place.path).get(key(place));
  for (const [file, unknown] of groupBy(
    places.filter((place) => !known(place)),
    ({ path }) => path,
  )) {
    call.signal.throwIfAborted();
    if (call.stopsEarly()) break;
    const roles = await (await syntaxAnswerer(call)).roles(file, unknown);
    for (const [index, place] of unknown.entries()) call.derived<Role>(file).set(key(place), roles[index] ?? "name");
  }
  return places.map((place) => ({ ...place, role: known(place) ?? "name" }));
}
