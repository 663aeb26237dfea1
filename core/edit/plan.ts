import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import type { FileEdit, Proposal } from "../api/edits.ts";
import { splicesOf } from "../code/text-edits.ts";
import { HspError, isKind } from "../model/errors.ts";
import { groupBy } from "../model/lists.ts";
import { afterMoves, type Move } from "../model/moves.ts";
import { upwards } from "../model/paths.ts";
import { Source } from "../model/source.ts";
import { spliced } from "../model/splices.ts";
import { isFolder, realPath, statOf } from "../os/disk.ts";
import { listFiles } from "../session/file-arguments.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { assertMovable, assertWritable, checkoutOf, isInNestedCheckout } from "./bounds.ts";
import { splicedBytes } from "./spliced-bytes.ts";
import { exists, type Step } from "./steps.ts";

const MAX_FILES = 5000;
const MAX_BYTES = 32 * 1024 * 1024;

/** An edit that is known to fit the files and to stay within the checkout. */
export interface Plan {
  checkout: string;
  changes: FileEdit[];
  moves: Move[];
  steps: Step[];
}

export async function planOf(call: ToolCall, proposal: Omit<Proposal, "title">): Promise<Plan> {
  const wanted = withRealPaths(call, proposal);
  const { texts, moves, created, deleted } = wanted;
  const paths = [...moves.map(({ from }) => from), ...texts.keys(), ...created.keys(), ...deleted];
  const checkout = checkoutOf(
    call,
    paths.find((file) => !isInNestedCheckout(call, call.router.scopeOf(call.root).root, file)) ??
      paths[0] ??
      path.join(call.root, "file"),
  );
  assertMovable(call, checkout, moves);
  const carried = await filesMoved(call, moves);
  for (const file of carried) call.router.expectMove(file, afterMoves(moves, file));
  const edited = new Set([...texts.keys(), ...created.keys(), ...deleted]);
  for (const file of [...edited].filter((file) => isInNestedCheckout(call, checkout, file))) {
    call.notes.add(`${call.display(call.scopeOf(file).root)} is another checkout, so its files are left alone.`);
    edited.delete(file);
  }
  const files = [...new Set([...edited, ...carried])].sort();
  if (files.length > MAX_FILES)
    throw new HspError(`The edit touches ${files.length} files, past the limit of ${MAX_FILES}. Do it in parts.`);
  const changes = files.flatMap((file): FileEdit | [] => {
    const to = afterMoves(moves, file);
    if (edited.has(file)) assertWritable(call, checkout, file);
    const change = edited.has(file) ? editedFile(call, wanted, file, to) : movedFile(call, file, to);
    return to === file && change.before?.text === change.after?.text ? [] : change;
  });
  if (changes.reduce((sum, { after, splices }) => sum + (splices[0] ? (after?.text.length ?? 0) : 0), 0) > MAX_BYTES)
    throw new HspError(`The edit rewrites more than the limit of ${MAX_BYTES} bytes. Do it in parts.`);
  return { checkout, changes, moves, steps: stepsOf(call, changes, moves) };
}

/** A proposal's paths as the file system has them, so that no link or `..` can lead past the bounds. */
function withRealPaths(
  call: ToolCall,
  { edits = {}, moves = [], creates = {}, deletes = [] }: Omit<Proposal, "title">,
) {
  const real = (file: string) => realPath(path.resolve(call.root, file));
  const entry = (file: string) => path.join(real(path.dirname(file)), path.basename(file));
  const byFile = groupBy(Object.entries(edits), ([file]) => real(file));
  return {
    texts: new Map([...byFile].map(([file, lists]) => [file, lists.flatMap(([, list]) => list)])),
    moves: moves.map(({ from, to }) => ({ from: entry(from), to: entry(to) })),
    created: new Map(Object.entries(creates).map(([file, text]) => [real(file), text])),
    deleted: new Set(deletes.map(entry)),
  };
}

type Wanted = ReturnType<typeof withRealPaths>;

/** The files that the moves carry, without those that git ignores inside a moved folder. */
export async function filesMoved(call: ToolCall, moves: Move[]): Promise<string[]> {
  const lists = moves.map(({ from }) => (isFolder(from) ? listFiles(call, from) : statOf(from) ? [from] : []));
  return (await Promise.all(lists)).flat();
}

export function digestOnDisk(file: string): string {
  return statOf(file)?.isFile() ? hash("sha256", readFileSync(file), "base64") : "";
}

function editedFile(call: ToolCall, { texts, created, deleted }: Wanted, file: string, to: string): FileEdit {
  if (created.has(file) && exists(file))
    throw new HspError(`The edit would create ${call.display(to)}, which exists. Nothing was staged.`);
  const before = created.has(file) ? undefined : call.source(file);
  if (deleted.has(file)) return { path: file, to, before, after: undefined, splices: [] };
  const source = before ?? new Source(file, created.get(file) ?? "");
  const splices = explained(call, file, () => splicesOf(source, texts.get(file) ?? []));
  return { path: file, to, before, after: new Source(to, spliced(source.text, splices)), splices };
}

function movedFile(call: ToolCall, file: string, to: string): FileEdit {
  const before = call.router.routeOf(file) && call.readable(file);
  return { path: file, to, before, after: before && new Source(to, before.text), splices: [] };
}

/** Files are rewritten where they are, then moved. New files come last, since a move may make their folder. */
function stepsOf(call: ToolCall, changes: FileEdit[], moves: Move[]): Step[] {
  const rewrites = changes.flatMap(({ path: file, before, after, splices }): Step | [] => {
    if (!before || (after && splices.length === 0)) return [];
    const bytes = readFileSync(file);
    if (bytes.toString().replace(/^\uFEFF/, "") !== before.text)
      throw new HspError(`${call.display(file)} changed during the preview. Call again.`);
    const next = after && explained(call, file, () => splicedBytes(bytes, before, splices));
    const mode = after ? undefined : statOf(file)?.mode;
    return {
      kind: "write",
      path: file,
      before: bytes.toString("base64"),
      after: next?.toString("base64") ?? null,
      mode,
    };
  });
  const born = changes.flatMap(({ to, before, after }) => (after && !before ? { to, text: after.text } : []));
  const foldersFor = (files: string[], isThere: (folder: string) => boolean) =>
    [...new Set(files.flatMap((file) => [...upwards(path.dirname(file))]))].filter((one) => !isThere(one)).sort();
  const first = foldersFor(
    moves.map(({ to }) => to),
    exists,
  );
  const second = foldersFor(
    born.map(({ to }) => to),
    (folder) =>
      exists(folder) ||
      first.includes(folder) ||
      moves.some(({ from, to }) => exists(afterMoves([{ from: to, to: from }], folder))),
  );
  const make = (folder: string): Step => ({ kind: "folder", path: folder, make: true });
  return [
    ...rewrites,
    ...first.map(make),
    ...moves.map((move): Step => ({ kind: "move", ...move })),
    ...second.map(make),
    ...born.map(
      ({ to, text }): Step => ({ kind: "write", path: to, before: null, after: Buffer.from(text).toString("base64") }),
    ),
  ];
}

function explained<T>(call: ToolCall, file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!isKind(error, "failed")) throw error;
    throw new HspError(`${call.display(file)} cannot be edited: ${error.message}. Nothing was staged.`);
  }
}
