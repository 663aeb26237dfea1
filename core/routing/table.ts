import path from "node:path";
import type { RouteModule } from "../api/define-route.ts";
import type { Route } from "../api/route.ts";
import type { Installation } from "../config/installation.ts";
import { addProblem, type Layer } from "../config/layers.ts";
import { ModuleLoader } from "../config/modules.ts";
import { messageOf, type Problem } from "../model/errors.ts";
import { remember } from "../model/lists.ts";
import { isMap } from "../model/merge.ts";
import { fileMatcher } from "../model/paths.ts";
import type { Scope } from "../model/scope.ts";
import { Words } from "../model/words.ts";
import { contained } from "../os/containment.ts";
import { languageMatcher, mayBeScript } from "../os/file-languages.ts";
import type { Merged } from "./manifests.ts";

/** The loaded routes, and what follows from them alone. */
export class RouteTable {
  /** Highest priority first, then those that a later layer added. */
  readonly routes: Route[];
  readonly disabled: Route[];
  readonly problems: Problem[];
  readonly libraries: Pick<Scope, "libraries" | "libraryMarkers">;
  readonly codeMarkers: string[];
  private readonly unnamedRoutes = new Map<string, Route>();
  private readonly byExtension = new Map<string, Route[]>();
  /** Whether more than a file's extension may decide its route. */
  private readonly hasOwnGlob: (file: string) => boolean;
  private readonly loader: ModuleLoader;

  constructor(
    merged: Merged,
    private readonly layers: Layer[],
    installation: Installation,
  ) {
    const rank = ({ origins }: Route) => layers.findIndex(({ name }) => name === origins[0]?.layer);
    const loaded = merged.routes
      .map((route) => this.toRoute(route))
      .sort((a, b) => (b.priority ?? 0) - (a.priority ?? 0) || rank(b) - rank(a));
    const routes = loaded.filter((route) => !route.disabled);
    const all = (pick: (route: Route) => string[] | undefined) =>
      [...new Set(routes.flatMap((route) => pick(route) ?? []))].sort();
    this.routes = routes;
    this.disabled = loaded.filter((route) => route.disabled);
    this.problems = [...merged.problems];
    this.loader = new ModuleLoader(installation, this.report);
    this.libraries = {
      libraries: routes.flatMap(({ libraries, markers = [], files }) =>
        libraries?.folders ? { folders: libraries.folders, signs: [...markers, ...Object.keys(files)] } : [],
      ),
      libraryMarkers: all((route) => route.libraries?.markers),
    };
    const globs = all((route) => Object.keys(route.files)).filter((glob) => !/^(\*\.[\w,+{}]+$|#!)/.test(glob));
    this.hasOwnGlob = fileMatcher([".*", ...globs]);
    this.codeMarkers = all((route) => (route.kind === "data" ? [] : route.markers));
  }

  /** The routes whose `files` match the file, highest priority first. */
  claiming(file: string): Route[] {
    const find = () => this.routes.filter((route) => route.languageOf(file));
    return mayBeScript(file) || this.hasOwnGlob(file) ? find() : remember(this.byExtension, path.extname(file), find);
  }

  /** Whether files of one route can use the other's symbols. */
  areRelated(a: Route, b: Route): boolean {
    return a.id === b.id || Boolean(a.related?.includes(b.id) || b.related?.includes(a.id));
  }

  /** A route with no servers of its own, for a kind of file that no manifest claims. */
  unnamed(file: string): Route {
    const kind = path.extname(file);
    return remember(this.unnamedRoutes, kind, () =>
      this.toRoute({
        id: `files${kind}`,
        manifest: { schemaVersion: 1, language: kind || "plain", files: {}, chain: [], servers: {} },
        origins: [],
      }),
    );
  }

  private toRoute({ id, manifest, origins }: Merged["routes"][number]): Route {
    let module: Promise<RouteModule> | undefined;
    let words: Words | undefined;
    return {
      ...manifest,
      id,
      origins,
      languageOf: languageMatcher(manifest.files),
      get words() {
        words ??= new Words(manifest.wordCharacters);
        return words;
      },
      module: () => (module ??= this.loadModule(id)),
    };
  }

  /** The highest layer's module that loads. */
  private async loadModule(id: string): Promise<RouteModule> {
    for (const layer of this.layers.toReversed()) {
      const file = layer.routeModules.find(({ name }) => name === id)?.file;
      if (!file) continue;
      try {
        const module = await this.loader.load(layer, file);
        if (!isMap(module)) throw new Error("its default export must be an object of functions");
        return layer.kind === "built-in" ? module : this.contain(file, module);
      } catch (error) {
        this.report({ file, message: messageOf(error) });
      }
    }
    return {};
  }

  private contain(file: string, module: Record<string, unknown>): RouteModule {
    const guard = (hook: unknown) =>
      typeof hook === "function" ? (...args: unknown[]) => contained(file, this.report, () => hook(...args)) : hook;
    const hooks: RouteModule = Object.fromEntries(Object.entries(module).map(([name, hook]) => [name, guard(hook)]));
    // It runs in every call that touches the route, so its failure must not take other languages' answers with it.
    const configure: RouteModule["configure"] = async (project, variant) => {
      try {
        return (await hooks.configure?.(project, variant)) ?? {};
      } catch (error) {
        this.report({ file, key: "configure", message: messageOf(error) });
        return {};
      }
    };
    return { ...hooks, configure };
  }

  private readonly report = (problem: Problem) => addProblem(this.problems, problem);
}
