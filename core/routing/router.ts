import { hash } from "node:crypto";
import path from "node:path";
import type { Route } from "../api/route.ts";
import type { Project } from "../api/route-module.ts";
import type { Environment } from "../config/environment.ts";
import type { Installation } from "../config/installation.ts";
import type { Layer } from "../config/layers.ts";
import type { ProjectSetup } from "../config/projects.ts";
import { remember } from "../model/lists.ts";
import { isInside } from "../model/paths.ts";
import type { Scope } from "../model/scope.ts";
import { realPath } from "../os/disk.ts";
import { mayBeScript } from "../os/file-languages.ts";
import { isLibraryFolder } from "../os/libraries.ts";
import { pathFolders } from "../os/platform.ts";
import { type FolderCache, Roots } from "../os/project-roots.ts";
import type { Repository } from "../os/repository.ts";
import { NO_SHIM_INSTALLS, steeredShims } from "../os/setup/shims.ts";
import { Chain } from "./chain.ts";
import { explicitServers } from "./explicit.ts";
import type { Site } from "./launches.ts";
import type { RouteTable } from "./table.ts";

export interface RouterInput {
  /** The files that mark a project, by the routes that apply outside any. */
  codeMarkers(): string[];
  setupOf(boundary: string): ProjectSetup;
  tableOf(layers: Layer[]): RouteTable;
  environment: Environment;
  installation: Installation;
  workspaces: string[];
  folders: FolderCache;
  once: Project["once"];
  listFiles(scope: Scope, under: string, globs: string[]): Promise<string[]>;
}

/** From a file to its route, root and servers. It remembers what it saw on disk, so one serves one call only. */
export class Router {
  private readonly roots: Roots;
  private readonly chains = new Map<string, Promise<Chain>>();
  private readonly routes = new Map<string, Route | null>();
  private readonly scopes = new Map<string, Scope>();
  private readonly libraries = new Map<string, boolean>();
  private readonly movedFrom = new Map<string, string>();
  private readonly setups = new Map<string, ProjectSetup>();

  constructor(private readonly input: RouterInput) {
    const { codeMarkers, environment, workspaces } = input;
    this.roots = new Roots(workspaces, environment.projectMarkers, codeMarkers, input.folders);
  }

  /** The layers and trust of the project that holds the folder. */
  setupOf(folder: string): ProjectSetup {
    const boundary = this.roots.boundaryOf(folder);
    return remember(this.setups, boundary, () => this.input.setupOf(boundary));
  }

  tableOf(folder: string): RouteTable {
    return this.input.tableOf(this.setupOf(folder).layers);
  }

  scopeOf(folder: string): Scope {
    const root = this.roots.treeOf(folder);
    return remember(this.scopes, root, () => ({
      root,
      git: this.repositoryOf(root).git,
      ...this.tableOf(root).libraries,
    }));
  }

  /** The nearest repository, or the project that is in none. */
  repositoryOf(folder: string): Repository {
    return this.roots.repositoryAt(this.roots.boundaryOf(folder));
  }

  /** Whether a path in the tree is a folder of installed or built code, or lies in one. */
  isInLibrary(scope: Scope, file: string): boolean {
    if (file === scope.root) return false;
    const parent = path.dirname(file);
    const find = () => this.isInLibrary(scope, parent) || isLibraryFolder(scope, file, () => this.repositoryOf(parent));
    return remember(this.libraries, `${scope.root}\0${file}`, find);
  }

  /** A file that no manifest claims still has a route if the explicit chain holds a server that none knows. */
  routeOf(file: string): Route | undefined {
    const find = () => {
      const table = this.tableOf(path.dirname(file));
      const claimed = this.claim(table, file);
      if (claimed) return claimed;
      const unnamed = table.unnamed(file);
      return explicitServers(unnamed, table.routes, this.input.environment).length > 0 ? unnamed : null;
    };
    return remember(this.routes, file, find) ?? undefined;
  }

