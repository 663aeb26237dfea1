import path from "node:path";
import { BrokerClient } from "../broker/client.ts";
import { defaultSocket } from "../broker/socket.ts";
import { readEnvironment, type Variables } from "../config/environment.ts";
import type { Installation } from "../config/installation.ts";
import { findLayers } from "../config/layers.ts";
import { Call } from "../workspace/call.ts";
import { probeMethods } from "../workspace/servers.ts";
import { type Agent, type Setup, Workspace } from "../workspace/workspace.ts";
import { type Answer, dispatch, type Request } from "./dispatch.ts";
import { loadRegistry, type RegisteredTool, type Registry } from "./registry.ts";

/** All that a front needs: the tools, and a way to run them. Routes load, and the broker starts, only when a call needs them. */
export class Runtime {
  private loaded: Workspace | undefined;

  private constructor(
    readonly setup: Setup,
    readonly registry: Registry,
  ) {}

  static async open(installation: Installation, variables: Variables, name: string): Promise<Runtime> {
    const environment = readEnvironment(variables);
    const layers = findLayers(installation, environment);
    const { build, root } = installation;
    const daemon = [process.execPath, path.join(root, "bin", "hsp-broker.cjs")];
    const broker = new BrokerClient({
      ...environment.broker,
      socket: environment.broker.socket ?? defaultSocket(build),
      build,
      name,
      daemon,
    });
    return new Runtime({ installation, environment, layers, broker }, await loadRegistry(layers, environment));
  }

  get workspace(): Workspace {
    this.loaded ??= new Workspace(this.setup);
    return this.loaded;
  }

  call(request: Request): Promise<Answer> {
    return dispatch(this.registry, this.workspace, request);
  }

  /** The tools that some server of the agent's workspace can serve. All of them, if no server starts. */
  async probe(agent: Agent, signal: AbortSignal): Promise<RegisteredTool[]> {
    const tools = [...this.registry.tools.values()];
    const supported = await probeMethods(
      new Call(this.workspace, agent, { signal }),
      tools.flatMap((tool) => tool.needs ?? []),
    );
    return tools.filter(({ needs }) => !supported || !needs || needs.some((method) => supported.has(method)));
  }

  close(): Promise<void> {
    return this.setup.broker.close();
  }
}
