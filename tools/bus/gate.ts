import type { System } from "../../core/api/index.ts";
import { type Board, parentOf, type Waiter } from "./board.ts";
import { type BusEvent, extentOf, isChange, overlapsWith } from "./events.ts";

/** Puts a command in line, or asks again for one that is. Returns the tickets that keep it there; none if it may run. */
export function approach(board: Board, waiter: Waiter): BusEvent[] {
  if (!board.waiters.some(({ key }) => key === waiter.key)) board.waiters.push(waiter);
  admit(board);
  if (!board.waiters.some(({ key, admitted }) => key === waiter.key && admitted)) return blockersOf(board, waiter);
  leave(board, waiter.key);
  return [];
}

export function leave(board: Board, key: string): void {
  board.waiters = board.waiters.filter((waiter) => waiter.key !== key);
}

export function dropDeadWaiters(board: Board, system: System): void {
  board.waiters = board.waiters.filter(
    ({ process, deadline }) => deadline > Date.now() && !(process && system.stateOf(process) === "ended"),
  );
}

/** All are admitted in one step. Otherwise the first to go would stop waiting, and shut the gate on the rest. */
function admit(board: Board): void {
  const free = board.waiters.filter((waiter) => blockersOf(board, waiter).length === 0);
  for (const waiter of free) waiter.admitted = true;
}

function blockersOf(board: Board, { agent, root, files }: Waiter): BusEvent[] {
  const overlaps = overlapsWith(files);
  const waiting = board.waiters.flatMap((waiter) => (waiter.root === root ? waiter.agent : []));
  const harmless = new Set([agent, idleParentOf(board, agent), ...waiting]);
  return board.tickets
    .map(({ event }) => event)
    .filter((ticket) => ticket.root === root && !harmless.has(ticket.agent) && extentOf(ticket).some(overlaps));
}

/** A parent that has changed nothing since it started a subagent is waiting for it, and could release no ticket. */
function idleParentOf(board: Board, id: string): string | undefined {
  const child = board.agents.find((agent) => agent.id === id);
  const parent = child && parentOf(board, child);
  const worksOn = board.news.some(
    ({ event }) => event.agent === parent?.id && isChange(event) && event.id > (child?.spawned ?? 0),
  );
  return worksOn ? undefined : parent?.id;
}
