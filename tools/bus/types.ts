import type { ProcessIdentity } from "../../core/api/index.ts";
import type { BusEvent, BusEventKind, BusWorktree, EventDraft, EventSubject } from "./events.ts";

export interface BusLocation extends BusWorktree {
  journal: string;
}

export interface BusMember extends BusLocation {
  agent: string;
  /** A process that lasts as long as the agent does. */
  process?: ProcessIdentity;
}

export interface EventFilter {
  limit: number;
  after?: number;
  ref?: string;
  about?: EventSubject;
  /** Leaves out this agent's events, and everyone's comings and goings. */
  besides?: string;
}

export interface VisitRequest {
  drafts?: EventDraft[];
  files?: string[];
  listen?: boolean;
}

export interface Visit {
  events: BusEvent[];
  /** Every holder's entry for the ticket that the agent now holds. */
  ticket: BusEvent[];
  /** The ticket that it held before. */
  previous?: BusEvent;
  notices: BusEvent[];
}

export interface QuestionDigest {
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
  questions: QuestionDigest[];
  stages: BusEvent[];
  notes: BusEvent[];
  overlaps: Overlap[];
}

export interface Overlap {
  file: string;
  agents: { id: string; kinds: BusEventKind[] }[];
}
