import { LRUCache } from "lru-cache";
import { agentId, rootsAt } from "../../hooks/identity.ts";
import type { Payload, Sender } from "../../hooks/payload.ts";
import type { Environment } from "../config/environment.ts";
import { remember } from "../model/lists.ts";
import { Handles } from "../workspace/handles.ts";
import type { Agent } from "../workspace/workspace.ts";

/** The agents behind one connection: a host's main thread and its subagents. They share the handles and nothing else. */
export class Agents {
  private readonly handles = new Handles();
  private readonly known = new LRUCache<string, Agent>({ max: 200 });
  /** By the id of a tool call, who a hook said is about to make it. */
  private readonly announced = new LRUCache<string, Sender>({ max: 500 });
  /** The session that the last hook named. The one in this process's environment goes stale when the user starts anew. */
  private session: string | undefined;

  constructor(
    private readonly environment: Environment,
    private readonly roots: () => Promise<string[]>,
  ) {}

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
    return this.of({ ...this.announced.get(String(meta["claudecode/toolUseId"] ?? meta.callId)), ...named });
  }

  private async of({ session = this.session, subagent, cwd }: Sender): Promise<Agent> {
    const id = agentId(this.environment.variables, { session, subagent }) ?? `mcp-${process.pid}`;
    const agent = remember(this.known, id, () => ({ id, roots: [], added: [], handles: this.handles, lastRows: [] }));
    return Object.assign(agent, { roots: rootsAt(await this.roots(), cwd) });
  }
}
