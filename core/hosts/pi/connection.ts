import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { CallToolResult, Tool } from "@modelcontextprotocol/sdk/types.js";
import type { Installation } from "../../config/installation.ts";
import { LATE, within } from "../../model/waiting.ts";

/** HSP's own waits all have deadlines, and an install can be long. */
const CALL_TIMEOUT_MS = 3600_000;
const STOP_TIMEOUT_MS = 5000;

export interface PiCallOptions {
  signal?: AbortSignal;
  onProgress?(message: string): void;
}

/**
 * HSP in a process of its own, for one folder. pi's process may not be Node, and must gain no signal handler,
 * no output on its screen and no module that outlives a reload.
 */
export class Connection {
  ended = false;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly client: Client;
  private readonly ready: Promise<void>;
  private readonly exited: Promise<unknown>;
  private stderr = "";
  private busy = 0;

  constructor(
    { root, version }: Installation,
    readonly folder: string,
    session: string,
  ) {
    const node = /^node/i.test(path.basename(process.execPath)) ? process.execPath : "node";
    const env = { ...process.env, HSP_SESSION_ID: session };
    this.child = spawn(node, [path.join(root, "bin", "hsp.cjs"), "pi-server"], { cwd: folder, env, windowsHide: true });
    this.child.stdin.on("error", () => {});
    this.child.stderr.on("data", (chunk: Buffer) => (this.stderr = (this.stderr + chunk).slice(-2000)));
    this.client = new Client({ name: "pi", version });
    this.exited = once(this.child, "close")
      .catch((error: Error) => (this.stderr += error.message))
      .then(() => {
        this.ended = true;
        return this.client.close();
      });
    // Despite its name, this transport only frames messages on two streams.
    this.ready = this.client.connect(new StdioServerTransport(this.child.stdout, this.child.stdin));
    this.ready.catch(() => {});
  }

  tools(): Promise<Tool[]> {
    return this.whileBusy(async () => (await this.client.listTools()).tools);
  }

  /** Throws the answer if it is an error. */
  async call(name: string, args: Record<string, unknown>, { signal, onProgress }: PiCallOptions = {}): Promise<string> {
    const onprogress = ({ message }: { message?: string }) => void (message && onProgress?.(message));
    // The client leaves a listener on each signal that it is given, and pi's lasts for a whole run.
    const options = { signal: signal && AbortSignal.any([signal]), onprogress, timeout: CALL_TIMEOUT_MS };
    const { content, isError } = (await this.whileBusy(() =>
      this.client.callTool({ name, arguments: args }, undefined, options),
    )) as CallToolResult;
    const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
    if (isError) throw new Error(text);
    return text;
  }

  async close(): Promise<void> {
    this.ended = true;
    this.child.stdin.end();
    if ((await within(this.exited, STOP_TIMEOUT_MS)) === LATE) this.child.kill("SIGKILL");
  }

  /** An idle connection does not keep pi's process alive. The child then ends with its input. */
  private async whileBusy<T>(request: () => Promise<T>): Promise<T> {
    const { child } = this;
    const handles = [child, ...([child.stdin, child.stdout, child.stderr] as Socket[])];
    if (this.busy++ === 0) for (const handle of handles) handle.ref?.();
    try {
      await this.ready;
      return await request();
    } catch (error) {
      throw this.ended ? new Error(`HSP stopped; the next call starts it again. ${this.stderr}`.trim()) : error;
    } finally {
      if (--this.busy === 0) for (const handle of handles) handle.unref?.();
    }
  }
}
