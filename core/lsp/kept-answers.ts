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
  private readonly running = new Map<string, { request: Promise<unknown>; isSlow(): boolean }>();

  /** The kept answer, or that of the same request in a slow read, or else a new one, which is kept if `keeps` says so. */
  async get<R extends Outcome | { state: "unsupported" }>(
    method: string,
    query: Query,
    {
      epoch,
      signal,
      keeps,
      isSlow,
    }: { epoch: number; signal: AbortSignal; keeps(value: unknown): boolean; isSlow(): boolean },
    ask: () => Promise<R>,
  ): Promise<R | Outcome> {
    const stats = statOf(query.file);
    if (isRacy(stats)) return ask();
    const key = method + JSON.stringify([query.params, query.open]);
    const version = `${epoch} ${stampOf(stats)}`;
    const same = this.running.get(key);
    if (same?.isSlow()) await abortable(Promise.allSettled([same.request]), signal);
    let kept = this.answers.get(key);
    if (kept?.version !== version) {
      const request = ask();
      this.running.set(key, { request, isSlow });
      const response = await request.finally(() => this.running.delete(key));
      if (response.state !== "answered" || !keeps(response.value)) return response;
      const json = JSON.stringify(response.value ?? null);
      kept = { version, json, tag: hash("sha1", json, "base64") };
      this.answers.set(key, kept);
    }
    return { state: "answered", value: kept.tag === query.known ? UNCHANGED : JSON.parse(kept.json), tag: kept.tag };
  }
}
