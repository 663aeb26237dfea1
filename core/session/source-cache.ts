import { LRUCache } from "lru-cache";
import type { Source } from "../model/source.ts";
import { isRacy, readSource, stampOf, statOf } from "../os/disk.ts";

export interface Reading {
  source: Source;
  stamp: string;
  /** When the file was last changed. */
  changedAt: number;
  racy: boolean;
  /** What has been worked out from this text. It is dropped with the text. */
  derived: Map<string, unknown>;
}

/** File texts, checked against the disk on every read. An unchanged file keeps what was derived from it. */
export class SourceCache {
  private readonly readings = new LRUCache<string, Reading>({
    maxSize: 48_000_000,
    sizeCalculation: ({ source }) => source.text.length + 2000,
  });

  read(file: string): Reading {
    const stats = statOf(file);
    const stamp = stampOf(stats);
    const known = this.readings.get(file);
    if (known?.stamp === stamp && !known.racy) return known;
    const racy = isRacy(stats);
    const source = readSource(file);
    const same = known?.source.text === source.text && known.source.hasBom === source.hasBom;
    const reading = {
      source: same ? known.source : source,
      derived: same ? known.derived : new Map(),
      stamp,
      changedAt: stats?.ctimeMs ?? 0,
      racy,
    };
    this.readings.set(file, reading);
    return reading;
  }
}
