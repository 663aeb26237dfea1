import type { Location } from "vscode-languageserver-protocol";
import { groupBy } from "./lists.ts";

const MIN_LOCATIONS = 50;

/** A URI, and four numbers for each range in it. A thousand references are a tenth as much JSON this way. */
export type Packed = [uri: string, numbers: number[]];

/** Any other result stays as it is. */
export function pack(result: unknown): unknown {
  const isPlain = (one: Location & { containerName?: string }) => one?.uri && one.range && !one.containerName;
  if (!Array.isArray(result) || result.length < MIN_LOCATIONS || !result.every(isPlain)) return result;
  return [...groupBy(result as Location[], ({ uri }) => uri)].map(([uri, locations]): Packed => {
    const numbers: number[] = [];
    for (const { range } of locations)
      numbers.push(range.start.line, range.start.character, range.end.line, range.end.character);
    return [uri, numbers];
  });
}

export function unpack([uri, numbers]: Packed): Location[] {
  const positionAt = (index: number) => ({ line: numbers[index] ?? 0, character: numbers[index + 1] ?? 0 });
  const locations: Location[] = [];
  for (let index = 0; index < numbers.length; index += 4)
    locations.push({ uri, range: { start: positionAt(index), end: positionAt(index + 2) } });
  return locations;
}
