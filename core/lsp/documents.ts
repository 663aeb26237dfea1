import path from "node:path";
import { toUri } from "../model/paths.ts";
import { ODD_BREAKS } from "../model/source.ts";
import { now } from "../model/waiting.ts";
import { isRacy, readSource, stampOf, statOf } from "../os/disk.ts";
import { languageMatcher } from "../os/file-languages.ts";
import type { Capabilities } from "./capabilities.ts";
import type { Channel } from "./channel.ts";

const MAX_OPEN_DOCUMENTS = 200;
const SYNC_KINDS = { full: 1, incremental: 2 };

export interface OpenDocument {
  readonly path: string;
  readonly uri: string;
  text: string;
  version: number;
  /** The stamp of the file that `text` came from; nothing when it has to be read again. */
  stamp: string | undefined;
  /** The value of `Documents.epoch` when the text was last sent. */
  epoch: number;
  /** Texts sent that no published diagnostics have answered yet. */
  unpublished: number;
  /** The last version for which errors were published. */
  brokenVersion?: number;
  /** Requests that need it to stay open. */
  users: number;
  keepUntil: number;
}

/** The documents that one server has open, least recently used first. Disk is the truth about each. */
export class Documents {
  /** Counts the changes on disk that the server has been told of. */
  epoch = 0;
  /** Documents sent before this epoch are reopened before they are used. */
  reopenBefore = 0;
  /** During a trial, the files whose text is not the disk's. */
  overlay: Set<string> | undefined;
  /** Files that were closed, for which the server may still send an empty set of diagnostics. */
  readonly closed = new Set<string>();
  readonly languageOf: (file: string, text?: string) => string | undefined;
  readonly relatedLanguageOf: (file: string) => string | undefined;
  private readonly open = new Map<string, OpenDocument>();
  /** Versions never repeat on one server, so a late publish cannot match a reopened document. */
  private version = 0;

  constructor(
    private readonly channel: Channel,
    private readonly capabilities: Capabilities,
  ) {
    this.relatedLanguageOf = languageMatcher(channel.spec.relatedLanguages ?? {});
    this.languageOf = languageMatcher(channel.spec.languages);
  }

  get size(): number {
    return this.open.size;
  }

  /** Whether the file is in one of the server's languages, or in a related one. */
  isSource(file: string): boolean {
    return (this.languageOf(file) ?? this.relatedLanguageOf(file)) !== undefined;
  }

  get(file: string): OpenDocument | undefined {
    return this.open.get(file);
  }

  all(): OpenDocument[] {
    return [...this.open.values()];
  }

  /** Keeps the files open while the task runs. */
  async using<T>(files: string[], task: (documents: OpenDocument[]) => Promise<T>): Promise<T> {
    const held: OpenDocument[] = [];
    try {
      for (const file of files) {
        const document = this.load(file);
        document.users++;
        held.push(document);
      }
      return await task(held);
    } finally {
      for (const document of held) document.users--;
      this.evict();
    }
  }

  /** Opens the file, or brings the open document up to the text on disk. Throws when the file cannot be read. */
  load(file: string): OpenDocument {
    let document = this.open.get(file);
    if (document && this.overlay?.has(file)) return document;
    const stats = statOf(file);
    const stamp = stampOf(stats);
    if (document?.stamp !== stamp) document = this.setText(file, readSource(file).text);
    if (document.epoch < this.reopenBefore) this.reopen(document);
    document.stamp = isRacy(stats) ? undefined : stamp;
    this.open.delete(file);
    this.open.set(file, document);
    return document;
  }

  /** Gives the server a text for the file. The next `load` puts the disk's text back. */
  setText(file: string, raw: string): OpenDocument {
    const text = raw.replace(ODD_BREAKS, " ");
    let document = this.open.get(file);
    if (!document) {
      const unsent = { version: 0, stamp: undefined, epoch: 0, unpublished: 0, users: 0, keepUntil: 0 };
      document = { path: file, uri: toUri(file), text, ...unsent };
      this.open.set(file, document);
      this.sendOpen(document);
    } else if (document.text !== text) this.change(document, text);
    document.stamp = undefined;
    return document;
  }

  /** Keeps a settings file open with this text, or with an empty text closes it. */
  show(file: string, text: string): void {
    if ((this.open.get(file)?.text ?? "") !== text) this.epoch++;
    if (text) this.setText(file, text).keepUntil = Number.POSITIVE_INFINITY;
    else this.close(file);
  }

  /** Replaces the whole text, in the form that the server's sync kind asks for. */
  change(document: OpenDocument, text = document.text): void {
    const { textDocumentSync: sync } = this.capabilities.advertised;
    const advertised = typeof sync === "object" ? sync?.change : sync;
    const kind = this.channel.spec.rereadsOpenFiles ? SYNC_KINDS.full : advertised;
    const lines = document.text.split("\n");
    // Servers disagree on whether a lone CR ends a line, so no range would suit them all.
    const ranged = kind === SYNC_KINDS.incremental && !/\r(?!\n)/.test(document.text);
    const end = { line: lines.length - 1, character: lines.at(-1)?.length ?? 0 };
    const { reopenOnText } = this.channel.spec;
    const [before, after] = [document.text, text].map(
      (one) => reopenOnText && one.match(RegExp(reopenOnText, "gm"))?.join(),
    );
    document.text = text;
    if (before === after && (kind === SYNC_KINDS.full || ranged))
      this.channel.notify("textDocument/didChange", {
        textDocument: this.next(document),
        contentChanges: [ranged ? { range: { start: { line: 0, character: 0 }, end }, text } : { text }],
      });
    else this.reopen(document);
  }

  reopen(document: OpenDocument): void {
    this.sendClose(document.path);
    this.sendOpen(document);
  }

  save(document: OpenDocument): void {
    this.channel.notify("textDocument/didSave", { textDocument: { uri: document.uri }, text: document.text });
  }

  close(file: string): void {
    if (this.open.delete(file)) this.sendClose(file);
  }

  private sendClose(file: string): void {
    this.closed.add(file);
    this.channel.notify("textDocument/didClose", { textDocument: { uri: toUri(file) } });
  }

  private sendOpen(document: OpenDocument): void {
    const languageId =
      this.languageOf(document.path, document.text) ??
      this.relatedLanguageOf(document.path) ??
      (path.extname(document.path).slice(1) || "plaintext");
    this.channel.notify("textDocument/didOpen", {
      textDocument: { ...this.next(document), languageId, text: document.text },
    });
  }

  private next(document: OpenDocument): { uri: string; version: number } {
    document.version = ++this.version;
    document.epoch = this.epoch;
    document.unpublished++;
    return { uri: document.uri, version: document.version };
  }

  private evict(): void {
    const { maxOpenFiles = MAX_OPEN_DOCUMENTS, warmup } = this.channel.spec;
    const limit = Math.max(maxOpenFiles, warmup?.maxFiles ?? 0);
    for (const document of this.open.values()) {
      if (this.open.size <= limit) return;
      if (document.users === 0 && !this.overlay?.has(document.path) && document.keepUntil < now())
        this.close(document.path);
    }
  }
}
