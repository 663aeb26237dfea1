import { defineHook, isKind, LATE, now, switchValue, within } from "../core/api/index.ts";
import { describeMatches } from "./hint/describe.ts";
import { searchesIn } from "./hint/searches.ts";

/** Half a second of the default budget. A hint is not worth more of an agent's time. */
const SHARE_OF_BUDGET = 1 / 6;

export default defineHook({
  apiVersion: 1,
  description: "After a text search for an identifier, tells the agent its declaration and how many matches are uses.",
  on: ["tool.after"],
  // Its wait ends with its share of ctx.deadline, which the user sets.
  timeoutSeconds: 590,
  async run(event, ctx) {
    ctx.skipUntilChanged([]);
    const { system } = ctx;
    const [search] = switchValue(system.env.HSP_GREP_HINTS) === false ? [] : searchesIn(event);
    if (!search) return undefined;
    const told = system.temporaryFile("hints", `${ctx.agent.id} ${search.word}`);
    if (system.stat(told)) return undefined;
    const stop = new AbortController();
    const work = describeMatches(ctx.later(stop.signal, { warmOnly: true }), search).catch((error: unknown) => {
      if (!isKind(error, "cancelled", "unavailable", "unsupported")) throw error;
    });
    const hint = await within(work, (ctx.deadline - now()) * SHARE_OF_BUDGET).finally(() => stop.abort());
    if (!hint || hint === LATE) return undefined;
    return system.withLock(told, () => {
      if (system.stat(told)) return undefined;
      system.writeAtomically(told, "");
      return hint;
    });
  },
});
