import { type Board, forget, type Presence, presenceOf } from "./board.ts";
import { formatDuration } from "./durations.ts";
import type { EventSubject } from "./events.ts";
import type { Ledger } from "./ledger.ts";
import type { BusMember } from "./types.ts";

/** For an agent with no process to watch, and for a subagent, whose process outlasts it. */
const SILENCE_MS = 15 * 60_000;
/** An agent without hooks shows itself only when it calls the bus, so a running process earns it much longer. */
const SILENCE_WHILE_RUNNING_MS = 4 * 3_600_000;
const FORGET_MS = 24 * 3_600_000;
/** Signs of life this close together count as one, which spares most hooks a write. */
const SEEN_STEP_MS = 5000;
const MAX_FILES = 300;
const MAX_SYMBOLS = 50;

/** Notes that the agent is here. */
export function arrive(board: Board, member: BusMember): Presence {
  const agent = presenceOf(board, member.agent, member, 0);
  if (Date.now() - agent.seen > SEEN_STEP_MS) agent.seen = Date.now();
  const { process } = member;
  if (process && !agent.processes.some(({ pid }) => pid === process.pid))
    agent.processes = [...agent.processes.slice(-7), process];
  return agent;
}

/** Makes files and symbols the agent's own, so that it hears what others do to them. */
export function takeInterest(board: Board, agent: Presence, { files = [], symbols = [] }: Partial<EventSubject>): void {
  const known = new Map(agent.files);
  for (const file of files) {
    const since = known.get(file) ?? board.last.event;
    known.delete(file);
    known.set(file, since);
  }
  agent.files = [...known].slice(-MAX_FILES);
  agent.symbols = [...new Set([...agent.symbols, ...symbols])].slice(-MAX_SYMBOLS);
}

/** Finds the agents that are gone, and lets their tickets lapse. */
export function sweep(ledger: Ledger): void {
  const { board } = ledger;
  for (const agent of board.agents) {
    const states = agent.processes.map(ledger.system.stateOf);
    const ended = states.length > 0 && states.every((state) => state === "ended");
    const patience = states.includes("running") && !agent.spawned ? SILENCE_WHILE_RUNNING_MS : SILENCE_MS;
    const silence = Date.now() - agent.seen;
    agent.processes = agent.processes.filter((_, index) => states[index] !== "ended");
    if (!ended && silence <= patience) continue;
    const ticket = ticketOf(board, agent.id, agent.repository);
    const message = ended ? "its process ended" : `silent for over ${formatDuration(patience)}`;
    if (ticket) ledger.record(agent.id, ticket, { kind: "lapse", ref: ticket.ref, files: ticket.files, message });
    agent.away = true;
    if (ended || silence > FORGET_MS) forget(board, agent.id, agent.repository);
  }
}

export function ticketOf(board: Board, agent: string, repository: string) {
  return board.tickets.find(({ event }) => event.agent === agent && event.repository === repository)?.event;
}
