import { HspError } from "../model/errors.ts";
import { remember } from "../model/lists.ts";
import type { Scope } from "../model/scope.ts";
import { isFolder } from "../os/disk.ts";
import type { BrokerStatus } from "./protocol.ts";
import { TextSearch } from "./search.ts";
import { Tracker } from "./tracker.ts";

const MAX_UNUSED_SCOPES = 8;

export interface OpenScope {
  tracker: Tracker;
  search: TextSearch;
}

/** The trees that the broker follows. All servers and agents in one tree share its tracker. */
export class Scopes {
  private readonly open = new Map<string, OpenScope>();

  get(scope: Scope): OpenScope {
    if (!isFolder(scope.root))
      throw new HspError(`The workspace ${scope.root} is not a folder. Check LSP_ROOT or the client's roots.`);
    return remember(this.open, JSON.stringify({ ...scope, git: Boolean(scope.git) }), () => {
      const tracker = new Tracker(scope);
      return { tracker, search: new TextSearch(tracker) };
    });
  }

  /** Up to date with every change made before `since`. */
  async synced(scope: Scope, since: number): Promise<OpenScope> {
    const open = this.get(scope);
    await open.tracker.sync(since);
    return open;
  }

  /** Closes those that no server needs, if they were last used before the time or are too many. */
  evict(usedBefore: number): void {
    const unused = [...this.open]
      .filter(([, { tracker }]) => !tracker.inUse)
      .sort(([, a], [, b]) => b.tracker.lastUse - a.tracker.lastUse);
    for (const [rank, [key, { tracker }]] of unused.entries()) {
      if (rank < MAX_UNUSED_SCOPES && tracker.lastUse >= usedBefore) continue;
      tracker.close();
      this.open.delete(key);
    }
  }

  status(): BrokerStatus["scopes"] {
    return [...this.open.values()].map(({ tracker }) => ({
      root: tracker.scope.root,
      files: tracker.tree.size,
      scanned: tracker.scanned,
    }));
  }

  close(): void {
    for (const { tracker } of this.open.values()) tracker.close();
  }
}
