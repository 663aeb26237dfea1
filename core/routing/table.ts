import path from "node:path";
import { LRUCache } from "lru-cache";
import type { Layer, Problem } from "../config/layers.ts";
import type { Scope } from "../model/launch.ts";
import { remember } from "../model/lists.ts";
import { loadRoutes, toRoute } from "./manifests.ts";
import type { Route } from "./route.ts";

/** The loaded routes, and what follows from them alone. */
export class RouteTable {
  readonly routes: Route[];
  readonly problems: Problem[];
  /** What any language counts as a library, since all share one view of a tree. */
  readonly libraries: Omit<Scope, "root">;
  readonly codeMarkers: string[];
  private readonly claims = new LRUCache<string, Route[]>({ max: 5000 });
  private readonly unnamedRoutes = new Map<string, Route>();

  constructor(layers: Layer[]) {
    const { routes, problems } = loadRoutes(layers);
    const all = (pick: (route: Route) => string[] | undefined) =>
      [...new Set(routes.flatMap((route) => pick(route) ?? []))].sort();
    this.routes = routes;
    this.problems = problems;
    this.libraries = {
      libraryFolders: all((route) => route.libraries?.folders),
      libraryMarkers: all((route) => route.libraries?.markers),
    };
    this.codeMarkers = all((route) => (route.kind === "data" ? [] : route.markers));
  }

  /** The routes whose globs match the file, highest priority first. */
  claiming(file: string): Route[] {
    return remember(this.claims, file, () => this.routes.filter((route) => route.languageOf(file)));
  }

  /** Whether files of one route can use the other's symbols. */
  areRelated(a: Route, b: Route): boolean {
    return a === b || Boolean(a.related?.includes(b.id) || b.related?.includes(a.id));
  }

  /** A route with no servers of its own, for a kind of file that no manifest claims. */
  unnamed(file: string): Route {
    const kind = path.extname(file);
    return remember(this.unnamedRoutes, kind, () =>
      toRoute(`files${kind}`, { schemaVersion: 1, language: kind || "plain", files: {}, chain: [], servers: {} }),
    );
  }
}
