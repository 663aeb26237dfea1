import path from "node:path";
import { LRUCache } from "lru-cache";
import pMap from "p-map";
import type { Action, ActionOutcome, ActionUpdate, ObservedChange } from "../../broker/protocol.ts";
import type { Tracker } from "../../broker/tracker.ts";
import type { FileChange } from "../../lsp/replies.ts";
import { groupBy, remember } from "../../model/lists.ts";
import { type Text, Texts } from "./texts.ts";

/** More at once is a checkout or a code generator, which no report could cover. */
const MAX_CHANGES = 1000;
/** A tool call that the user denied is never closed. */
const ACTION_LASTS_MS = 15 * 60_000;

interface RunningAction {
  agent: string;
  action: Action;
  opened: number;
}

interface RecordedChange {
  serial: number;
  path: string;
  before(): Promise<Text>;
  after: Text;
  /** The actions that were running and could have made it. */
  authors: RunningAction[];
  reported?: true;
}

/** Who changed what in one tree. A change is an agent's only if no other agent's tool call could have made it. */
export class History {
  readonly close: () => void;
  private readonly texts: Texts;
  private readonly seeded: Promise<void>;
  private readonly cursors = new LRUCache<string, number>({ max: 500 });
  private readonly touched = new Map<string, FileChange>();
  private entries: RecordedChange[] = [];
  private running: RunningAction[] = [];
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
    return this.running.some((started) => started.agent === agent);
  }

  async look({ agent, opens, closes, idle }: ActionUpdate, since: number): Promise<ActionOutcome> {
    await this.seeded;
    await this.tracker.sync(since);
    this.recordChanges();
    const cursor = this.cursors.get(agent);
    const fresh = this.entries.filter(({ serial }) => serial > (cursor ?? this.serial));
    const reported = closes.flatMap((action) => this.take(agent, action, fresh));
    const own = (entry: RecordedChange) => reported.includes(entry) || (!entry.reported && isOnlyBy(agent, entry));
    const othersChanged = cursor === undefined ? undefined : fresh.filter(own).length < this.serial - cursor;
    this.cursors.set(agent, this.serial);
    this.running = [
      ...this.running.filter((started) => !idle || started.agent !== agent),
      ...opens.map((action) => ({ agent, action, opened: Date.now() })),
    ];
    return { rewrites: await rewritesOf(reported), othersChanged };
  }

  private recordChanges(): void {
    this.running = this.running.filter(({ opened }) => Date.now() - opened < ACTION_LASTS_MS);
    const changes = [...this.touched.values()].filter(({ path: file, type }) => {
      const standing = this.tracker.tree.standing(file);
      return standing === "source" || (!standing && type !== "created");
    });
    this.touched.clear();
    if (changes.length > MAX_CHANGES) {
      for (const change of changes) this.texts.keep(change.path, undefined);
      this.serial++;
      return;
    }
    for (const { path: file, type } of changes) {
      const texts = this.texts.advance(file, type === "created");
      if (texts)
        this.entries.push({ serial: ++this.serial, path: file, ...texts, authors: this.possibleAuthors(file) });
    }
    this.entries = this.entries.slice(-MAX_CHANGES);
  }

  private possibleAuthors(file: string): RunningAction[] {
    const having = (test: (action: Action) => boolean) => this.running.filter(({ action }) => test(action));
    const likeliestFirst = [
      having((action) => "files" in action && action.files.includes(file)),
      having((action) => "command" in action && action.command.includes(path.basename(file))),
      having((action) => "command" in action),
    ];
    return likeliestFirst.find((running) => running.length > 0) ?? [];
  }

  /** A host that did not announce the action leaves only what has changed since the agent's last hook to go by. */
  private take(agent: string, action: Action, fresh: RecordedChange[]): RecordedChange[] {
    const key = JSON.stringify(action);
    const own = this.running.filter((started) => started.agent === agent && JSON.stringify(started.action) === key);
    this.running = this.running.filter((started) => !own.includes(started));
    const started = own.at(-1);
    const made = started
      ? this.entries.filter((entry) => entry.authors.includes(started) && isOnlyBy(agent, entry))
      : fresh.filter((entry) => ("files" in action ? action.files.includes(entry.path) : entry.authors.length === 0));
    return made.filter((entry) => !entry.reported).map((entry) => Object.assign(entry, { reported: true as const }));
  }
}

function isOnlyBy(agent: string, { authors }: RecordedChange): boolean {
  return authors.length > 0 && authors.every((started) => started.agent === agent);
}

async function rewritesOf(entries: RecordedChange[]): Promise<ObservedChange[]> {
  const byFile = groupBy(
    entries.toSorted((a, b) => a.serial - b.serial),
    (entry) => entry.path,
  );
  const rewrites = await pMap(
    [...byFile],
    async ([file, own]) => {
      const [before, after] = [await own[0]?.before(), own.at(-1)?.after];
      return before === undefined || after === undefined || before === after ? [] : { path: file, before, after };
    },
    { concurrency: 4 },
  );
  return rewrites.flat();
}
