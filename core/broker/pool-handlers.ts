import { fileMatcher } from "../model/paths.ts";
import { now } from "../model/waiting.ts";
import type { Pool } from "./pool.ts";
import type { Params, Warmed } from "./protocol.ts";
import type { Scopes } from "./scopes.ts";
import type { Caller, Handlers } from "./service.ts";

/** The broker's methods for servers and the files that they serve. */
export function poolHandlers(
  pool: Pool,
  scopes: Scopes,
): Handlers<"lsp/ask" | "lsp/warm" | "files/search" | "files/list" | "files/links" | "pool/has" | "pool/stop"> {
  const warm = ({ spec, since, methods = [], warmup }: Params<"lsp/warm">, caller: Caller): Promise<Warmed> =>
    pool.read(spec, since, caller, (instance) =>
      instance.read(caller.signal, async () => {
        const { server } = instance;
        const opened = warmup ? instance.openInBulk(warmup) : 0;
        server.readiness.renew(since);
        if (warmup) await server.channel.whileAlive(caller.signal, (signal) => server.readiness.wait(signal));
        return {
          supported: methods.filter((method) => server.supports(method)),
          opened,
          caveats: server.readiness.caveats,
        };
      }),
    );

  return {
    "lsp/ask": ({ spec, since, method, queries, overlay }, caller) =>
      pool.read(spec, since, caller, async (instance, slot) => {
        const ask = () => instance.server.ask(method, queries, since, caller.signal);
        const reply = await (overlay ? instance.trial(caller.signal, overlay, ask) : instance.read(caller.signal, ask));
        if (reply.state === "supported") slot.answers.add(method);
        return reply;
      }),

    "pool/has": ({ key }) => pool.all.some((slot) => slot.spec.key === key && slot.live),

    "lsp/warm": (params, caller) => {
      if (!params.detach) return warm(params, caller);
      // Its failure is kept by the pool, and told to the next agent that needs the server.
      warm(params, { ...caller, signal: new AbortController().signal }).catch(() => {});
      return { supported: [], opened: 0, caveats: [] };
    },

    "files/search": async ({ scope, since, words, loose = false }) =>
      (await scopes.synced(scope, since)).search.find(words, loose),

    "files/list": async ({ scope, since, under = scope.root, globs }) =>
      (await scopes.synced(scope, since)).tracker.tree.sources(under, globs ? fileMatcher(globs) : () => true),

    "files/links": async ({ scope, since }) => {
      const { links, folderLinks } = (await scopes.synced(scope, since)).tracker.tree;
      return [...links, ...folderLinks].sort();
    },

    "pool/stop": ({ under, server, restart }, caller) =>
      Promise.all(
        pool.serving(under, server).map(async (slot) => {
          const { spec, live } = slot;
          const before = await slot.status(false);
          await (restart ? slot.stop("an agent asked for a restart") : pool.remove(slot, "an agent asked"));
          if (!restart || !live) return { ...before, state: "stopped" as const };
          // A failure to start shows in the status.
          await warm({ spec, since: now() }, caller).catch(() => {});
          return slot.status(false);
        }),
      ),
  };
}
