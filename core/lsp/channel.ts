import { CancellationTokenSource, ErrorCodes, ResponseError } from "vscode-jsonrpc/node";
import { HspError } from "../model/errors.ts";
import type { LaunchSpec } from "../model/launch.ts";
import { LATE, now, within } from "../model/waiting.ts";
import { Monitor } from "../os/monitor.ts";
import { ServerProcess } from "./process.ts";
import type { Outcome } from "./replies.ts";
import { timeoutMs } from "./timeouts.ts";
import { Watchdog } from "./watchdog.ts";

/** ContentModified, ServerCancelled and RequestCancelled: a change overtook the request. */
const OVERTAKEN = [-32801, -32802, -32800];

export type Response<T = unknown> =
  Exclude<Outcome<T>, { state: "pending" }> | { state: "unsupported" } | { state: "overtaken" };

/** Messages to and from one server, where every request has a deadline and ends when the server does. */
export class Channel {
  readonly process: ServerProcess;
  /** Its workspace folders, each with its settings. */
  readonly roots = new Map<string, unknown>();
  private readonly life = new AbortController();
  /** Notified after every message from the server. */
  readonly monitor = new Monitor(this.life.signal);
  readonly requestCounts: Record<string, number> = {};
  /** The last requests, a line for each. */
  readonly traffic: string[] = [];
  /** Requests that ran out of time since the server last answered one. */
  unanswered = 0;
  /** How many were sent. Only they can change the server's view of the files. */
  notifications = 0;
  readonly watchdog: Watchdog | undefined;

  constructor(readonly spec: LaunchSpec) {
    this.process = new ServerProcess(spec);
    this.watchdog = spec.locksUp ? new Watchdog(this.process) : undefined;
    void this.process.exited.then(({ description }) => {
      this.life.abort(new HspError(`${spec.name} ${description}`, "crashed"));
      this.process.connection.dispose();
    });
  }

  /** Aborts when the process has ended. */
  get alive(): AbortSignal {
    return this.life.signal;
  }

  notify(method: string, params: object): void {
    this.notifications++;
    if (!this.alive.aborted) this.process.connection.sendNotification(method, params).catch(() => {});
  }

  /** Every request of the server's is answered: several stall or exit on an error. */
  listen(
    onRequest: (method: string, params: unknown) => unknown,
    onNotification: (method: string, params: unknown) => void,
  ): void {
    const { connection } = this.process;
    const handled = <T>(result: T) => {
      this.monitor.changed();
      return result;
    };
    connection.onRequest((method, params) => handled(onRequest(method, params) ?? null));
    connection.onNotification((method, params) => handled(onNotification(method, params)));
    connection.onUnhandledProgress((params) => handled(onNotification("$/progress", params)));
    connection.listen();
  }

  async request<T>(
    method: string,
    params: object,
    signal: AbortSignal,
    ms = timeoutMs(this.spec, "request"),
  ): Promise<Response<T>> {
    this.alive.throwIfAborted();
    const started = now();
    const cancel = new CancellationTokenSource();
    this.requestCounts[method] = (this.requestCounts[method] ?? 0) + 1;
    let result = "abandoned";
    try {
      const sent = this.process.connection.sendRequest<T>(method, params, cancel.token).then(
        (value): Response<T> => ({ state: "answered", value }),
        (error: unknown) => this.classify(error),
      );
      const awaited = within(sent, ms, signal);
      const response = await (this.watchdog?.during(awaited) ?? awaited);
      if (response === LATE) {
        this.unanswered++;
        const next = "Try again; if it stays silent, call lsp_session with action restart.";
        throw new HspError(
          `${this.spec.name} did not answer ${method} within ${ms / 1000} s. ${next}${this.process.stderrTail}`,
          "timeout",
        );
      }
      this.unanswered = 0;
      result = response.state;
      return response;
    } finally {
      if (result === "abandoned" && !this.alive.aborted) cancel.cancel();
      const clock = new Date().toISOString().slice(11, 23);
      if (this.traffic.push(`  ${clock} ${method} ${result} ${Math.round(now() - started)} ms`) > 30)
        this.traffic.shift();
    }
  }

  private classify(error: unknown): Response<never> {
    this.alive.throwIfAborted();
    if (!(error instanceof ResponseError)) throw error;
    const unknownMethod = error.code === ErrorCodes.InvalidRequest && /^InvalidRequest|method/i.test(error.message);
    if (error.code === ErrorCodes.MethodNotFound || unknownMethod) return { state: "unsupported" };
    if (OVERTAKEN.includes(error.code)) return { state: "overtaken" };
    return { state: "refused", reason: error.message.slice(0, 500) };
  }
}
