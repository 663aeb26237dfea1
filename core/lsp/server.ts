import { resolve } from "node:path";
import pMap from "p-map";
import type {
  ApplyWorkspaceEditParams,
  ConfigurationParams,
  InitializeResult,
  LogMessageParams,
  PublishDiagnosticsParams,
  RegistrationParams,
  UnregistrationParams,
  WorkspaceEdit,
} from "vscode-languageserver-protocol";
import type { Verdict } from "../api/impact.ts";
import type { Caveat } from "../model/caveats.ts";
import { HspError, isKind } from "../model/errors.ts";
import type { LaunchSpec } from "../model/launch.ts";
import { uniqueBy } from "../model/lists.ts";
import { fromUri } from "../model/paths.ts";
import type { Query } from "../model/query.ts";
import { abortable } from "../model/waiting.ts";
import { announce, isParsed, reload } from "./announce.ts";
import { Capabilities } from "./capabilities.ts";
import { Channel, type Response } from "./channel.ts";
import { Diagnostics } from "./diagnostics.ts";
import { Documents } from "./documents.ts";
import { initializeParams, valueAt, workspaceFolder } from "./handshake.ts";
import { KeptAnswers } from "./kept-answers.ts";
import { isUnpacked, requestWithLibraries } from "./library-files.ts";
import { type ProgressParams, Readiness, type StatusParams } from "./readiness.ts";
import { COMMAND_EDITS, DIAGNOSTICS, type FileChange, type Outcome, type Reply } from "./replies.ts";
import { timeoutMs } from "./timeouts.ts";

const REQUESTS_IN_FLIGHT = 16;
const MAX_ATTEMPTS = 20;
const DEFINITION = "textDocument/definition";
const ALWAYS_KEPT = [DEFINITION, "textDocument/documentSymbol"];

/** A read that may run out of time. Once it is slow, all its answers are kept for the call that goes on with it. */
type LimitedRead = { soFar: Outcome[]; isSlow(): boolean };

/** One running language server. Every query passes the same gate: its file is open and current, and the server is ready. */
export class LanguageServer {
  readonly channel: Channel;
  readonly capabilities: Capabilities;
  readonly readiness: Readiness;
  readonly documents: Documents;
  private readonly diagnostics: Diagnostics;
  private readonly answers = new KeptAnswers();
  private readonly pendingDefinitions = new Set<Promise<unknown>>();
  private initialized = false;
  /** While a command runs for its edits, those that the server has sent. */
  private captured: WorkspaceEdit[] | undefined;

  constructor(readonly spec: LaunchSpec) {
    this.channel = new Channel(spec);
    this.channel.roots.set(spec.root, spec.settings);
    this.capabilities = new Capabilities(spec);
    this.readiness = new Readiness(this.channel);
    this.documents = new Documents(this.channel, this.capabilities);
    this.diagnostics = new Diagnostics(this.channel, this.documents, this.capabilities, this.readiness);
    this.channel.listen(
      (method, params) => this.onRequest(method, params),
      (method, params) => this.onNotification(method, params),
    );
  }

  async initialize(): Promise<void> {
    const { channel, spec } = this;
    const response = await channel.request<InitializeResult>(
      "initialize",
      initializeParams(spec),
      channel.alive,
      timeoutMs(spec, "start"),
    );
    if (response.state !== "answered")
      throw new HspError(
        `${spec.name} refused to initialize: ${"reason" in response ? response.reason : response.state}`,
      );
    this.capabilities.advertised = response.value?.capabilities ?? {};
    channel.notify("initialized", {});
    for (const method of spec.notifications ?? []) channel.notify(method, {});
    // Servers that never ask for their settings take them from this.
    if (spec.settings) channel.notify("workspace/didChangeConfiguration", { settings: spec.settings });
    if (spec.firstRequest) await channel.request(spec.firstRequest.method, spec.firstRequest.params, channel.alive);
    this.initialized = true;
  }

