import { mkdirSync } from "node:fs";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { retryWhileInUse } from "./portability/durable-files.ts";

/**
 * Replaces a file in one step, and makes its folder if need be. Both are private to the user, unless the file is
 * `shared`: then it keeps its mode. With `fsync` the text outlasts a power cut.
 */
export function writeAtomically(file: string, text: string, { fsync = false, shared = false } = {}): void {
  mkdirSync(path.dirname(file), { recursive: true, mode: shared ? undefined : 0o700 });
  retryWhileInUse(() => writeFileAtomic.sync(file, text, { mode: shared ? undefined : 0o600, fsync }));
}
