import { fileMatcher } from "../model/paths.ts";
import type { Overlay, Reply } from "../model/query.ts";
import { inParallel } from "../model/waiting.ts";
import { reload, takenIn } from "./announce.ts";
import type { LanguageServer } from "./server.ts";

/** Asks a server about text that is not on disk, then puts the disk's text back. The caller must have the server alone. */
export async function underOverlay(
  server: LanguageServer,
  overlay: Overlay,
  ask: () => Promise<Reply>,
): Promise<Reply> {
  const { documents, channel, spec } = server;
  const files = Object.keys(overlay).filter(
    (file) => documents.languageOf(file) || Object.keys(spec.languages).length === 0,
  );
  const settle = (opened: string[]) =>
    inParallel(spec.changes === "notify" ? [] : opened, 8, (file) => takenIn(channel, file));
  documents.overlay = new Set(files);
  documents.epoch += files.length;
  try {
    for (const file of files) documents.setText(file, overlay[file] ?? "");
    await settle(files);
    const reply = await ask();
    const unseen = files.some(fileMatcher(spec.reopenOn ?? []));
    return reply.state === "supported" && unseen
      ? { ...reply, caveats: [...reply.caveats, `${spec.name} cannot check a file against another's unsaved text`] }
      : reply;
  } finally {
    documents.overlay = undefined;
    documents.epoch += files.length;
    for (const file of files) documents.setText(file, "");
    await settle(files.filter((file) => reload(documents, file)));
  }
}
