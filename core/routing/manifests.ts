import path from "node:path";
import routeSchema from "../../schemas/route.schema.json" with { type: "json" };
import type { Manifest } from "../api/manifest.ts";
import type { Origin } from "../api/route.ts";
import type { Layer, ManifestSource } from "../config/layers.ts";
import { validator } from "../config/validation.ts";
import type { Problem } from "../model/errors.ts";
import { isMap, merge } from "../model/merge.ts";
import { nearest } from "../model/nearest.ts";
import type { Violation } from "../os/setup/yaml.ts";
import { locateViolations, readData } from "../os/setup/yaml.ts";
import { fill } from "./placeholders.ts";

const validate = validator(routeSchema);

/** Plain data, so that it can be cached. */
export interface Merged {
  routes: { id: string; manifest: Manifest; origins: Origin[] }[];
  problems: Problem[];
}

/** Lays a layer's manifests over those below. A bad one is left out, and what lies below it stays. */
export function layOver(below: Merged, layer: Layer): Merged {
  const routes = new Map(below.routes.map((route) => [route.id, route]));
  const problems = [...below.problems];
  for (const source of layer.manifests) {
    const { name: id, file, at } = source;
    const read = source.data === undefined ? readData(file) : { data: source.data };
    if ("problem" in read) {
      problems.push(read.problem);
      continue;
    }
    const known = routes.get(id);
    const patch = fill(read.data ?? {}, { here: () => path.dirname(file) });
    const merged = merge(known?.manifest, patch);
    const violations = check(merged, source, known ? [] : [...routes.keys()]);
    problems.push(...locateViolations(file, violations, at));
    if (violations.length > 0) continue;
    const origin = { layer: layer.name, file, keys: known ? keysOf(patch) : [] };
    routes.set(id, { id, manifest: merged as Manifest, origins: [...(known?.origins ?? []), origin] });
  }
  return { routes: [...routes.values()], problems };
}

/** `others` are given for a manifest that patches none. */
function check(merged: unknown, { name }: ManifestSource, others: string[]): Violation[] {
  if (isMap(merged) && typeof merged.schemaVersion === "number" && merged.schemaVersion !== 1)
    return [{ path: ["schemaVersion"], message: `is ${merged.schemaVersion}, and this HSP reads only 1; upgrade HSP` }];
  const [near] = isMap(merged) && !merged.files && !merged.language ? nearest(name, others) : [];
  if (near) return [{ path: [], message: `patches ${name}, which is no route; did you mean ${near}?` }];
  const violations = validate(merged);
  return violations.length > 0 ? violations : unknownNames(merged as Manifest);
}

function unknownNames({ chain, linters = [], prefer = {}, servers, checkers }: Manifest): Violation[] {
  return Object.entries({ chain, linters, prefer }).flatMap(([key, names]) => {
    const known = Object.keys({ ...servers, ...(key === "linters" && checkers) });
    return Object.entries(names)
      .filter(([, name]) => !known.includes(name))
      .map(([index, name]) => ({
        path: [key, index],
        message: `names ${name}, which is not under servers; use ${nearest(name, known)[0] ?? (known.join(", ") || "a server that is")}`,
      }));
  });
}

/** The keys that a patch sets, down to a server's own. */
function keysOf(patch: unknown, above: string[] = []): string[] {
  if (!isMap(patch) || above.length === 3) return [above.join(".")];
  return Object.entries(patch)
    .filter(([key]) => key !== "schemaVersion" && key !== "$schema")
    .flatMap(([key, value]) => keysOf(value, [...above, key]));
}
