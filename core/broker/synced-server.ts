import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import picomatch from "picomatch";
import type { FileChange, Reply } from "../lsp/replies.ts";
import { LanguageServer } from "../lsp/server.ts";
import { underOverlay } from "../lsp/trial.ts";
import { HspError } from "../model/errors.ts";
import type { LaunchSpec, Warmup } from "../model/launch.ts";
import { remember } from "../model/lists.ts";
import { isInside, relativeTo } from "../model/paths.ts";
import type { Overlay } from "../model/query.ts";
import { abortable, now } from "../model/waiting.ts";
import { stampOf, statOf } from "../os/disk.ts";
import { ReadWriteLock } from "./read-write-lock.ts";
import type { Tracker } from "./tracker.ts";

/** Past this many changed files, a server that must open each one is quicker started anew. */
const MAX_OPENED_CHANGES = 400;
/** The same for the events of one that hears of each change through each of its roots. */
const MAX_EVENTS = 50_000;

/** One server process, kept in step with the changes on disk. */
export class SyncedServer {
  readonly server: LanguageServer;
  readonly started: Promise<void>;
  initialized = false;
  /** Requests that hold it. Nothing in use is stopped, except on a user's word. */
  users = 0;
  /** It may have missed a change, and must not answer again. */
  outOfStep = false;
  /** The `shownFiles` of waiting requests. Projects that share the server each bring their own. */
  readonly toShow = new Map<string, string>();
  private readonly lock = new ReadWriteLock();
  private readonly pending = new Map<string, FileChange>();
  private readonly needsRestart: (relative: string) => boolean;
  /** Paths in `restartOn` that the tracker may not follow, and their stamps at start. */
  private readonly polled = new Map<string, string>();
  private polledAt = 0;
  /** The open documents that the tracker does not follow are to be held against the disk. */
  private isPollDue = false;
  private delivery: Promise<void> = Promise.resolve();

  constructor(
    private readonly spec: LaunchSpec,
    private readonly tracker: Tracker,
  ) {
    this.needsRestart = picomatch(spec.restartOn?.filter(isGlob) ?? [], { dot: true });
    this.poll(spec.root);
    this.server = new LanguageServer(spec);
    this.started = this.start();
    this.started.catch(() => {});
  }

  /** Has a started server take in a further root, which its spec shares with the first. A check under way could fail from it. */
  async serve(spec: LaunchSpec, signal: AbortSignal): Promise<void> {
    const { roots } = this.server.channel;
    this.poll(spec.root);
    if (!roots.has(spec.root))
      await this.lock.alone(signal, async () => roots.has(spec.root) || this.server.addRoot(spec));
    if (isDeepStrictEqual(roots.get(spec.root), spec.settings)) return;
    this.outOfStep = true;
    throw new HspError(`The settings of ${spec.name} for ${spec.root} keep changing. Call again.`, "crashed");
  }

  /** Whether the changes on disk are more than this process can take in. */
  async isOutdated(since: number): Promise<boolean> {
    await this.tracker.sync(since);
    // With hundreds of roots, one call makes hundreds of requests.
    if (this.polledAt <= since) {
      this.polledAt = now();
      this.isPollDue = true;
      this.outOfStep ||= [...this.polled].some(([file, stamp]) => stampOf(statOf(file)) !== stamp);
    }
    if (this.outOfStep) return true;
    const changed = [...this.pending.values()].filter(
      (change) => !change.folder && this.tracker.tree.standing(change.path) !== "ignored",
    );
    const restarts = ({ path: file }: FileChange) =>
      [...this.server.channel.roots.keys()].some((root) => this.needsRestart(relativeTo(root, file)));
    const { outsideChanges, root: own } = this.spec;
    const isMissed = ({ path: file, type }: FileChange) =>
      (outsideChanges === "restart" || (outsideChanges === "resend" && type !== "changed")) &&
      !isInside(own, file) &&
      this.server.documents.isSource(file);
    if (changed.some((change) => restarts(change) || isMissed(change))) return true;
    if (this.server.readiness.loadFailure && changed.some((change) => this.server.isProjectFile(change))) return true;
    const limit = {
      notify:
        outsideChanges === "through-root" ? MAX_EVENTS / this.server.channel.roots.size : Number.POSITIVE_INFINITY,
      open: MAX_OPENED_CHANGES,
      "open-only": MAX_OPENED_CHANGES,
      restart: 0,
    }[this.spec.changes ?? "open"];
    const sources = () => [...this.pending.keys()].filter((file) => this.server.documents.languageOf(file));
    return this.pending.size > limit && sources().length > limit;
  }

