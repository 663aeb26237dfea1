import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import type { HostEvent } from "../../api/hooks.ts";
import type { Installation } from "../../config/installation.ts";
import { HOOK_TOOL } from "../payload.ts";
import type { Pi, PiContext, PiToolEvent, PiToolResult } from "./api.ts";
import { runCommand, USAGE } from "./command.ts";
import { Connection } from "./connection.ts";

type Connect = (context: Pick<PiContext, "cwd">) => Connection;

/** The pi extension. pi also loads it when no session follows, so it leaves no process running until one needs HSP. */
export async function extension(pi: Pi, installation: Installation): Promise<void> {
  const session = `pi-${process.pid}`;
  let connection: Connection | undefined;
  const connect: Connect = ({ cwd }) => {
    if (connection?.folder === cwd && !connection.ended) return connection;
    void connection?.close();
    connection = new Connection(installation, cwd, session);
    return connection;
  };
  const release = async () => {
    await connection?.close();
    connection = undefined;
  };
  const register = async (cwd: string) => {
    for (const tool of await connect({ cwd }).tools()) registerTool(pi, tool, connect);
  };

  await register(process.cwd()).finally(release);
  pi.registerCommand("lsp", {
    description: USAGE,
    handler: (args, context) => runCommand(args, context, connect(context)),
  });
  addHooks(pi, connect);
  pi.on("session_start", async (_, { cwd }) => {
    // The agent's shell commands inherit this, and so count as the same agent.
    Object.assign(process.env, { HSP_SESSION_ID: session, HSP_HOST_PID: String(process.pid) });
    if (cwd !== process.cwd()) await register(cwd);
  });
  pi.on("session_shutdown", async ({ reason }) => {
    if (connection && !connection.ended && reason !== "reload") await hook(connection, "session.end");
    await release();
    delete process.env.HSP_SESSION_ID;
    delete process.env.HSP_HOST_PID;
  });
}

function registerTool(pi: Pi, { name, description = "", inputSchema, annotations }: Tool, connect: Connect): void {
  pi.registerTool({
    name,
    label: name,
    description,
    promptSnippet: description.split(/(?<=\.) /)[0] ?? "",
    parameters: inputSchema,
    executionMode: annotations?.readOnlyHint ? "parallel" : "sequential",
    async execute(_id, args, signal, onUpdate, context) {
      const onProgress = (message: string) => onUpdate?.(resultOf(message));
      return resultOf(await connect(context).call(name, args, { signal, onProgress }));
    },
  });
}

function addHooks(pi: Pi, connect: Connect): void {
  /** The calls of the model's last message that have not ended. The report waits for the last of them. */
  let running = new Set<string | undefined>();
  /** By call, what was said before it. Only its result can carry that to the model. */
  const held = new Map<string, string | undefined>();
  const about = ({ toolName, toolCallId, input }: PiToolEvent) => ({
    tool_name: toolName,
    tool_use_id: toolCallId,
    tool_input: typeof input.path === "string" ? { path: input.path.replace(/^@/, "") } : { command: input.command },
  });

  pi.on("message_end", ({ message: { role, content } }) => {
    if (role === "assistant" && Array.isArray(content))
      running = new Set(content.filter(({ type }) => type === "toolCall").map(({ id }) => id));
  });
  pi.on("tool_execution_end", ({ toolCallId }) => {
    running.delete(toolCallId);
    held.delete(toolCallId);
  });
  pi.on("before_agent_start", async (_, context) => {
    const { additionalContext: content } = await hook(connect(context), "prompt");
    return content ? { message: { customType: "hsp", content, display: true } } : undefined;
  });
  pi.on("tool_call", async (event, context) => {
    const answer = await hook(connect(context), "tool.before", about(event), context.signal);
    if (answer.permissionDecisionReason) return { block: true, reason: answer.permissionDecisionReason };
    held.set(event.toolCallId, answer.additionalContext);
    return undefined;
  });
  pi.on("tool_result", async (event, context) => {
    running.delete(event.toolCallId);
    const hook_event_name = event.isError ? "PostToolUseFailure" : "PostToolUse";
    const fields = { ...about(event), hook_event_name, batched: running.size > 0 };
    const { additionalContext } = await hook(connect(context), "tool.after", fields, context.signal);
    const text = [held.get(event.toolCallId), additionalContext].filter(Boolean).join("\n");
    return text ? { content: [...event.content, { type: "text", text }] } : undefined;
  });
}

/** Never fails, since pi blocks a tool call whose handler does. */
function hook(
  connection: Connection,
  kind: HostEvent["kind"],
  fields: object = {},
  signal?: AbortSignal,
): Promise<{ additionalContext?: string; permissionDecisionReason?: string }> {
  return connection
    .call(HOOK_TOOL, { kind, cwd: connection.folder, ...fields }, { signal })
    .then((answer) => JSON.parse(answer).hookSpecificOutput)
    .catch(() => ({}));
}

function resultOf(text: string): PiToolResult {
  return { content: [{ type: "text", text }], details: {} };
}
