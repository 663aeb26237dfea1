import { type Context, commaList, defineTool, someOf } from "../core/api/index.ts";
import { Bus } from "./bus/bus.ts";
import {
  describeDigest,
  describeEvent,
  describeNotices,
  describeWeather,
  eventRow,
  questionRow,
} from "./bus/describe.ts";
import { formatDuration, parseDuration } from "./bus/durations.ts";
import type { EventDraft } from "./bus/events.ts";

const MAX_MESSAGE = 2000;
const MAX_SYMBOLS = 50;
const MAX_SYMBOL = 200;
const MAX_LIST_CHARACTERS = 16_000;

interface Request {
  ctx: Context;
  bus: Bus;
  message: string;
  files: string[];
  symbols: string[];
  ref: string | undefined;
  openMs: number;
  limit: number;
}

const ACTIONS = {
  weather,
  ticket,
  ask,
  reply: (request: Request) => record(request, "reply"),
  settle,
  note: (request: Request) => record(request, "note"),
  event: (request: Request) => record(request, "event"),
  recent: (request: Request) => list(request, request.ctx.agent.id),
  journal: (request: Request) => list(request, undefined),
};

export default defineTool({
  apiVersion: 1,
  description:
    "Coordinate with other agents. weather: who is doing what. ticket: start or join the work named in message; an empty message releases it. ask returns an id for reply; settle digests expired questions.",
  when: "when other agents share the repository, see their work and announce yours",
  effect: "stage",
  input: {
    type: "object",
    properties: {
      action: {
        type: "string",
        enum: ["weather", "ticket", "ask", "reply", "settle", "note", "event", "recent", "journal"],
        default: "weather",
      },
      message: { type: "string" },
      files: { type: "string", description: "Comma list; folders too" },
      symbols: { type: "string" },
      id: { type: "string", description: "Such as Q3" },
      timeout: { type: "string", description: "How long ask stays open", default: "3m" },
      limit: { type: "integer", minimum: 1, default: 20 },
    },
  },
  async run({ action, message = "", files, symbols, id, timeout, limit }, ctx) {
    if (message.length > MAX_MESSAGE)
      throw ctx.error(
        `The message has ${message.length} characters, past the limit of ${MAX_MESSAGE}. Nothing was recorded; send a shorter one.`,
        "usage",
      );
    const names = [...new Set(commaList(symbols))];
    if (names.length > MAX_SYMBOLS || names.some((name) => name.length > MAX_SYMBOL))
      throw ctx.error(
        `symbols is past the limit of ${MAX_SYMBOLS} names of ${MAX_SYMBOL} characters. Send less.`,
        "usage",
      );
    const bus = new Bus(ctx);
    const lines = await ACTIONS[action]({
      ctx,
      bus,
      message: message.trim(),
      symbols: names,
      ref: refOf(ctx, id, action === "ticket" ? "T" : "Q"),
      openMs: parseDuration("timeout", timeout.trim() || "3m"),
      files: await bus.paths(files),
      limit,
    });
    return lines.join("\n");
  },
});

async function weather({ bus }: Request): Promise<string[]> {
  const report = describeWeather(await bus.weather(), bus.viewer);
  return [...describeNotices((await bus.visit({ listen: true })).notices, bus.viewer), ...report];
}

async function ticket(request: Request): Promise<string[]> {
  const { ctx, bus, message, files, symbols, ref } = request;
  if (!message && !ref) {
    const { event, news } = await post(request, { kind: "release" });
    return [
      event ? describeEvent(event, bus.viewer) : "You hold no ticket. To take one, name the work in message.",
      ...news,
    ];
  }
  const { event, news, visit } = await post(request, { kind: "ticket", message, files, symbols, ref });
  const others = visit.ticket.filter(({ agent }) => agent !== ctx.agent.id).map(({ agent }) => agent);
  const { previous } = visit;
  return [
    ...(event ? [describeEvent(event, bus.viewer)] : []),
    ...(others.length > 0 ? [`You have joined ${someOf(others)}.`] : []),
    ...(previous && previous.ref !== event?.ref ? [`It replaces your ticket ${previous.ref}.`] : []),
    "Other agents' builds wait for it. Release it when done: action=ticket with an empty message.",
    ...news,
  ];
}

async function ask(request: Request): Promise<string[]> {
  const { files, symbols, openMs } = request;
  const { event, news } = await post(request, { kind: "ask", message: wordsOf(request), files, symbols, openMs });
  return [
    `${event?.ref} is open for ${formatDuration(openMs)}. Carry on: replies reach you as they come, and action=settle then gives the digest.`,
    ...news,
  ];
}

async function record(request: Request, kind: "event" | "note" | "reply"): Promise<string[]> {
  const { bus, files, symbols } = request;
  const ref = kind === "reply" ? request.ref : undefined;
  const { event, news } = await post(request, { kind, message: wordsOf(request), files, symbols, ref });
  return [...(event ? [`E${event.id} ${describeEvent(event, bus.viewer)}`] : []), ...news];
}

async function settle({ bus, ref }: Request): Promise<string[]> {
  const { digests, open } = await bus.settle(ref);
  const lines = [
    ...[...digests, ...(ref ? open : [])].flatMap((digest) => describeDigest(digest, bus.viewer)),
    ...(ref ? [] : open.map((digest) => questionRow(digest, bus.viewer))),
  ];
  return digests.length > 0 ? lines : [`${ref ? `${ref} has not expired` : "No expired questions"}.`, ...lines];
}

/** The newest events, oldest first. If they are too long, the oldest are the ones left out. */
async function list({ bus, files, symbols, ref, limit }: Request, besides: string | undefined): Promise<string[]> {
  const about = files.length + symbols.length > 0 ? { files, symbols } : undefined;
  const { events, more } = await bus.events({ limit: Math.min(limit, 1000), about, ref, besides });
  if (events.length === 0) return [`No ${about || ref ? "such " : ""}events${besides ? " from other agents" : ""}.`];
  const rows = events.map((event) => eventRow(event, bus.viewer));
  let size = rows.join("\n").length;
  while (size > MAX_LIST_CHARACTERS && rows.length > 1) size -= (rows.shift()?.length ?? 0) + 1;
  const cut = rows.length < events.length ? `... earlier events are in ${bus.location.journal}` : undefined;
  return [cut ?? (more ? "... earlier events; raise limit to unfold." : []), rows].flat();
}

/** An agent without hooks hears its notices here. */
async function post({ bus }: Request, draft: EventDraft) {
  const visit = await bus.visit({ drafts: [draft], listen: true });
  return { visit, event: visit.events[0], news: describeNotices(visit.notices, bus.viewer) };
}

function wordsOf({ ctx, message }: Request): string {
  if (!message) throw ctx.error("This action needs message, the words to record.", "usage");
  return message;
}

function refOf(ctx: Context, id: string | undefined, usual: string): string | undefined {
  if (!id?.trim()) return undefined;
  const [, letter, number] = /^([QT]?)(\d{1,9})$/.exec(id.trim().toUpperCase()) ?? [];
  if (number) return (letter || usual) + Number(number);
  throw ctx.error(
    `id is ${JSON.stringify(id.slice(0, 40))}; it must be a question's, such as Q3, or a ticket's, such as T2.`,
    "usage",
  );
}
