import type { Places } from "../api/servers.ts";
import { remember } from "../model/lists.ts";
import { comparePlaces, contains, type Place, type ServerPlace } from "../model/place.ts";
import type { ToolCall } from "../session/tool-call.ts";

/** Places that servers gave. Some give the range of a whole expression, so a text match counts as given if one covers it. */
export class PlaceSet implements Places {
  private readonly places: ServerPlace[] = [];
  /** By file, then by line. */
  private readonly files = new Map<string, Map<number, ServerPlace[]>>();

  constructor(
    private readonly call: ToolCall,
    places: ServerPlace[],
  ) {
    this.add(places);
  }

  get all(): ServerPlace[] {
    return [...this.places];
  }

  /** The workspace's before the libraries', so that a cut drops those first. */
  get sorted(): ServerPlace[] {
    const libraries = new Set([...this.files.keys()].filter((file) => this.call.isLibrary(file)));
    const rank = ({ path }: Place) => Number(libraries.has(path));
    return this.places.toSorted((a, b) => (a.path === b.path ? 0 : rank(a) - rank(b)) || comparePlaces(a, b));
  }

  add(places: ServerPlace[]): void {
    for (const place of places) {
      if (!this.exists(place)) continue;
      const lines = remember(this.files, place.path, () => new Map());
      const known = remember(lines, place.line, () => []);
      if (known.some((other) => other.character === place.character)) continue;
      known.push(place);
      this.places.push(place);
    }
  }

  covers(place: Place): boolean {
    const onLine = this.files.get(place.path)?.get(place.line) ?? [];
    return onLine.some(
      (found) => found.character === place.character || contains({ start: found, end: found.end }, place),
    );
  }

  /** An index can outlive a file that was deleted or cut short while its server was not running. */
  private exists(place: Place): boolean {
    const source = this.call.readable(place.path);
    return source ? place.line < source.lineCount : !this.call.isGone(place.path);
  }
}
