import type { Caveat } from "../model/caveats.ts";
import type { ErrorKind, HspError } from "../model/errors.ts";
import type { Place, ServerPlace } from "../model/place.ts";
import type { Answer, AskOptions, Overlay, Query } from "../model/query.ts";
import type { Source } from "../model/source.ts";
import type { CodeSymbol, Declared } from "../model/symbols.ts";
import type { Edits } from "./edits.ts";
import type { Files, Search, Selection } from "./files.ts";
import type { FileReport, Impact } from "./impact.ts";
import type { ReferenceOptions, References } from "./references.ts";
import type { Route } from "./route.ts";
import type { Servers } from "./servers.ts";
import type { Rows, Symbols, Syntax, TargetArguments } from "./symbols.ts";
import type { System } from "./system.ts";

/**
 * What a tool receives. Everything arrives here, since a project's tool cannot import HSP. Lines and columns count
 * from 0, and paths are absolute and real.
 */
export interface Context {
  /** The workspace's path. */
  readonly root: string;
  readonly agent: { readonly id: string; readonly pid?: number };
  readonly signal: AbortSignal;

  /** The one symbol that a target means, or an error that lists the candidates. `fits` rules some out. */
  symbol(target: TargetArguments, fits?: (symbol: CodeSymbol) => boolean): Promise<CodeSymbol>;
  /** The symbol whose name is at the place. */
  symbolAt(place: Place): Promise<CodeSymbol>;
  /** A source file, from an absolute path, a relative path or a unique ending. */
  file(path: string): Promise<string>;
  /** The files that a comma list of files and folders, and one of globs, select. */
  select(paths: string | undefined, globs: string | undefined): Promise<Selection>;
  /** Throws if the file is gone, binary or too large. */
  source(file: string): Source;

  references(symbol: CodeSymbol, options?: ReferenceOptions): Promise<References>;
  /** Where the name at each place is declared. Empty where no server can bind it. */
  definitions(places: Place[]): Promise<Answer<ServerPlace[]>[]>;
  /** A file's declarations in source order, parents before their children. */
  outline(file: string): Promise<Declared[]>;
  /** The files' diagnostics for their text on disk, or under an overlay of other texts. `linters` may list the files to lint. */
  diagnose(files: string[], overlay?: Overlay, options?: { linters?: boolean | string[] }): Promise<FileReport[]>;

  /** One LSP request, along the file's chain, once the server is ready and has seen every change. */
  ask<T>(method: string, query: Query, options?: AskOptions): Promise<{ value: T; server: string }>;
  /** Many, in one batch for each server. One that fails costs the others nothing. */
  askAll<T>(method: string, queries: Query[], options?: AskOptions): Promise<Answer<T>[]>;
  /** A query about a position, and one about a whole file. `more` is added to its parameters. */
  at(place: Place, more?: object): Query;
  about(file: string, more?: object): Query;

  /** `shop/cart.py` */
  display(file: string): string;
  /** `shop/cart.py:L12` */
  where(place: Pick<Place, "path" | "line">): string;
  /** The place's source line, cut if it is long. */
  excerpt(place: Place): string;
  /** A handle, the symbol's description and its source line. */
  symbolRow(symbol: CodeSymbol): string;
  handleOf(symbol: CodeSymbol): string;

  /** Adds an `incomplete:` line. */
  incomplete(reason: string | Caveat): void;
  isIncomplete(): boolean;
  /** Whether an answer in this call came from syntax alone. Those match by name, and must not feed an edit. */
  isSyntactic(): boolean;
  /** Whether a read has used up its time and should answer with what it has. If so the answer is marked. */
  stopsEarly(): boolean;
  note(text: string, options?: { once?: boolean }): void;
  /** Names the LSP method whose servers the first line credits. */
  headline(method: string): void;
  exitStatus(status: number): void;
  /** An error to throw. Its message should give the cause and the next step. */
  error(message: string, kind?: ErrorKind): HspError;

  readonly files: Files;
  readonly search: Search;
  readonly syntax: Syntax;
  readonly symbols: Symbols;
  readonly rows: Rows;
  readonly impact: Impact;
  readonly edits: Edits;
  readonly servers: Servers;
  readonly system: System;
  /** What is loaded, and the files that failed to. */
  registry(): Promise<{ tools: string[]; routes: Route[]; problems: { file: string; message: string }[] }>;
}
