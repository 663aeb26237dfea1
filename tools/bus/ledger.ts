import { readFileSync } from "node:fs";
import { codeOf, HspError, type System } from "../../core/api/index.ts";
import { apply, type Board, emptyBoard, isWhole } from "./board.ts";
import { type BusEvent, type BusWorktree, type EventDraft, FORMAT_VERSION } from "./events.ts";
import { BusJournal, parseLine, unknownVersion } from "./journal.ts";
import { headOf } from "./repository.ts";

/**
 * Runs `work` on a journal and its board under their lock, and saves what it did before returning. If it throws,
 * nothing is saved. Nothing stays in memory, so any number of processes can share one journal.
 */
export function withLedger<T>(
  system: System,
  file: string,
  signal: AbortSignal,
  work: (ledger: Ledger) => T,
): Promise<T> {
  const attempt = async (): Promise<T> => {
    const done = await system.withLock(
      file,
      () => {
        const ledger = new Ledger(system, file);
        const result = work(ledger);
        return ledger.save() ? { result } : undefined;
      },
      signal,
    );
    return done ? done.result : attempt();
  };
  return attempt().catch((error: unknown) => {
    if (!codeOf(error)) throw error;
    throw new HspError(`The bus journal ${file} cannot be used (${codeOf(error)}). Set HSP_BUS_LOG to another path.`);
  });
}

export class Ledger {
  readonly board: Board;
  private readonly journal: BusJournal;
  private readonly boardFile: string;
  private readonly saved: string;
  private readonly stamp: string;
  private readonly pending: BusEvent[] = [];

  constructor(
    readonly system: System,
    file: string,
  ) {
    this.journal = new BusJournal(system, file);
    this.boardFile = `${file}.board`;
    this.saved = system.stat(this.boardFile) ? readFileSync(this.boardFile, "utf8") : "";
    const board = parseLine<Board>(this.saved);
    if (board?.version !== undefined && board.version !== FORMAT_VERSION)
      throw unknownVersion(this.boardFile, board.version);
    const known = isWhole(board) ? board : undefined;
    this.stamp = this.journal.stamp;
    this.board = known?.stamp === this.stamp ? known : this.caughtUp(known);
  }

  record(agent: string, { root, repository }: BusWorktree, draft: EventDraft): BusEvent {
    const { kind, files = [], symbols = [], message = "", ref, openMs, key } = draft;
    const now = Date.now();
    const event: BusEvent = {
      version: FORMAT_VERSION,
      id: this.board.last.event + 1,
      time: new Date(now).toISOString(),
      agent,
      kind,
      files,
      symbols,
      message,
      head: headOf(this.system, root),
      ref,
      until: openMs === undefined ? undefined : new Date(now + openMs).toISOString(),
      root,
      repository,
      key,
    };
    this.pending.push(event);
    apply(this.board, event);
    return event;
  }

  *newestFirst(): Generator<BusEvent> {
    yield* this.pending.toReversed();
    yield* this.journal.newestFirst();
  }

  /**
   * The journal is written first, so a process that dies in between leaves a board that can catch up. Returns false,
   * and writes nothing, if the journal has changed since it was read: it was mended, or this process stalled for so
   * long that another took the lock.
   */
  save(): boolean {
    if (this.journal.stamp !== this.stamp) return false;
    if (this.pending.length > 0) this.journal.append(this.pending);
    const text = JSON.stringify({ ...this.board, stamp: this.journal.stamp });
    if (text !== this.saved) this.system.writeAtomically(this.boardFile, text);
    return true;
  }

  /** A board is started again if it is lost, or if the journal is no longer the one that it was made from. */
  private caughtUp(known: Board | undefined): Board {
    const events = this.journal.recover();
    const belongs = known && (known.last.event === 0 || events.some(({ id }) => id === known.last.event));
    const board = belongs ? known : emptyBoard();
    for (const event of events) if (event.id > board.last.event) apply(board, event);
    return board;
  }
}
