import { groupBy } from "../../core/api/index.ts";
import type { Board } from "./board.ts";
import { ageOf, type BusEvent, isChange } from "./events.ts";
import { digestOf, markTold, RECENT_MS } from "./notices.ts";
import { questionsIn } from "./posting.ts";
import type { Overlap, Weather } from "./types.ts";

const MAX_NOTES = 5;

/** How things stand in a repository. What it shows is no longer news to `viewer`. */
export function weatherOf(board: Board, repository: string, viewer?: string): Weather {
  const here = ({ event }: { event: BusEvent }) => event.repository === repository;
  const agents = board.agents.filter((agent) => agent.repository === repository && !agent.away);
  const tickets = board.tickets.filter(here);
  const questions = questionsIn(board, repository).filter(({ settled }) => !settled);
  const news = board.news.filter(here);
  const stages = news.filter(({ event }) => event.kind === "stage" && agents.some(({ id }) => id === event.agent));
  const recent = news.filter(({ event }) => ageOf(event) < RECENT_MS);
  const notes = recent.filter(({ event }) => event.kind === "note").slice(-MAX_NOTES);
  if (viewer) markTold([...tickets, ...questions, ...stages, ...notes], viewer);
  const events = (items: { event: BusEvent }[]) => items.map(({ event }) => event);
  return {
    agents: agents.map(({ id, root, seen }) => ({
      id,
      root,
      seen,
      waiting: board.waiters.some(({ agent }) => agent === id),
    })),
    tickets: events(tickets),
    questions: questions.map(digestOf),
    stages: events(stages),
    notes: events(notes),
    overlaps: overlapsAmong([...events(recent).filter(isChange), ...events(stages), ...events(tickets)]),
  };
}

/** The paths that more than one agent has changed, staged or taken a ticket over. */
function overlapsAmong(events: BusEvent[]): Overlap[] {
  const claims = events.flatMap(({ files, agent, kind }) => files.map((file) => ({ file, agent, kind })));
  // Only a ticket can name a folder.
  const tickets = events.filter(({ kind }) => kind === "ticket");
  return [...groupBy(claims, ({ file }) => file)]
    .map(([file, own]) => {
      const around = tickets.filter(({ files }) => files.some((held) => held === "." || file.startsWith(`${held}/`)));
      const byAgent = groupBy([...own, ...around], ({ agent }) => agent);
      return { file, agents: [...byAgent].map(([id, all]) => ({ id, kinds: [...new Set(all.map((c) => c.kind))] })) };
    })
    .filter(({ agents }) => agents.length > 1)
    .sort((a, b) => (a.file < b.file ? -1 : 1));
}
