import { isOpen } from "./board.ts";
import { type BusEvent, touches } from "./events.ts";
import { approach, leave } from "./gate.ts";
import type { Ledger } from "./ledger.ts";
import { digestOf, markDigest, takeNotices } from "./notices.ts";
import { post, questionNamed, questionsIn } from "./posting.ts";
import { arrive, takeInterest, ticketOf } from "./presence.ts";
import type { BusLocation, BusMember, EventFilter, Visit, VisitRequest } from "./types.ts";

/** A waiter that stops asking is taken out of line this long after its own deadline. */
const GATE_GRACE_MS = 5000;

/** A sign of life. It records the drafts, makes `files` the agent's own and, with `listen`, takes its notices. */
export function visit(ledger: Ledger, params: BusMember & VisitRequest): Visit {
  const { board } = ledger;
  const { agent, repository, drafts = [], files, listen } = params;
  const me = arrive(board, params);
  const previous = ticketOf(board, agent, repository);
  const events = drafts.flatMap((draft) => post(ledger, params, draft) ?? []);
  // A ticket's files are the agent's only for as long as it holds the ticket.
  const named = events.filter(({ kind }) => kind !== "ticket" && kind !== "release");
  for (const subject of [{ files }, ...named]) takeInterest(board, me, subject);
  const held = ticketOf(board, agent, repository);
  return {
    events,
    previous,
    ticket: board.tickets.map(({ event }) => event).filter(({ ref }) => ref === held?.ref),
    notices: listen ? takeNotices(board, me) : [],
  };
}

/** Closes the expired questions, or only `ref`. The asker also gets, once, the digest of a question of its own that another agent closed. */
export function settle(ledger: Ledger, params: BusMember & { ref?: string; key: string }) {
  const { board } = ledger;
  const { agent, repository, ref, key } = params;
  arrive(board, params);
  const questions = ref ? [questionNamed(board, repository, ref)] : questionsIn(board, repository);
  const open = questions.filter(isOpen);
  for (const question of questions.filter((one) => !one.settled && !open.includes(one)))
    ledger.record(agent, params, { kind: "settle", ref: question.event.ref, files: question.event.files, key });
  const due = questions.filter(
    ({ event, settled, digested }) =>
      settled && (ref || settled.event.key === key || (event.agent === agent && !digested)),
  );
  for (const question of ref ? questions : due) markDigest(board, question, agent);
  return { digests: due.map(digestOf), open: open.map(digestOf) };
}

/** The last `limit` events that pass the filter, oldest first, and the id of the journal's last. */
export function lastEvents(ledger: Ledger, params: BusLocation & EventFilter) {
  const { repository, limit, ref, about, besides } = params;
  const last = ledger.board.last.event;
  // Ids start again if the journal is deleted.
  const after = params.after !== undefined && params.after <= last ? params.after : 0;
  const concerns = about ? touches(about) : () => true;
  const passes = (event: BusEvent) =>
    event.repository === repository &&
    concerns(event) &&
    (!ref || event.ref === ref) &&
    (!besides || (event.agent !== besides && !/^(session|subagent)\./.test(event.kind)));
  const events: BusEvent[] = [];
  // A follower asks several times a second, and mostly nothing has happened.
  for (const event of after === last ? [] : ledger.newestFirst()) {
    if (event.id <= after || events.length > limit) break;
    if (passes(event)) events.push(event);
  }
  return { events: events.slice(0, limit).reverse(), more: events.length > limit, last };
}

/** Stays in line at the build gate for `forMs` at most, and returns the tickets that block the way. With 0 it leaves. */
export function askGate(
  { board, system }: Ledger,
  member: BusMember,
  key: string,
  files: string[],
  forMs: number,
): BusEvent[] {
  const { agent, root } = member;
  arrive(board, member);
  const deadline = Date.now() + forMs + GATE_GRACE_MS;
  const waiter = { key, agent, root, files, process: system.identify(process.pid), deadline, admitted: false };
  const blockers = approach(board, waiter);
  if (forMs <= 0) leave(board, key);
  return blockers;
}
