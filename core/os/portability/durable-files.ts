import fs from "node:fs";
import { codeOf } from "../../model/errors.ts";
import { IS_MACOS, IS_WINDOWS } from "../platform.ts";

const PAUSES_MS = [10, 20, 50, 100, 200, 400, 800];
const { O_WRONLY, O_CREAT, O_EXCL, O_SYNC } = fs.constants;

/** Renames or deletes. Windows refuses that while a virus scanner or an indexer has the file open, so it is tried again. */
export function retryWhileInUse(action: () => void): void {
  for (const pause of IS_WINDOWS ? PAUSES_MS : [])
    try {
      return void action();
    } catch (error) {
      if (!["EPERM", "EACCES", "EBUSY"].includes(String(codeOf(error)))) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  action();
}

/**
 * Makes a file whose content outlasts a power cut once `flushDrive` has run. On macOS, Node's fsync empties the drive's
 * whole cache, so there the file is only written through to that cache.
 */
export function createDurably(file: string, mode: number | undefined, write: (descriptor: number) => void): void {
  const descriptor = fs.openSync(file, O_WRONLY | O_CREAT | O_EXCL | (IS_MACOS ? O_SYNC : 0), mode);
  try {
    write(descriptor);
    if (!IS_MACOS) fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

export function flushDrive(folder: string): void {
  if (!IS_MACOS) return;
  const descriptor = fs.openSync(folder, "r");
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
