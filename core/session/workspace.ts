import path from "node:path";
import { LRUCache } from "lru-cache";
import type { BrokerClient } from "../broker/client.ts";
import type { Environment } from "../config/environment.ts";
import type { Installation } from "../config/installation.ts";
import type { Projects } from "../config/projects.ts";
import { FolderCache } from "../os/project-roots.ts";
import type { RouteTable } from "../routing/table.ts";
import type { Handles } from "./handles.ts";
import { RouteTables } from "./route-tables.ts";
import { SourceCache } from "./source-cache.ts";
import { SyntaxTrees } from "./syntax-trees.ts";

export interface Setup {
  installation: Installation;
  environment: Environment;
  projects: Pick<Projects, "at" | "grants">;
  broker: BrokerClient;
}

export interface ToolRequest {
  name: string;
  args: Record<string, unknown>;
}

/** One agent. Several may share a connection, and then share its handles. */
export interface Agent {
  id: string;
  /** A process that lasts as long as the agent does. When it ends, the agent's ticket on the bus lapses. */
  pid?: number;
  /** The folders that it works in. Paths are shown relative to the first. */
  roots: string[];
  /** Roots that it added, by lsp_session or by naming a file outside the others. */
  added: string[];
  handles: Handles;
  /** The handles in its last answer. */
  lastRows: number[];
  /** The notes about the set-up that it has read. */
  told?: string[];
}

/** What the calls of one client process share: the routes, the way to the broker, and caches. */
export class SharedState {
  readonly tables: RouteTables;
  readonly sources = new SourceCache();
  readonly folders = new FolderCache();
  readonly syntax: SyntaxTrees;
  /** Of several copies of a server on PATH, the one that started: from the first copy's key to its key. */
  readonly workingCopies = new LRUCache<string, string>({ max: 500 });
  /** For a library file, the project file that led to it. That file's servers answer for it. */
  readonly origins = new LRUCache<string, string>({ max: 5000 });

  constructor(readonly setup: Setup) {
    this.tables = new RouteTables(setup.installation, setup.environment);
    this.syntax = new SyntaxTrees(setup.installation);
  }

  /** The routes that apply outside any project. `ToolCall.table` has a project's own too. */
  get table(): RouteTable {
    const { projects, environment } = this.setup;
    return this.tables.of(projects.at(path.parse(environment.folders.config).root).layers);
  }
}
