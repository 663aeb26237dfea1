export const FORMAT_VERSION = 1;

export type BusEventKind =
  | "event"
  | "note"
  | "ask"
  | "reply"
  | "settle"
  | "ticket"
  | "release"
  | "lapse"
  | "session.start"
  | "session.end"
  | "subagent.start"
  | "subagent.stop"
  | "edit"
  | "stage"
  | "discard"
  | "confirm"
  | "undo"
  | "test"
  | "build"
  | "run"
  | "commit";

/** One line of the journal. */
export interface BusEvent extends BusWorktree, EventSubject {
  version: typeof FORMAT_VERSION;
  /** Counts up from 1, across rotations. */
  id: number;
  time: string;
  agent: string;
  kind: BusEventKind;
  message: string;
  /** The commit that was checked out. Null outside git, and before the first commit. */
  head: string | null;
  /** The question, ticket or stage that it is about. */
  ref?: string;
  /** When a question expires. */
  until?: string;
  /** Chosen by the sender, to know its own `settle` events by. */
  key?: string;
}

export interface BusWorktree {
  /** The worktree's real path. */
  root: string;
  /** The same for all worktrees of a repository. HSP_BUS_LOG may give several repositories one journal. */
  repository: string;
}

export interface EventSubject {
  /** Files and folders, relative to the worktree, with forward slashes. "." is all of it. */
  files: string[];
  symbols: string[];
}

/** What an agent asks to have recorded. */
export interface EventDraft extends Partial<EventSubject> {
  kind: BusEventKind;
  message?: string;
  ref?: string;
  /** How long a question stays open. */
  openMs?: number;
  /** The files changed while a command of the agent's ran, so another may have changed them. */
  inferred?: boolean;
  key?: string;
}

/** Whether the event changed files on disk. */
export function isChange({ kind }: BusEvent): boolean {
  return kind === "edit" || kind === "confirm" || kind === "undo";
}

export function ageOf({ time }: BusEvent): number {
  return Date.now() - Date.parse(time);
}

/** Tests whether a path is one of these, lies in one or holds one. */
export function overlapsWith(paths: string[]): (path: string) => boolean {
  const own = new Set(paths);
  const around = new Set(paths.flatMap(lineage));
  return (path) => around.has(path) || lineage(path).some((folder) => own.has(folder));
}

/** Tests whether an event names one of the subject's files or symbols. */
export function touches({ files, symbols }: EventSubject): (event: EventSubject) => boolean {
  const overlaps = overlapsWith(files);
  return (event) => event.files.some(overlaps) || event.symbols.some((symbol) => symbols.includes(symbol));
}

/** A ticket that names no files is over the whole worktree. */
export function extentOf({ files }: BusEvent): string[] {
  return files.length > 0 ? files : ["."];
}

function lineage(path: string): string[] {
  const paths = [".", path];
  for (let end = path.indexOf("/"); end > 0; end = path.indexOf("/", end + 1)) paths.push(path.slice(0, end));
  return paths;
}
