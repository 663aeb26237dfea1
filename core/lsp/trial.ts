import { fileMatcher } from "../model/paths.ts";
import type { Overlay, Reply } from "../model/query.ts";
import { statOf } from "../os/disk.ts";
import { reload, settle } from "./announce.ts";
import type { LanguageServer } from "./server.ts";

/** Asks a server about text that is not on disk, then puts the disk's text back. The caller must have the server alone. */
export async function underOverlay(
  server: LanguageServer,
  overlay: Overlay,
  ask: () => Promise<Reply>,
): Promise<Reply> {
  const { channel, documents, spec } = server;
  const files = Object.keys(overlay).filter(
    (file) => documents.languageOf(file) || Object.keys(spec.languages).length === 0,
  );
  const reopens = files.some(fileMatcher(spec.reopenOn ?? []));
  documents.overlay = new Set(files);
  documents.epoch += files.length;
  const began = documents.epoch;
  try {
    // The protocol has no way to hide a file, so one that is gone is shown empty.
    for (const file of files) documents.setText(file, overlay[file] ?? "");
    await settle(channel, documents, files, reopens);
    return await ask();
  } finally {
    // Files that were opened meanwhile have taken in the overlay's text through what they include.
    const exposed = reopens ? documents.all().flatMap(({ path, epoch }) => (epoch >= began ? path : [])) : [];
    await restore(server, [...new Set([...files, ...exposed])], reopens);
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
    await settle(
      channel,
      documents,
      files.filter((file) => reload(documents, file)),
      reopens,
    );
  } catch (error) {
    if (!channel.alive.aborted) await server.stop();
    throw error;
  }
}
