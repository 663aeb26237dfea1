import { fileMatcher, toUri } from "../model/paths.ts";
import type { Overlay } from "../model/query.ts";
import { statOf } from "../os/disk.ts";
import { reload, settle } from "./announce.ts";
import type { Reply } from "./replies.ts";
import type { LanguageServer } from "./server.ts";

/** Asks a server about text that is not on disk, then puts the disk's text back. The caller must have the server alone. */
export async function underOverlay(
  server: LanguageServer,
  overlay: Overlay,
  ask: () => Promise<Reply>,
): Promise<Reply> {
  const { channel, documents, spec } = server;
  const isOwn = (file: string) =>
    documents.languageOf(file, overlay[file] ?? undefined) || Object.keys(spec.languages).length === 0;
  const concerned = Object.keys(overlay).filter((file) => isOwn(file) || documents.isSource(file));
  const files = concerned.filter((file) => isOwn(file) || spec.relatedText === "open");
  const unopened = concerned.filter((file) => !files.includes(file));
  const reopens = files.some(fileMatcher(spec.reopenOn ?? []));
  documents.overlay = new Set(files);
  documents.epoch += files.length;
  const began = documents.epoch;
  try {
    // The protocol has no way to hide a file, so one that is gone is shown empty.
    for (const file of files) documents.setText(file, overlay[file] ?? "");
    await settle(channel, documents, files, reopens);
    return await (unopened.length > 0 ? withRelatedText(server, unopened, overlay, ask) : ask());
  } finally {
    // Files that were opened meanwhile have taken in the overlay's text through what they include.
    const exposed = reopens ? documents.all().flatMap(({ path, epoch }) => (epoch >= began ? path : [])) : [];
    await restore(server, [...new Set([...files, ...exposed])], reopens);
  }
}

/** Shows a server files that it must not be asked to open, by the notification that its manifest names. */
async function withRelatedText(
  { channel, documents, spec }: LanguageServer,
  files: string[],
  overlay: Overlay,
  ask: () => Promise<Reply>,
): Promise<Reply> {
  // The notification changes only files that the server has loaded, and asking loads them.
  const reply = await ask();
  const { relatedText: method, name } = spec;
  if (reply.state !== "supported") return reply;
  if (!method) return { ...reply, caveats: [...reply.caveats, { kind: "related-unseen", by: name }] };
  try {
    for (const file of files) channel.notify(method, { uri: toUri(file), changes: [{ text: overlay[file] ?? "" }] });
    documents.epoch++;
    return await ask();
  } finally {
    // With no changes, the server reads the file from disk again.
    for (const file of files) channel.notify(method, { uri: toUri(file) });
    documents.epoch++;
  }
}

/** If this fails the server may still hold the overlay, so it is stopped before anyone can ask it again. */
async function restore(server: LanguageServer, files: string[], reopens: boolean): Promise<void> {
  const { documents, channel } = server;
  documents.overlay = undefined;
  documents.epoch += files.length;
  try {
    // Some servers keep the last text of a closed document that has no file.
    const unsaved = files.filter((file) => !statOf(file));
    for (const file of unsaved) documents.setText(file, "");
    await settle(channel, documents, unsaved, false);
    const saved = files.filter((file) => reload(documents, file));
    await settle(channel, documents, channel.spec.outsideChanges === "through-root" ? files : saved, reopens);
  } catch (error) {
    if (!channel.alive.aborted) await server.stop();
    throw error;
  }
}
