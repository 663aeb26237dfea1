import { LRUCache } from "lru-cache";
import { remember } from "../model/lists.ts";
import { toUri } from "../model/paths.ts";
import type { Handlers } from "./handlers.ts";
import { History } from "./history.ts";
import type { Pool } from "./pool.ts";
import type { Scopes } from "./scopes.ts";
import type { Tracker } from "./tracker.ts";

const MAX_HISTORIES = 8;
const HISTORY_IDLE_MS = 2 * 3600_000;

export function feedbackHandlers(pool: Pool, scopes: Scopes): Handlers<"feedback/look" | "feedback/warm"> {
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

    "feedback/warm": ({ spec, file, since }, caller) => {
      const { signal } = new AbortController();
      const query = { file, params: { textDocument: { uri: toUri(file) } } };
      // Its failure is kept by the pool, and told to the next agent that needs the server.
      pool
        .read(spec, since, { ...caller, signal }, (instance) =>
          instance.read(signal, () => instance.server.ask("textDocument/documentSymbol", [query], since, signal)),
        )
        .catch(() => {});
      return null;
    },
  };
}
