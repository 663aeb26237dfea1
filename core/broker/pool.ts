import { totalmem } from "node:os";
import { HspError, isKind } from "../model/errors.ts";
import type { LaunchSpec } from "../model/launch.ts";
import { remember } from "../model/lists.ts";
import { isInside } from "../model/paths.ts";
import { now } from "../model/waiting.ts";
import { residentBytesOf } from "../os/processes.ts";
import type { Caller } from "./handlers.ts";
import type { Log } from "./log.ts";
import type { Scopes } from "./scopes.ts";
import { ServerSupervisor } from "./server-supervisor.ts";
import type { SyncedServer } from "./synced-server.ts";

/** What a server is taken to need where its memory cannot be seen. */
const ASSUMED_BYTES = 300 * 2 ** 20;

/** The servers that agents share, one for each launch spec. */
export class Pool {
  private readonly supervisors = new Map<string, ServerSupervisor>();
  private closed = false;

  constructor(
    private readonly scopes: Scopes,
    private readonly log: Log,
    /** The memory that the servers may have between them. 0 for a quarter of the machine's. */
    private readonly memoryBytes = 0,
  ) {}

  get all(): ServerSupervisor[] {
    return [...this.supervisors.values()];
  }

  /** Runs a read on the spec's server, and once more on a new process if the server dies or is stopped under it. */
  async read<T>(
    spec: LaunchSpec,
    since: number,
    caller: Caller,
    task: (synced: SyncedServer, supervisor: ServerSupervisor) => Promise<T>,
  ): Promise<T> {
    const attempt = async () => {
      if (!this.supervisors.get(spec.key)?.live) await this.makeRoom(since);
      const supervisor = this.supervisorOf(spec);
      supervisor.clients.add(caller.client);
      caller.describe(() => supervisor.activity);
      return supervisor.use(since, caller.signal, async (synced) => {
        for (const [file, text] of Object.entries(spec.shownFiles ?? {})) synced.toShow.set(file, text);
        await synced.serve(spec, caller.signal);
        return task(synced, supervisor);
      });
    };
    return attempt().catch((error: unknown) => (isKind(error, "crashed") ? attempt() : Promise.reject(error)));
  }

  /** Those that serve files in one of the folders. */
  serving(folders: string[], name: string | undefined): ServerSupervisor[] {
    const overlaps = ({ roots, spec }: ServerSupervisor, folder: string) =>
      isInside(spec.scope.root, folder) && roots.some((root) => isInside(folder, root) || isInside(root, folder));
    const innermost = (folder: string) =>
      Math.max(
        0,
        ...this.all.filter(({ spec }) => isInside(spec.scope.root, folder)).map(({ spec }) => spec.scope.root.length),
      );
    return this.all.filter(
      (one) =>
        (!name || one.spec.name === name) &&
        folders.some((folder) => overlaps(one, folder) && one.spec.scope.root.length === innermost(folder)),
    );
  }

  async remove(supervisor: ServerSupervisor, reason: string): Promise<void> {
    if (!supervisor.removed) this.supervisors.delete(supervisor.spec.key);
    supervisor.removed = true;
    await supervisor.stop(reason);
  }

  async evict(usedBefore: number): Promise<void> {
    await Promise.all(
      this.all
        .filter((supervisor) => !supervisor.inUse && supervisor.lastUse < usedBefore)
        .map((supervisor) => this.remove(supervisor, "idle")),
    );
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all(this.all.map((supervisor) => this.remove(supervisor, "the broker stops")));
  }

  private supervisorOf(spec: LaunchSpec): ServerSupervisor {
    if (this.closed) throw new HspError("The broker is stopping. Call again.", "crashed");
    const supervisor = remember(this.supervisors, spec.key, () => new ServerSupervisor(spec, this.scopes, this.log));
    // A new process gets the environment of the agent that needs it.
    supervisor.spec = spec;
    supervisor.lastUse = now();
    return supervisor;
  }

  /** Before a start. The tree whose servers take the most gives way first, but never with one that the running call has used. */
  private async makeRoom(since: number): Promise<void> {
    const live = this.all.filter((one) => one.live).sort((a, b) => a.lastUse - b.lastUse);
    const sizes = live.length > 0 ? await residentBytesOf(live.map(({ pid }) => pid)) : [];
    const bytesOf = (some: ServerSupervisor[]) =>
      some.reduce((sum, one) => sum + (one.removed ? 0 : sizes[live.indexOf(one)] || ASSUMED_BYTES), 0);
    const inTreeOf = ({ spec }: ServerSupervisor) =>
      bytesOf(live.filter((one) => one.spec.scope.root === spec.scope.root));
    const machine = Math.min(totalmem(), process.constrainedMemory() || totalmem());
    while (bytesOf(live) > (this.memoryBytes || machine / 4)) {
      const spare = live.filter((one) => !one.removed && !one.inUse && one.lastUse < since);
      const [first] = spare.sort((a, b) => inTreeOf(b) - inTreeOf(a));
      if (!first) break;
      void this.remove(first, "the servers take too much memory");
    }
    if (bytesOf(live) > Math.max(this.memoryBytes, machine * 0.75))
      throw new HspError("The servers that are at work leave no memory for another. Ask about fewer projects at once.");
  }
}
