import type { Location, LocationLink, Position, Range } from "vscode-languageserver-protocol";
import { groupBy, remember, uniqueBy } from "../model/lists.ts";
import { fromUri, isFragment } from "../model/paths.ts";
import { type Place, placeKey, type ServerPlace } from "../model/place.ts";
import type { Answer, AskOptions, Query } from "../model/query.ts";
import { ODD_BREAKS } from "../model/source.ts";
import { realPath } from "../os/disk.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { askAll } from "./requests.ts";

type Locations = Location | (Location & { containerName?: string })[] | LocationLink[] | null;

/** Asks a method whose result is locations, and throws when no server answers. */
export async function locate(call: ToolCall, method: string, query: Query): Promise<ServerPlace[]> {
  const [answer] = await locateAll(call, method, [query]);
  if (answer?.state !== "answered") throw answer?.error;
  return answer.value;
}

export async function locateAll(
  call: ToolCall,
  method: string,
  queries: Query[],
  options?: AskOptions,
): Promise<Answer<ServerPlace[]>[]> {
  const paths = new Map<string, string>();
  const read = (answer: Answer<Locations>, query: Query): Answer<ServerPlace[]> =>
    answer.state === "answered" ? { ...answer, value: toPlaces(call, answer.value, query.file, paths) } : answer;
  const answers = await askAll<Locations>(call, method, queries, options);
  return Promise.all(
    queries.map(async (query, index) => {
      const answer = read(answers[index] as Answer<Locations>, query);
      const open =
        answer.state === "answered"
          ? [...groupBy(answer.value, ({ path }) => path)].flatMap(([file, places]) =>
              countedOddly(call, file, places) ? file : [],
            )
          : [];
      if (open.length === 0) return answer;
      const [again] = await askAll<Locations>(
        call,
        method,
        [{ ...query, open: [...open, ...(query.open ?? [])] }],
        options,
      );
      return again ? read(again, query) : answer;
    }),
  );
}

/** The real path of a URI that a server gave when asked about `origin`. A URI with no file behind it is kept as it is. */
export function pathOf(call: ToolCall, uri: string, origin: string): string {
  const decoded = fromUri(uri);
  if (decoded === undefined) return uri;
  const file = call.hasRead(decoded) ? decoded : realPath(decoded);
  const { origins } = call.workspace;
  if (!call.hasRead(decoded) && call.isLibrary(file)) origins.set(file, origins.get(origin) ?? origin);
  return file;
}

function toPlaces(call: ToolCall, locations: Locations, origin: string, paths: Map<string, string>): ServerPlace[] {
  const all: (Location | (Location & { containerName?: string }) | LocationLink)[] = [locations ?? []].flat();
  const places = all
    .filter((one) => !isFragment("targetUri" in one ? one.targetUri : one.uri))
    .map((location): ServerPlace => {
      const [uri, range] =
        "targetUri" in location ? [location.targetUri, location.targetSelectionRange] : [location.uri, location.range];
      const container = "containerName" in location ? (location.containerName ?? undefined) : undefined;
      const path = remember(paths, uri, () => pathOf(call, uri, origin));
      const { line, character } = startOf(call, path, range);
      return { path, line, character, end: range.end, container };
    });
  // Long lists are references, which go into a set anyway.
  return places.length > 100 ? places : uniqueBy(places, placeKey);
}

/** In a file that is not open, servers disagree on a byte-order mark and on rare line breaks. In an open one they see neither. */
function countedOddly(call: ToolCall, file: string, places: Place[]): boolean {
  const source = call.readable(file);
  if (!source) return false;
  return (
    (source.hasBom && places.some(({ line }) => line === 0)) ||
    remember(call.derived<boolean>(file), "odd breaks", () => source.text.search(ODD_BREAKS) >= 0)
  );
}

/** Some ranges begin with the white space before their word. */
function startOf(call: ToolCall, file: string, { start, end }: Range): Position {
  const source = start.line < end.line ? call.readable(file) : undefined;
  if (!source) return start;
  const text = source.text.slice(source.offsetAt(start), source.offsetAt(end));
  return source.positionAt(source.offsetAt(start) + (/^\s+\S+$/.test(text) ? text.search(/\S/) : 0));
}
