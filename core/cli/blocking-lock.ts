import { type FileLock, tryLock, WAIT_MS } from "../os/lock.ts";

/** A file's lock, for a caller that cannot await it. The whole process is blocked while it waits. */
export function lockBlocking(file: string): FileLock {
  for (const deadline = Date.now() + WAIT_MS; ; Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)) {
    const lock = tryLock(file, deadline);
    if (lock) return lock;
  }
}
