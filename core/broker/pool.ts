import { HspError, isKind } from "../model/errors.ts";
import type { LaunchSpec } from "../model/launch.ts";
import { remember } from "../model/lists.ts";
import { isInside } from "../model/paths.ts";
import type { Caller } from "./handlers.ts";
import type { Log } from "./log.ts";
import type { Scopes } from "./scopes.ts";
import { ServerSupervisor } from "./server-supervisor.ts";
import type { SyncedServer } from "./synced-server.ts";

const MAX_LIVE_SERVERS = 12;

/** The servers that agents share, one for each launch spec. */
export class Pool {
  private readonly supervisors = new Map<string, ServerSupervisor>();
  private closed = false;

  constructor(
    private readonly scopes: Scopes,
    private readonly log: Log,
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
    const attempt = () => {
      const supervisor = this.supervisorOf(spec);
      supervisor.clients.add(caller.client);
      caller.describe(() => supervisor.activity);
      return supervisor.use(since, caller.signal, (synced) => {
        for (const [file, text] of Object.entries(spec.shownFiles ?? {})) synced.toShow.set(file, text);
        return task(synced, supervisor);
      });
    };
    return attempt().catch((error: unknown) => (isKind(error, "crashed") ? attempt() : Promise.reject(error)));
  }

  /** Those that serve files in one of the folders. */
  serving(folders: string[], name: string | undefined): ServerSupervisor[] {
    const overlaps = ({ root, scope }: LaunchSpec, folder: string) =>
      isInside(scope.root, folder) && (isInside(folder, root) || isInside(root, folder));
    const innermost = (folder: string) =>
      Math.max(
        0,
        ...this.all.filter(({ spec }) => isInside(spec.scope.root, folder)).map(({ spec }) => spec.scope.root.length),
      );
    return this.all.filter(
      ({ spec }) =>
        (!name || spec.name === name) &&
        folders.some((folder) => overlaps(spec, folder) && spec.scope.root.length === innermost(folder)),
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
    supervisor.lastUse = Date.now();
    const live = this.all.filter((other) => other.live && other !== supervisor);
    const spare = live.filter((other) => !other.inUse).sort((a, b) => a.lastUse - b.lastUse);
    for (const other of spare.slice(0, Math.max(0, live.length + 1 - MAX_LIVE_SERVERS)))
      void this.remove(other, "too many servers are live");
    return supervisor;
  }
}
