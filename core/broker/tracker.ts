import { type FSWatcher, watch } from "node:fs";
import path from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { FileChange } from "../lsp/replies.ts";
import { codeOf } from "../model/errors.ts";
import type { Scope } from "../model/scope.ts";
import { now } from "../model/waiting.ts";
import { whyUnwatchable } from "../os/disk.ts";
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
  lastUse = Date.now();
  private readonly listeners = new Set<(changes: FileChange[]) => void>();
  private readonly touched = new Set<string>();
  private lostEvents = true;
  private burst = 0;
  private scannedAt = 0;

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
  async sync(since: number): Promise<void> {
    this.lastUse = Date.now();
    if (this.scanned && this.scannedAt > since) return;
    // The first turn may end a poll that began earlier; the second spans a whole one.
    await nextTurn();
    await nextTurn();
    const touched = this.scanned || this.lostEvents ? "all" : [...this.touched];
    this.touched.clear();
    const started = now();
    this.lostEvents = true;
    const changes = this.tree.refresh(touched);
    this.lostEvents = false;
    this.scannedAt = started;
    if (changes.length > 0) for (const listener of this.listeners) listener(changes);
  }

  close(): void {
    this.tree.unwatch();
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
