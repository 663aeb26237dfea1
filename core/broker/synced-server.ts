import path from "node:path";
import picomatch from "picomatch";
import type { FileChange, Reply } from "../lsp/replies.ts";
import { LanguageServer } from "../lsp/server.ts";
import { underOverlay } from "../lsp/trial.ts";
import type { LaunchSpec, Warmup } from "../model/launch.ts";
import { relativeTo } from "../model/paths.ts";
import type { Overlay } from "../model/query.ts";
import { abortable, now } from "../model/waiting.ts";
import { stampOf, statOf } from "../os/disk.ts";
import { ReadWriteLock } from "./read-write-lock.ts";
import type { Tracker } from "./tracker.ts";

/** Past this many changed files, a server that must open each one is quicker started anew. */
const MAX_OPENED_CHANGES = 400;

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
  private readonly polled: [string, string][];
  private delivery: Promise<void> = Promise.resolve();

  constructor(
    private readonly spec: LaunchSpec,
    private readonly tracker: Tracker,
  ) {
    const { restartOn = [] } = spec;
    const plain = restartOn.filter((glob) => path.isAbsolute(glob) || !picomatch.scan(glob).isGlob);
    this.polled = plain.map((file) => path.resolve(spec.root, file)).map((file) => [file, stampOf(statOf(file))]);
    this.needsRestart = picomatch(
      restartOn.filter((glob) => !plain.includes(glob)),
      { dot: true },
    );
    this.server = new LanguageServer(spec);
    this.started = this.start();
    this.started.catch(() => {});
  }

  /** Whether the changes on disk are more than this process can take in. */
  async isOutdated(since: number): Promise<boolean> {
    await this.tracker.sync(since);
    if (this.outOfStep || this.polled.some(([file, stamp]) => stampOf(statOf(file)) !== stamp)) return true;
    const changed = [...this.pending.values()].filter(
      (change) => !change.folder && this.tracker.tree.standing(change.path) !== "ignored",
    );
    if (changed.some((change) => this.needsRestart(relativeTo(this.spec.root, change.path)))) return true;
    if (this.server.readiness.loadFailure && changed.some((change) => this.server.isProjectFile(change))) return true;
    const limit = {
      notify: Number.POSITIVE_INFINITY,
      open: MAX_OPENED_CHANGES,
      "open-only": MAX_OPENED_CHANGES,
      restart: 0,
    }[this.spec.changes ?? "open"];
    const sources = () => [...this.pending.keys()].filter((file) => this.server.documents.languageOf(file));
    return this.pending.size > limit && sources().length > limit;
  }

  /** Runs a task once the server has taken in every change that the tracker has reported. */
  read<T>(signal: AbortSignal, task: () => Promise<T>): Promise<T> {
    return this.lock.shared(signal, () => abortable(this.deliver(), signal).then(task));
  }

  /** The same, under an overlay that no other request can see. */
  trial(signal: AbortSignal, overlay: Overlay, ask: () => Promise<Reply>): Promise<Reply> {
    const run = async () => {
      await this.deliver();
      return underOverlay(this.server, overlay, ask);
    };
    return abortable(this.lock.alone(signal, run), signal);
  }

  openInBulk({ globs, maxFiles }: Warmup): number {
    const matches = picomatch(globs, { dot: true });
    const own = (file: string) =>
      Object.keys(this.spec.languages).length === 0 || this.server.documents.languageOf(file) !== undefined;
    const files = this.tracker.tree.sources(
      this.spec.root,
      (file) => own(file) && matches(relativeTo(this.spec.root, file)),
    );
    return this.server.open(files.slice(0, maxFiles));
  }

  /** Deliveries never overlap, and each waits for those before it. */
  private deliver(): Promise<void> {
    this.delivery = this.delivery.then(async () => {
      const changes = [...this.pending.values(), ...this.unfollowedChanges()];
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
