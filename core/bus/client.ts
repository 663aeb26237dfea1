import { randomUUID } from "node:crypto";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import picomatch from "picomatch";
import { globList } from "../config/environment.ts";
import { HspError, isKind } from "../model/errors.ts";
import { isInside, relativeTo } from "../model/paths.ts";
import { abortable } from "../model/waiting.ts";
import { realPath, statOf } from "../os/disk.ts";
import { markOf } from "../os/process-marks.ts";
import { resolvePath } from "../session/file-arguments.ts";
import type { ToolCall } from "../session/tool-call.ts";
import type { BusEvent, Draft } from "./events.ts";
import { busHandlers } from "./handlers.ts";
import type { BusMethod, BusParams, Filter, Member, Site } from "./protocol.ts";
import type { Reader } from "./report.ts";
import { siteOf } from "./settings.ts";

const MAX_NAMED_FILES = 200;
const MAX_PATH = 1000;
const MAX_EVENT_FILES = 2000;
/** A holder's death sends no signal to anyone, and another process may be serving the bus, so a waiter has to ask. */
const GATE_POLL_MS = 100;

/** The bus of one worktree, as one agent uses it during a call. An unattended call starts no broker for it. */
export class Bus {
  readonly site: Site;
  readonly reader: Reader;
  private readonly member: Member;

  constructor(
    private readonly call: ToolCall,
    root = call.router.scopeOf(call.root).root,
  ) {
    const { id, pid } = call.agent;
    this.site = siteOf(call.workspace.setup.environment, root);
    this.member = { ...this.site, agent: id, process: pid ? markOf(pid) : undefined };
    this.reader = { agent: id, root, display: (file) => call.display(path.join(root, file)) };
  }

  /** An absolute path as the bus spells it. */
  spell(file: string): string {
    const { root } = this.site;
    if (isInside(root, file)) return relativeTo(root, file) || ".";
    throw new HspError(`${file} is outside the worktree ${root}. Name files inside it.`, "usage");
  }

  /** The files and folders in a comma list. They need not exist yet, and a glob stands for the folder that it is in. */
  async paths(list: string | undefined): Promise<string[]> {
    const inputs = list && statOf(path.resolve(this.call.root, list)) ? [list] : globList(list);
    if (inputs.length > MAX_NAMED_FILES || inputs.some((input) => input.length > MAX_PATH))
      throw new HspError(
        `files is past the limit of ${MAX_NAMED_FILES} paths of ${MAX_PATH} characters. Name their folders.`,
        "usage",
      );
    const files = await Promise.all(inputs.map((input) => locate(this.call, input)));
    return [...new Set(files.map((file) => this.spell(file)))];
  }

  visit({ drafts = [], ...rest }: { drafts?: Draft[]; files?: string[]; listen?: boolean } = {}) {
    const keyed = drafts.map((draft) => ({ ...draft, files: fewEnough(draft.files ?? []), key: randomUUID() }));
    return this.send("bus/visit", { ...this.member, ...rest, drafts: keyed });
  }

  settle(ref: string | undefined) {
    return this.send("bus/settle", { ...this.member, ref, key: randomUUID() });
  }

  weather() {
    return this.send("bus/weather", this.member);
  }

  /** The weather, without joining the bus or starting anything. */
  observe() {
    return this.send("bus/weather", this.site);
  }

  events(filter: Filter) {
    return this.send("bus/events", { ...this.site, ...filter });
  }

  /** Waits at the build gate for a command that covers `files`. Returns the tickets that still block it after `ms`. */
  async passGate(files: string[], ms: number, onWait?: (blockers: BusEvent[]) => void): Promise<BusEvent[]> {
    const params = { ...this.member, key: randomUUID(), files, waiter: markOf(process.pid) };
    const deadline = Date.now() + ms;
    try {
      for (;;) {
        const forMs = deadline - Date.now();
        const blockers = await this.send("bus/gate", { ...params, forMs });
        if (blockers.length === 0 || forMs <= 0) return blockers;
        onWait?.(blockers);
        await abortable(delay(Math.min(GATE_POLL_MS, forMs)), this.call.signal);
      }
    } catch (error) {
      // A cancelled call's process may live on, and its agent must not seem to be waiting still.
      const options = { signal: AbortSignal.timeout(2000) };
      await busHandlers["bus/gate"]({ ...params, forMs: 0 }, options).catch(() => {});
      throw error;
    }
  }

  private send<M extends BusMethod>(method: M, params: BusParams<M>) {
    return busHandlers[method](params, { signal: this.call.signal });
  }
}

async function locate(call: ToolCall, input: string): Promise<string> {
  const direct = realPath(path.resolve(call.root, input));
  if (statOf(direct)) return direct;
  if (input.includes("*")) return realPath(path.resolve(call.root, picomatch.scan(input).base));
  return resolvePath(call, input).catch((error: unknown) => (isKind(error, "failed") ? direct : Promise.reject(error)));
}

/** Too many files are recorded as their folders, so that none of them is lost. */
function fewEnough(files: string[]): string[] {
  return files.length <= MAX_EVENT_FILES ? files : fewEnough([...new Set(files.map(path.posix.dirname))]);
}
