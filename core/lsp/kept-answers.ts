import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Query } from "../model/query.ts";
import { abortable } from "../model/waiting.ts";
import { isRacy, stampOf, statOf } from "../os/disk.ts";
import { type Outcome, UNCHANGED } from "./replies.ts";

/** One server's answers. Each holds until any file changes, since an included file can change even another's outline. */
export class KeptAnswers {
  /** The version is no part of the key, so that a newer answer takes the older one's memory. */
  private readonly answers = new LRUCache<string, { version: string; json: string; tag: string }>({
    maxSize: 4_000_000,
    sizeCalculation: ({ json }, key) => json.length + key.length,
  });
  private readonly running = new Map<string, Promise<unknown>>();

  /** The kept answer, or that of the same request under way, or else a new one, which is kept if `keeps` says so. */
  async get<R extends Outcome | { state: "unsupported" }>(
    method: string,
    query: Query,
    { epoch, signal, keeps }: { epoch: number; signal: AbortSignal; keeps(): boolean },
    ask: () => Promise<R>,
  ): Promise<R | Outcome> {
    const stats = statOf(query.file);
    if (isRacy(stats)) return ask();
    const key = method + JSON.stringify([query.params, query.open]);
    const version = `${epoch} ${stampOf(stats)}`;
    if (this.running.has(key)) await abortable(Promise.allSettled([this.running.get(key)]), signal);
    let kept = this.answers.get(key);
    if (kept?.version !== version) {
      const request = ask();
      this.running.set(key, request);
      const response = await request.finally(() => this.running.delete(key));
      if (response.state !== "answered" || !keeps()) return response;
      const json = JSON.stringify(response.value ?? null);
      kept = { version, json, tag: hash("sha1", json, "base64") };
      this.answers.set(key, kept);
    }
    return { state: "answered", value: kept.tag === query.known ? UNCHANGED : JSON.parse(kept.json), tag: kept.tag };
  }
}
