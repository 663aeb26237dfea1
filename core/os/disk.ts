import { readdirSync, readFileSync, realpathSync, type Stats, statfsSync, statSync } from "node:fs";
import path from "node:path";
import { causeOf, HspError } from "../model/errors.ts";
import { switchValue } from "../model/settings.ts";
import { Source } from "../model/source.ts";

const MAX_FILE_BYTES = 5 * 1024 * 1024;

/** File times are coarse, so a file written this recently could be written again without its stamp changing. */
const RACY_MS = 20;

export function readSource(file: string): Source {
  const stats = statOf(file);
  if (!stats) throw new HspError(`${file} does not exist. Check the path.`);
  if (!stats.isFile()) throw new HspError(`${file} is not a regular file. Name a source file.`);
  if (stats.size > MAX_FILE_BYTES)
    throw new HspError(
      `${file} has ${stats.size} bytes, past the limit of ${MAX_FILE_BYTES}. Use a text search on it.`,
    );
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    throw new HspError(`${file} cannot be read (${causeOf(error)}). Check its permissions.`);
  }
  if (bytes.includes(0)) throw new HspError(`${file} is binary or UTF-16. Language servers need source text in UTF-8.`);
  const text = bytes.toString("utf8");
  return text.startsWith("\uFEFF") ? new Source(file, text.slice(1), true) : new Source(file, text);
}

/** Empty for what is no regular file, or cannot be read. */
export function textOf(file: string): string {
  try {
    return statOf(file)?.isFile() ? readFileSync(file, "utf8") : "";
  } catch {
    return "";
  }
}

/** Nothing for a file that cannot be read, or holds no JSON. */
export function readJson<T>(file: string): T | undefined {
  try {
    return JSON.parse(textOf(file).trim()) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Nothing when the path leads nowhere that this user can see. */
export function statOf(file: string): Stats | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** A value that differs whenever the file does, unless it `isRacy`. */
export function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : "";
}

export function isRacy(stats: Stats | undefined): boolean {
  return stats !== undefined && Math.abs(Date.now() - stats.ctimeMs) < marginOf(stats);
}

/** Whether the file's last change surely came before the time. */
export function isOlderThan(stats: Stats, time: number): boolean {
  return stats.ctimeMs + marginOf(stats) <= time;
}

function marginOf({ ctimeMs }: Stats): number {
  return ctimeMs % 1000 === 0 ? 2000 : RACY_MS;
}

export function isFolder(file: string): boolean {
  return statOf(file)?.isDirectory() === true;
}

/** A folder that is gone, or closed to this user, counts as empty. */
export function listing(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Resolves links in as much of the path as exists. */
export function realPath(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    return parent === file ? file : path.join(realPath(parent), path.basename(file));
  }
}

/** NFS, SMB, CIFS, SMB2, 9p, FUSE, Ceph and VirtualBox, by magic number: other machines write to them without an event here. */
const REMOTE_FILE_SYSTEMS = [0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x01021997, 0x65735546, 0x00c36400, 0x786f4256];

/** Why file events below a folder cannot be relied on, if they cannot. */
export function whyUnwatchable(root: string): string | undefined {
  if (switchValue(process.env.HSP_SCAN)) return "HSP_SCAN is on";
  if (process.platform !== "linux") return "file events arrive late on this platform";
  return REMOTE_FILE_SYSTEMS.includes(statfsSync(root).type) ? "it is on a remote file system" : undefined;
}
