import path from "node:path";
import { HspError, someOf } from "../../core/api/index.ts";
import { type Board, isOpen, type Question } from "./board.ts";
import { type BusEvent, type EventDraft, isChange } from "./events.ts";
import type { Ledger } from "./ledger.ts";
import { RECENT_MS } from "./notices.ts";
import { ticketOf } from "./presence.ts";
import { headOf } from "./repository.ts";
import type { BusMember } from "./types.ts";

const MAX_OPEN_QUESTIONS = 50;

/** Records a draft, with the number of its question or ticket. Nothing if it turns out to say nothing. */
export function post(ledger: Ledger, member: BusMember, draft: EventDraft): BusEvent | undefined {
  const whole = complete(ledger, member, draft);
  return whole && ledger.record(member.agent, member, whole);
}

export function questionsIn(board: Board, repository: string): Question[] {
  return board.questions.filter(({ event }) => event.repository === repository);
}

export function questionNamed(board: Board, repository: string, ref: string | undefined): Question {
  const questions = questionsIn(board, repository);
  const found = questions.find(({ event }) => event.ref === ref);
  if (found) return found;
  const open = questions.filter(isOpen).map(({ event }) => String(event.ref));
  const choice = open.length > 0 ? `Set id to an open one: ${someOf(open, 10)}.` : "No question is open.";
  throw new HspError(`${ref ? `There is no question ${ref}.` : "A reply needs the question's id."} ${choice}`, "usage");
}

function complete(ledger: Ledger, member: BusMember, draft: EventDraft): EventDraft | undefined {
  const { board } = ledger;
  switch (draft.kind) {
    case "ask":
      if (board.questions.filter(isOpen).length >= MAX_OPEN_QUESTIONS)
        throw new HspError(`${MAX_OPEN_QUESTIONS} questions are open, which is the limit. Wait for one to expire.`);
      return { ...draft, ref: `Q${board.last.question + 1}` };
    case "reply":
      return { ...draft, ref: questionNamed(board, member.repository, draft.ref).event.ref };
    case "ticket":
      return startOrJoin(board, member, draft);
    case "release": {
      const held = ticketOf(board, member.agent, member.repository);
      return held && { ...draft, ref: held.ref, message: held.message, files: held.files, symbols: held.symbols };
    }
    case "edit": {
      const files = draft.files?.filter((file) => !draft.inferred || !isAccountedFor(ledger, member, file));
      return files?.length ? { ...draft, files } : undefined;
    }
    case "commit":
      return isNewHead(ledger, member.root) ? draft : undefined;
    default:
      return draft;
  }
}

/** Who joins without naming files takes those of the work. */
function startOrJoin(board: Board, { repository }: BusMember, draft: EventDraft): EventDraft {
  const title = (text = "") => text.normalize().toLowerCase().replace(/\s+/g, " ");
  const tickets = board.tickets.map(({ event }) => event).filter((event) => event.repository === repository);
  const work = tickets.filter(({ ref, message }) =>
    draft.ref ? ref === draft.ref : title(message) === title(draft.message),
  );
  const [first] = work;
  if (!first && draft.ref)
    throw new HspError(`Nobody holds a ticket ${draft.ref}. Leave out id, and name the work in message.`, "usage");
  if (!first) return { ...draft, ref: `T${board.last.ticket + 1}` };
  const files = draft.files?.length ? draft.files : [...new Set(work.flatMap((ticket) => ticket.files))];
  return { ...draft, ref: first.ref, message: first.message, files };
}

/** Whether another agent has owned up to the file since it was last written. */
function isAccountedFor({ board: { news }, system }: Ledger, { agent, root }: BusMember, file: string): boolean {
  const written = Math.floor(system.stat(path.join(root, file))?.ctimeMs ?? Date.now() - RECENT_MS);
  return news.some(
    ({ event }) =>
      isChange(event) &&
      event.agent !== agent &&
      event.root === root &&
      Date.parse(event.time) >= written &&
      event.files.includes(file),
  );
}

/** Not every host says whether a command failed, so the same HEAD is never recorded as a commit twice. */
function isNewHead(ledger: Ledger, root: string): boolean {
  const head = headOf(ledger.system, root);
  for (const event of ledger.newestFirst()) {
    if (event.root !== root) continue;
    if (event.head !== head) return true;
    if (event.kind === "commit") return head === null;
  }
  return true;
}
