import type { ProcessIdentity } from "../../core/api/index.ts";
import { type BusEvent, type BusWorktree, FORMAT_VERSION, isChange, overlapsWith, touches } from "./events.ts";

const MAX_NEWS = 200;
const MAX_NEWS_FILES = 5000;
const MAX_DIGEST_ROWS = 20;
const MAX_QUESTIONS = 60;
const MAX_AGENTS = 100;

/**
 * How things stand now. It is saved beside the journal and bounded, so no request depends on the journal's length.
 * Tickets, questions and news follow from the events; who was told what, and who waits, are kept only here.
 */
export interface Board {
  version: typeof FORMAT_VERSION;
  /** The journal's stamp when its last event was taken in. */
  stamp: string;
  last: { event: number; question: number; ticket: number };
  agents: Presence[];
  /** One for each holder. Those who work together have the same `ref`. */
  tickets: BoardItem[];
  questions: Question[];
  /** Edits, stages, notes and replies that some agent may yet have to hear of. */
  news: BoardItem[];
  waiters: Waiter[];
}

export interface Presence extends BusWorktree {
  id: string;
  seen: number;
  /** It has been silent for too long. Its files are kept in case it comes back. */
  away: boolean;
  /** For a subagent, the id of the event that started it. */
  spawned?: number;
  /** Those that last as long as it does. */
  processes: ProcessIdentity[];
  /** What it has read, edited or named, each with the id of the last event before it first did. */
  files: [string, number][];
  symbols: string[];
}

export interface BoardItem {
  event: BusEvent;
  told: string[];
}

export interface Question extends BoardItem {
  replies: BusEvent[];
  /** What happened to its files and symbols while it was open. */
  moved: BusEvent[];
  /** Replies and moves that later ones pushed out. */
  dropped: number;
  settled?: BoardItem;
  /** The asker has been shown its digest since it was settled. */
  digested?: boolean;
}

export interface Waiter {
  key: string;
  agent: string;
  root: string;
  files: string[];
  process: ProcessIdentity | undefined;
  deadline: number;
  /** The gate has opened for it, and it has not yet asked again. */
  admitted: boolean;
}

export function emptyBoard(): Board {
  const last = { event: 0, question: 0, ticket: 0 };
  return { version: FORMAT_VERSION, stamp: "", last, agents: [], tickets: [], questions: [], news: [], waiters: [] };
}

export function isWhole(board: Partial<Board> | null | undefined): board is Board {
  const { last, agents, tickets, questions, news, waiters } = board ?? {};
  return Number.isInteger(last?.event) && [agents, tickets, questions, news, waiters].every(Array.isArray);
}

/** Takes in the journal's next event. */
export function apply(board: Board, event: BusEvent): void {
  const { kind, agent, ref, repository } = event;
  const isOwn = (item: BoardItem) => item.event.agent === agent && item.event.repository === repository;
  const leaves = kind === "session.end" || kind === "subagent.stop";
  if (leaves) forget(board, agent, repository);
  const author = leaves || kind === "lapse" ? undefined : presenceOf(board, agent, event, Date.parse(event.time));
  if (author && kind === "subagent.start") author.spawned = event.id;
  board.last.event = event.id;

  if (kind === "ticket" || kind === "release" || kind === "lapse" || leaves)
    board.tickets = board.tickets.filter((item) => !isOwn(item));
  if (kind === "ticket") {
    board.tickets.push({ event, told: [] });
    board.last.ticket = Math.max(board.last.ticket, numberOf(ref));
  }
  if (kind === "discard" || kind === "confirm")
    board.news = board.news.filter((item) => !(isOwn(item) && item.event.kind === "stage" && item.event.ref === ref));
  if (kind === "edit") {
    const isRepeated = ({ event: earlier }: BoardItem) =>
      earlier.kind === "edit" && earlier.root === event.root && earlier.files.every((f) => event.files.includes(f));
    board.news = board.news.filter((item) => !(isOwn(item) && isRepeated(item)));
  }
  if (isChange(event) || kind === "stage" || kind === "note" || kind === "reply") addNews(board, event);
  updateQuestions(board, event);
}

