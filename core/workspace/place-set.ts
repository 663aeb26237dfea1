import { groupBy } from "../model/lists.ts";
import { comparePlaces, contains, type Place } from "../model/place.ts";
import type { Call } from "./call.ts";
import type { Found } from "./locations.ts";

/** Places that servers gave. Some give the range of a whole expression, so a text match counts as given if one covers it. */
export class PlaceSet {
  private readonly lines = new Map<string, Found[]>();

  constructor(
    private readonly call: Call,
    places: Found[],
  ) {
    this.add(places);
  }

  get all(): Found[] {
    return [...this.lines.values()].flat();
  }

  /** The workspace's before the libraries', so that a cut drops those first. */
  get sorted(): Found[] {
    const files = [...groupBy(this.all.sort(comparePlaces), (place) => place.path)];
    const sides = groupBy(files, ([file]) => this.call.isLibrary(file));
    return [false, true].flatMap((side) => sides.get(side) ?? []).flatMap(([, places]) => places);
  }

  add(places: Found[]): void {
    for (const [key, group] of groupBy(
      places.filter((place) => this.exists(place)),
      ({ path, line }) => `${line}:${path}`,
    )) {
      const known = this.lines.get(key) ?? [];
      this.lines.set(key, [
        ...known,
        ...group.filter((place) => !known.some((other) => other.character === place.character)),
      ]);
    }
  }

  covers(place: Place): boolean {
    const covering = (found: Found) =>
      found.character === place.character || contains({ start: found, end: found.end }, place);
    return this.lines.get(`${place.line}:${place.path}`)?.some(covering) ?? false;
  }

  /** An index can outlive a file that was deleted or cut short while its server was not running. */
  private exists(place: Place): boolean {
    const source = this.call.readable(place.path);
    return source ? place.line < source.lineCount : !this.call.isGone(place.path);
  }
}
