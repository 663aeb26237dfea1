import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { HspError, isKind } from "../model/errors.ts";
import { afterMoves, type Move } from "../model/moves.ts";
import { upwards } from "../model/paths.ts";
import type { Place } from "../model/place.ts";
import { Source } from "../model/source.ts";
import { type Splice, spliced, splicedBytes, splicesOf, touches } from "../model/splices.ts";
import { isFolder, statOf } from "../os/disk.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { assertMovable, assertWritable, isInNestedCheckout } from "./bounds.ts";
import type { Proposal } from "./proposal.ts";
import { exists, type Step } from "./steps.ts";

const MAX_FILES = 5000;
const MAX_BYTES = 32 * 1024 * 1024;

/** One file's part in an edit. */
export interface Change {
  /** Where it is now, and where it will be. */
  path: string;
  to: string;
  /** Nothing for a file that does not exist then, and on both sides for a moved file that is not source text. */
  before: Source | undefined;
  after: Source | undefined;
  splices: Splice[];
}

/** An edit that is known to fit the files and to stay within the checkout. */
export interface Plan {
  checkout: string;
  changes: Change[];
  moves: Move[];
  steps: Step[];
}

export async function planOf(call: ToolCall, checkout: string, proposal: Proposal): Promise<Plan> {
  const { moves, created, deleted } = proposal;
  assertMovable(call, checkout, moves);
  const carried = await filesMoved(call, moves);
  const edited = new Set([...proposal.texts.keys(), ...created, ...deleted]);
  for (const file of [...edited].filter((file) => isInNestedCheckout(call, checkout, file))) {
    call.notes.add(`${call.display(call.scopeOf(file).root)} is another checkout, so its files are left alone.`);
    edited.delete(file);
  }
  const files = [...new Set([...edited, ...carried])].sort();
  if (files.length > MAX_FILES)
    throw new HspError(`The edit touches ${files.length} files, past the limit of ${MAX_FILES}. Do it in parts.`);
  const changes = files.flatMap((file): Change | [] => {
    const to = afterMoves(moves, file);
    if (edited.has(file)) assertWritable(call, checkout, file);
    const change = edited.has(file) ? editedFile(call, proposal, file, to) : movedFile(call, file, to);
    return to === file && change.before?.text === change.after?.text ? [] : change;
  });
  if (changes.reduce((sum, { after, splices }) => sum + (splices[0] ? (after?.text.length ?? 0) : 0), 0) > MAX_BYTES)
    throw new HspError(`The edit rewrites more than the limit of ${MAX_BYTES} bytes. Do it in parts.`);
  return { checkout, changes, moves, steps: stepsOf(call, changes, moves) };
}

/** The files that the moves carry, without those that git ignores inside a moved folder. */
export async function filesMoved(call: ToolCall, moves: Move[]): Promise<string[]> {
  const lists = moves.map(({ from }) =>
    isFolder(from)
      ? call.broker("files/list", { scope: call.scopeOf(from), under: from, since: call.since })
      : statOf(from)
        ? [from]
        : [],
  );
  return (await Promise.all(lists)).flat();
}

/** Whether the plan changes the text of that length at a place, or right beside it. */
export function isEdited(call: ToolCall, { changes }: Plan, place: Place, length: number): boolean {
  const splices = changes.find((change) => change.path === place.path)?.splices;
  const start = splices ? call.source(place.path).offsetAt(place) : 0;
  return touches(splices ?? [], start, start + length);
}

export function isOnEditedLine(call: ToolCall, plan: Plan, place: Place): boolean {
  return isEdited(call, plan, { ...place, character: 0 }, call.source(place.path).line(place.line).length);
}

export function digestOf(file: string): string {
  return statOf(file)?.isFile() ? hash("sha256", readFileSync(file), "base64") : "";
}

function editedFile(call: ToolCall, { texts, created, deleted }: Proposal, file: string, to: string): Change {
  if (created.has(file) && exists(file))
    throw new HspError(`The edit would create ${call.display(to)}, which exists. Nothing was staged.`);
  const before = created.has(file) ? undefined : call.source(file);
  if (deleted.has(file)) return { path: file, to, before, after: undefined, splices: [] };
  const source = before ?? new Source(file, "");
  const splices = explained(call, file, () => splicesOf(source, texts.get(file) ?? []));
  return { path: file, to, before, after: new Source(to, spliced(source.text, splices)), splices };
}

function movedFile(call: ToolCall, file: string, to: string): Change {
  const before = call.router.routeOf(file) && call.readable(file);
  return { path: file, to, before, after: before && new Source(to, before.text), splices: [] };
}

/** Files are rewritten where they are, then moved. New files come last, since a move may make their folder. */
function stepsOf(call: ToolCall, changes: Change[], moves: Move[]): Step[] {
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
