import { readFileSync } from "node:fs";
import { isNode, LineCounter, parseDocument } from "yaml";
import routeSchema from "../../schemas/route.schema.json" with { type: "json" };
import { filesOf, type Layer, type Problem } from "../config/layers.ts";
import { loadModule, MODULE_EXTENSIONS } from "../config/modules.ts";
import { type Violation, validator } from "../config/validation.ts";
import { messageOf } from "../model/errors.ts";
import { merge } from "../model/merge.ts";
import { languageMatcher } from "../model/paths.ts";
import { Words } from "../model/words.ts";
import type { RouteModule } from "./module.ts";
import type { Manifest, Route } from "./route.ts";

const validate = validator(routeSchema);

/** Merges each route's manifests across the layers, highest priority first. A bad file is left out, and those below it stay. */
export function loadRoutes(layers: Layer[]): { routes: Route[]; problems: Problem[] } {
  const manifests = new Map<string, Manifest>();
  const modules = new Map<string, () => Promise<unknown>>();
  const problems: Problem[] = [];
  for (const layer of layers) {
    for (const { name, file } of filesOf(layer, "routes", [".yaml", ".yml"])) {
      const merged = layOver(manifests.get(name), file);
      if (Array.isArray(merged)) problems.push(...merged);
      else manifests.set(name, merged);
    }
    for (const { name, file } of filesOf(layer, "routes", MODULE_EXTENSIONS))
      modules.set(name, () => loadModule(layer, file));
  }
  const routes = [...manifests]
    .filter(([, manifest]) => !manifest.disabled)
    .map(([id, manifest]) => toRoute(id, manifest, modules.get(id)));
  return { routes: routes.sort((a, b) => (b.priority ?? 0) - (a.priority ?? 0)), problems };
}

export function toRoute(id: string, manifest: Manifest, load?: () => Promise<unknown>): Route {
  let module: Promise<RouteModule> | undefined;
  return {
    ...manifest,
    id,
    languageOf: languageMatcher(manifest.files),
    words: new Words(manifest.wordCharacters),
    module: () => (module ??= Promise.resolve(load?.()).then((loaded) => (loaded ?? {}) as RouteModule)),
  };
}

function layOver(below: Manifest | undefined, file: string): Manifest | Problem[] {
  try {
    const lineCounter = new LineCounter();
    const document = parseDocument(readFileSync(file, "utf8"), { lineCounter, prettyErrors: false });
    const [error] = document.errors;
    if (error) return [{ file, line: lineCounter.linePos(error.pos[0]).line, message: error.message }];
    const merged = merge(below, document.toJS());
    const violations = validate(merged);
    if (violations.length === 0) violations.push(...unknownServers(merged as Manifest));
    if (violations.length === 0) return merged as Manifest;
    return violations.map(({ path, message }) => {
      const node = path.map((_, index) => document.getIn(path.slice(0, index + 1), true)).findLast(isNode);
      return { file, line: lineCounter.linePos(node?.range?.[0] ?? 0).line, key: path.join("."), message };
    });
  } catch (error) {
    return [{ file, message: messageOf(error) }];
  }
}

function unknownServers({ chain, linters = [], prefer = {}, servers }: Manifest): Violation[] {
  return Object.entries({ chain, linters, prefer }).flatMap(([key, names]) =>
    Object.entries(names)
      .filter(([, name]) => !Object.hasOwn(servers, name))
      .map(([index, name]) => ({ path: [key, index], message: `names ${name}, which is not under servers` })),
  );
}
