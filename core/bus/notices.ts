import { type Board, type Item, isOpen, type Presence, type Question } from "./board.ts";
import { ageOf, type BusEvent, extentOf, overlapsWith, touches } from "./events.ts";
import { ticketOf } from "./presence.ts";
import type { Digest, Notices } from "./protocol.ts";

/** For so long, an active agent's edit is news to one who comes to the file afterwards. */
export const RECENT_MS = 30 * 60_000;

/** What others did that concerns the agent and that it has not been told, most pressing first. It is then told. */
export function takeNotices(board: Board, me: Presence): Notices {
  const isNew = ({ event, told }: Item) =>
    event.agent !== me.id && event.repository === me.repository && !told.includes(me.id);
  const ticket = ticketOf(board, me.id, me.repository);
  const files: Presence["files"] = [...me.files, ...(ticket?.files ?? []).map((file) => since(file, ticket))];
  const mine = { files: files.map(([file]) => file), symbols: me.symbols };
  const [isMine, overlaps] = [touches(mine), overlapsWith(mine.files)];
  const wasMine = (event: BusEvent) =>
    event.files.some(overlapsWith(files.flatMap(([file, id]) => (id < event.id ? file : []))));
  const isLive = (event: BusEvent) =>
    board.agents.some(({ id, away }) => id === event.agent && !away) &&
    (event.kind === "stage" || ageOf(event) < RECENT_MS);
  const conversations = board.questions.filter(({ event, replies }) =>
    [event, ...replies].some(({ agent }) => agent === me.id),
  );

  const digests = board.questions.filter(
    (question) => question.event.agent === me.id && question.settled && isNew(question.settled) && hasOthers(question),
  );
  for (const question of digests) markDigest(board, question, me.id);
  const news = board.news.filter(isNew);
  const items = [
    ...news.filter(({ event }) => event.kind === "reply" && conversations.some((q) => q.event.ref === event.ref)),
    ...board.questions.filter((q) => isNew(q) && isOpen(q) && (q.event.files.length === 0 || isMine(q.event))),
    ...board.tickets.filter(
      (item) =>
        isNew(item) && (isMine(item.event) || (item.event.root === me.root && extentOf(item.event).some(overlaps))),
    ),
    ...news
      .filter(({ event }) => event.kind !== "reply" && isMine(event) && (isLive(event) || wasMine(event)))
      .reverse(),
  ];
  for (const item of items) item.told.push(me.id);
  // The agent's own files come first, where a cut cannot reach them.
  const focused = (event: BusEvent) => ({
    ...event,
    files: [...event.files.filter(overlaps), ...event.files.filter((file) => !overlaps(file))],
  });
  return { digests: digests.map(digestOf), events: items.map(({ event }) => focused(event)) };
}

export function digestOf({ event, replies, moved, dropped, settled }: Question): Digest {
  return { question: event, replies, moved, dropped, settled: settled !== undefined };
}

/** An agent that has been shown a question's digest need not hear of its parts again. */
export function markDigest(board: Board, question: Question, agent: string): void {
  const shown = new Set([...question.replies, ...question.moved].map(({ id }) => id));
  markTold([question, question.settled ?? [], board.news.filter(({ event }) => shown.has(event.id))].flat(), agent);
}

export function markTold(items: Item[], agent: string): void {
  for (const { told } of items) if (!told.includes(agent)) told.push(agent);
}

function hasOthers({ event, replies, moved }: Question): boolean {
  return [...replies, ...moved].some(({ agent }) => agent !== event.agent);
}

function since(file: string, event: BusEvent | undefined): [string, number] {
  return [file, event?.id ?? 0];
}
