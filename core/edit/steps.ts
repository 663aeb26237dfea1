import fs from "node:fs";
import path from "node:path";
import { causeOf, codeOf, HspError } from "../model/errors.ts";
import { afterMoves, type Move } from "../model/moves.ts";
import { upwards } from "../model/paths.ts";
import { realPath } from "../os/disk.ts";
import { createDurably, flushDrive, retryWhileInUse } from "../os/portability/durable-files.ts";

/** One change on disk that happens at once or not at all. Contents are in base64, and `null` is no file. */
export type Step =
  | { kind: "write"; path: string; before: string | null; after: string | null; mode?: number }
  | ({ kind: "move" } & Move)
  | { kind: "folder"; path: string; make: boolean };

export function perform(step: Step): void {
  if (step.kind === "move") move(step);
  else if (step.kind === "folder") step.make ? fs.mkdirSync(step.path, { recursive: true }) : removeIfEmpty(step.path);
  else if (step.after === null) retryWhileInUse(() => fs.unlinkSync(step.path));
  else replace(step.path, Buffer.from(step.after, "base64"), step.mode);
}

/** Makes what the steps wrote outlast a power cut, which it must before their journal goes. */
export function flush([first]: Step[]): void {
  const folder = first && [...upwards(path.dirname(pathOf(first)))].find(exists);
  if (folder) flushDrive(folder);
}

export function pathOf(step: Step): string {
  return step.kind === "move" ? step.from : step.path;
}

/** The steps that take these back. */
export function inverse(steps: Step[]): Step[] {
  return steps.toReversed().map((step) => {
    if (step.kind === "write") return { ...step, before: step.after, after: step.before };
    return step.kind === "move" ? { ...step, from: step.to, to: step.from } : { ...step, make: !step.make };
  });
}

/** The paths that are not as the steps expect to find them, were the steps to start now. */
export function obstacles(steps: Step[]): string[] {
  const back: Move[] = [];
  const now = (file: string) => afterMoves(back, file);
  return steps.flatMap((step) => {
    if (step.kind === "folder") return isDirect(step.path) ? [] : step.path;
    if (step.kind === "write") return holds(now(step.path), step.before) ? [] : now(step.path);
    back.push({ from: step.to, to: step.from });
    if (!exists(step.from) || !isDirect(step.from)) return step.from;
    return isFree(step) && isDirect(path.dirname(step.to)) ? [] : step.to;
  });
}

/** Where a file's next content is written before it takes the file's place. The name is fixed, so that recovery finds it. */
export function draftOf(file: string): string {
  return path.join(path.dirname(file), ".hsp-write.tmp");
}

export function exists(file: string): boolean {
  return entryAt(file) !== undefined;
}

/** On a file system that ignores case, a file stands in the way of its own new spelling. */
export function isFree({ from, to }: Move): boolean {
  const taken = entryAt(to);
  return !taken || (from.toLowerCase() === to.toLowerCase() && taken.ino === entryAt(from)?.ino && taken.nlink < 2);
}

function holds(file: string, content: string | null): boolean {
  if (!isDirect(file)) return false;
  if (content === null) return !exists(file);
  return entryAt(file)?.isFile() === true && fs.readFileSync(file, "base64") === content;
}

/** Steps name real paths. A link that has appeared on the way since could lead out of the workspace. */
function isDirect(file: string): boolean {
  return realPath(file) === file;
}

function entryAt(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (codeOf(error) === "ENOTDIR") return undefined;
    throw new HspError(`${file} cannot be reached (${causeOf(error)}). Check the path and its permissions.`);
  }
}

/** The folder that an undo returns a file to may have been removed since, being empty. */
function move({ from, to }: Move): void {
  if (!exists(path.dirname(to))) fs.mkdirSync(path.dirname(to), { recursive: true });
  retryWhileInUse(() => fs.renameSync(from, to));
}

function replace(file: string, bytes: Buffer, savedMode: number | undefined): void {
  const old = entryAt(file);
  if (old) fs.accessSync(file, fs.constants.W_OK);
  const mode = old?.mode ?? savedMode;
  const draft = draftOf(file);
  createDurably(draft, mode, (descriptor) => {
    fs.writeFileSync(descriptor, bytes);
    if (old) keepOwner(descriptor, old);
    if (mode !== undefined) fs.fchmodSync(descriptor, mode);
  });
  retryWhileInUse(() => fs.renameSync(draft, file));
}

function keepOwner(descriptor: number, { uid, gid }: fs.Stats): void {
  const own = fs.fstatSync(descriptor);
  if (own.uid === uid && own.gid === gid) return;
  try {
    fs.fchownSync(descriptor, uid, gid);
  } catch {
    throw new HspError("it belongs to another user or group, which writing it would change");
  }
}

/** A folder that has gained other files since it was made stays. */
function removeIfEmpty(folder: string): void {
  if (entryAt(folder)?.isDirectory() && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
}
