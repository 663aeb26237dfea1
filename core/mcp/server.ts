import { once } from "node:events";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  RootsListChangedNotificationSchema,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import type { Installation } from "../config/installation.ts";
import { describeProblem } from "../config/layers.ts";
import { fromUri, realPath } from "../model/paths.ts";
import type { RegisteredTool } from "../registry/registry.ts";
import { Runtime } from "../registry/runtime.ts";
import { Handles } from "../workspace/handles.ts";
import type { Agent } from "../workspace/workspace.ts";
import { instructions } from "./instructions.ts";

/** Serves the registry over MCP on stdio, until the input ends or a signal says to stop. */
export async function serveMcp(installation: Installation): Promise<void> {
  const id = process.env.HSP_AGENT_ID || `mcp-${process.pid}`;
  const runtime = await Runtime.open(installation, process.env, id);
  const { registry, setup } = runtime;
  for (const problem of registry.problems) process.stderr.write(`hsp: ${describeProblem(problem)}\n`);
  const tools = [...registry.tools.values()];
  const server = new Server(
    { name: "hsp", version: installation.version },
    { capabilities: { tools: {} }, instructions: instructions(tools) },
  );

  const agent: Agent = { id, roots: [], added: [], handles: new Handles(), lastRows: [] };
  let roots: Promise<string[]> | undefined;
  const currentAgent = async () => {
    roots ??= findRoots(server, setup.environment.root);
    return Object.assign(agent, { roots: await roots });
  };
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => {
    roots = undefined;
  });

  server.setRequestHandler(ListToolsRequestSchema, async (_, { signal }) => ({
    tools: (setup.environment.probe ? await runtime.probe(await currentAgent(), signal) : tools).map(describeTool),
  }));

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const onProgress = (message: string) => {
      if (progressToken !== undefined)
        sendNotification({
          method: "notifications/progress",
          params: { progressToken, progress: ++progress, message },
        }).catch(() => {});
    };
    const { text, isError } = await runtime.call({
      name: params.name,
      args: params.arguments ?? {},
      agent: await currentAgent(),
      signal,
      onProgress,
    });
    return { content: [{ type: "text", text }], isError };
  });

  // The transport does not report the end of its input, and hosts stop a server in all of these ways.
  const ended = Promise.race([
    once(process.stdin, "end"),
    once(process.stdout, "error"),
    ...["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => once(process, signal)),
  ]);
  await server.connect(new StdioServerTransport());
  await ended.catch(() => {});
  await runtime.close();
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
