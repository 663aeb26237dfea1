import type { WorkspaceEdit } from "vscode-languageserver-protocol";
import type { Place, ServerPlace } from "../model/place.ts";
import type { Answer, AskOptions, Query } from "../model/query.ts";

export interface Servers {
  /** Requests whose result is locations. `locate` throws when no server answers. */
  locate(method: string, query: Query): Promise<ServerPlace[]>;
  locateAll(method: string, queries: Query[], options?: AskOptions): Promise<Answer<ServerPlace[]>[]>;
  /** Collects places that servers gave. One whose range holds a word covers that word. */
  places(given?: ServerPlace[]): Places;
  /** The path of a URI that a server gave when asked about `origin`. */
  pathOf(uri: string, origin: string): string;
  /** The names of the installed servers in a file's chain, in order for the method, and of those that only add diagnostics. */
  of(file: string, method?: string): Promise<{ chain: string[]; linters: string[] }>;
  /** The files in groups that the same servers answer for. */
  batches(files: string[]): Promise<{ files: string[]; isRunning(): Promise<boolean> }[]>;
  /** Whether opening the file is slow for its server, so that it should not be opened just for a label. */
  isCostly(file: string): Promise<boolean>;
  /** One line on what `hsp trust` would add for the file, if anything. It starts nothing. */
  heldBack(file: string): Promise<string | undefined>;
  /** Runs a server's command, and returns the edits that it asked for without applying them. */
  commandEdits(server: string, command: Query): Promise<WorkspaceEdit[]>;
  /** These three answer in lines of text. `describe` starts nothing; with `traffic` it gives the recent requests. */
  describe(options?: { traffic?: boolean }): Promise<string[]>;
  warm(folder: string, server?: string): Promise<string[]>;
  stop(options: { under: string[]; server?: string; restart?: boolean }): Promise<string[]>;
}

export interface Places {
  readonly all: ServerPlace[];
  /** The workspace's before the libraries'. */
  readonly sorted: ServerPlace[];
  add(places: ServerPlace[]): void;
  covers(place: Place): boolean;
}
