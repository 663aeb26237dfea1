import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { codeOf, HspError } from "../model/errors.ts";
import { cancelled } from "../model/waiting.ts";
import { readJson, stampOf, statOf, textOf } from "./disk.ts";
import { fateOf, markOf, type ProcessMark } from "./process-marks.ts";

/** How long a lock may go without renewal before it is taken, by what is known of its holder. */
const STALE_MS = { ended: -1, unknown: 3000, running: 15_000 };
const RENEW_MS = 1000;
export const WAIT_MS = 60_000;

export interface FileLock {
  /** False if the lock was taken, since this process stalled. A timer calls it; long synchronous work must too. */
  renew(): boolean;
  release(): void;
}

/** Runs a task under the file's lock. A folder that cannot be written fails at once, with the system's error. */
export async function withLock<T>(
  file: string,
  task: (lock: FileLock) => T | Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  for (const deadline = Date.now() + WAIT_MS; !signal?.aborted; await delay(Math.random() * 10)) {
    const lock = tryLock(file, deadline);
    if (!lock) continue;
    try {
      return await task(lock);
    } finally {
      lock.release();
    }
  }
  throw cancelled();
}

/**
 * Nothing while another holder has it. The lock file names its holder, since age alone would keep every hook waiting
 * after a kill, and would take the lock from a holder that a busy disk has only slowed.
 */
export function tryLock(file: string, deadline: number): FileLock | undefined {
  const lock = `${file}.lock`;
  if (Date.now() > deadline)
    throw new HspError(`${lock} stayed locked for ${WAIT_MS / 1000} s. Try again, or remove it.`, "timeout");
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  if (isStale(lock)) breakLock(lock);
  const holder = JSON.stringify({ ...markOf(process.pid), id: randomUUID() });
  if (!create(lock, holder)) return undefined;
  const renew = () => {
    try {
      if (textOf(lock) !== holder) return false;
      utimesSync(lock, new Date(), new Date());
      return true;
    } catch {
      return false;
    }
  };
  const timer = setInterval(renew, RENEW_MS).unref();
  const release = () => {
    clearInterval(timer);
    if (textOf(lock) === holder) remove(lock);
  };
  return { renew, release };
}

/** All waiters find a lock stale at once. They take turns and look again, or one would remove another's new lock. */
function breakLock(lock: string): void {
  const turn = `${lock}.lock`;
  if (isStale(turn)) remove(turn);
  if (!create(turn, "")) return;
  try {
    if (isStale(lock)) remove(lock);
  } finally {
    remove(turn);
  }
}

function isStale(lock: string): boolean {
  const stats = statOf(lock);
  if (!stats) return false;
  const text = textOf(lock);
  const holder = readJson<ProcessMark>(lock);
  const fate = holder?.pid ? fateOf(holder) : "unknown";
  // The holder may have let go and ended just now, and the lock may be another's already.
  const isSame = () => stampOf(statOf(lock)) === stampOf(stats) && textOf(lock) === text;
  return Math.abs(Date.now() - stats.mtimeMs) > STALE_MS[fate] && isSame();
}

/** False if the file exists already. */
function create(file: string, text: string): boolean {
  try {
    writeFileSync(file, text, { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

/** An earlier release's lock is a folder. */
function remove(lock: string): void {
  rmSync(lock, { force: true, recursive: true });
}
