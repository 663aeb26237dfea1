import type { Outcome } from "../lsp/replies.ts";
import { fileMatcher } from "../model/paths.ts";
import { about } from "../model/query.ts";
import { LATE, now, within } from "../model/waiting.ts";
import type { Caller, Handlers } from "./handlers.ts";
import type { Pool } from "./pool.ts";
import type { Params, Warmed } from "./protocol.ts";
import type { Scopes } from "./scopes.ts";
import { findEverywhere } from "./search.ts";

/** The broker's methods for servers and the files that they serve. */
export function poolHandlers(pool: Pool, scopes: Scopes) {
  const warm = ({ spec, since, methods = [], warmup }: Params<"lsp/warm">, caller: Caller): Promise<Warmed> =>
    pool.read(spec, since, caller, (synced) =>
      synced.read(caller.signal, async () => {
        const { server } = synced;
        const opened = warmup ? synced.openInBulk(warmup, spec.root) : 0;
        server.readiness.renew(since);
        if (warmup) await server.readiness.wait(caller.signal);
        return {
          supported: methods.filter((method) => server.supports(method)),
          opened,
          caveats: server.readiness.caveats,
        };
      }),
    );

  return {
    "lsp/ask": ({ spec, since, method, queries, overlay, patience }, caller) =>
      new Promise((resolve, reject) => {
        const read = pool.read(spec, since, caller, async (synced, supervisor) => {
          const { server } = synced;
          const { from = 0, ms = Number.POSITIVE_INFINITY } = patience ?? {};
          const age = () => now() - Math.max(from, server.readiness.readySince);
          const soFar = queries.map((): Outcome => ({ state: "pending" }));
          const ask = () => server.ask(method, queries, since, caller.signal, { soFar, isSlow: () => age() > ms / 6 });
          const work = overlay ? synced.trial(caller.signal, overlay, ask) : synced.read(caller.signal, ask);
          // Even a read that is out of time gets the answers that are at hand.
          let isLate = false;
          while (!isLate && (await within(work, Math.max(ms - age(), 50))) === LATE) isLate = age() > ms;
          if (isLate) resolve({ state: "supported", outcomes: soFar, caveats: [], readySince: now() - age() });
          const reply = await work;
          if (reply.state !== "supported") return reply;
          supervisor.answers.add(method);
          return { ...reply, readySince: server.readiness.readySince };
        });
        read.then(resolve, reject);
      }),

    "pool/has": ({ key, ready }) => pool.all.some((one) => one.spec.key === key && (ready ? one.ready : one.live)),

    "lsp/warm": warm,

    "feedback/warm": ({ spec, file, since }, caller) => {
      const { signal } = new AbortController();
      const query = about(file);
      // Its failure is kept by the pool, and told to the next agent that needs the server.
      pool
        .read(spec, since, { ...caller, signal }, (synced) =>
          synced.read(signal, () => synced.server.ask("textDocument/documentSymbol", [query], since, signal)),
        )
        .catch(() => {});
      return null;
    },
    "files/search": async ({ scope, since, words, loose = false }) =>
      (await scopes.synced(scope, since)).search.find(words, loose),

    "files/list": async ({ scope, since, under = scope.root, globs }) =>
      (await scopes.synced(scope, since)).tracker.tree.sources(under, globs ? fileMatcher(globs) : () => true),

    "files/listAll": ({ under, globs }) => findEverywhere(under, globs),

    "files/links": async ({ scope, since }) => {
      const { links, folderLinks } = (await scopes.synced(scope, since)).tracker.tree;
      return [...links, ...folderLinks].sort();
    },

    "pool/stop": ({ under, server, restart }, caller) =>
      Promise.all(
        pool.serving(under, server).map(async (supervisor) => {
          const { spec, live } = supervisor;
          await (restart ? supervisor.stop("an agent asked for a restart") : pool.remove(supervisor, "an agent asked"));
          // A failure to start shows in the status.
          if (restart && live) await warm({ spec, since: now() }, caller).catch(() => {});
          return supervisor.status();
        }),
      ),
  } satisfies Partial<Handlers>;
}
