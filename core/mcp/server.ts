import { once } from "node:events";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  RootsListChangedNotificationSchema,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import { handleHook } from "../../hooks/handle.ts";
import { agentId } from "../../hooks/identity.ts";
import { hostAnswer, readPayload } from "../../hooks/payload.ts";
import type { Installation } from "../config/installation.ts";
import { describeProblem } from "../config/layers.ts";
import { fromUri, realPath } from "../model/paths.ts";
import type { RegisteredTool } from "../registry/registry.ts";
import { Runtime } from "../registry/runtime.ts";
import { Agents } from "./agents.ts";
import { instructions } from "./instructions.ts";

/** What hosts' `mcp_tool` hooks call, with the kind and the payload's fields. It is not listed, so no model sees it. */
const HOOK_TOOL = "hsp_hook";

/** Serves the registry over MCP on stdio, until the input ends or a signal says to stop. */
export async function serveMcp(installation: Installation): Promise<void> {
  const id = agentId(process.env) ?? `mcp-${process.pid}`;
  const runtime = await Runtime.open(installation, process.env, id);
  const { registry, setup } = runtime;
  for (const problem of registry.problems) process.stderr.write(`hsp: ${describeProblem(problem)}\n`);
  const tools = [...registry.tools.values()];
  const server = new Server(
    { name: "hsp", version: installation.version },
    { capabilities: { tools: {} }, instructions: instructions(tools) },
  );

  let roots: Promise<string[]> | undefined;
  const agents = new Agents(setup.environment, () => (roots ??= findRoots(server, setup.environment.root)));
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => {
    roots = undefined;
  });

  server.setRequestHandler(ListToolsRequestSchema, async (_, { signal }) => ({
    tools: (setup.environment.probe ? await runtime.probe(await agents.ofCall(), signal) : tools).map(describeTool),
  }));

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    if (params.name === HOOK_TOOL) {
      const payload = readPayload(String(params.arguments?.kind), params.arguments);
      const text =
        payload && hostAnswer(payload, await handleHook(runtime, await agents.ofHook(payload), payload, signal));
      return { content: [{ type: "text", text: text ?? "" }] };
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
    const { text, isError } = await runtime.call({
      name: params.name,
      args: params.arguments ?? {},
      agent: await agents.ofCall(params._meta),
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