  /** A file's route and variant can follow from its text, which is not yet on disk at the path that it moves to. */
  expectMove(from: string, to: string): void {
    this.movedFrom.set(to, from);
    if (mayBeScript(from) && mayBeScript(to) && !this.routeOf(to)) this.routes.set(to, this.routeOf(from) ?? null);
  }

  /** A file of the project's own that would change this file's route, if the project were trusted. */
  withheldFor(file: string): string | undefined {
    const { offered, layers } = this.setupOf(path.dirname(file));
    if (!offered) return undefined;
    const ids = [this.routeOf(file)?.id, this.claim(this.input.tableOf(offered), file)?.id];
    return offered
      .filter((layer) => !layers.includes(layer))
      .flatMap((layer) => [...layer.manifests, ...layer.routeModules])
      .find(({ name }) => ids.includes(name))?.file;
  }

  async chainOf(file: string, route: Route): Promise<Chain> {
    const { root, nearest } = this.foldersOf(file, route);
    const variant = (await route.module()).variantOf?.(this.movedFrom.get(file) ?? file);
    return remember(this.chains, `${route.id}\0${root}\0${nearest}\0${variant}`, async () => {
      const site = this.siteOf(file, route);
      const { boundary } = site.project;
      return new Chain({
        ...site,
        routes: this.tableOf(boundary).routes,
        scope: this.scopeOf(boundary),
        configuration: (await (await route.module()).configure?.(site.project, variant)) ?? {},
        variant,
        environment: this.input.environment,
        meets: (conditions) => this.roots.meets(nearest, conditions),
      });
    });
  }

  /** Where, and under what trust, a route's programs run for a file. */
  siteOf(file: string, route: Route): Site {
    const { environment, installation, listFiles, once } = this.input;
    const { root, nearest } = this.foldersOf(file, route);
    const scope = this.scopeOf(path.dirname(file));
    const boundary = this.roots.boundaryOf(path.dirname(file));
    const { trust } = this.setupOf(boundary);
    const env = once(`variables ${boundary}`, () => this.variablesFor(boundary, scope));
    const shims = trust.runsBuilds ? undefined : steeredShims(env, [root, nearest], this.roots);
    const folders = pathFolders(env).filter((folder) => !shims?.folders.includes(folder));
    const project: Project = {
      root,
      nearest,
      boundary,
      cache: path.join(environment.folders.cache, "servers", `${route.id}-${hash("sha256", root).slice(0, 16)}`),
      trusted: trust.runsBuilds,
      env: { ...NO_SHIM_INSTALLS, ...env, PATH: folders.join(path.delimiter) },
      files: () => listFiles(scope, root, Object.keys(route.files)),
      once,
    };
    return { route, project, trust, installation, shims };
  }

  /** PATH may lead into an untrusted repository elsewhere in the tree, whose programs must not pass for the user's. */
  private variablesFor(boundary: string, { root }: Scope): Project["env"] {
    const { variables } = this.input.environment;
    const isBarred = (folder: string) =>
      isInside(root, folder) && this.roots.boundaryOf(folder) !== boundary && !this.setupOf(folder).trust.runsBuilds;
    const folders = pathFolders(variables).filter((folder) => !isBarred(folder) && !isBarred(realPath(folder)));
    return { ...variables, PATH: folders.join(path.delimiter) };
  }

  private foldersOf(file: string, route: Route): { root: string; nearest: string } {
    const folder = path.dirname(file);
    const marked = this.marked(file, route);
    const [own] = this.roots.marked(folder, this.input.environment.projectMarkers);
    const byRoute =
      { nearest: marked[0], outermost: marked.at(-1), repository: undefined }[route.root ?? "nearest"] ??
      this.roots.boundaryOf(folder);
    // The user's own markers always mark a root, unless the route's lie nearer still.
    const root = own && own.length > byRoute.length ? own : byRoute;
    return { root, nearest: marked[0] ?? root };
  }

  private claim(table: RouteTable, file: string): Route | undefined {
    return table.claiming(file).find((route) => !route.needsMarker || this.marked(file, route).length > 0);
  }

  private marked(file: string, route: Route): string[] {
    return this.roots.marked(path.dirname(file), route.markers ?? []);
  }
}