  addRoot({ root, settings }: LaunchSpec): void {
    this.channel.roots.set(root, settings);
    this.documents.epoch++;
    const event = { added: [workspaceFolder(root)], removed: [] };
    this.channel.notify("workspace/didChangeWorkspaceFolders", { event });
  }

  supports(method: string): boolean {
    return method === DIAGNOSTICS ? this.spec.diagnostics !== "none" : this.capabilities.supports(method);
  }

  sync(changes: FileChange[]): Promise<void> {
    if (changes.some((change) => this.isProjectFile(change))) this.readiness.onProjectChange();
    return announce(changes, this.channel, this.documents, this.capabilities);
  }

  /** Whether the server watches the file although it is no source, as it does a list of dependencies. */
  isProjectFile({ path, folder }: FileChange): boolean {
    return !folder && !this.documents.isSource(path) && this.capabilities.watches(path);
  }

  /** Opens files in bulk, and says how many could be read. */
  open(files: string[]): number {
    return files.filter((file) => reload(this.documents, file)).length;
  }

  /** `since` is when the agent's call began; it bounds the wait for readiness. */
  async ask(method: string, queries: Query[], since: number, signal: AbortSignal, read?: LimitedRead): Promise<Reply> {
    this.readiness.renew(since);
    // Some servers register their methods only as they become ready.
    if (!this.supports(method)) await this.readiness.wait(signal);
    if (!this.supports(method)) return { state: "unsupported" };
    const caveats: Caveat[] = [];
    const isSlow = () => read?.isSlow() === true;
    const isFinal = (value: unknown) => method !== DIAGNOSTICS || (value as Verdict).state === "settled";
    const keeps = (value: unknown) =>
      caveats.length === 0 && isFinal(value) && (ALWAYS_KEPT.includes(method) || isSlow());
    const answer = async (query: Query, index: number) => {
      const ask = () => this.answer(method, query, caveats, signal);
      const { overlay, epoch } = this.documents;
      const isPassing = overlay || this.readiness.caveats.length > 0;
      const response = await (isPassing
        ? ask()
        : this.answers.get(method, query, { epoch, signal, keeps, isSlow }, ask));
      if (read && response.state !== "unsupported" && caveats.length === 0) read.soFar[index] = response;
      return response;
    };
    const responses = await pMap(queries, answer, { concurrency: method === COMMAND_EDITS ? 1 : REQUESTS_IN_FLIGHT });
    const outcomes = responses.filter((response) => response.state !== "unsupported");
    if (outcomes.length === responses.length)
      return { state: "supported", outcomes, caveats: uniqueBy(caveats, (caveat) => JSON.stringify(caveat)) };
    this.capabilities.refused.add(method);
    return { state: "unsupported" };
  }

  stop(): Promise<void> {
    return this.channel.process.stop(this.initialized && this.channel.unanswered === 0);
  }

  private async answer(
    method: string,
    query: Query,
    caveats: Caveat[],
    signal: AbortSignal,
  ): Promise<Outcome | { state: "unsupported" }> {
    try {
      const files = [...(query.open ?? []), query.file].filter((file) => !isUnpacked(this.spec, file));
      return await this.documents.using(files, async (held) => {
        const document = held.at(-1);
        const parsed = await Promise.all(this.spec.parsesLater ? held.map((one) => isParsed(this.channel, one)) : []);
        if (parsed.at(-1) === false && method !== DIAGNOSTICS)
          return { state: "refused", reason: "the file has syntax errors" } as const;
        const send = () => {
          if (method === DIAGNOSTICS && document) return this.diagnostics.of(document, signal);
          if (method === DEFINITION) return this.definition(query.params, signal);
          if (method === COMMAND_EDITS) return this.editsOf(query.params, signal);
          return requestWithLibraries(this.channel, method, query.params, signal);
        };
        return this.whenReady(send, caveats, signal);
      });
    } catch (error) {
      if (isKind(error, "failed")) return { state: "refused", reason: error.message };
      throw error;
    }
  }

