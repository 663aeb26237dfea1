import type { Duplex } from "node:stream";
import { type CancellationToken, ErrorCodes, type MessageConnection, ResponseError } from "vscode-jsonrpc/node";
import { HspError, messageOf } from "../model/errors.ts";
import { feedbackHandlers } from "./feedback.ts";
import { Log } from "./log.ts";
import { Pool } from "./pool.ts";
import { poolHandlers } from "./pool-handlers.ts";
import { ACTIVITY, type Envelope, type Method, type Params, type Result } from "./protocol.ts";
import { Scopes } from "./scopes.ts";
import { brokerConnection } from "./wire.ts";

export interface ServiceOptions {
  build: string;
  logFile: string;
  /** 0 for never. */
  idleMs: number;
  socket?: string;
  /** Called when a client asks the broker to stop, or it has been idle. */
  onStop?(): void;
}

/** One connection. */
export interface Client {
  name: string;
}

/** Who a request is from. */
export interface Caller {
  client: Client;
  /** Aborts when the request is cancelled or the client is gone. */
  signal: AbortSignal;
  /** Sets what the client is told while it waits. */
  describe(activity: () => string): void;
}

export type Handlers<M extends Method = Method> = {
  [K in M]: (params: Params<K>, caller: Caller) => Result<K> | Promise<Result<K>>;
};

/** The broker itself. The daemon serves it on a socket, and direct mode over in-memory streams. */
export class Service {
  readonly log: Log;
  private readonly scopes = new Scopes();
  private readonly pool: Pool;
  private readonly clients = new Set<Client>();
  private readonly handlers: Handlers;
  private readonly timer: NodeJS.Timeout;
  private lastUse = Date.now();

  constructor(private readonly options: ServiceOptions) {
    this.log = new Log(options.logFile);
    this.pool = new Pool(this.scopes, this.log);
    this.timer = setInterval(
      () => void this.evict(),
      Math.min(30_000, Math.max(100, options.idleMs / 4 || 30_000)),
    ).unref();
    this.handlers = {
      ...poolHandlers(this.pool, this.scopes),
      ...feedbackHandlers(this.pool, this.scopes),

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
        servers: await Promise.all(this.pool.all.map((slot) => slot.status(traffic))),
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
    const client: Client = { name: "" };
    const pending = new Set<AbortController>();
    this.clients.add(client);
    const connection = brokerConnection(stream, () => {
      this.clients.delete(client);
      for (const slot of this.pool.all) slot.clients.delete(client);
      for (const request of pending) request.abort();
      this.lastUse = Date.now();
    });
    connection.onRequest((method, envelope, token) =>
      this.handle(method as Method, envelope as Envelope, { client, connection, pending, token }),
    );
    connection.listen();
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await this.pool.close();
    this.scopes.close();
  }

  private async handle<M extends Method>(
    method: M,
    { id, params }: Envelope<M>,
    { client, connection, pending, token }: Origin,
  ): Promise<Result<M>> {
    const request = new AbortController();
    pending.add(request);
    token.onCancellationRequested(() => request.abort());
    let activity = () => "";
    const pulse = setInterval(
      () => request.signal.aborted || void connection.sendNotification(ACTIVITY, { id, message: activity() }),
      500,
    );
    try {
      return await this.handlers[method](params, {
        client,
        signal: request.signal,
        describe: (describe) => (activity = describe),
      });
    } catch (error) {
      if (error instanceof HspError) throw new ResponseError(ErrorCodes.InternalError, error.message, error.kind);
      this.log.write(`${method} failed: ${error instanceof Error ? error.stack : error}`);
      throw new ResponseError(
        ErrorCodes.InternalError,
        `The broker failed on ${method}: ${messageOf(error)}. See ${this.log.description}.`,
        "failed",
      );
    } finally {
      clearInterval(pulse);
      pending.delete(request);
    }
  }

  private async evict(): Promise<void> {
    const { idleMs, onStop } = this.options;
    const usedBefore = idleMs > 0 ? Date.now() - idleMs : 0;
    await this.pool.evict(usedBefore);
    this.scopes.evict(usedBefore);
    if (this.clients.size === 0 && this.pool.all.length === 0 && this.lastUse < usedBefore) onStop?.();
  }
}

interface Origin {
  client: Client;
  connection: MessageConnection;
  pending: Set<AbortController>;
  token: CancellationToken;
}
