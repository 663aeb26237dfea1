import { type Board, type BoardItem, isOpen, type Presence, parentOf, type Question } from "./board.ts";
import { ageOf, type BusEvent, extentOf, isChange, overlapsWith, touches } from "./events.ts";
import { ticketOf } from "./presence.ts";
import type { QuestionDigest } from "./types.ts";

/** For so long, an active agent's edit is news to one who comes to the file afterwards. */
export const RECENT_MS = 30 * 60_000;

/** What others did that concerns the agent and that it has not been told, most pressing first. It is then told. */
export function takeNotices(board: Board, me: Presence): BusEvent[] {
  const isNew = ({ event, told }: BoardItem) =>
    event.agent !== me.id && event.repository === me.repository && !told.includes(me.id);
  const { overlaps, isMine, wasMine } = interestOf(board, me);
  const authorOf = (event: BusEvent) => board.agents.find(({ id }) => id === event.agent);
  const isLive = (event: BusEvent) =>
    authorOf(event)?.away === false && (event.kind === "stage" || ageOf(event) < RECENT_MS);
  const hasJoined = ({ event, replies }: Question) => [event, ...replies].some(({ agent }) => agent === me.id);
  const joined = board.questions.filter(hasJoined).map(({ event }) => event.ref);
  // What a parent changed before it started a subagent is the subagent's starting point.
  const parent = parentOf(board, me);
  const isGiven = (event: BusEvent) => event.agent === parent?.id && isChange(event) && event.id < (me.spawned ?? 0);
  const news = board.news.filter((item) => isNew(item) && !isGiven(item.event));

  const replies = news.filter(({ event }) => event.kind === "reply" && joined.includes(event.ref));
  const settled = board.questions
    .filter((question) => question.event.agent === me.id && hasOthers(question))
    .flatMap((question) => question.settled ?? [])
    .filter(isNew);
  const questions = board.questions
    .filter((question) => isNew(question) && isOpen(question))
    .filter(({ event }) => authorOf(event) && (event.files.length === 0 || isMine(event)));
  const tickets = board.tickets
    .filter(isNew)
    .filter(({ event }) => isMine(event) || (event.root === me.root && extentOf(event).some(overlaps)));
  const changes = news.filter(
    ({ event }) => event.kind !== "reply" && isMine(event) && (isLive(event) || wasMine(event)),
  );

  const items = [...replies, ...settled, ...questions, ...tickets, ...changes.reverse()];
  markTold(items, me.id);
  // The agent's own files come first, where a cut cannot reach them.
  return items.map(({ event }) => ({
    ...event,
    files: [...event.files.filter(overlaps), ...event.files.filter((file) => !overlaps(file))],
  }));
}

export function digestOf({ event, replies, moved, dropped, settled }: Question): QuestionDigest {
  return { question: event, replies, moved, dropped, settled: settled !== undefined };
}

/** An agent that has been shown a question's digest need not hear of its parts again. */
export function markDigest(board: Board, question: Question, agent: string): void {
  if (question.settled && question.event.agent === agent) question.digested = true;
  const shown = new Set([...question.replies, ...question.moved].map(({ id }) => id));
  markTold([question, question.settled ?? [], board.news.filter(({ event }) => shown.has(event.id))].flat(), agent);
}

export function markTold(items: BoardItem[], agent: string): void {
  for (const { told } of items) if (!told.includes(agent)) told.push(agent);
}

function hasOthers({ event, replies, moved }: Question): boolean {
  return [...replies, ...moved].some(({ agent }) => agent !== event.agent);
}

/** An agent's files are those that it has read, edited or named, and those of its ticket. */
function interestOf(board: Board, me: Presence) {
  const ticket = ticketOf(board, me.id, me.repository);
  const since = [...me.files, ...(ticket?.files.map((file) => [file, ticket.id] as const) ?? [])];
  const filesBefore = (event: number) => since.flatMap(([file, id]) => (id < event ? file : []));
  const files = since.map(([file]) => file);
  return {
    overlaps: overlapsWith(files),
    isMine: touches({ files, symbols: [...me.symbols, ...(ticket?.symbols ?? [])] }),
    wasMine: (event: BusEvent) => event.files.some(overlapsWith(filesBefore(event.id))),
  };
}
