import { once } from "node:events";
import { Bus } from "../bus/client.ts";
import type { BusEvent } from "../bus/events.ts";
import { describeWeather, eventRow } from "../bus/report.ts";
import { LATE, within } from "../model/waiting.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { print } from "./terminal.ts";

const BACKLOG = 10;
/** Asking is also what finds the agents that have died, which no change to a file would show. */
const POLL_MS = 250;

/** `hsp watch`: the weather, the last few events, and then each new one, until it is interrupted or its reader leaves. */
export async function watchBus(call: ToolCall, json: boolean): Promise<void> {
  const ended = Promise.race([
    once(process.stdout, "error"),
    ...["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => once(process, signal)),
  ]);
  const bus = new Bus(call);
  const reader = { ...bus.reader, agent: undefined };
  const row = (event: BusEvent) =>
    json ? JSON.stringify(event) : eventRow(event, reader, new Date(event.time).toTimeString().slice(0, 8));
  let page = await bus.events({ limit: BACKLOG });
  if (!json)
    print(process.stdout, [`journal ${bus.site.journal}`, ...describeWeather(await bus.observe(), reader)].join("\n"));
  for (;;) {
    for (const event of page.events) print(process.stdout, row(event));
    if ((await within(ended, POLL_MS)) !== LATE) return;
    page = await bus.events({ after: page.last, limit: Number.MAX_SAFE_INTEGER });
  }
}
