import { LRUCache } from "lru-cache";
import { isRacy, listing, stampOf, statOf } from "../os/disk.ts";

/** The names in folders. One look at a folder's own stamp shows whether they still hold, which is far less than a look for each marker. */
export class Listings {
  private readonly known = new LRUCache<string, { stamp: string; names: Set<string> }>({
    maxSize: 50_000,
    sizeCalculation: ({ names }) => names.size + 10,
  });

  of(folder: string): Set<string> {
    const stats = statOf(folder);
    const stamp = stampOf(stats);
    const known = this.known.get(folder);
    if (known?.stamp === stamp) return known.names;
    const racy = isRacy(stats);
    const names = new Set(listing(folder));
    if (!racy) this.known.set(folder, { stamp, names });
    return names;
  }
}
