import path from "node:path";
import type { Context } from "../api/context.ts";
import type { Proposal } from "../api/edits.ts";
import type { StageEvent } from "../api/hooks.ts";
import type { Route } from "../api/route.ts";
import type { Method, Params, Patience, Result } from "../broker/protocol.ts";
import { whyUntrusted } from "../config/trust.ts";
import type { Caveat } from "../model/caveats.ts";
import { HspError, isKind, type Problem } from "../model/errors.ts";
import { remember, uniqueBy } from "../model/lists.ts";
import { isInside, relativeTo } from "../model/paths.ts";
import type { Scope } from "../model/scope.ts";
import type { Source } from "../model/source.ts";
import { now } from "../model/waiting.ts";
import { Words } from "../model/words.ts";
import { stampOf, statOf } from "../os/disk.ts";
import type { Chain } from "../routing/chain.ts";
import { Router } from "../routing/router.ts";
import type { RouteTable } from "../routing/table.ts";
import type { Reading } from "./source-cache.ts";
import type { Agent, SharedState, ToolRequest } from "./workspace.ts";

/** Stands in an answer's `server` when none was there to ask. */
export const SYNTACTIC = "tree-sitter";

const PLAIN_WORDS = new Words();

export interface CallOptions {
  signal: AbortSignal;
  onProgress?(message: string): void;
}

/** One tool call. It reads each file once, and gathers who answered and what was left unfinished. */
export class ToolCall {
  readonly since = now();
  readonly router: Router;
  readonly signal: AbortSignal;
  /** Reasons why the answer is not the whole answer. */
  caveats: Caveat[] = [];
  readonly notes = new Set<string>();
  /** Those notes that are about the set-up, which an agent needs to read only once. */
  readonly setupNotes = new Set<string>();
  /** By method, the servers that answered it. */
  readonly answered = new Map<string, Set<string>>();
  /** The handles that the answer shows. */
  readonly rows: number[] = [];
  /** The LSP method whose servers the answer's first line credits. */
  headline: string | undefined;
  /** Files that the agent named, or that git is known not to ignore. Their text may be shown. */
  readonly showable = new Set<string>();
  exitStatus = 0;
  /** Set for a read, which answers with what it has once its time is up. */
  patience: Patience | undefined;
  /** The tool that runs, and its arguments. */
  tool: ToolRequest | undefined;
  /** Set while a stage is revalidated: takes what the tool proposes, in place of staging it. */
  onProposals: ((proposals: Proposal[]) => void) | undefined;
  private ownContext: Context | undefined;
  private readonly began = Date.now();
  private readonly readings = new Map<string, Reading>();
  private readonly results = new Map<string, unknown>();
  private readonly scopesByAdded = new Map<number, Scope[]>();
  private readonly chains = new Map<string, Promise<Chain>>();

  constructor(
    readonly workspace: Workspace,
    readonly agent: Agent,
    private readonly options: CallOptions,
  ) {
    this.signal = options.signal;
    agent.added = agent.added.filter(statOf);
    const { environment, installation, projects } = workspace.setup;
    this.router = new Router({
      codeMarkers: () => workspace.table.codeMarkers,
      setupOf: (boundary) => projects.at(boundary),
      tableOf: (layers) => workspace.tables.of(layers),
      environment,
      installation,
      workspaces: this.roots,
      folders: workspace.folders,
      once: (key, make) => this.once(`project ${key}`, make),
      listFiles: (scope, under, globs) => this.broker("files/list", { scope, under, globs, since: this.since }),
    });
  }

  get root(): string {
    return this.agent.roots[0] ?? process.cwd();
  }

  /** The routes of the project that the agent works in. */
  get table(): RouteTable {
    return this.router.tableOf(this.root);
  }

  /** The config files and manifests that were left out of those routes, and why. */
  get problems(): Problem[] {
    return [...this.router.setupOf(this.root).problems, ...this.table.problems];
  }

  /** Whether any answer in this call came from syntax alone. Such answers match by name, and must never feed an edit. */
  get isSyntactic(): boolean {
    return [...this.answered.values()].some((servers) => servers.has(SYNTACTIC));
  }

  get roots(): string[] {
    return [...this.agent.roots, ...this.agent.added];
  }

  /** The trees that a name with no file is looked for in. */
  get scopes(): Scope[] {
    const find = () => [...new Set(this.roots.map((root) => this.router.scopeOf(root)))];
    return remember(this.scopesByAdded, this.agent.added.length, find);
  }

