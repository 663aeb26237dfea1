import { hash } from "node:crypto";
import type { Checker, ServerEntry } from "../api/manifest.ts";
import type { Route } from "../api/route.ts";
import type { Configuration, Project } from "../api/route-module.ts";
import type { Environment } from "../config/environment.ts";
import type { LaunchSpec } from "../model/launch.ts";
import { remember, uniqueBy } from "../model/lists.ts";
import { merge } from "../model/merge.ts";
import type { Scope } from "../model/scope.ts";
import { explicitServers, isCalled, type NamedServer, replaceServer } from "./explicit.ts";
import { type Copies, resolveProgram, type Site } from "./launches.ts";

const CALL_HIERARCHY = [
  "textDocument/prepareCallHierarchy",
  "callHierarchy/incomingCalls",
  "callHierarchy/outgoingCalls",
];

export interface ChainInput extends Site {
  routes: Route[];
  scope: Scope;
  configuration: Configuration;
  variant?: string;
  environment: Environment;
  /** Whether a server's `when` holds here. */
  meets(conditions: ServerEntry["when"]): boolean;
}

export interface Launches extends Omit<Copies<ServerEntry>, "copies"> {
  /** Each installed copy, best first. */
  specs: LaunchSpec[];
  /** The manifest's entry, as the route's module and the project's trust leave it. */
  entry: ServerEntry;
}

export interface NamedChecker extends Copies<Checker> {
  name: string;
  entry: Checker;
  /** It is among the route's linters, so it runs beside the servers too. */
  isLinter: boolean;
}

/** The servers for one route in one project, in order. */
export class Chain {
  readonly route: Route;
  readonly project: Project;
  readonly configuration: Configuration;
  readonly servers: NamedServer[];
  readonly linters: NamedServer[];
  private readonly launches = new Map<NamedServer, Launches>();

  constructor(private readonly input: ChainInput) {
    const { route, routes, environment, configuration } = input;
    this.route = route;
    this.project = input.project;
    this.configuration = configuration;
    const fromRoute = (names: string[] = []) => {
      const all = names.flatMap((name) =>
        route.servers[name] ? replaceServer({ name, entry: route.servers[name] }, route, environment) : [],
      );
      return uniqueBy(all, (server) => server.name).filter(({ entry }) => !entry.disabled && input.meets(entry.when));
    };
    const explicit = explicitServers(route, routes, environment);
    const routed = explicit.length === 0 && environment.router;
    this.servers = routed
      ? fromRoute(configuration.chain ?? route.chain)
      : explicit.filter(({ name }) => !route.linters?.includes(name));
    this.linters = routed ? fromRoute(route.linters) : explicit.filter(({ name }) => route.linters?.includes(name));
  }

  /** The servers in the order in which they are asked for a method. */
  orderFor(method: string): NamedServer[] {
    const { environment } = this.input;
    const layers = [environment.prefer, this.configuration.prefer, this.route.prefer];
    const names = CALL_HIERARCHY.includes(method) ? [method, "textDocument/callHierarchy"] : [method];
    const wanted = layers.flatMap((prefer) => names.flatMap((name) => prefer?.[name] ?? []))[0];
    const first = wanted ? this.servers.filter((server) => isCalled(server, wanted, environment)) : [];
    return [...new Set([...first, ...this.servers])];
  }

  launchesOf(server: NamedServer): Launches {
    return remember(this.launches, server, () => this.resolve(server));
  }

  /** The checkers that apply here, installed or not: all of them, or only those that are linters. */
  checkers(onlyLinters: boolean): NamedChecker[] {
    const { route, environment, meets } = this.input;
    const linters = environment.servers.length === 0 && environment.router ? (route.linters ?? []) : [];
    return Object.entries(route.checkers ?? {})
      .map(([name, entry]) => ({ name, entry, isLinter: linters.includes(name) && !route.servers[name] }))
      .filter(({ entry, isLinter }) => (isLinter || !onlyLinters) && !entry.disabled && meets(entry.when))
      .map((checker) => ({ ...checker, ...resolveProgram(checker.entry, this.input) }));
  }

  private resolve({ name, entry: declared }: NamedServer): Launches {
    const { route, project, scope, environment, configuration } = this.input;
    const { args = [], restartOn = [], ...patch } = configuration.servers?.[name] ?? {};
    const patched = merge(declared, patch) as ServerEntry;
    const { copies, ...missing } = resolveProgram(
      { ...patched, command: [...patched.command, ...args], restartOn: [...(declared.restartOn ?? []), ...restartOn] },
      this.input,
    );
    const { variables, warmupPatterns, warmupMaxFiles } = environment;
    const globs = warmupPatterns.length > 0 || route.warmup?.onStart ? warmupGlobs(route, warmupPatterns) : undefined;
    const related = this.input.routes.filter(({ id }) => route.related?.includes(id));
    const specs = copies.map(({ entry, env }): LaunchSpec => {
      const { bundled, needs, disabled, install, versionArgs, when, runsProjectCode, needsTrust, ...rest } = entry;
      const {
        env: ownEnv,
        keyEnv = [],
        caveat,
        withheld,
        unloaded,
        advice,
        findsProjects,
        shownFiles,
        ...quirks
      } = rest;
      const shared = {
        ...quirks,
        name,
        root: project.root,
        scope,
        languages: route.files,
        relatedLanguages: Object.assign({}, ...related.map(({ files }) => files)),
        warmup: globs && { globs, maxFiles: warmupMaxFiles },
      };
      // Git and the rest of the environment differ between agents without changing any answer.
      const inherited = keyEnv.map((variable) => variables[variable]);
      // The settings that a route's module works out for a root go with that workspace folder.
      const perRoot = quirks.workspaceFolders && {
        root: [project.boundary, this.input.variant],
        settings: declared.settings,
      };
      const identity = JSON.stringify([
        { ...shared, ...perRoot, scope: { ...scope, git: undefined } },
        ownEnv,
        inherited,
      ]);
      const key = hash("sha256", identity).slice(0, 16);
      return { ...shared, shownFiles, key, env, environment: configuration.environment };
    });
    return { specs, entry: copies[0]?.entry ?? patched, ...missing };
  }
}

/** The user's own patterns come before the route's. */
export function warmupGlobs(route: Route, patterns: string[] = []): string[] {
  const anywhere = (glob: string) => (glob.includes("/") ? glob : `**/${glob}`);
  if (patterns.length > 0) return patterns.map(anywhere);
  return route.warmup?.globs ?? Object.keys(route.files).map(anywhere);
}
