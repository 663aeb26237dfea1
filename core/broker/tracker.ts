import { type FSWatcher, watch } from "node:fs";
import path from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { FileChange } from "../lsp/replies.ts";
import { codeOf } from "../model/errors.ts";
import type { Scope } from "../model/scope.ts";
import { now } from "../model/waiting.ts";
import { whyUnwatchable } from "../os/disk.ts";
import { FolderScan } from "../os/folder-scan.ts";
import { Tree } from "./tree.ts";

/** The kernel drops events when its queue overflows and Node does not say so. A burst this long is taken as an overflow. */
const BURST = 1000;

/**
 * Knows every change made under a root before a call began.
 *
 * Linux queues a watch event inside the system call that made the change, so one poll of the event loop delivers
 * all of them, with no debounce. Where that does not hold, or watches run out, each call scans the tree instead.
 */
export class Tracker {
  readonly tree: Tree;
  /** Why each call scans the tree, if it does. */
  scanned: string | undefined;
  lastUse = now();
  private readonly listeners = new Set<(changes: FileChange[]) => void>();
  private readonly touched = new Set<string>();
  private lostEvents = true;
  private burst = 0;
  private refreshedAt = 0;
  private refreshing = Promise.resolve();
  private readonly scan = new FolderScan();

  constructor(readonly scope: Scope) {
    this.scanned = whyUnwatchable(scope.root);
    this.tree = new Tree(scope, (folder) => this.watch(folder));
  }

  get inUse(): boolean {
    return this.listeners.size > 1;
  }

  /** Returns the way to stop listening. */
  subscribe(listener: (changes: FileChange[]) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Tells the listeners of every change made before `since`. */
  sync(since: number): Promise<void> {
    this.lastUse = now();
    const next = () => (this.refreshedAt > since ? undefined : this.refresh());
    this.refreshing = this.refreshing.then(next, next);
    return this.refreshing;
  }

  close(): void {
    this.tree.unwatch();
    this.scan.close();
  }

  private async refresh(): Promise<void> {
    const started = now();
    // The first turn may end a poll that began earlier; the second spans a whole one.
    await nextTurn();
    await nextTurn();
    const folders =
      this.scanned && !this.lostEvents ? await this.scan.changed(this.tree.folderPaths(), this.tree.size) : [];
    const touched = this.lostEvents ? "all" : [...this.touched];
    this.touched.clear();
    this.lostEvents = true;
    const changes = this.tree.refresh(touched, folders);
    this.lostEvents = false;
    this.refreshedAt = started;
    if (changes.length > 0) for (const listener of this.listeners) listener(changes);
  }

  private watch(folder: string): FSWatcher | undefined {
    if (this.scanned) return undefined;
    try {
      return watch(folder, { persistent: false }, (_, name) => this.onEvent(folder, name)).on("error", () => {
        this.lostEvents = true;
      });
    } catch (error) {
      const code = String(codeOf(error));
      if (folder !== this.scope.root && ["ENOENT", "ENOTDIR", "EACCES"].includes(code)) return undefined;
      this.scanned = `file watches failed (${code})`;
      this.tree.unwatch();
      return undefined;
    }
  }

  private onEvent(folder: string, name: string | null): void {
    if (this.burst++ === 0) setImmediate(() => (this.burst = 0));
    // An event about the root itself comes under the root's own name, and may mean that it was replaced.
    const aboutRoot = folder === this.scope.root && name === path.basename(folder);
    if (name === null || aboutRoot || this.burst > BURST || this.touched.size > 10 * BURST) this.lostEvents = true;
    else this.touched.add(path.join(folder, name));
  }
}