  /** For requests that are safe to repeat. */
  broker<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    return this.workspace.setup.broker.read(method, params, {
      signal: this.signal,
      onActivity: this.options.onProgress,
    });
  }

  /** Whether a read's time is up. Since the caller then leaves work undone, asking marks the answer. */
  stopsEarly(): boolean {
    const isLate = this.patience !== undefined && now() > this.patience.from + this.patience.ms;
    if (isLate) this.incomplete({ kind: "unfinished" });
    return isLate;
  }

  incomplete(...caveats: Caveat[]): void {
    this.caveats = uniqueBy([...this.caveats, ...caveats], (one) => JSON.stringify(one));
  }

  /** A call sees the files as they were when it began, so seeing them anew takes another. */
  later(): ToolCall {
    return Object.assign(new ToolCall(this.workspace, this.agent, this.options), {
      showable: this.showable,
      patience: this.patience,
    });
  }

  /** What a tool, a hook or a route's module is given for this call. */
  get context(): Context {
    this.ownContext ??= this.workspace.plugins.contextOf(this);
    return this.ownContext;
  }

  /** Whether a route claims the file as code, rather than as markup or configuration. */
  isCode(file: string): boolean {
    const route = this.router.routeOf(file);
    return route !== undefined && route.kind !== "data";
  }

  /** Whether the file may be shown even if git ignores it. An explicit server takes files of any kind, so it proves nothing. */
  isSource(file: string): boolean {
    return this.isCode(file) && this.router.routeOf(file)?.languageOf(file) !== undefined;
  }

  credit(method: string, server: string): void {
    remember(this.answered, method, () => new Set()).add(server);
  }

  /** Relative to the workspace within its repository, and absolute elsewhere. */
  display(file: string): string {
    return isInside(this.router.scopeOf(this.root).root, file) ? relativeTo(this.root, file) || "." : file;
  }

  source(file: string): Source {
    return this.reading(file).source;
  }

  /** Nothing for a file that is gone, binary, too large, or ignored and not source. */
  readable(file: string): Source | undefined {
    try {
      return this.source(file);
    } catch (error) {
      if (isKind(error, "failed")) return undefined;
      throw error;
    }
  }

  isGone(file: string): boolean {
    return path.isAbsolute(file) && !statOf(file);
  }

  hasRead(file: string): boolean {
    return this.readings.has(file);
  }

  /** Values worked out from a file's text, kept across calls for as long as the text stays. */
  derived<T>(file: string): Map<string, T> {
    return this.reading(file).derived as Map<string, T>;
  }

  /** Works a value out once in this call. For what depends on more than one file's text. */
  once<T>(key: string, make: () => T): T {
    return remember(this.results, key, make) as T;
  }

  wordsOf(file: string): Words {
    return this.router.routeOf(file)?.words ?? PLAIN_WORDS;
  }

  routeOf(file: string): Route {
    const route = this.router.routeOf(file) ?? this.router.routeOf(this.originOf(file));
    this.noteUntrusted(this.router.withheldFor(file), path.dirname(file));
    if (route) return route;
    const kind = path.extname(file) ? `${path.extname(file)} files` : "files of that name";
    throw new HspError(
      `${this.display(file)}: no route is configured for ${kind}. Use a text search, or add a route manifest or LSP_SERVERS.`,
      "unavailable",
    );
  }

  noteSetup(text: string): void {
    for (const notes of [this.notes, this.setupNotes]) notes.add(text);
  }

  /** Says that a file of the project's would have changed the answer. */
  noteUntrusted(file: string | undefined, project: string): void {
    if (!file) return;
    const why = whyUntrusted(this.router.setupOf(project).trust);
    this.noteSetup(`${this.display(file)} was not used, since ${why}. The user can allow it with \`hsp trust\`.`);
  }

  chainOf(file: string): Promise<Chain> {
    return remember(this.chains, file, async () => this.router.chainOf(this.originOf(file), this.routeOf(file)));
  }

  /** The tree whose servers answer for the file. */
  scopeOf(file: string): Scope {
    return this.router.scopeOf(path.dirname(this.originOf(file)));
  }

  /** Whether the file is installed code, or lies outside the trees that the agent works in. */
  isLibrary(file: string): boolean {
    const scope = this.scopes.find(({ root }) => isInside(root, file));
    return !scope || this.router.isInLibrary(scope, this.hasRead(file) ? path.dirname(file) : file);
  }

  /** A source file that changed after the call began, so that the servers and the answer may have seen different texts. */
  fileThatMoved(): string | undefined {
    const ended = Date.now();
    // Servers unpack library files as they first need them.
    const moved = ([file, { stamp, changedAt }]: [string, Reading]) =>
      (changedAt > this.began + 1 && changedAt <= ended + 1 && !this.isLibrary(file)) ||
      stampOf(statOf(file)) !== stamp;
    // A log that spells the name may grow all the time, and no server reads it.
    return [...this.readings].find((reading) => this.router.routeOf(reading[0]) && moved(reading))?.[0];
  }

  private originOf(file: string): string {
    const origin = this.workspace.origins.get(file);
    return origin && this.isLibrary(file) ? origin : file;
  }

  private reading(file: string): Reading {
    return this.readings.get(file) ?? this.read(file);
  }

  /** Such a file may hold secrets. Every text in an answer is read here, so no tool or server can lead to it. */
  private isWithheld(file: string): boolean {
    if (this.showable.has(file) || this.isSource(file) || this.isLibrary(file) || !statOf(file)) return false;
    const { layers } = this.router.setupOf(this.scopeOf(file).root);
    if (layers.some(({ queries }) => queries.some((query) => query.file === file))) return false;
    const repository = this.router.repositoryOf(path.dirname(file));
    return !repository.git || repository.ignores(file);
  }

  private read(file: string): Reading {
    if (this.isWithheld(file))
      throw new HspError(
        `${this.display(file)} is not read, since it is not source and git may ignore it. Name it as file_path.`,
      );
    try {
      return remember(this.readings, file, () => this.workspace.sources.read(file));
    } catch (error) {
      throw error instanceof HspError ? new HspError(error.message.replace(file, () => this.display(file))) : error;
    }
  }
}

/** The engine's way to the tools and hooks above it. */
export interface Plugins {
  contextOf(call: ToolCall): Context;
  toolNames(call: ToolCall): Promise<string[]>;
  runTool(call: ToolCall, request: ToolRequest): Promise<unknown>;
  /** Returns why the edit may not be written, if a hook denies it. */
  tellHooks(call: ToolCall, event: StageEvent): Promise<string | undefined>;
}

export type Workspace = SharedState & { plugins: Plugins };