/** The agent's entry, made if it has none, and marked as seen. */
export function presenceOf(board: Board, id: string, { root, repository }: BusWorktree, seen: number): Presence {
  const known = board.agents.find((agent) => agent.id === id && agent.repository === repository);
  if (known) return Object.assign(known, { root, seen: Math.max(seen, known.seen), away: false });
  const agent = { id, root, repository, seen, away: false, processes: [], files: [], symbols: [] };
  const holds = (other: Presence) => board.tickets.some(({ event }) => event.agent === other.id);
  const [stalest] = board.agents.filter((other) => !holds(other)).sort((a, b) => a.seen - b.seen);
  if (stalest && board.agents.length >= MAX_AGENTS) forget(board, stalest.id, stalest.repository);
  board.agents.push(agent);
  return agent;
}

/** An agent's stages go with it. */
export function forget(board: Board, id: string, repository: string): void {
  board.agents = board.agents.filter((agent) => agent.id !== id || agent.repository !== repository);
  board.news = board.news.filter(
    ({ event }) => event.kind !== "stage" || event.agent !== id || event.repository !== repository,
  );
}

export function isOpen({ event, settled }: Question): boolean {
  return !settled && Date.parse(event.until ?? "") > Date.now();
}

/** The agent that a subagent works for, known by the process that they share. */
export function parentOf({ agents }: Board, { spawned, processes }: Presence): Presence | undefined {
  const isShared = ({ pid }: ProcessIdentity) => processes.some((own) => own.pid === pid);
  return spawned ? agents.findLast((agent) => !agent.spawned && agent.processes.some(isShared)) : undefined;
}

/** When there is too much, plain edits go first: a reply or a stage is rarer, and matters for longer. */
function addNews(board: Board, event: BusEvent): void {
  const { news } = board;
  news.push({ event, told: [] });
  const isFull = () =>
    news.length > MAX_NEWS || news.reduce((sum, item) => sum + item.event.files.length, 0) > MAX_NEWS_FILES;
  while (news.length > 1 && isFull()) {
    const oldestEdit = news.findIndex((item) => item.event.kind === "edit");
    news.splice(oldestEdit < news.length / 2 ? Math.max(0, oldestEdit) : 0, 1);
  }
}

function updateQuestions(board: Board, event: BusEvent): void {
  const { questions, last } = board;
  const named = questions.find((question) => question.event.ref === event.ref);
  if (event.kind === "ask") {
    questions.push({ event, told: [], replies: [], moved: [], dropped: 0 });
    last.question = Math.max(last.question, numberOf(event.ref));
    const spent = questions.find(({ settled }) => settled) ?? questions.find((question) => !isOpen(question));
    if (spent && questions.length > MAX_QUESTIONS) questions.splice(questions.indexOf(spent), 1);
  } else if (event.kind === "reply" && named) keep(named, named.replies, event);
  else if (event.kind === "settle" && named) named.settled = { event, told: [] };
  else for (const question of questions) noteMove(question, event);
}

function noteMove(question: Question, event: BusEvent): void {
  const ask = question.event;
  if (question.settled || event.time > (ask.until ?? "") || event.repository !== ask.repository) return;
  const isUnscoped = ask.files.length + ask.symbols.length === 0;
  const concernsAll = ["commit", "test", "build"].includes(event.kind) && event.root === ask.root;
  const counts = isChange(event) || ["stage", "ticket", "note", "event"].includes(event.kind);
  if (!concernsAll && !(counts && (isUnscoped || touches(ask)(event)))) return;
  const files = isUnscoped ? event.files : event.files.filter(overlapsWith(ask.files));
  const sameness = (move: BusEvent) => JSON.stringify([move.agent, move.kind, move.message, move.files]);
  const move = { ...event, files };
  question.moved = question.moved.filter((earlier) => sameness(earlier) !== sameness(move));
  keep(question, question.moved, move);
}

function keep(question: Question, rows: BusEvent[], event: BusEvent): void {
  rows.push(event);
  question.dropped += rows.splice(0, rows.length - MAX_DIGEST_ROWS).length;
}

function numberOf(ref: string | undefined): number {
  return Number(ref?.slice(1)) || 0;
}
