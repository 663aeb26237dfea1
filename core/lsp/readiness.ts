import type { LogMessageParams } from "vscode-languageserver-protocol";
import type { Caveat } from "../model/caveats.ts";
import { now } from "../model/waiting.ts";
import type { Channel } from "./channel.ts";
import { timeoutMs } from "./timeouts.ts";

/** How long after the first question the start-up work that a manifest names may take to be announced. */
const ANNOUNCED_WITHIN_MS = 5000;
const ERROR_MESSAGE = 1;

export interface ProgressParams {
  token: string | number;
  value?: { kind?: string; title?: string; message?: string };
}

export interface StatusParams {
  health: "ok" | "warning" | "error";
  quiescent: boolean;
  message?: string;
}

/** Follows a server's own signals of whether its answers are complete yet. */
export class Readiness {
  /** The server's message that its project did not load. It holds for as long as the process lives. */
  loadFailure: string | undefined;
  /** Any other error that it showed. It holds for the calls that began before an answer first carried it. */
  private passingError: { message: string; toldAt?: number } | undefined;
  /** Whether it has given an answer since it started, or since a project file changed. */
  private loaded = false;
  /** Running work, by token. */
  private readonly running = new Map<string, { title: string; message?: string }>();
  private readonly kind: string;
  private readonly pattern: RegExp | undefined;
  private signalled = false;
  private status: StatusParams | undefined;
  private firstAsked: number | undefined;
  private busySince = now();
  private readyAt = 0;

  constructor(private readonly channel: Channel) {
    const { kind = "progress", pattern } = channel.spec.ready ?? {};
    this.kind = kind;
    this.pattern = pattern === undefined ? undefined : new RegExp(pattern);
  }

  get ready(): boolean {
    if (this.kind === "log") return this.signalled;
    if (this.kind === "status") return this.status?.quiescent === true;
    return this.kind === "none" || (this.running.size === 0 && (this.signalled || !this.pattern));
  }

  /** Since when it has been at work on requests rather than on loading. Some load within their first request. */
  get readySince(): number {
    return this.ready && this.loaded ? this.readyAt : now();
  }

  /** What the server says that it is doing. */
  get activity(): string {
    return (
      [...this.running.values()].map(({ title, message }) => [title, message].filter(Boolean).join(" ")).at(-1) ?? ""
    );
  }

  /** Why its answers cannot be taken as complete right now. */
  get caveats(): Caveat[] {
    const { name } = this.channel.spec;
    if (!this.ready) return [{ kind: "loading", by: name, activity: this.activity }];
    const { health = "ok", message } = this.status ?? {};
    if (this.loadFailure) return [{ kind: "reported", by: name, message: this.loadFailure, untilRestart: true }];
    const fault = health === "ok" ? this.passingError?.message : (message ?? health);
    return fault ? [{ kind: "reported", by: name, message: fault }] : [];
  }

  /** Waits for the signal. One deadline serves a whole busy spell, so that a call of many requests waits only once. */
  async wait(signal: AbortSignal): Promise<void> {
    if (this.ready) return;
    const { monitor, spec } = this.channel;
    if (this.kind === "progress" && this.pattern && !this.signalled) {
      this.firstAsked ??= now();
      await monitor.until(() => this.signalled, this.firstAsked + ANNOUNCED_WITHIN_MS - now(), signal);
      this.signalled = true;
    }
    await monitor.until(() => this.ready, this.busySince + timeoutMs(spec, "ready") - now(), signal);
    this.readyAt = now();
  }

  /** Gives a call that began at `since` a full wait of its own. */
  renew(since: number): void {
    this.busySince = Math.max(this.busySince, since);
    if (since > (this.passingError?.toldAt ?? since)) this.passingError = undefined;
  }

  /** Takes a log line, or a message that is `shown` to the user. Servers never say that an error is over. */
  onMessage({ type, message }: LogMessageParams, shown: boolean): void {
    this.onLine(message);
    const { loadFailure } = this.channel.spec;
    // A server with a status reports its faults there, and takes them back.
    const isError = shown && type === ERROR_MESSAGE && this.kind !== "status";
    if ((isError && !this.loaded) || (loadFailure && new RegExp(loadFailure).test(message)))
      this.loadFailure ??= message;
    else if (isError) this.passingError = { message };
  }

  /** Takes a log line, or a registration or a notification of the server's own as its method and parameters. */
  onLine(line: string): void {
    if (this.kind === "log" && this.pattern?.test(line)) this.signalled = true;
  }

  onAnswer(): void {
    if (!this.loaded) this.readyAt = now();
    this.loaded ||= this.ready;
    if (this.passingError) this.passingError.toldAt ??= now();
  }

  onProjectChange(): void {
    this.loaded = false;
  }

  onStatus(status: StatusParams): void {
    this.status = status;
  }

  onProgress({ token, value }: ProgressParams): void {
    const key = String(token);
    const title = value?.title ?? this.running.get(key)?.title ?? "";
    if (value?.kind === "end") this.running.delete(key);
    else if (value?.kind === "begin" || this.running.has(key))
      this.running.set(key, { title, message: value?.message });
    if (this.kind === "progress" && (this.pattern?.test(key) || this.pattern?.test(title))) this.signalled = true;
  }
}
