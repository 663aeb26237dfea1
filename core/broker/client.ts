import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { Duplex, PassThrough } from "node:stream";
import { HspError, isKind, messageOf } from "../model/errors.ts";
import { LATE, within } from "../model/waiting.ts";
import { dial } from "../os/socket.ts";
import { Link, type RequestOptions } from "./link.ts";
import type { Method, Params, Result } from "./protocol.ts";
import type { Service, ServiceOptions } from "./service.ts";

export interface ClientOptions extends ServiceOptions {
  mode: "auto" | "on" | "off";
  socket: string;
  /** Shown in status. */
  name: string;
  /** The command that runs the daemon. */
  daemon: string[];
}

/** A client's way to the broker. It connects on first use, starts the daemon if need be, and reconnects after a crash. */
export class BrokerClient {
  /** Why the servers run in this process although sharing was wanted. */
  fallbackReason: string | undefined;
  /** Set to false for work that nobody waits for: with no daemon running, its requests then fail as "cancelled". */
  mayStartDaemon = true;
  private link: Promise<Link> | undefined;
  private direct: Service | undefined;
  private closed = false;

  constructor(private readonly options: ClientOptions) {}

  /** For requests that are safe to repeat: if the broker dies under one, a new broker gets it once more. */
  async read<M extends Method>(method: M, params: Params<M>, options?: RequestOptions): Promise<Result<M>> {
    const link = await this.connected();
    try {
      return await link.request(method, params, options);
    } catch (error) {
      if (!isKind(error, "crashed") || !link.closed) throw error;
      return this.write(method, params, options);
    }
  }

  /** Sent at most once. */
  async write<M extends Method>(method: M, params: Params<M>, options?: RequestOptions): Promise<Result<M>> {
    return (await this.connected()).request(method, params, options);
  }

  /** Whether there is a broker to ask. Starts nothing. */
  async isRunning(): Promise<boolean> {
    if (this.direct || this.options.mode === "off") return this.direct !== undefined;
    if ((await this.link?.catch(() => undefined))?.closed === false) return true;
    const stream = await dial(this.options.socket);
    stream?.destroy();
    return stream !== undefined;
  }

  async close(): Promise<void> {
    this.closed = true;
    (await this.link?.catch(() => undefined))?.close();
    await this.direct?.close();
  }

  private async connected(): Promise<Link> {
    if (this.closed) throw new HspError("HSP is shutting down.", "cancelled");
    const known = this.link;
    const link = await known?.catch(() => undefined);
    if (link && !link.closed) return link;
    if (this.link === known || !this.link) this.link = this.connect();
    return this.link;
  }

  private async connect(): Promise<Link> {
    if (this.options.mode !== "off" && !this.direct) {
      try {
        // A broker that was just stopping can accept the connection and then drop it.
        return await this.connectToDaemon().catch((error: unknown) =>
          isKind(error, "crashed") ? this.connectToDaemon() : Promise.reject(error),
        );
      } catch (error) {
        if (this.options.mode === "on" || isKind(error, "cancelled")) throw error;
        this.fallbackReason = messageOf(error);
      }
    }
    const { Service } = await import("./service.ts");
    this.direct ??= new Service({ ...this.options, socket: undefined });
    const [up, down] = [new PassThrough(), new PassThrough()];
    this.direct.serve(Duplex.from({ readable: up, writable: down }));
    return this.greet(new Link(Duplex.from({ readable: down, writable: up })));
  }

  private async connectToDaemon(): Promise<Link> {
    const { socket } = this.options;
    let stream = await dial(socket);
    if (!stream) {
      if (!this.mayStartDaemon) throw new HspError("The broker has been stopped.", "cancelled");
      const said = await this.startDaemon();
      stream = await dial(socket);
      if (!stream)
        throw new HspError(
          `The broker did not start on ${socket}${said && `: ${said}`}. Set HSP_BROKER=off to work without it.`,
          "crashed",
        );
    }
    return this.greet(new Link(stream));
  }

  private async greet(link: Link): Promise<Link> {
    const { build } = await link.request("hello", { client: this.options.name }, { silenceMs: 10_000 });
    if (build === this.options.build) return link;
    link.close();
    throw new HspError(
      `The broker on ${this.options.socket} is of another HSP build. Run \`hsp broker stop\`, or unset HSP_BROKER_SOCKET.`,
    );
  }

  /** Waits for the daemon's first line or its end, and returns what it wrote to stderr. */
  private async startDaemon(): Promise<string> {
    const [program = "", ...args] = this.options.daemon;
    const env = { ...process.env, HSP_BROKER_SOCKET: this.options.socket, HSP_BROKER_LOG: this.options.logFile };
    const child = spawn(program, args, {
      cwd: path.parse(program).root,
      env,
      detached: true,
      stdio: ["ignore", "pipe", "pipe"],
      windowsHide: true,
    });
    let said = "";
    child.stderr.setEncoding("utf8").on("data", (text: string) => (said += text));
    const outcome = await within(Promise.race([once(child.stdout, "data"), once(child, "close")]), 20_000);
    if (outcome === LATE) child.kill();
    child.stdout.destroy();
    child.stderr.destroy();
    child.unref();
    return said.trim().slice(-500);
  }
}
