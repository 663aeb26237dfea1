import { LRUCache } from "lru-cache";
import type { BrokerClient } from "../broker/client.ts";
import type { Environment } from "../config/environment.ts";
import type { Installation } from "../config/installation.ts";
import type { Layer } from "../config/layers.ts";
import { RouteTable } from "../routing/table.ts";
import type { Handles } from "./handles.ts";
import { SourceCache } from "./sources.ts";
import { Syntax } from "./syntax.ts";

export interface Setup {
  installation: Installation;
  environment: Environment;
  layers: Layer[];
  broker: BrokerClient;
}

/** One agent. Several may share a connection, and then share its handles. */
export interface Agent {
  id: string;
  /** The folders that it works in. Paths are shown relative to the first. */
  roots: string[];
  /** Roots that it added, by lsp_session or by naming a file outside the others. */
  added: string[];
  handles: Handles;
  /** The handles in its last answer. */
  lastRows: number[];
}

/** What the calls of one client process share: the routes, the way to the broker, and caches. */
export class Workspace {
  readonly table: RouteTable;
  readonly sources = new SourceCache();
  readonly syntax: Syntax;
  /** Of several copies of a server on PATH, the one that started: from the first copy's key to its key. */
  readonly workingCopies = new LRUCache<string, string>({ max: 500 });
  /** For a library file, the project file that led to it. That file's servers answer for it. */
  readonly origins = new LRUCache<string, string>({ max: 5000 });

  constructor(readonly setup: Setup) {
    this.table = new RouteTable(setup.layers);
    this.syntax = new Syntax(setup.installation);
  }
}
