import { readFileSync } from "node:fs";
import path from "node:path";
import { causeOf, codeOf, HspError } from "../model/errors.ts";
import { writeAtomically } from "../os/atomic-write.ts";
import { realPath } from "../os/disk.ts";
import type { ToolCall } from "../session/tool-call.ts";

/**
 * Nothing when there is no such record. One that cannot be understood is refused, and never overwritten.
 * Each of the `upgrades` turns one format version into the next, starting with version 1.
 */
export function readRecord<T>(file: string, upgrades: ((old: never) => object)[] = []): T | undefined {
  let record: (T & { version?: unknown }) | null;
  try {
    record = JSON.parse(readFileSync(file, "utf8"));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw new HspError(`${file} cannot be read (${causeOf(error)}). Repair or remove it.`);
  }
  const [version, newest] = [Number(record?.version), upgrades.length + 1];
  if (Number.isInteger(version) && version >= 1 && version <= newest)
    return upgrades.slice(version - 1).reduce<unknown>((old, upgrade) => upgrade(old as never), record) as T;
  throw new HspError(
    `${file} has format version ${record?.version}, and this HSP reads up to version ${newest}. Use the HSP that wrote it, or remove it.`,
  );
}

/** Records hold the user's source, so they are private. Only those that recovery needs must outlast a power cut. */
export function writeRecord(file: string, record: object, { version = 1, fsync = true } = {}): void {
  inStateFolder(file, () => writeAtomically(file, JSON.stringify({ ...record, version }), { fsync }));
}

export function inStateFolder<T>(file: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw unwritable(file, error);
  }
}

export function unwritable(file: string, error: unknown): HspError {
  return new HspError(
    `${file} cannot be written (${causeOf(error)}). Nothing was changed. Make room, or set XDG_STATE_HOME to a writable folder.`,
  );
}

export function editsFolder(call: ToolCall): string {
  return realPath(path.join(call.workspace.setup.environment.folders.state, "edits"));
}
