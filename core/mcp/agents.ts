import { LRUCache } from "lru-cache";
import { SharedHandles } from "../../hooks/handles.ts";
import { agentId, rootsAt } from "../../hooks/identity.ts";
import type { Payload, Sender } from "../../hooks/payload.ts";
import { takeSenderOfCall } from "../../hooks/senders.ts";
import type { Environment } from "../config/environment.ts";
import { remember } from "../model/lists.ts";
import type { Agent } from "../workspace/workspace.ts";

/** The agents behind one connection: a host's main thread and its subagents. They share the handles and nothing else. */
export class Agents {
  private readonly handles: SharedHandles;
  private readonly known = new LRUCache<string, Agent>({ max: 200 });
  /** By the id of a tool call, who a hook said is about to make it. */
  private readonly announced = new LRUCache<string, Sender>({ max: 500 });
  /** The session that the last hook named. The one in this process's environment goes stale when the user starts anew. */
  private session: string | undefined;

  constructor(
    private readonly environment: Environment,
    private readonly roots: () => Promise<string[]>,
  ) {
    this.handles = new SharedHandles(environment.folders.state);
  }

  ofHook({ sender, call, event }: Payload): Promise<Agent> {
    this.session = sender.session ?? this.session;
    if (call?.id && event.kind === "tool.before") this.announced.set(call.id, sender);
    return this.of(sender);
  }

  /** `meta` is the request's `_meta`, where Claude Code gives the call's id, and Codex its thread too. */
  ofCall(meta: Record<string, unknown> = {}): Promise<Agent> {
    const { sessionId: session, threadId: thread = session } = meta;
    const named =
      typeof thread === "string"
        ? { session: String(session ?? thread), subagent: session && thread !== session ? thread : undefined }
        : {};
    const id = meta["claudecode/toolUseId"] ?? meta.callId;
    const announced =
      typeof id === "string" ? (takeSenderOfCall(this.environment.folders.state, id) ?? this.announced.get(id)) : {};
    return this.of({ ...announced, ...named });
  }

  private async of({ session = this.session, subagent, cwd }: Sender): Promise<Agent> {
    const id = agentId(this.environment.variables, { session, subagent }) ?? `mcp-${process.pid}`;
    const agent = remember(this.known, id, () => ({ id, roots: [], added: [], handles: this.handles, lastRows: [] }));
    return Object.assign(agent, { pid: process.pid, roots: rootsAt(await this.roots(), cwd) });
  }
}
