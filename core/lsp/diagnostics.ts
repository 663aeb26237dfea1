import type {
  Diagnostic,
  FullDocumentDiagnosticReport,
  PublishDiagnosticsParams,
} from "vscode-languageserver-protocol";
import type { Verdict } from "../api/impact.ts";
import type { Caveat } from "../model/caveats.ts";
import { uniqueBy } from "../model/lists.ts";
import { fromUri } from "../model/paths.ts";
import { now } from "../model/waiting.ts";
import { takenIn } from "./announce.ts";
import type { Capabilities } from "./capabilities.ts";
import type { Channel, Response } from "./channel.ts";
import type { Documents, OpenDocument } from "./documents.ts";
import type { ProgressParams, Readiness } from "./readiness.ts";
import { DIAGNOSTICS } from "./replies.ts";
import { timeoutMs } from "./timeouts.ts";

/** How long a check that starts on save may take to announce itself. */
const CHECK_BEGINS_WITHIN_MS = 3000;

/** Gets one server's diagnostics for the text that it was last sent, whichever way it delivers them. */
export class Diagnostics {
  private readonly published = new Map<string, PublishDiagnosticsParams>();
  private versioned = false;
  private readonly checkToken: RegExp | undefined;
  private readonly checksRunning = new Set<string>();
  private checksBegun = 0;
  /** The last check that was asked for: the epoch that it covers, and how many had begun before it. */
  private check: { epoch: number; after: number; asked: number } | undefined;
  /** The version of each document that was last saved. */
  private readonly saved = new WeakMap<OpenDocument, number>();

  constructor(
    private readonly channel: Channel,
    private readonly documents: Documents,
    private readonly capabilities: Capabilities,
    private readonly readiness: Readiness,
  ) {
    const { checkOnSave } = channel.spec;
    this.checkToken = checkOnSave === undefined ? undefined : new RegExp(checkOnSave);
  }

  async of(document: OpenDocument, signal: AbortSignal): Promise<Response<Verdict>> {
    const { diagnostics: mode = "auto", publishCommand, needsSavedText, name } = this.channel.spec;
    if (needsSavedText && this.documents.overlay)
      return { state: "answered", value: verdictOf([], { kind: "needs-saved-text", by: name }) };
    if (publishCommand || mode === "barrier") {
      if (needsSavedText) this.documents.save(document);
      const done = await takenIn(this.channel, document.path, signal);
      if (done.state !== "answered") return done;
      return { state: "answered", value: verdictOf(this.published.get(document.path)?.diagnostics ?? [], undefined) };
    }
    const pulls = () => mode === "pull" || (mode === "auto" && this.capabilities.supports(DIAGNOSTICS));
    if (!pulls()) {
      const verdict = await this.awaitPush(document, pulls, signal);
      if (!pulls()) return { state: "answered", value: verdict };
    }
    const pending = await this.awaitCheck(document, signal);
    const pulled = await this.channel.request<FullDocumentDiagnosticReport | null>(
      DIAGNOSTICS,
      { textDocument: { uri: document.uri } },
      signal,
    );
    if (pulled.state !== "answered") return pulled;
    const pushed = this.published.get(document.path);
    // A server that is pulled from may push too. Unless that is a check of its own, it can lag behind the pull.
    const current = this.checkToken
      ? !pending
      : mode === "auto" && pushed?.version === document.version && document.epoch === this.documents.epoch;
    // Of several findings with one place and code, the same one must be kept each time, whatever their order.
    const items = pulled.value?.items?.toSorted((a, b) => (a.message < b.message ? -1 : 1)) ?? [];
    const all = [...items, ...((current && pushed?.diagnostics) || [])];
    const diagnostics = uniqueBy(all, ({ range, code, message }) =>
      JSON.stringify([range.start.line, range.start.character, code || message]),
    );
    return { state: "answered", value: verdictOf(diagnostics, pending) };
  }

