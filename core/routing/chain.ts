import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import path from "node:path";
import type { Environment } from "../config/environment.ts";
import type { Installation } from "../config/installation.ts";
import type { LaunchSpec, Scope } from "../model/launch.ts";
import { remember, uniqueBy } from "../model/lists.ts";
import { merge } from "../model/merge.ts";
import { upwards } from "../model/paths.ts";
import { explicitServers, isCalled, type NamedServer, replaceServer } from "./explicit.ts";
import type { Configuration, Project } from "./module.ts";
import { findPrograms, pathFolders } from "./programs.ts";
import type { Route, ServerEntry } from "./route.ts";

const CALL_HIERARCHY = [
  "textDocument/prepareCallHierarchy",
  "callHierarchy/incomingCalls",
  "callHierarchy/outgoingCalls",
];

export interface ChainInput {
  route: Route;
  routes: Route[];
  project: Project;
  scope: Scope;
  configuration: Configuration;
  environment: Environment;
  installation: Installation;
  /** Whether a server's `when` holds here. */
  meets(conditions: ServerEntry["when"]): boolean;
}

export interface Launches {
  /** Each installed copy, best first. */
  specs: LaunchSpec[];
  /** A copy inside the project that was passed over for lack of trust. */
  untrusted: string | undefined;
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

  private resolve({ name, entry: declared }: NamedServer): Launches {
    const { route, project, scope, environment, installation, configuration } = this.input;
    const { args = [], restartOn = [], ...patch } = configuration.servers?.[name] ?? {};
    const whole = {
      ...(merge(declared, patch) as ServerEntry),
      restartOn: [...(declared.restartOn ?? []), ...restartOn],
    };
    const {
      command,
      bundled,
      disabled,
      install,
      versionArgs,
      when,
      runsProjectCode,
      env: ownEnv,
      keyEnv = [],
      ...quirks
    } = expand(whole, project);
    const localBins = [...upwards(project.nearest, project.boundary)].flatMap((folder) =>
      (route.localBins ?? []).map((bin) => path.join(folder, bin)),
    );
    const { variables, warmupPatterns, warmupMaxFiles } = environment;
    const { commands, untrusted } = findPrograms(
      { command: [...command, ...args], bundled },
      { installation, env: variables, root: project.root, localBins, trusted: project.trusted },
    );
    const globs =
      warmupPatterns.length > 0 ? warmupPatterns.map(anywhere) : route.warmup?.onStart ? warmupGlobs(route) : undefined;
    const specs = commands.map((argv): LaunchSpec => {
      const shared = {
        ...quirks,
        name,
        command: argv,
        root: project.root,
        scope,
        languages: route.files,
        warmup: globs && { globs, maxFiles: warmupMaxFiles },
      };
      // The rest of the environment differs between agents without changing any answer, so it stays out of the key.
      const key = createHash("sha256")
        .update(JSON.stringify([shared, ownEnv, keyEnv.map((variable) => variables[variable])]))
        .digest("hex")
        .slice(0, 16);
      const env = { ...variables, PATH: pathFolders(variables).join(path.delimiter), ...ownEnv } as Record<
        string,
        string
      >;
      return { ...shared, key, env, environment: configuration.environment };
    });
    return { specs, untrusted };
  }
}

export function warmupGlobs(route: Route): string[] {
  return route.warmup?.globs ?? Object.keys(route.files).map(anywhere);
}

function anywhere(glob: string): string {
  return glob.includes("/") ? glob : `**/${glob}`;
}

/** Fills in the two placeholders that manifests may use. */
function expand<T>(entry: T, project: Project): T {
  const fill = (_: string, name: "root" | "cache") => {
    if (name === "cache") mkdirSync(project.cache, { recursive: true, mode: 0o700 });
    return JSON.stringify(project[name]).slice(1, -1);
  };
  return JSON.parse(JSON.stringify(entry).replace(/\$\{(root|cache)\}/g, fill));
}
