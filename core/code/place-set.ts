import type { Places } from "../api/servers.ts";
import { remember } from "../model/lists.ts";
import { comparePositions, contains, type Place, type ServerPlace } from "../model/place.ts";
import type { ToolCall } from "../session/tool-call.ts";

/** Places that servers gave. Some give the range of a whole expression, so a text match counts as given if one covers it. */
export class PlaceSet implements Places {
  /** By file, then by line. */
  private readonly files = new Map<string, Map<number, ServerPlace[]>>();

  constructor(
    private readonly call: ToolCall,
    places: ServerPlace[],
  ) {
    this.add(places);
  }

  get all(): ServerPlace[] {
    return [...this.files.values()].flatMap((lines) => [...lines.values()].flat());
  }

  /** The workspace's before the libraries', so that a cut drops those first. */
  get sorted(): ServerPlace[] {
    const [own, libraries]: [ServerPlace[], ServerPlace[]] = [[], []];
    for (const file of [...this.files.keys()].sort()) {
      const places: ServerPlace[] = [];
      for (const onLine of this.files.get(file)?.values() ?? []) for (const place of onLine) places.push(place);
      const side = this.call.isLibrary(file) ? libraries : own;
      for (const place of places.sort(comparePositions)) side.push(place);
    }
    return own.concat(libraries);
  }

  add(places: ServerPlace[]): void {
    for (const place of places) {
      if (!this.exists(place)) continue;
      const lines = remember(this.files, place.path, () => new Map());
      const known = lines.get(place.line);
      if (!known) lines.set(place.line, [place]);
      else if (!known.some((other) => other.character === place.character)) known.push(place);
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
