import { HspError, isKind, messageOf } from "../model/errors.ts";
import type { LaunchSpec } from "../model/launch.ts";
import { counted, someOf } from "../model/lists.ts";
import { abortable, now } from "../model/waiting.ts";
import { residentBytesOf } from "../os/processes.ts";
import type { Log } from "./log.ts";
import type { ServerStatus } from "./protocol.ts";
import type { Scopes } from "./scopes.ts";
import { SyncedServer } from "./synced-server.ts";

const CRASHES_BEFORE_BACKOFF = 3;
const CRASHES_FORGOTTEN_MS = 120_000;
const MAX_BACKOFF_MS = 60_000;

/** Starts and replaces the server of one launch spec. It outlives each process, and remembers how they ended. */
export class ServerSupervisor {
  readonly clients = new Set<{ name: string }>();
  /** Methods that agents' chains have settled on this server for. */
  readonly answers = new Set<string>();
  lastUse = now();
  /** The pool has dropped it, so nothing would ever stop a server that it started. */
  removed = false;
  private requests = 0;
  private current: SyncedServer | undefined;
  /** Servers that are no longer handed out, until they have ended. */
  private readonly retired = new Set<SyncedServer>();
  private failure: { count: number; at: number; retryAt: number; message: string } | undefined;

  constructor(
    public spec: LaunchSpec,
    private readonly scopes: Scopes,
    private readonly log: Log,
  ) {}

  get live(): boolean {
    return this.current !== undefined;
  }

  get ready(): boolean {
    return this.current?.initialized === true && this.current.server.readiness.ready;
  }

  get pid(): number | undefined {
    return this.current?.server.channel.process.pid;
  }

  get roots(): string[] {
    return [...(this.current?.server.channel.roots.keys() ?? [this.spec.root])];
  }

  get inUse(): boolean {
    return this.requests > 0;
  }

  /** What a waiting agent can be told. */
  get activity(): string {
    const { name } = this.spec;
    if (!this.current?.initialized) return `starting ${name}`;
    const { ready, activity } = this.current.server.readiness;
    return `${name} is ${ready ? "working" : "loading"}${activity && `: ${activity}`}`;
  }

  /** Runs a task on a started server, once the tracker has seen every change made before `since`. */
  async use<T>(since: number, signal: AbortSignal, task: (synced: SyncedServer) => Promise<T>): Promise<T> {
    let synced: SyncedServer | undefined;
    this.requests++;
    try {
      const known = this.current;
      if (known && (await known.isOutdated(since))) this.retire(known, "its project changed");
      if (this.removed) throw new HspError(`${this.spec.name} was stopped during the request.`, "crashed");
      this.current ??= this.start();
      synced = this.current;
      synced.users++;
      await abortable(synced.started, signal).catch(this.failedToStart.bind(this, synced));
      return await task(synced);
    } finally {
      this.requests--;
      this.lastUse = now();
      if (synced) this.release(synced);
    }
  }

  /** Also ends servers that are in use, and forgets failures. */
  async stop(reason: string): Promise<void> {
    this.failure = undefined;
    if (this.current) this.retire(this.current, reason);
    await Promise.all([...this.retired].map((synced) => synced.server.stop()));
  }

  async status(traffic = false): Promise<ServerStatus> {
    const { name, command, environment } = this.spec;
    const root = someOf(this.roots, 3);
    const { server, initialized } = this.current ?? {};
    const running = !initialized ? "starting" : server?.readiness.ready ? "ready" : "loading";
    const state = server ? running : this.failure ? "failed" : "stopped";
    if (traffic) return { name, state, lines: [`${name} — ${state} — ${root}`, ...(server?.channel.traffic ?? [])] };
    const heading = [`server ${name}`, state, root];
    if (server) {
      const [bytes = 0] = await residentBytesOf([this.pid]);
      heading.push(
        `pid ${this.pid}`,
        `${Math.round(bytes / 2 ** 20)} MB`,
        counted(server.documents.size, "open document"),
      );
      heading.push(`used ${Math.round((now() - this.lastUse) / 1000)} s ago`);
    }
    const detail = server?.readiness.activity ?? this.failure?.message;
    const counts = Object.entries(server?.channel.requestCounts ?? {});
    const details = Object.entries({
      command: command.join(" "),
      environment,
      [server ? "busy" : "failure"]: detail?.replace(/\s*\n\s*/g, " ").slice(0, 400),
      clients: [...this.clients].map((client) => client.name).join(", "),
      answers: [...this.answers].sort().join(", "),
      requests: counts.map((count) => count.join(" ")).join(", "),
    }).flatMap(([label, text]) => (text && state !== "stopped" ? `  ${label}: ${text}` : []));
    return { name, state, lines: [heading.join(" — "), ...details] };
  }

  private release(synced: SyncedServer): void {
    synced.users--;
    if (!synced.initialized && synced.users === 0) this.retire(synced, "nobody waits for it");
    else if (synced.outOfStep) this.retire(synced, "it did not take in a change");
    else if (synced.server.channel.unanswered >= 2) this.retire(synced, "it has stopped answering");
    if (this.retired.has(synced) && synced.users === 0) void synced.server.stop();
  }

  private start(): SyncedServer {
    const { spec, failure } = this;
    const wait = Math.ceil(((failure?.retryAt ?? 0) - Date.now()) / 1000);
    if (failure && wait > 0)
      throw new HspError(
        `${failure.message}\nIt is next tried in ${wait} s, or on lsp_session restart.`,
        "unavailable",
      );
    const synced = new SyncedServer(spec, this.scopes.get(spec.scope).tracker);
    const { process } = synced.server.channel;
    this.log.write(`${spec.name} started in ${spec.root}, pid ${process.pid}`);
    void process.exited.then(({ description, killed }) => {
      if (this.retired.delete(synced)) return;
      this.current = undefined;
      // A kill from outside a working server says nothing about the next start.
      const blameless = killed && this.answers.size > 0 && synced.initialized;
      if (blameless) this.log.write(`${spec.name} ${description}`);
      else this.recordFailure(`${spec.command[0]} ${description}`, !synced.initialized && !killed);
    });
    return synced;
  }

  private async failedToStart(synced: SyncedServer, error: unknown): Promise<never> {
    if (isKind(error, "cancelled")) throw error;
    if (isKind(error, "crashed")) {
      const { description, killed } = await synced.server.channel.process.exited;
      if (killed) throw error;
      throw new HspError(`${this.spec.command[0]} ${description}`, "unavailable");
    }
    if (this.current === synced) this.recordFailure(messageOf(error), true);
    this.retire(synced, "it did not start");
    throw new HspError(messageOf(error), "unavailable");
  }

  private recordFailure(message: string, atStart: boolean): void {
    const at = Date.now();
    const count = (this.failure && at - this.failure.at < CRASHES_FORGOTTEN_MS ? this.failure.count : 0) + 1;
    const backsOff = atStart || count >= CRASHES_BEFORE_BACKOFF;
    this.failure = { count, at, message, retryAt: backsOff ? at + Math.min(MAX_BACKOFF_MS, 1000 * 2 ** count) : 0 };
    this.log.write(message);
  }

  private retire(synced: SyncedServer, reason: string): void {
    if (this.current !== synced) return;
    this.current = undefined;
    this.retired.add(synced);
    this.log.write(`${this.spec.name} in ${this.spec.root} stops: ${reason}`);
    if (synced.users === 0) void synced.server.stop();
  }
}
