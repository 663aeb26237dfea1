import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { lockSync } from "proper-lockfile";
import { codeOf, HspError } from "../model/errors.ts";
import { cancelled } from "../model/waiting.ts";
import { stampOf, statOf } from "./disk.ts";
import { parseJson } from "./json.ts";
import { fateOf, markOf, type ProcessMark } from "./process-marks.ts";

/** How old a lock must be before it is taken from its holder. It is normally held for a few milliseconds. */
const STALE_MS = { ended: -1, unknown: 3000, running: 15_000 };

const WAIT_MS = 20_000;

let ownMark: string | undefined;

/** Runs `work` under the file's lock, again and again until it returns a result. It must not wait for anything. */
export async function whileLocked<T>(
  file: string,
  work: () => { result: T } | undefined,
  signal?: AbortSignal,
): Promise<T> {
  for (const deadline = Date.now() + WAIT_MS; Date.now() < deadline; await delay(Math.random() * 10)) {
    if (signal?.aborted) throw cancelled();
    const release = tryLock(file);
    try {
      const done = release && work();
      if (done) return done.result;
    } finally {
      release?.();
    }
  }
  throw new HspError(`${file}.lock stayed locked for ${WAIT_MS / 1000} s. Try again, or remove it.`, "timeout");
}

/**
 * Locks a file, and returns what unlocks it. Nothing while another process has it. The lock names its holder, since
 * age alone would keep every hook waiting after a kill, and would rob a holder that a busy disk has only slowed.
 */
function tryLock(file: string): (() => void) | undefined {
  const lock = `${file}.lock`;
  ownMark ??= JSON.stringify(markOf(process.pid) ?? {});
  const own = ownMark;
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  if (isStale(lock)) breakLock(lock);
  return unless("EEXIST", () => {
    writeFileSync(lock, own, { flag: "wx", mode: 0o600 });
    return () => void (holderOf(lock) === own && rmSync(lock, { force: true }));
  });
}

/** Replaces a file whose lock is held. One temporary name will do, and so killed writers leave no heap of files. */
export function replaceLocked(file: string, text: string): void {
  writeFileSync(`${file}.new`, text, { mode: 0o600 });
  renameSync(`${file}.new`, file);
}

/** All waiters find a lock stale at once. They take turns and look again, or one would remove another's new lock. */
function breakLock(lock: string): void {
  const release = unless("ELOCKED", () => lockSync(lock, { realpath: false, stale: STALE_MS.unknown }));
  try {
    if (release && isStale(lock)) rmSync(lock, { force: true });
  } finally {
    release?.();
  }
}

function isStale(lock: string): boolean {
  const stats = statOf(lock);
  if (!stats) return false;
  const text = holderOf(lock);
  const holder = parseJson<ProcessMark>(text);
  const fate = holder?.pid ? fateOf(holder as ProcessMark) : "unknown";
  // The holder may have let go and ended just now, and the lock may be another's already.
  const isSame = () => stampOf(statOf(lock)) === stampOf(stats) && holderOf(lock) === text;
  return Math.abs(Date.now() - stats.mtimeMs) > STALE_MS[fate] && isSame();
}

function holderOf(lock: string): string {
  return unless("ENOENT", () => readFileSync(lock, "utf8")) ?? "";
}

/** Nothing if the work fails with this system error. */
function unless<T>(code: string, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (codeOf(error) === code) return undefined;
    throw error;
  }
}
