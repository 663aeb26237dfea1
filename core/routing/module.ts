import type { Diagnostic } from "vscode-languageserver-protocol";
import type { Variables } from "../config/environment.ts";
import type { ServerEntry } from "./route.ts";

/** What a manifest's data cannot say. The default export of a module beside the manifest, with the same name. */
export interface RouteModule {
  /** Runs once per call and project, so it must be quick. */
  configure?(project: Project): Configuration | Promise<Configuration>;
  /** Gets a file's diagnostics from a server that offers them outside the protocol. Nothing for any other server. */
  diagnostics?(server: string): DiagnosticsRequest | undefined;
}

export interface Project {
  /** Where the servers start. */
  root: string;
  /** The nearest folder with one of the route's markers. */
  nearest: string;
  /** The repository, or the outermost folder that counts. */
  boundary: string;
  /** A private folder for this route and root. It may not exist yet. */
  cache: string;
  trusted: boolean;
  env: Variables;
  /** The route's files under the root that are not ignored. */
  files(): Promise<string[]>;
}

export interface Configuration {
  /** Laid over the manifest's servers. `args` are appended to the command, and `restartOn` to the manifest's. */
  servers?: Record<string, Partial<ServerEntry> & { args?: string[] }>;
  chain?: string[];
  prefer?: Record<string, string>;
  /** The interpreter or build configuration in use, for status and set-up warnings. */
  environment?: string;
  /** By server and method: why that server's answers cannot be taken as complete in this project. */
  caveats?: Record<string, Record<string, string>>;
}

export interface DiagnosticsRequest {
  method: string;
  /** The parameters of each request that one file needs. */
  params(uri: string): object[];
  read(results: unknown[]): Diagnostic[];
}
