import { LRUCache } from "lru-cache";
import type { Environment } from "../config/environment.ts";
import { agentId, idOfCall, rootsAt, type Sender } from "../hosts/identity.ts";
import type { Payload } from "../hosts/payload.ts";
import { takeSenderOfCall } from "../hosts/senders.ts";
import { remember } from "../model/lists.ts";
import { SharedHandles } from "../runtime/shared-handles.ts";
import type { Agent } from "../session/workspace.ts";

type Meta = Record<string, unknown>;

/** The agents behind one connection: a host's main thread and its subagents. They share the handles and nothing else. */
export class Agents {
  private readonly handles: SharedHandles;
  private readonly known = new LRUCache<string, Agent & Pick<Sender, "cwd">>({ max: 200 });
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

  /** `meta` is the request's `_meta`, where Claude Code gives a call's id, and Codex its thread too. */
  ofHook({ sender, call, event }: Payload, meta: Meta = {}): Promise<Agent> {
    this.session = sender.session ?? this.session;
    if (call && event.kind === "tool.before") this.announced.set(call.id, sender);
    return this.of({ ...sender, ...threadOf(meta) });
  }

  async ofCall(meta: Meta = {}, call?: { name: string; args: Meta }): Promise<Agent> {
    const id = meta["claudecode/toolUseId"] ?? meta.callId;
    const byContent = async () =>
      (await this.roots()).flatMap((root) => (call ? idOfCall(call.name, call.args, root) : []));
    const ids = typeof id === "string" ? [id] : await byContent();
    const [announced] = ids.flatMap(
      (one) => takeSenderOfCall(this.environment.folders.state, one) ?? this.announced.get(one) ?? [],
    );
    // Hooks that run as commands name the session only here. Two equal calls at once have one notice between them.
    if (!announced?.subagent) this.session = announced?.session ?? this.session;
    return this.of({ ...announced, ...threadOf(meta) });
  }

  private async of({ session = this.session, subagent, cwd }: Sender): Promise<Agent> {
    const id = agentId(this.environment.variables, { session, subagent }) ?? `mcp-${process.pid}`;
    const agent = remember(this.known, id, () => ({ id, roots: [], added: [], handles: this.handles, lastRows: [] }));
    agent.cwd = cwd ?? agent.cwd;
    return Object.assign(agent, { pid: process.pid, roots: rootsAt(await this.roots(), agent.cwd) });
  }
}

function threadOf({ sessionId: session, threadId: thread = session }: Meta): Sender {
  if (typeof thread !== "string") return {};
  return typeof session === "string" && session !== thread ? { session, subagent: thread } : { session: thread };
}