  /** Runs a task once the server has taken in every change that the tracker has reported. */
  read<T>(signal: AbortSignal, task: () => Promise<T>): Promise<T> {
    // A file that is opened in one root cancels the work in all, and a server that locks up then fails in the others.
    const mode = this.spec.locksUp && this.server.channel.roots.size > 1 ? "alone" : "shared";
    return this.lock[mode](signal, () => abortable(this.deliver(), signal).then(task));
  }

  /** The same, under an overlay that no other request can see. */
  trial(signal: AbortSignal, overlay: Overlay, ask: () => Promise<Reply>): Promise<Reply> {
    const run = async () => {
      await this.deliver();
      return underOverlay(this.server, overlay, ask);
    };
    return abortable(this.lock.alone(signal, run), signal);
  }

  openInBulk({ globs, maxFiles }: Warmup, root = this.spec.root): number {
    const matches = picomatch(globs, { dot: true });
    const own = (file: string) =>
      Object.keys(this.spec.languages).length === 0 || this.server.documents.languageOf(file) !== undefined;
    const files = this.tracker.tree.sources(root, (file) => own(file) && matches(relativeTo(root, file)));
    return this.server.open(files.slice(0, maxFiles));
  }

  private poll(root: string): void {
    for (const file of (this.spec.restartOn ?? []).filter((one) => !isGlob(one)).map((one) => path.resolve(root, one)))
      remember(this.polled, file, () => stampOf(statOf(file)));
  }

  /** Deliveries never overlap, and each waits for those before it. */
  private deliver(): Promise<void> {
    this.delivery = this.delivery.then(async () => {
      const changes = [...this.pending.values(), ...(this.isPollDue ? this.unfollowedChanges() : [])];
      this.isPollDue = false;
      this.pending.clear();
      await this.server.sync(changes);
      for (const [file, text] of this.toShow) this.server.documents.show(file, text);
      this.toShow.clear();
    });
    this.delivery.catch(() => (this.outOfStep = true));
    return this.delivery;
  }

  private async start(): Promise<void> {
    const unsubscribe = this.tracker.subscribe((changes) => this.collect(changes));
    void this.server.channel.process.exited.then(unsubscribe);
    // The tree is known before the server reads it, so no change can fall between the two.
    await this.tracker.sync(now());
    this.pending.clear();
    await this.server.initialize();
    if (this.spec.warmup) this.openInBulk(this.spec.warmup);
    this.initialized = true;
  }

  /** Keeps one change per path. Servers ignore a new file that is announced as changed. */
  private collect(changes: FileChange[]): void {
    for (const change of changes) {
      const earlier = this.pending.get(change.path)?.type;
      if (earlier === "created" && change.type === "changed") continue;
      this.pending.set(
        change.path,
        earlier === "deleted" && change.type === "created" ? { ...change, type: "changed" } : change,
      );
    }
  }

  /** An open document hides the disk, so those in libraries and outside the tree are checked one by one. */
  private unfollowedChanges(): FileChange[] {
    return this.server.documents.all().flatMap(({ path: file, stamp }) => {
      if (this.tracker.tree.follows(file) || this.pending.has(file)) return [];
      const stats = statOf(file);
      return stampOf(stats) === stamp ? [] : { path: file, type: stats ? "changed" : "deleted" };
    });
  }
}

function isGlob(pattern: string): boolean {
  return !path.isAbsolute(pattern) && picomatch.scan(pattern).isGlob;
}
