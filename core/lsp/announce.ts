import pMap from "p-map";
import { HspError } from "../model/errors.ts";
import { fileMatcher, isInside, relativeTo, toUri } from "../model/paths.ts";
import { now } from "../model/waiting.ts";
import { statOf } from "../os/disk.ts";
import type { Capabilities } from "./capabilities.ts";
import type { Channel, Response } from "./channel.ts";
import type { Documents, OpenDocument } from "./documents.ts";
import type { FileChange } from "./replies.ts";
import { timeoutMs } from "./timeouts.ts";

const EVENT_TYPES = { created: 1, changed: 2, deleted: 3 };

/** A server may know a new file only while it is open, until its own slower scan has found it. */
const KEEP_NEW_FILE_MS = 10_000;

/** Brings a server up to the changes on disk. When it returns, a request cannot overtake them. */
export async function announce(
  changes: FileChange[],
  channel: Channel,
  documents: Documents,
  capabilities: Capabilities,
): Promise<void> {
  const { spec } = channel;
  const own = (change: FileChange) =>
    !change.folder && (documents.languageOf(change.path) !== undefined || documents.get(change.path) !== undefined);
  const relevant = changes.filter(
    (change) => own(change) || documents.isSource(change.path) || capabilities.watches(change.path),
  );
  if (relevant.length === 0) return;
  documents.epoch++;
  const reopens = changes.map((change) => change.path).some(fileMatcher(spec.reopenOn ?? []));

  const sources = relevant.filter(own);
  await pMap(
    sources.filter((change) => change.type === "deleted"),
    async ({ path }) => {
      if (spec.emptyDeleted) await takenIn(channel, documents.setText(path, "").path);
      documents.close(path);
    },
    { concurrency: 8 },
  );
  if (spec.changes !== "open-only")
    channel.notify("workspace/didChangeWatchedFiles", {
      changes: relevant.map((change) => ({ uri: toUri(change.path), type: EVENT_TYPES[change.type] })),
    });
  if (spec.outsideChanges === "through-root") tellOtherRoots(channel, relevant);
  if (spec.queueMarker) await drainQueue(channel, documents, spec.queueMarker);
  const opens = spec.changes !== "notify";
  const written = sources.filter((change) => change.type !== "deleted" && (opens || documents.get(change.path)));
  const loaded = written.flatMap(({ path, type }) => {
    const document = reload(documents, path);
    if (document && opens && type === "created") document.keepUntil = now() + KEEP_NEW_FILE_MS;
    return document?.path ?? [];
  });
  await settle(channel, documents, loaded, reopens);
}

/** Gives each root the changes outside it, by paths such as `app/../lib/cart.py`. */
function tellOtherRoots(channel: Channel, all: FileChange[]): void {
  // A URI parser would resolve the dots, but for the escaped slashes.
  const through = (root: string, { path, type }: FileChange) =>
    isInside(root, path)
      ? []
      : { uri: `${toUri(root)}/${encodeURIComponent(relativeTo(root, path))}`, type: EVENT_TYPES[type] };
  const changes = [...channel.roots.keys()].flatMap((root) => all.flatMap((change) => through(root, change)));
  if (changes.length > 0) channel.notify("workspace/didChangeWatchedFiles", { changes });
}

/** Announces the deletion of a file that never was. The server clears its diagnostics once all earlier events are handled. */
async function drainQueue(channel: Channel, documents: Documents, marker: string): Promise<void> {
  documents.closed.add(marker);
  channel.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: toUri(marker), type: EVENT_TYPES.deleted }] });
  const { monitor, spec, alive } = channel;
  if (!(await monitor.until(() => !documents.closed.has(marker), timeoutMs(spec, "ready"), alive)))
    throw new HspError(`${spec.name} did not take in the changes on disk. Ask again, which starts it anew.`, "timeout");
}

/** Waits until the server has taken in these open files. With `reopens`, each is opened anew, now that all have their text. */
export async function settle(channel: Channel, documents: Documents, files: string[], reopens: boolean): Promise<void> {
  if (reopens) documents.reopenBefore = documents.epoch;
  const isIncluded = fileMatcher(channel.spec.reopenOn ?? []);
  const open = reopens ? files.flatMap((file) => documents.get(file) ?? []) : [];
  // A file has the disk's text for the moment that it is closed, so nothing that includes it may be loading then.
  for (const document of open.filter(({ path }) => isIncluded(path))) {
    documents.reopen(document);
    await takenIn(channel, document.path);
  }
  for (const document of open.filter(({ path }) => !isIncluded(path))) documents.reopen(document);
  const typeOf = (file: string) => (statOf(file) ? "changed" : documents.get(file) ? "created" : "deleted");
  const asChange = (path: string): FileChange => ({ path, type: typeOf(path) });
  if (channel.spec.outsideChanges === "through-root") tellOtherRoots(channel, files.map(asChange));
  // To open a file outside the root with a new text may not count as changing it.
  const outside = files.filter((one) => channel.spec.outsideChanges === "resend" && !isInside(channel.spec.root, one));
  for (const document of outside.flatMap((file) => documents.get(file) ?? [])) documents.change(document);
  if (channel.spec.changes === "notify") return;
  const wait = (file: string, document = documents.get(file)): Promise<unknown> =>
    channel.spec.parsesLater && document ? isParsed(channel, document) : takenIn(channel, file);
  await pMap(files, (file) => wait(file), { concurrency: 8 });
}

/** For a server that `parsesLater`: waits until it has outlined the document's text, or has reported that it cannot. */
export async function isParsed(channel: Channel, document: OpenDocument): Promise<boolean> {
  const done = new AbortController();
  const { signal } = done;
  const isBroken = () => document.brokenVersion === document.version;
  const broken = channel.monitor.until(isBroken, 2 * timeoutMs(channel.spec, "request"), signal);
  await Promise.race([broken, takenIn(channel, document.path, signal)]).finally(() => done.abort());
  return !isBroken();
}

/** Resolves when the server has processed what it was sent about an open file. */
export function takenIn(channel: Channel, file: string, signal = channel.alive): Promise<Response> {
  const { publishCommand: command, barrier = "textDocument/documentSymbol" } = channel.spec;
  const uri = toUri(file);
  return command
    ? channel.request(
        "workspace/executeCommand",
        { ...command, arguments: [uri, ...(command.arguments ?? [])] },
        signal,
      )
    : channel.request(barrier, { textDocument: { uri }, position: { line: 0, character: 0 } }, signal);
}

/** A file that has become unreadable is closed, since an open document would hide that. */
export function reload(documents: Documents, file: string): OpenDocument | undefined {
  const open = documents.get(file);
  if (open) open.stamp = undefined;
  try {
    return documents.load(file);
  } catch (error) {
    if (!(error instanceof HspError)) throw error;
    documents.close(file);
    return undefined;
  }
}
