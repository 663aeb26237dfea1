import { hash } from "node:crypto";
import path from "node:path";
import { LRUCache } from "lru-cache";
import type { Environment } from "../config/environment.ts";
import type { Installation } from "../config/installation.ts";
import type { Layer } from "../config/layers.ts";
import { remember } from "../model/lists.ts";
import { writeAtomically } from "../os/atomic-write.ts";
import { isRacy, readJson, stampOf, statOf } from "../os/disk.ts";
import { layOver, type Merged } from "../routing/manifests.ts";
import { RouteTable } from "../routing/table.ts";

interface Saved {
  key: string;
  merged: Merged;
}

/** Makes route tables. Parsing and validating the manifests costs more than all else in a shell command, so it is cached on disk. */
export class RouteTables {
  private readonly byLayers = new WeakMap<Layer[], RouteTable>();
  private readonly byContent = new LRUCache<string, RouteTable>({ max: 20 });

  constructor(
    private readonly installation: Installation,
    private readonly environment: Environment,
  ) {}

  of(layers: Layer[]): RouteTable {
    return remember(this.byLayers, layers, () => {
      const used = layers.filter((layer) => layer.manifests.length + layer.routeModules.length > 0);
      const key = this.keyOf(used);
      const make = () => new RouteTable(this.merged(used, key), used, this.installation);
      return key ? remember(this.byContent, key, make) : make();
    });
  }

  private merged(layers: Layer[], key: string | undefined): Merged {
    const top = layers.at(-1);
    if (!top) return { routes: [], problems: [] };
    const slot = hash("sha256", JSON.stringify(layers.map(({ manifests }) => manifests[0]?.file))).slice(0, 24);
    const file = path.join(this.environment.folders.cache, "routes", `${slot}.json`);
    const cached = key ? readJson<Saved>(file) : undefined;
    if (cached && cached.key === key) return cached.merged;
    const below = layers.slice(0, -1);
    const merged = layOver(this.merged(below, this.keyOf(below)), top);
    if (key) writeCache(file, { key, merged });
    return merged;
  }

  /** Nothing while a file is too new for its stamp to vouch for it. */
  private keyOf(layers: Layer[]): string | undefined {
    const stats = layers
      .flatMap((layer) => [...layer.manifests, ...layer.routeModules])
      .map(({ file }) => statOf(file));
    if (stats.some(isRacy)) return undefined;
    return hash("sha256", JSON.stringify([this.installation.build, layers, stats.map(stampOf)]));
  }
}

function writeCache(file: string, saved: Saved): void {
  try {
    writeAtomically(file, JSON.stringify(saved));
  } catch {
    // Without a cache HSP only starts more slowly.
  }
}
