import type { ProcessMark } from "../os/process-marks.ts";
import type { BusEvent, Checkout, Draft, EventKind, Subject } from "./events.ts";

/** The broker's methods for the agent bus. Each may be sent again with `retry` if the broker died under it. */
export interface BusMethods {
  /** A sign of life. It records the drafts, makes `files` the agent's own and, with `listen`, takes its notices. */
  "bus/visit"(params: Member & { drafts?: Draft[]; files?: string[]; listen?: boolean }): Visit;
  /** Closes the expired questions, or only `ref`, and gives their digests. */
  "bus/settle"(params: Member & { ref?: string; key: string }): { digests: Digest[]; open: Digest[] };
  /** Without `agent` it only looks on. */
  "bus/weather"(params: Site & Partial<Member>): Weather;
  /** The last `limit` events that pass the filter, oldest first, and the id of the journal's last. */
  "bus/events"(params: Site & Filter): { events: BusEvent[]; more: boolean; last: number };
  /** Waits in line for `forMs` at most, and returns the tickets that block the way. With 0 it leaves the line. */
  "bus/gate"(params: Member & { key: string; files: string[]; forMs: number; waiter?: ProcessMark }): BusEvent[];
}

export type BusMethod = keyof BusMethods;
export type BusParams<M extends BusMethod> = Parameters<BusMethods[M]>[0];
export type BusResult<M extends BusMethod> = ReturnType<BusMethods[M]>;

export interface Site extends Checkout {
  journal: string;
  retry?: boolean;
}

export interface Member extends Site {
  agent: string;
  /** A process that lasts as long as the agent does. */
  process?: ProcessMark;
}

export interface Filter {
  limit: number;
  after?: number;
  ref?: string;
  about?: Subject;
  /** Leaves out this agent's events, and everyone's comings and goings. */
  besides?: string;
}

export interface Visit {
  events: BusEvent[];
  /** Every holder's entry for the ticket that the agent now holds. */
  ticket: BusEvent[];
  /** The ticket that it held before. */
  previous?: BusEvent;
  notices: BusEvent[];
}

export interface Digest {
  question: BusEvent;
  replies: BusEvent[];
  moved: BusEvent[];
  /** Earlier replies and moves that are left out. */
  dropped: number;
  settled: boolean;
}

export interface Weather {
  agents: { id: string; root: string; seen: number; waiting: boolean }[];
  tickets: BusEvent[];
  /** Those that are not settled. */
  questions: Digest[];
  stages: BusEvent[];
  notes: BusEvent[];
  overlaps: Overlap[];
}

export interface Overlap {
  file: string;
  agents: { id: string; kinds: EventKind[] }[];
}