  /** A server that is unpacking a library for one request may find nothing for another, so "nothing" is asked again. */
  private async definition(params: object, signal: AbortSignal): Promise<Response> {
    const request = requestWithLibraries(this.channel, DEFINITION, params, signal);
    this.pendingDefinitions.add(request);
    const response = await request.finally(() => this.pendingDefinitions.delete(request));
    if (response.state !== "answered" || [response.value ?? []].flat().length > 0) return response;
    await abortable(Promise.allSettled(this.pendingDefinitions), signal);
    return requestWithLibraries(this.channel, DEFINITION, params, signal);
  }

  /** The server is told that its edits were not applied, and may fail the command for that. */
  private async editsOf(command: object, signal: AbortSignal): Promise<Response<WorkspaceEdit[]>> {
    const edits: WorkspaceEdit[] = [];
    this.captured = edits;
    try {
      const response = await this.channel.request("workspace/executeCommand", command, signal);
      return response.state === "answered" || edits.length > 0 ? { state: "answered", value: edits } : response;
    } finally {
      this.captured = undefined;
    }
  }

  /** An answer counts if the server was ready both before and after it. Otherwise it is asked again, or marked. */
  private async whenReady(
    send: () => Promise<Response>,
    caveats: Caveat[],
    signal: AbortSignal,
  ): Promise<Outcome | { state: "unsupported" }> {
    for (let attempt = 1, falseChanges = 0; ; attempt++) {
      await this.readiness.wait(signal);
      const { notifications } = this.channel;
      const { ready: wasReady, caveats: before } = this.readiness;
      const response = await send();
      const turnedBusy = wasReady && !this.readiness.ready;
      if (response.state === "overtaken") {
        falseChanges = notifications === this.channel.notifications ? falseChanges + 1 : 0;
        await this.channel.watchdog?.onFalseChanges(falseChanges);
        if (attempt >= MAX_ATTEMPTS)
          return { state: "refused", reason: "its view of the files kept changing under the request; ask again" };
      } else if (!turnedBusy || attempt >= MAX_ATTEMPTS) {
        caveats.push(...(wasReady ? this.readiness.caveats : before));
        this.readiness.onAnswer();
        return response;
      }
    }
  }

  private onRequest(method: string, params: unknown): unknown {
    switch (method) {
      case "workspace/configuration":
        return (params as ConfigurationParams).items.map(({ scopeUri, section }) => {
          const root = resolve((scopeUri && fromUri(scopeUri)) || this.spec.root);
          return valueAt(this.channel.roots.get(this.channel.roots.has(root) ? root : this.spec.root), section);
        });
      case "workspace/workspaceFolders":
        return [...this.channel.roots.keys()].map(workspaceFolder);
      case "client/registerCapability":
        for (const registration of (params as RegistrationParams).registrations)
          this.capabilities.register(registration);
        this.readiness.onLine(`${method} ${JSON.stringify(params)}`);
        return null;
      case "client/unregisterCapability":
        for (const { id } of (params as UnregistrationParams).unregisterations ?? []) this.capabilities.unregister(id);
        return null;
      case "window/showMessageRequest":
        return this.onNotification("window/showMessage", params);
      case "workspace/applyEdit":
        this.captured?.push((params as ApplyWorkspaceEditParams).edit);
        return { applied: false, failureReason: "HSP writes only what an agent has confirmed." };
      default:
        return null;
    }
  }

  private onNotification(method: string, params: unknown): void {
    if (method === "window/logMessage" || method === "window/showMessage")
      this.readiness.onMessage(params as LogMessageParams, method === "window/showMessage");
    else if (method === "experimental/serverStatus") this.readiness.onStatus(params as StatusParams);
    else if (method === "textDocument/publishDiagnostics")
      this.diagnostics.onPublish(params as PublishDiagnosticsParams);
    else if (method === "$/progress") {
      this.readiness.onProgress(params as ProgressParams);
      this.diagnostics.onProgress(params as ProgressParams);
    } else this.readiness.onLine(`${method} ${JSON.stringify(params)}`);
  }
}
