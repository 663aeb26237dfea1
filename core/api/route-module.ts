import type { Diagnostic, TextEdit } from "vscode-languageserver-protocol";
import type { Node } from "web-tree-sitter";
import type { Move } from "../model/moves.ts";
import type { Place } from "../model/place.ts";
import type { Source } from "../model/source.ts";
import type { Span } from "../model/splices.ts";
import type { Declared } from "../model/symbols.ts";
import type { Doubt } from "./edits.ts";
import type { EntryPoint, ImportReader } from "./imports.ts";
import type { ServerEntry, Variables } from "./manifest.ts";
import type { ModuleSystem } from "./modules.ts";
import type { Account } from "./references.ts";

/** What a manifest's data cannot say. `Ctx` is the call's `Context`. */
export interface RouteRules<Ctx = unknown> {
  /** Runs once per call and project, so it must be quick. */
  configure?(project: Project, variant?: string): Configuration | Promise<Configuration>;
  /** Names the build, such as a set of tags, that has a file which the default one leaves out. It must be quick. */
  variantOf?(file: string): string | undefined;
  /** Gets a file's diagnostics from a server that offers them outside the protocol. Nothing for any other server. */
  diagnostics?(server: string): DiagnosticsRequest | undefined;
  /** Why an identifier cannot be the symbol's new name, as in "is a keyword". Nothing if it can. */
  refusesName?(newName: string, symbol: { name: string; kind: string }): string | undefined;
  /** Whether two declarations in one scope can bear one name, as a C function and a struct can. */
  sharesName?(one: Declared, other: Declared, ctx: Ctx): boolean;
  /** Corrects the text of one edit in a server's rename. */
  renamedText?(text: string, name: string, newName: string): string;
  /** Rules on spellings by syntax, before a server is asked about each. */
  screen?(account: Account, ctx: Ctx): void | Promise<void>;
  /** Rules on what the language links by name, once the spellings are bound. Runs again after it adds a declaration. */
  link?(account: Account, ctx: Ctx): void | Promise<void>;
  /** Globs of other kinds of file in which `screen` and `link` want to see spellings, as strings. */
  linkedFiles?: string[];
  /** Calls can name a parameter, so its spellings are looked for outside its function too. */
  namedArguments?: boolean;
  /** The chain's next server may bind what the first leaves unbound. */
  asksNextServer?: boolean;
  /** Whether a name in a string is a use of a variable, given its line on either side. One that a rename leaves is unresolved. */
  isInterpolated?(before: string, after: string): boolean;
  /** Reads imports among a checkout's files of all kinds. It sees every file, so it must be quick. */
  imports?(checkout: { root: string; files: string[] }, ctx: Ctx): ImportReader;
  /** The entry points that the projects among those files declare. */
  entries?(checkout: { root: string; files: string[] }, ctx: Ctx): EntryPoint[] | Promise<EntryPoint[]>;
  /** Rewrites imports for a move. Without it the server is asked about each move alone. */
  move?(request: MoveRequest, ctx: Ctx): Promise<Rewrite>;
  /** Reads and rewrites the declarations and imports of a file and its neighbours, to move or delete symbols. */
  modules?(file: string, ctx: Ctx): ModuleSystem;
  /** The files that must move along with one, such as its type declarations. */
  companions?(move: Move): Move[];
  /** The code in a file with no grammar, with all else blanked, under a path whose route can read it. */
  scriptsOf?(source: Source): Source;
  /** Whether other files can use what this text declares without importing it. */
  isGlobal?(file: string, text: string): boolean;
  /** Texts of the file, line for line, in which the branches around these lines are on although the build leaves them out. */
  withInactiveCode?(source: Source, lines: number[]): string[];
  /** The event handler in such a file that is only the name which ends there, and how many arguments it gets if known. */
  handlerAt?(source: Source, name: Span): (Span & { passes?: number }) | undefined;
  /** Servers that cannot follow an import to a file which is open but not on disk. */
  blindToNewFiles?: string[];
  /** Its servers cannot follow an import into a folder that is not on disk, so such an edit is checked once it is written. */
  blindToNewFolders?: boolean;
  /** What a code action's new text for a file may break that no compiler sees. */
  fixDoubts?(file: string, after: string, ctx: Ctx): Promise<Doubt[]>;
  /** Whether a code action's command does nothing but send edits, so that a preview may run it. */
  onlyEdits?(command: string, kind: string): boolean;
}

export interface MoveRequest {
  /** Files and folders, none inside another. */
  moves: Move[];
  /** The route's files that move, and those that may import one that does. */
  files: string[];
  projectOf(file: string): Promise<Project>;
  source(file: string): Source;
  /** Reads a file's syntax tree, which lives only while `read` runs. */
  parse<T>(file: string, read: (root: Node) => T): Promise<T>;
  /** The server's edits for one move, as if it were the only one. */
  ask(move: Move): Promise<Map<string, TextEdit[]>>;
}

export interface Rewrite {
  /** By the path that each file has before the move. */
  edits: Map<string, TextEdit[]>;
  /** Empty files to make, by their paths after the move. */
  created?: string[];
  /** Imports that cannot be rewritten. */
  broken?: Place[];
  /**
   * Paths that lead to their target afterwards with no edit of their own. One that does so `bySetting`, through an
   * edited settings file, cannot be tried, since servers read those from disk.
   */
  followed?: (Place & { length: number; bySetting?: boolean })[];
  /** Other places that the move may break. */
  doubts?: Doubt[];
  /** How strings and documents spell what is moved, besides its file name, and if known how they must. */
  spellings?: (string | { from: string; to: string })[];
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
  /** Works a value out once in a call, for all of its projects. */
  once<T>(key: string, make: () => T): T;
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
