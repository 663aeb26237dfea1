import { LRUCache } from "lru-cache";
import type { Handlers } from "../../broker/handlers.ts";
import type { Scopes } from "../../broker/scopes.ts";
import type { Tracker } from "../../broker/tracker.ts";
import { remember } from "../../model/lists.ts";
import { History } from "./history.ts";

const MAX_HISTORIES = 8;
const HISTORY_IDLE_MS = 2 * 3600_000;

/** The part of the hooks that runs in the broker, since only that sees every agent's tool calls and every change. */
export function changeHandlers(scopes: Scopes): Handlers<"feedback/look"> {
  const histories = new LRUCache<Tracker, History>({
    max: MAX_HISTORIES,
    ttl: HISTORY_IDLE_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    dispose: (history) => history.close(),
  });
  return {
    "feedback/look": async ({ scope, since, ...look }) => {
      const { tracker } = await scopes.synced(scope, since);
      const here = remember(histories, tracker, () => new History(tracker));
      // A command can end in another tree than it began in.
      const others = [...histories.values()].filter((history) => history !== here && history.awaits(look.agent));
      const [seen, ...elsewhere] = await Promise.all([
        here.look(look, since),
        ...others.map((history) => history.look({ ...look, opens: [] }, since)),
      ]);
      return { ...seen, rewrites: [seen, ...elsewhere].flatMap(({ rewrites }) => rewrites) };
    },
  };
}
