import path from "node:path";
import { LRUCache } from "lru-cache";
import type { FileChange } from "../lsp/replies.ts";
import { groupBy, remember } from "../model/lists.ts";
import { inParallel } from "../os/concurrency.ts";
import { type Text, Texts } from "./texts.ts";
import type { Tracker } from "./tracker.ts";

/** More at once is a checkout or a code generator, which no report could cover. */
const MAX_CHANGES = 1000;
/** A tool call that the user denied is never closed. */
const ACTION_LASTS_MS = 15 * 60_000;

/** A tool call that can write files: an edit of known files, or a command. */
export type Action = { files: string[] } | { command: string };

/** `null` where there was no file. */
export interface ObservedChange {
  path: string;
  before: string | null;
  after: string | null;
}

export interface Look {
  agent: string;
  opens: Action[];
  closes: Action[];
  /** Whether the agent has no other tool call running. */
  idle: boolean;
}

export interface Seen {
  /** What the closed actions changed. */
  rewrites: ObservedChange[];
  /** Whether anything else has changed since the agent last looked. Nothing if it never has. */
  disturbed: boolean | undefined;
}

interface Window {
  agent: string;
  action: Action;
  opened: number;
}

interface Entry {
  serial: number;
  path: string;
  before(): Promise<Text>;
  after: Text;
  /** The actions that were running and could have made it. */
  suspects: Window[];
  taken?: true;
}

/** Who changed what in one tree. A change is an agent's only if no other agent's tool call could have made it. */
export class History {
  readonly close: () => void;
  private readonly texts: Texts;
  private readonly seeded: Promise<void>;
  private readonly cursors = new LRUCache<string, number>({ max: 500 });
  private readonly touched = new Map<string, FileChange>();
  private entries: Entry[] = [];
  private windows: Window[] = [];
  private serial = 0;

  constructor(private readonly tracker: Tracker) {
    this.texts = new Texts(tracker.scope.root, tracker.scope.git);
    this.seeded = this.texts.seed(tracker.tree);
    this.close = tracker.subscribe((changes) => {
      for (const change of changes) if (!change.folder) remember(this.touched, change.path, () => change);
    });
  }

  /** Whether one of the agent's actions began here and has not ended. */
  awaits(agent: string): boolean {
    return this.windows.some((window) => window.agent === agent);
  }

  async look({ agent, opens, closes, idle }: Look, since: number): Promise<Seen> {
    await this.seeded;
    await this.tracker.sync(since);
    this.takeIn();
    const cursor = this.cursors.get(agent);
    const fresh = this.entries.filter(({ serial }) => serial > (cursor ?? this.serial));
    const taken = closes.flatMap((action) => this.take(agent, action, fresh));
    const own = (entry: Entry) => taken.includes(entry) || (!entry.taken && isOnlyBy(agent, entry));
    const disturbed = cursor === undefined ? undefined : fresh.filter(own).length < this.serial - cursor;
    this.cursors.set(agent, this.serial);
    this.windows = [
      ...this.windows.filter((window) => !idle || window.agent !== agent),
      ...opens.map((action) => ({ agent, action, opened: Date.now() })),
    ];
    return { rewrites: await rewritesOf(taken), disturbed };
  }

  private takeIn(): void {
    this.windows = this.windows.filter(({ opened }) => Date.now() - opened < ACTION_LASTS_MS);
    const changes = [...this.touched.values()].filter(({ path: file, type }) => {
      const standing = this.tracker.tree.standing(file);
      return standing === "source" || (!standing && type !== "created");
    });
    this.touched.clear();
    if (changes.length > MAX_CHANGES) {
      for (const change of changes) this.texts.forget(change.path);
      this.serial++;
      return;
    }
    for (const { path: file, type } of changes) {
      const texts = this.texts.advance(file, type === "created");
      if (texts) this.entries.push({ serial: ++this.serial, path: file, ...texts, suspects: this.suspectsOf(file) });
    }
    this.entries = this.entries.slice(-MAX_CHANGES);
  }

  private suspectsOf(file: string): Window[] {
    const having = (test: (action: Action) => boolean) => this.windows.filter(({ action }) => test(action));
    const likeliestFirst = [
      having((action) => "files" in action && action.files.includes(file)),
      having((action) => "command" in action && action.command.includes(path.basename(file))),
      having((action) => "command" in action),
    ];
    return likeliestFirst.find((windows) => windows.length > 0) ?? [];
  }

  /** A host that did not announce the action leaves only what has changed since the agent's last hook to go by. */
  private take(agent: string, action: Action, fresh: Entry[]): Entry[] {
    const key = JSON.stringify(action);
    const own = this.windows.filter((window) => window.agent === agent && JSON.stringify(window.action) === key);
    this.windows = this.windows.filter((window) => !own.includes(window));
    const window = own.at(-1);
    const made = window
      ? this.entries.filter((entry) => entry.suspects.includes(window) && isOnlyBy(agent, entry))
      : fresh.filter((entry) => ("files" in action ? action.files.includes(entry.path) : entry.suspects.length === 0));
    return made.filter((entry) => !entry.taken).map((entry) => Object.assign(entry, { taken: true as const }));
  }
}

function isOnlyBy(agent: string, { suspects }: Entry): boolean {
  return suspects.length > 0 && suspects.every((window) => window.agent === agent);
}

async function rewritesOf(entries: Entry[]): Promise<ObservedChange[]> {
  const byFile = groupBy(
    entries.toSorted((a, b) => a.serial - b.serial),
    (entry) => entry.path,
  );
  const rewrites = await inParallel([...byFile], 4, async ([file, own]) => {
    const [before, after] = [await own[0]?.before(), own.at(-1)?.after];
    return before === undefined || after === undefined || before === after ? [] : { path: file, before, after };
  });
  return rewrites.flat();
}
