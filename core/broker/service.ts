import type { Duplex } from "node:stream";
import { ErrorCodes, ResponseError } from "vscode-jsonrpc/node";
import { HspError, messageOf } from "../model/errors.ts";
import { now } from "../model/waiting.ts";
import { socketConnection } from "../os/rpc.ts";
import type { Caller, Handlers } from "./handlers.ts";
import { Log } from "./log.ts";
import { Pool } from "./pool.ts";
import { poolHandlers } from "./pool-handlers.ts";
import { ACTIVITY, type Envelope, type Method, type Params, type Result } from "./protocol.ts";
import { Scopes } from "./scopes.ts";

export interface ServiceOptions {
  build: string;
  logFile: string;
  /** 0 for never. */
  idleMs: number;
  memoryBytes?: number;
  socket?: string;
  changeHandlers(scopes: Scopes): Handlers<"feedback/look">;
  /** Called when a client asks the broker to stop, or it has been idle. */
  onStop?(): void;
}

/** The broker itself. The daemon serves it on a socket, and direct mode over in-memory streams. */
export class Service {
  readonly log: Log;
  private readonly scopes = new Scopes();
  private readonly pool: Pool;
  private readonly clients = new Set<Caller["client"]>();
  private readonly handlers: Handlers;
  private readonly timer: NodeJS.Timeout;
  private lastUse = now();

  constructor(private readonly options: ServiceOptions) {
    this.log = new Log(options.logFile);
    this.pool = new Pool(this.scopes, this.log, options.memoryBytes);
    this.timer = setInterval(
      () => void this.evict(),
      Math.min(30_000, Math.max(100, options.idleMs / 4 || 30_000)),
    ).unref();
    this.handlers = {
      ...poolHandlers(this.pool, this.scopes),
      ...options.changeHandlers(this.scopes),

      hello: ({ client: name }, { client }) => {
        client.name = name;
        return { build: options.build };
      },
      "pool/status": async ({ traffic = false }) => ({
        pid: process.pid,
        socket: options.socket,
        log: this.log.description,
        residentBytes: process.memoryUsage.rss(),
        clients: [...this.clients].map((client) => client.name),
        servers: await Promise.all(this.pool.all.map((supervisor) => supervisor.status(traffic))),
        scopes: this.scopes.status(),
      }),
      "broker/stop": async () => {
        await this.pool.close();
        options.onStop?.();
        return null;
      },
    };
  }

  serve(stream: Duplex): void {
    const client = { name: "" };
    const pending = new Set<AbortController>();
    this.clients.add(client);
    const connection = socketConnection(stream, () => {
      this.clients.delete(client);
      for (const supervisor of this.pool.all) supervisor.clients.delete(client);
      for (const request of pending) request.abort();
      this.lastUse = now();
    });
    connection.onRequest((method, envelope, token) => {
      const { id, params } = envelope as Envelope;
      const request = new AbortController();
      pending.add(request);
      token.onCancellationRequested(() => request.abort());
      let activity = () => "";
      const heartbeat = setInterval(
        () => request.signal.aborted || void connection.sendNotification(ACTIVITY, { id, message: activity() }),
        500,
      );
      const caller: Caller = { client, signal: request.signal, describe: (describe) => (activity = describe) };
      return this.handle(method as Method, params, caller).finally(() => {
        clearInterval(heartbeat);
        pending.delete(request);
      });
    });
    connection.listen();
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await this.pool.close();
    this.scopes.close();
  }

  private async handle<M extends Method>(method: M, params: Params<M>, caller: Caller): Promise<Result<M>> {
    try {
      return await this.handlers[method](params, caller);
    } catch (error) {
      if (error instanceof HspError) throw new ResponseError(ErrorCodes.InternalError, error.message, error.kind);
      this.log.write(`${method} failed: ${error instanceof Error ? error.stack : error}`);
      throw new ResponseError(
        ErrorCodes.InternalError,
        `The broker failed on ${method}: ${messageOf(error)}. See ${this.log.description}.`,
        "failed",
      );
    }
  }

  private async evict(): Promise<void> {
    const { idleMs, onStop } = this.options;
    const usedBefore = idleMs > 0 ? now() - idleMs : Number.NEGATIVE_INFINITY;
    await this.pool.evict(usedBefore);
    this.scopes.evict(usedBefore);
    if (this.clients.size === 0 && this.pool.all.length === 0 && this.lastUse < usedBefore) onStop?.();
  }
}
