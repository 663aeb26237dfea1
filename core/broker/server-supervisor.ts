import { HspError, isKind, messageOf } from "../model/errors.ts";
import type { LaunchSpec } from "../model/launch.ts";
import { abortable } from "../model/waiting.ts";
import { processTree } from "../os/processes.ts";
import type { Log } from "./log.ts";
import type { ServerStatus } from "./protocol.ts";
import type { Scopes } from "./scopes.ts";
import { ServerRun } from "./server-run.ts";

const CRASHES_BEFORE_BACKOFF = 3;
const CRASHES_FORGOTTEN_MS = 120_000;
const MAX_BACKOFF_MS = 60_000;

/** The pool's place for one launch spec. It outlives the server's runs, and remembers how they ended. */
export class ServerSupervisor {
  readonly clients = new Set<{ name: string }>();
  readonly answers = new Set<string>();
  lastUse = Date.now();
  private current: ServerRun | undefined;
  /** Runs that are no longer handed out, until they have ended. */
  private readonly retired = new Set<ServerRun>();
  private failure: { count: number; at: number; retryAt: number; message: string } | undefined;

  constructor(
    public spec: LaunchSpec,
    private readonly scopes: Scopes,
    private readonly log: Log,
  ) {}

  get live(): boolean {
    return this.current !== undefined;
  }

  get inUse(): boolean {
    return [this.current, ...this.retired].some((instance) => instance && instance.users > 0);
  }

  /** What a waiting agent can be told. */
  get activity(): string {
    const { name } = this.spec;
    if (!this.current?.initialized) return `starting ${name}`;
    const { ready, activity } = this.current.server.readiness;
    return `${name} is ${ready ? "working" : "loading"}${activity && `: ${activity}`}`;
  }

  /** Runs a task on a started server, once the tracker has seen every change made before `since`. */
  async use<T>(since: number, signal: AbortSignal, task: (instance: ServerRun) => Promise<T>): Promise<T> {
    const known = this.current;
    if (known && (await known.isOutdated(since))) this.retire(known, "its project changed");
    this.current ??= this.start();
    const instance = this.current;
    instance.users++;
    try {
      await abortable(instance.started, signal).catch((error: unknown) => this.failedToStart(instance, error));
      return await task(instance);
    } finally {
      instance.users--;
      this.lastUse = Date.now();
      if (!instance.initialized && instance.users === 0) this.retire(instance, "nobody waits for it");
      else if (instance.outOfStep) this.retire(instance, "it did not take in a change");
      else if (instance.server.channel.unanswered >= 2) this.retire(instance, "it has stopped answering");
      if (this.retired.has(instance) && instance.users === 0) void instance.server.stop();
    }
  }

  /** Also ends runs that are in use, and forgets failures. */
  async stop(reason: string): Promise<void> {
    this.failure = undefined;
    if (this.current) this.retire(this.current, reason);
    await Promise.all([...this.retired].map((instance) => instance.server.stop()));
  }

  async status(withTraffic: boolean): Promise<ServerStatus> {
    const { name, root, command, environment } = this.spec;
    const { server, initialized } = this.current ?? {};
    const pid = server?.channel.process.pid;
    const tree = pid ? await processTree(pid) : [];
    const running = !initialized ? "starting" : server?.readiness.ready ? "ready" : "loading";
    return {
      name,
      root,
      command,
      environment,
      pid,
      state: server ? running : this.failure ? "failed" : "stopped",
      detail: server?.readiness.activity ?? this.failure?.message ?? "",
      residentBytes: tree.reduce((sum, row) => sum + row.residentBytes, 0),
      clients: [...this.clients].map((client) => client.name),
      openDocuments: server?.documents.size ?? 0,
      answers: [...this.answers].sort(),
      requests: server?.channel.requestCounts ?? {},
      lastUse: this.lastUse,
      traffic: withTraffic ? server?.channel.traffic : undefined,
    };
  }

  private start(): ServerRun {
    const { spec, failure } = this;
    const wait = Math.ceil(((failure?.retryAt ?? 0) - Date.now()) / 1000);
    if (failure && wait > 0)
      throw new HspError(
        `${failure.message}\nIt is next tried in ${wait} s, or on lsp_session restart.`,
        "unavailable",
      );
    const instance = new ServerRun(spec, this.scopes.get(spec.scope).tracker);
    const { process } = instance.server.channel;
    this.log.write(`${spec.name} started in ${spec.root}, pid ${process.pid}`);
    void process.exited.then(({ description, killed }) => {
      if (this.retired.delete(instance)) return;
      this.current = undefined;
      // A kill from outside a working server says nothing about the next run.
      const blameless = killed && this.answers.size > 0 && instance.initialized;
      if (blameless) this.log.write(`${spec.name} ${description}`);
      else this.recordFailure(`${spec.command[0]} ${description}`, !instance.initialized && !killed);
    });
    return instance;
  }

  private async failedToStart(instance: ServerRun, error: unknown): Promise<never> {
    if (isKind(error, "cancelled")) throw error;
    if (isKind(error, "crashed")) {
      const { description, killed } = await instance.server.channel.process.exited;
      if (killed) throw error;
      throw new HspError(`${this.spec.command[0]} ${description}`, "unavailable");
    }
    if (this.current === instance) this.recordFailure(messageOf(error), true);
    this.retire(instance, "it did not start");
    throw new HspError(messageOf(error), "unavailable");
  }

  private recordFailure(message: string, atStart: boolean): void {
    const at = Date.now();
    const count = (this.failure && at - this.failure.at < CRASHES_FORGOTTEN_MS ? this.failure.count : 0) + 1;
    const backsOff = atStart || count >= CRASHES_BEFORE_BACKOFF;
    this.failure = { count, at, message, retryAt: backsOff ? at + Math.min(MAX_BACKOFF_MS, 1000 * 2 ** count) : 0 };
    this.log.write(message);
  }

  private retire(instance: ServerRun, reason: string): void {
    if (this.current !== instance) return;
    this.current = undefined;
    this.retired.add(instance);
    this.log.write(`${this.spec.name} in ${this.spec.root} stops: ${reason}`);
    if (instance.users === 0) void instance.server.stop();
  }
}