  onPublish(params: PublishDiagnosticsParams): void {
    const file = fromUri(params.uri);
    if (!file) return;
    const hasVersion = typeof params.version === "number";
    this.versioned ||= hasVersion;
    const document = this.documents.get(file);
    if (hasVersion && params.version === document?.version) this.documents.closed.delete(file);
    // A server that uses versions leaves them off to clear a document that was closed, which says nothing of its new text.
    if (
      !hasVersion &&
      params.diagnostics.length === 0 &&
      this.documents.closed.delete(file) &&
      this.versioned &&
      document
    )
      return;
    if (document)
      document.unpublished = hasVersion
        ? Number(params.version !== document.version)
        : Math.max(0, document.unpublished - 1);
    if (document && params.diagnostics.some(({ severity }) => severity === 1)) document.brokenVersion = params.version;
    if (params.diagnostics.length > 0) this.published.set(file, params);
    else this.published.delete(file);
  }

  onProgress({ token, value }: ProgressParams): void {
    if (!this.checkToken?.test(String(token))) return;
    if (value?.kind === "end") this.checksRunning.delete(String(token));
    if (value?.kind !== "begin") return;
    this.checksRunning.add(String(token));
    this.checksBegun++;
  }

  private async awaitPush(document: OpenDocument, pulls: () => boolean, signal: AbortSignal): Promise<Verdict> {
    const { spec, monitor } = this.channel;
    // Another file has changed, and servers seldom publish again for that. Some also skip a text that they have seen.
    if (document.epoch < this.documents.epoch)
      this.versioned ? this.documents.reopen(document) : this.documents.change(document);
    if (this.saved.get(document) !== document.version && spec.diagnostics !== "push") this.documents.save(document);
    this.saved.set(document, document.version);
    const ms = timeoutMs(spec, "diagnostics");
    const arrived = await monitor.until(() => document.unpublished === 0 || pulls(), ms, signal);
    await this.readiness.wait(signal);
    if (!arrived) {
      // It may have merged several texts into one publish. The next call sends the text again and counts afresh.
      Object.assign(document, { unpublished: 0, epoch: -1 });
      // Some publish only when a file's set changes, so their last one may still hold.
      const last = this.versioned ? undefined : this.published.get(document.path);
      if (last) return verdictOf(last.diagnostics, { kind: "maybe-outdated", by: spec.name });
      return verdictOf([], { kind: "unpublished", by: spec.name, seconds: ms / 1000 });
    }
    const diagnostics = this.published.get(document.path)?.diagnostics ?? [];
    if (spec.diagnostics === "push") return verdictOf(diagnostics, undefined);
    if (diagnostics.length === 0) return verdictOf([], { kind: "no-end-signal", by: spec.name });
    // Counting publishes cannot rule out that a server sends one twice.
    const mayBeOld = !this.versioned && this.documents.epoch > 0;
    return verdictOf(diagnostics, mayBeOld ? { kind: "maybe-outdated", by: spec.name } : undefined);
  }

  /** Runs the server's on-save check if anything has changed since the last. Returns why its results are missing, if they are. */
  private async awaitCheck(document: OpenDocument, signal: AbortSignal): Promise<Caveat | undefined> {
    if (!this.checkToken) return undefined;
    const { spec, monitor } = this.channel;
    if (this.documents.overlay) return { kind: "needs-saved-text", by: spec.name };
    if (this.check?.epoch !== this.documents.epoch) {
      this.check = { epoch: this.documents.epoch, after: this.checksBegun, asked: now() };
      this.documents.save(document);
    }
    const { after, asked } = this.check;
    if (!(await monitor.until(() => this.checksBegun > after, asked + CHECK_BEGINS_WITHIN_MS - now(), signal))) {
      this.check = undefined;
      return { kind: "check-not-started", by: spec.name };
    }
    const ended = await monitor.until(() => this.checksRunning.size === 0, timeoutMs(spec, "diagnostics"), signal);
    return ended ? undefined : { kind: "check-running", by: spec.name };
  }
}

function verdictOf(diagnostics: Diagnostic[], reason: Caveat | undefined): Verdict {
  return reason ? { state: "unconfirmed", diagnostics, reason } : { state: "settled", diagnostics };
}
