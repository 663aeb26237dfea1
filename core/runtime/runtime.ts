import path from "node:path";
import { LRUCache } from "lru-cache";
import type { Variables } from "../api/manifest.ts";
import { BrokerClient } from "../broker/client.ts";
import { readEnvironment } from "../config/environment.ts";
import type { Installation } from "../config/installation.ts";
import { type HostManifests, type ProjectSetup, Projects } from "../config/projects.ts";
import { changeHandlers } from "../hosts/changes/handlers.ts";
import { remember } from "../model/lists.ts";
import { cancelled } from "../model/waiting.ts";
import { uncontained } from "../os/containment.ts";
import { realPath, stampOf, statOf } from "../os/disk.ts";
import { Roots } from "../os/project-roots.ts";
import { defaultSocket } from "../os/socket.ts";
import { loadRegistry, type RegisteredHook, type RegisteredTool, type Registry } from "../registry/registry.ts";
import { type Plugins, ToolCall, type Workspace } from "../session/tool-call.ts";
import { type Agent, type Setup, SharedState } from "../session/workspace.ts";
import { createContext } from "./context.ts";
import { dispatch, type ToolAnswer, type ToolInvocation } from "./dispatch.ts";
import { runHooks } from "./hooks.ts";
import { loadHooks } from "./load-hooks.ts";
import { probeMethods } from "./warm-up.ts";

const WATCH_INTERVAL_MS = 1000;

export interface RuntimeOptions {
  /** Where `registry` is taken from. Default: LSP_ROOT, else the working directory. */
  root?: string;
  manifests?: HostManifests;
}

/** All that a front needs: the tools, and a way to run them. Routes load, and the broker starts, only when a call needs them. */
export class Runtime {
  /** The tools as they were at start. A front that lives long asks `registryAt`. */
  registry: Registry = { tools: new Map(), hooks: new Map(), problems: [] };
  readonly workspace: Workspace;
  private readonly bySetup = new WeakMap<ProjectSetup, Promise<Registry>>();
  private readonly byFiles = new LRUCache<string, Promise<Registry>>({ max: 20 });
  private watcher: NodeJS.Timeout | undefined;

  private constructor(readonly setup: Setup) {
    this.workspace = Object.assign(new SharedState(setup), {
      plugins: pluginsOf(
        async (root) => (await this.registryAt(root)).tools,
        async (root) => [...(await this.registryAt(root)).hooks.values()],
      ),
    });
  }

  static async open(
    installation: Installation,
    variables: Variables,
    name: string,
    options: RuntimeOptions = {},
  ): Promise<Runtime> {
    const environment = readEnvironment(variables);
    const projects = new Projects(installation, environment, options.manifests);
    const { build, root } = installation;
    const daemon = [installation.node ?? process.execPath, path.join(root, "bin", "hsp-broker.cjs")];
    const broker = new BrokerClient({
      ...environment.broker,
      socket: environment.broker.socket ?? defaultSocket(build),
      build,
      name,
      daemon,
      changeHandlers,
    });
    const runtime = new Runtime({ installation, environment, projects, broker });
    runtime.registry = await runtime.registryAt(options.root ?? environment.root);
    return runtime;
  }

  /** The tools and hooks of the project that holds the folder, as its files and trust are now. The same object until they change. */
  registryAt(folder?: string): Promise<Registry> {
    const { environment, installation } = this.setup;
    const project = this.projectAt(folder);
    return remember(this.bySetup, project, () => {
      const { layers } = project;
      const droppedIn = layers.flatMap(({ kind, tools, hooks }) => (kind === "built-in" ? [] : [...tools, ...hooks]));
      // A grant's hashes cover the files that a project's modules import too.
      const imports = droppedIn.length > 0 && project.trust.state === "trusted" && project.trust.files;
      const key = JSON.stringify([droppedIn.map(({ file }) => [file, stampOf(statOf(file))]), imports]);
      return remember(this.byFiles, key, async () =>
        loadRegistry(layers, environment, installation, await loadHooks(layers, installation)),
      );
    });
  }

  projectAt(folder = process.cwd()): ProjectSetup {
    const { projects, environment } = this.setup;
    const real = realPath(folder);
    return projects.at(
      new Roots([real], environment.projectMarkers, () => [], this.workspace.folders).boundaryOf(real),
    );
  }

  /** Calls back whenever the tools at the folder become other than they were, until `close`. */
  watchTools(folder: () => string | undefined, onChange: (registry: Registry) => void): void {
    let known = this.registry;
    const check = async () => {
      const registry = await this.registryAt(folder() ?? this.setup.environment.root);
      if (registry === known) return;
      known = registry;
      onChange(registry);
    };
    this.watcher = setInterval(() => check().catch(() => {}), WATCH_INTERVAL_MS).unref();
  }

  async call(request: ToolInvocation): Promise<ToolAnswer> {
    const onProgress = (message: string) => uncontained(() => request.onProgress?.(message));
    return dispatch(await this.registryAt(request.agent.roots[0]), this.workspace, { ...request, onProgress });
  }

  /** The tools that some server of the agent's workspace can serve. All of them, if no server starts. */
  async probe(agent: Agent, signal: AbortSignal): Promise<RegisteredTool[]> {
    const tools = [...(await this.registryAt(agent.roots[0])).tools.values()];
    const supported = await probeMethods(
      new ToolCall(this.workspace, agent, { signal }),
      tools.flatMap((tool) => tool.needs ?? []),
    );
    return tools.filter(({ needs }) => !supported || !needs || needs.some((method) => supported.has(method)));
  }

  close(): Promise<void> {
    clearInterval(this.watcher);
    return this.setup.broker.close();
  }
}

export function pluginsOf(
  toolsAt: (root: string) => Promise<Map<string, RegisteredTool>>,
  hooksAt = async (_root: string): Promise<RegisteredHook[]> => [],
): Plugins {
  return {
    contextOf: createContext,
    toolNames: async (call) => [...(await toolsAt(call.root)).keys()],
    runTool: async (call, { name, args }) => (await toolsAt(call.root)).get(name)?.run(args, call.context),
    async tellHooks(call, event) {
      const { context, deny } = await runHooks(await hooksAt(call.root), event, call);
      // Hooks that were cut short have not allowed the edit.
      if (event.kind === "write" && call.signal.aborted) throw cancelled();
      if (context) call.notes.add(context);
      return deny;
    },
  };
}
