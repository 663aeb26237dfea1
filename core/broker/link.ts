import type { Duplex } from "node:stream";
import { CancellationTokenSource, type MessageConnection, ResponseError } from "vscode-jsonrpc/node";
import { type ErrorKind, HspError } from "../model/errors.ts";
import { abortable } from "../model/waiting.ts";
import { socketConnection } from "../os/rpc.ts";
import { ACTIVITY, type Activity, type Method, type Params, type Result } from "./protocol.ts";

export interface RequestOptions {
  signal?: AbortSignal;
  onActivity?(message: string): void;
  /** How long the broker may show no sign of life. */
  silenceMs?: number;
}

/** One connection to a broker, from the client's side. */
export class Link {
  closed = false;
  private readonly connection: MessageConnection;
  private readonly listeners = new Map<number, (message: string) => void>();
  private nextId = 0;

  constructor(private readonly stream: Duplex) {
    this.connection = socketConnection(stream, () => {
      this.closed = true;
    });
    this.connection.onNotification(ACTIVITY, ({ id, message }: Activity) => this.listeners.get(id)?.(message));
    this.connection.listen();
  }

  async request<M extends Method>(
    method: M,
    params: Params<M>,
    { signal, onActivity, silenceMs = 30_000 }: RequestOptions = {},
  ): Promise<Result<M>> {
    const id = this.nextId++;
    const cancel = new CancellationTokenSource();
    let silent = false;
    const silence = setTimeout(() => {
      silent = true;
      this.close();
    }, silenceMs);
    this.listeners.set(id, (message) => {
      silence.refresh();
      if (message) onActivity?.(message);
    });
    try {
      const sent = this.connection.sendRequest<Result<M>>(method, { id, params }, cancel.token);
      return await (signal ? abortable(sent, signal) : sent);
    } catch (error) {
      if (silent)
        throw new HspError(
          `The broker has been silent for ${silenceMs / 1000} s. End its process; the next call starts another.`,
          "timeout",
        );
      if (this.closed) throw new HspError("The broker stopped during the request. Call again.", "crashed");
      cancel.cancel();
      throw error instanceof ResponseError ? new HspError(error.message, error.data as ErrorKind) : error;
    } finally {
      clearTimeout(silence);
      this.listeners.delete(id);
    }
  }

  close(): void {
    this.stream.destroy();
  }
}
