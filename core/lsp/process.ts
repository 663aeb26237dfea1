import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { PassThrough } from "node:stream";

import type { MessageConnection } from "vscode-jsonrpc/node";
import { messageOf } from "../model/errors.ts";
import type { LaunchSpec } from "../model/launch.ts";
import { within } from "../model/waiting.ts";
import { guardGroup, killTree, processTree, spawnGroup, workingFolder } from "../os/processes.ts";
import { connectionOver } from "../os/rpc.ts";

const STDERR_TAIL = 1500;

export interface Exit {
  /** How it ended, and the tail of its stderr. */
  description: string;
  /** Ended from outside, which says nothing against the server. */
  killed: boolean;
}

/** A server's operating-system process and the JSON-RPC connection to it. */
export class ServerProcess {
  readonly connection: MessageConnection;
  readonly exited: Promise<Exit>;
  private readonly child: ChildProcess;
  private stderr = "";
  private fault: string | undefined;

  constructor(spec: LaunchSpec) {
    this.child = spawnGroup(spec.command, { cwd: workingFolder(spec), env: spec.env });
    guardGroup(this.child);
    this.child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      this.stderr = (this.stderr + text).slice(-20 * STDERR_TAIL);
    });
    // The connection stays open until `exited`, which is the one report of a dead server.
    const output = new PassThrough();
    this.child.stdout?.pipe(output, { end: false });
    this.connection = connectionOver(output, this.child.stdin ?? new PassThrough());
    this.exited = this.watchExit();
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  get stderrTail(): string {
    // A long stack trace would push out the message that it follows.
    const tail = this.stderr
      .replace(/^(\s+at |--- End of ).*\n?/gm, "")
      .trim()
      .slice(-STDERR_TAIL);
    return tail && `\nstderr: ${tail}`;
  }

  /** Asks the server to stop if it is listening, then ends its whole process tree. */
  async stop(politely: boolean): Promise<void> {
    const { pid } = this.child;
    if (!pid || this.child.exitCode !== null || this.child.signalCode !== null) return;
    const tree = await processTree(pid);
    if (politely) await within(this.shutDown(), 1000).catch(() => {});
    killTree(pid, tree);
    await this.exited;
  }

  /** Stops a server that no longer works. To its callers that is a crash, with this cause. */
  end(fault: string): Promise<void> {
    this.fault ??= `was stopped, since it ${fault}`;
    return this.stop(false);
  }

  private async shutDown(): Promise<void> {
    await Promise.race([this.connection.sendRequest("shutdown"), this.exited]);
    await this.connection.sendNotification("exit");
    this.child.stdin?.end();
    await this.exited;
  }

  private async watchExit(): Promise<Exit> {
    const closed = once(this.child, "close").catch(() => {});
    try {
      const [code, signal] = await once(this.child, "exit");
      await within(closed, 200);
      const how = this.fault ?? (signal ? `was ended by ${signal}` : `exited with status ${code}`);
      return { description: how + this.stderrTail, killed: signal === "SIGKILL" || signal === "SIGTERM" };
    } catch (error) {
      return { description: `could not be run (${messageOf(error)})`, killed: false };
    }
  }
}
