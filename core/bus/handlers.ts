import { statOf } from "../os/disk.ts";
import { emptyBoard, isOpen } from "./board.ts";
import { type BusEvent, touches } from "./events.ts";
import { approach, dropDeadWaiters, leave } from "./gate.ts";
import { type Ledger, withLedger } from "./ledger.ts";
import { digestOf, markDigest, takeNotices } from "./notices.ts";
import { post, questionNamed, questionsIn } from "./posting.ts";
import { arrive, sweep, takeInterest, ticketOf } from "./presence.ts";
import type { BusMethod, BusParams, BusResult, Filter, Site } from "./protocol.ts";
import { weatherOf } from "./weather.ts";

type Handlers = { [M in BusMethod]: (params: BusParams<M>, caller: { signal: AbortSignal }) => Promise<BusResult<M>> };

/** A waiter that stops asking is taken out of line this long after its own deadline. */
const GATE_GRACE_MS = 5000;

export const busHandlers: Handlers = {
  "bus/visit": (params, { signal }) => swept(params, signal, (ledger) => visit(ledger, params)),
  "bus/settle": (params, { signal }) => swept(params, signal, (ledger) => settle(ledger, params)),

  async "bus/weather"(params, { signal }) {
    const { agent, repository } = params;
    if (!agent && isUnused(params)) return weatherOf(emptyBoard(), repository);
    return swept(params, signal, ({ board }) => {
      if (agent) arrive(board, { ...params, agent });
      return weatherOf(board, repository, agent);
    });
  },

  async "bus/events"(params, { signal }) {
    if (isUnused(params)) return { events: [], more: false, last: 0 };
    return swept(params, signal, (ledger) => lastEvents(ledger, params));
  },

  "bus/gate": (params, { signal }) =>
    swept(params, signal, ({ board }) => {
      const { key, agent, root, files, forMs, waiter } = params;
      arrive(board, params);
      const deadline = Date.now() + forMs + GATE_GRACE_MS;
      const blockers = approach(board, { key, agent, root, files, process: waiter, deadline, admitted: false });
      if (forMs <= 0) leave(board, key);
      return blockers;
    }),
};

/** No answer counts an agent that is gone. */
function swept<T>({ journal }: Site, signal: AbortSignal, work: (ledger: Ledger) => T): Promise<T> {
  return withLedger(journal, signal, (ledger) => {
    sweep(ledger);
    dropDeadWaiters(ledger.board);
    return work(ledger);
  });
}

/** Looking at a bus that nobody has used leaves no files. */
function isUnused({ journal }: Site): boolean {
  return !statOf(journal) && !statOf(`${journal}.board`);
}

function visit(ledger: Ledger, params: BusParams<"bus/visit">): BusResult<"bus/visit"> {
  const { board } = ledger;
  const { agent, repository, drafts = [], files, listen, retry } = params;
  const me = arrive(board, params);
  const previous = ticketOf(board, agent, repository);
  const written = retry && drafts.length > 0 ? [...ledger.newestFirst()] : [];
  const events = drafts.flatMap(
    (draft) => written.find(({ key }) => key && key === draft.key) ?? post(ledger, params, draft) ?? [],
  );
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

/** The asker also gets, once, the digest of a question of its own that another agent closed. */
function settle(ledger: Ledger, params: BusParams<"bus/settle">): BusResult<"bus/settle"> {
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

function lastEvents(ledger: Ledger, params: Site & Filter): BusResult<"bus/events"> {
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
