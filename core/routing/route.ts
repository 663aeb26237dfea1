import type { Diagnostic } from "vscode-languageserver-protocol";
import type { Variables } from "../config/environment.ts";
import type { Quirks } from "../model/launch.ts";
import type { Words } from "../model/words.ts";

/** A manifest after its layers are merged. schemas/route.schema.json describes each key. */
export interface Manifest {
  schemaVersion: 1;
  language: string;
  files: Record<string, string>;
  kind?: "code" | "data";
  markers?: string[];
  needsMarker?: boolean;
  root?: "nearest" | "outermost" | "repository";
  priority?: number;
  disabled?: boolean;
  related?: string[];
  wordCharacters?: string;
  overrides?: boolean;
  libraries?: { folders?: string[]; markers?: string[] };
  localBins?: string[];
  buildOutput?: string;
  missingImports?: string[];
  warmup?: { globs?: string[]; onStart?: boolean };
  grammar?: Grammar;
  chain: string[];
  linters?: string[];
  prefer?: Record<string, string>;
  servers: Record<string, ServerEntry>;
}

export interface Grammar {
  name: string;
  byLanguage?: Record<string, string>;
  imports?: string[];
  exportLists?: string[];
}

export interface ServerEntry extends Quirks {
  command: string[];
  bundled?: string[];
  disabled?: boolean;
  install?: { hint: string; run?: string[] };
  versionArgs?: string[];
  when?: { file: string; contains?: string }[];
  runsProjectCode?: boolean;
  env?: Record<string, string>;
  keyEnv?: string[];
}

export interface Route extends Manifest {
  id: string;
  languageOf(file: string): string | undefined;
  words: Words;
  module(): Promise<RouteModule>;
}

/** What a manifest's data cannot say. The default export of a module beside the manifest, with the same name. */
export interface RouteModule {
  /** Runs once per call and project, so it must be quick. */
  configure?(project: Project): Configuration | Promise<Configuration>;
  /** Gets a file's diagnostics from a server that offers them outside the protocol. Nothing for any other server. */
  diagnostics?(server: string): ((file: ServedFile) => Promise<Diagnostic[]>) | undefined;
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

export interface ServedFile {
  path: string;
  uri: string;
  /** Sends a request to the server with the file open. */
  request<T>(method: string, params: object): Promise<T>;
}
