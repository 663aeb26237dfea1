import { once } from "node:events";
import { type Context, LATE, type Shell, within } from "../../core/api/index.ts";
import { Bus } from "../../tools/bus/bus.ts";
import { describeWeather, eventRow } from "../../tools/bus/describe.ts";
import type { BusEvent } from "../../tools/bus/events.ts";

const BACKLOG = 10;
/** Asking is also what finds the agents that have died, which no change to a file would show. */
const POLL_MS = 250;

/** `hsp watch`: the weather, the last few events, and then each new one, until it is interrupted or its reader leaves. */
export async function watchBus({ options: { json }, print }: Shell, ctx: Context): Promise<number> {
  const ended = Promise.race([
    once(process.stdout, "error"),
    ...["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => once(process, signal)),
  ]);
  const bus = new Bus(ctx);
  const viewer = { ...bus.viewer, agent: undefined };
  const row = (event: BusEvent) =>
    json ? JSON.stringify(event) : eventRow(event, viewer, new Date(event.time).toTimeString().slice(0, 8));
  let page = await bus.events({ limit: BACKLOG });
  if (!json) print([`journal ${bus.location.journal}`, ...describeWeather(await bus.observe(), viewer)].join("\n"));
  for (;;) {
    for (const event of page.events) print(row(event));
    if ((await within(ended, POLL_MS)) !== LATE) return 0;
    page = await bus.events({ after: page.last, limit: Number.MAX_SAFE_INTEGER });
  }
}
