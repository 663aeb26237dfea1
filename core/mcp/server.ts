import { once } from "node:events";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  RootsListChangedNotificationSchema,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import type { Installation } from "../config/installation.ts";
import { describeProblem } from "../config/layers.ts";
import type { HostManifests } from "../config/projects.ts";
import { withoutSchedulingHint } from "../hosts/gemini.ts";
import { handleEvent } from "../hosts/handle.ts";
import { agentId } from "../hosts/identity.ts";
import { HOOK_TOOL, hostAnswer, readPayload } from "../hosts/payload.ts";
import { messageOf } from "../model/errors.ts";
import { fromUri } from "../model/paths.ts";
import { realPath } from "../os/disk.ts";
import type { RegisteredTool, Registry } from "../registry/registry.ts";
import { Runtime } from "../runtime/runtime.ts";
import { ToolCall } from "../session/tool-call.ts";
import { Agents } from "./agents.ts";
import { instructions } from "./instructions.ts";

/** What a host's own extension adds to the server. */
export interface ServerExtras {
  manifests?: HostManifests;
  /** More tools that are not listed. */
  unlisted?: Record<
    string,
    (call: ToolCall, args: Record<string, unknown>, onProgress: (message: string) => void) => Promise<string>
  >;
}

/** Serves the registry over MCP on stdio, until the input ends or a signal says to stop. */
export async function serveMcp(
  installation: Installation,
  { manifests, unlisted = {} }: ServerExtras = {},
): Promise<void> {
  const name = agentId(process.env) ?? `mcp-${process.pid}`;
  const runtime = await Runtime.open(installation, process.env, name, { manifests });
  const { setup, workspace } = runtime;
  complainOf(runtime.registry);
  const server = new Server(
    { name: "hsp", version: installation.version },
    {
      capabilities: { tools: { listChanged: true } },
      // The SDK would build a validator at start-up, for replies to questions that HSP never asks.
      jsonSchemaValidator: {
        getValidator: () => () => ({ valid: false, data: undefined, errorMessage: "unexpected" }),
      },
      instructions: instructions([...runtime.registry.tools.values()]),
    },
  );

  let roots: Promise<string[]> | undefined;
  let root: string | undefined;
  const currentRoots = async () => {
    roots ??= findRoots(server, setup.environment.root);
    const found = await roots;
    [root] = found;
    return found;
  };
  const agents = new Agents(setup.environment, currentRoots);
  server.setNotificationHandler(RootsListChangedNotificationSchema, async () => {
    roots = undefined;
    await currentRoots();
  });

  server.setRequestHandler(ListToolsRequestSchema, async (_, { signal }) => {
    const agent = await agents.ofCall();
    const all = async () => [...(await runtime.registryAt(agent.roots[0])).tools.values()];
    return { tools: (await (setup.environment.probe ? runtime.probe(agent, signal) : all())).map(describeTool) };
  });

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const args = withoutSchedulingHint(params.arguments ?? {});
    if (params.name === HOOK_TOOL) {
      const payload = readPayload(String(args.kind), args);
      if (!payload) return reply("");
      const agent = await agents.ofHook(payload, params._meta);
      const registry = await runtime.registryAt(agent.roots[0]);
      return reply(hostAnswer(payload, await handleEvent(registry, { workspace, agent, signal }, payload)));
    }
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const onProgress = (message: string) => {
      if (progressToken !== undefined)
        sendNotification({
          method: "notifications/progress",
          params: { progressToken, progress: ++progress, message },
        }).catch(() => {});
    };
    const agent = await agents.ofCall(params._meta, { name: params.name, args });
    const extra = Object.hasOwn(unlisted, params.name) && unlisted[params.name];
    if (extra)
      return extra(new ToolCall(workspace, agent, { signal, onProgress }), args, onProgress).then(
        reply,
        (error: unknown) => reply(messageOf(error), true),
      );
    const { text, isError } = await runtime.call({ name: params.name, args, agent, signal, onProgress });
    return reply(text, isError);
  });

  // The transport does not report the end of its input, and hosts stop a server in all of these ways.
  const ended = Promise.race([
    once(process.stdin, "end"),
    once(process.stdout, "error"),
    ...["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => once(process, signal)),
  ]);
  await server.connect(new StdioServerTransport());
  runtime.watchTools(
    () => root,
    (registry) => {
      complainOf(registry);
      server.sendToolListChanged().catch(() => {});
    },
  );
  await ended.catch(() => {});
  await runtime.close();
}

function reply(text: string, isError = false): CallToolResult {
  return { content: [{ type: "text", text }], isError };
}

function complainOf({ problems }: Registry): void {
  for (const problem of problems) process.stderr.write(`hsp: ${describeProblem(problem)}\n`);
}

async function findRoots(server: Server, configured: string | undefined): Promise<string[]> {
  if (configured) return [realPath(configured)];
  const listed = server.getClientCapabilities()?.roots
    ? await server.listRoots(undefined, { timeout: 5000 }).catch(() => undefined)
    : undefined;
  const roots = (listed?.roots ?? []).flatMap(({ uri }) => fromUri(uri) ?? []);
  return (roots.length > 0 ? roots : [process.cwd()]).map(realPath);
}

function describeTool({ name, description, input, effect }: RegisteredTool): Tool {
  const annotations =
    effect === "read" ? { readOnlyHint: true } : { readOnlyHint: false, destructiveHint: effect === "write" };
  return {
    name,
    description,
    inputSchema: input as Tool["inputSchema"],
    annotations: { ...annotations, openWorldHint: false },
  };
}
