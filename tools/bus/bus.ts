import { randomUUID } from "node:crypto";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import picomatch from "picomatch";
import { abortable, type Context, globList, HspError, isInside, isKind, relativeTo } from "../../core/api/index.ts";
import { emptyBoard } from "./board.ts";
import type { Viewer } from "./describe.ts";
import type { BusEvent } from "./events.ts";
import { dropDeadWaiters, leave } from "./gate.ts";
import { type Ledger, withLedger } from "./ledger.ts";
import { askGate, lastEvents, settle, visit } from "./operations.ts";
import { arrive, sweep } from "./presence.ts";
import { locationOf } from "./settings.ts";
import type { BusLocation, BusMember, EventFilter, Visit, VisitRequest, Weather } from "./types.ts";
import { weatherOf } from "./weather.ts";

const MAX_NAMED_FILES = 200;
const MAX_PATH = 1000;
const MAX_EVENT_FILES = 2000;
/** A holder's death sends no signal to anyone,  so a waiter has to ask. */
const GATE_POLL_MS = 100;

/** The bus of one worktree, as one agent uses it during a call.  */
export class Bus {
  readonly location: BusLocation;
  readonly viewer: Viewer;
  private readonly member: BusMember;

  constructor(
    private readonly ctx: Context,
    root = ctx.files.checkout(ctx.root),
  ) {
    const { id, pid } = ctx.agent;
    this.location = locationOf(ctx.system, root);
    this.member = { ...this.location, agent: id, process: pid ? ctx.system.identify(pid) : undefined };
    this.viewer = { agent: id, root, display: (file) => ctx.display(path.join(root, file)) };
  }

  /** An absolute path as the bus spells it. */
  spell(file: string): string {
    const { root } = this.location;
    if (isInside(root, file)) return relativeTo(root, file) || ".";
    throw new HspError(`${file} is outside the worktree ${root}. Name files inside it.`, "usage");
  }

  /** The files and folders in a comma list. They need not exist yet, and a glob stands for the folder that it is in. */
  async paths(list: string | undefined): Promise<string[]> {
    const inputs = list && this.ctx.system.stat(path.resolve(this.ctx.root, list)) ? [list] : globList(list);
    if (inputs.length > MAX_NAMED_FILES || inputs.some((input) => input.length > MAX_PATH))
      throw new HspError(
        `files is past the limit of ${MAX_NAMED_FILES} paths of ${MAX_PATH} characters. Name their folders.`,
        "usage",
      );
    const files = await Promise.all(inputs.map((input) => locate(this.ctx, input)));
    return [...new Set(files.map((file) => this.spell(file)))];
  }

  visit({ drafts = [], ...rest }: VisitRequest = {}): Promise<Visit> {
    const bounded = drafts.map((draft) => ({ ...draft, files: fewEnough(draft.files ?? []) }));
    return this.locked((ledger) => visit(ledger, { ...this.member, ...rest, drafts: bounded }));
  }

  settle(ref: string | undefined) {
    return this.locked((ledger) => settle(ledger, { ...this.member, ref, key: randomUUID() }));
  }

  weather(): Promise<Weather> {
    return this.locked(({ board }) => {
      arrive(board, this.member);
      return weatherOf(board, this.member.repository, this.member.agent);
    });
  }

  /** The weather, without joining the bus. */
  async observe(): Promise<Weather> {
    const { repository } = this.location;
    return this.isUnused
      ? weatherOf(emptyBoard(), repository)
      : this.locked(({ board }) => weatherOf(board, repository));
  }

  async events(filter: EventFilter): Promise<ReturnType<typeof lastEvents>> {
    if (this.isUnused) return { events: [], more: false, last: 0 };
    return this.locked((ledger) => lastEvents(ledger, { ...this.location, ...filter }));
  }

  /** Waits at the build gate for a command that covers `files`. Returns the tickets that still block it after `ms`. */
  async passGate(files: string[], ms: number, onWait?: (blockers: BusEvent[]) => void): Promise<BusEvent[]> {
    const key = randomUUID();
    const deadline = Date.now() + ms;
    try {
      for (;;) {
        const forMs = deadline - Date.now();
        const blockers = await this.locked((ledger) => askGate(ledger, this.member, key, files, forMs));
        if (blockers.length === 0 || forMs <= 0) return blockers;
        onWait?.(blockers);
        await abortable(delay(Math.min(GATE_POLL_MS, forMs)), this.ctx.signal);
      }
    } catch (error) {
      // A cancelled call's process may live on, and its agent must not seem to be waiting still.
      await this.locked(({ board }) => leave(board, key), AbortSignal.timeout(2000)).catch(() => {});
      throw error;
    }
  }

  /** Looking at a bus that nobody has used leaves no files. */
  private get isUnused(): boolean {
    const { journal } = this.location;
    return ![journal, `${journal}.board`].some((file) => this.ctx.system.stat(file));
  }

  /** No answer counts an agent that is gone. */
  private locked<T>(work: (ledger: Ledger) => T, signal = this.ctx.signal): Promise<T> {
    return withLedger(this.ctx.system, this.ctx.files.realPath(this.location.journal), signal, (ledger) => {
      sweep(ledger);
      dropDeadWaiters(ledger.board, ledger.system);
      return work(ledger);
    });
  }
}

async function locate(ctx: Context, input: string): Promise<string> {
  const direct = ctx.files.realPath(path.resolve(ctx.root, input));
  if (ctx.system.stat(direct)) return direct;
  if (input.includes("*")) return ctx.files.realPath(path.resolve(ctx.root, picomatch.scan(input).base));
  return ctx.files.resolve(input).catch((error: unknown) => (isKind(error, "failed") ? direct : Promise.reject(error)));
}

/** Too many files are recorded as their folders, so that none of them is lost. */
function fewEnough(files: string[]): string[] {
  return files.length <= MAX_EVENT_FILES ? files : fewEnough([...new Set(files.map(path.posix.dirname))]);
}
