import { hash } from "node:crypto";
import { renameSync, rmSync } from "node:fs";
import path from "node:path";
import { caveatOf } from "../model/caveats.ts";
import { causeOf, codeOf, HspError, isKind, messageOf } from "../model/errors.ts";
import { someOf } from "../model/lists.ts";
import { isInside } from "../model/paths.ts";
import { listing } from "../os/disk.ts";
import { type FileLock, withLock } from "../os/lock.ts";
import { retryWhileInUse } from "../os/portability/durable-files.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { editsFolder, readRecord, unwritable, writeRecord } from "./records.ts";
import { draftOf, exists, flush, inverse, obstacles, pathOf, perform, type Step } from "./steps.ts";

/** The steps of the transaction that is under way in one checkout. It exists only while the files may be half written. */
interface EditJournal {
  title: string;
  steps: Step[];
}

/**
 * Takes all the steps or none, while no other transaction runs in the checkout. `admit` runs first, under the same
 * lock, and refuses by throwing. The steps run without yielding, so only a kill can come between two of them.
 */
export function transact(
  call: ToolCall,
  { checkout, title, steps }: EditJournal & { checkout: string },
  admit: () => Promise<void>,
): Promise<void> {
  const file = journalOf(call, checkout);
  return locked(call, file, async (lock) => {
    recover(call, file, lock);
    await admit();
    call.signal.throwIfAborted();
    assertHeld(lock);
    writeRecord(file, { title, steps } satisfies EditJournal);
    for (const [index, step] of steps.entries()) {
      assertHeld(lock);
      try {
        if (obstacles([step]).length > 0) throw new HspError("it changed at this very moment");
        perform(step);
      } catch (error) {
        const outcome = rollBack(call, file, lock, steps.slice(0, index), step) ?? "Nothing was changed.";
        throw new HspError(
          `${call.display(pathOf(step))} could not be written (${causeOf(error)}). ${outcome} Remove the cause and try again.`,
        );
      }
    }
    flush(steps);
    assertHeld(lock);
    retryWhileInUse(() => rmSync(file));
  });
}

/** In the agent's checkouts, waits for transactions that are under way and takes back any that were cut short. */
export async function recoverEdits(call: ToolCall): Promise<boolean> {
  const folder = editsFolder(call);
  const names = listing(folder).filter((name) => /^journal.*\.json$/.test(name));
  const files = names.map((name) => path.join(folder, name)).filter((file) => concerns(call, file));
  for (const file of files)
    await locked(call, file, async (lock) => recover(call, file, lock)).catch((error: unknown) => {
      if (!isKind(error, "failed")) throw error;
      call.incomplete(caveatOf({ message: `an interrupted edit may have left files half written. ${error.message}` }));
    });
  return files.length > 0;
}

/** Goes by the steps, which finds nested checkouts too, and `journal.json`, which release 0.1 kept for all checkouts. */
function concerns(call: ToolCall, file: string): boolean {
  const roots = call.scopes.map(({ root }) => root);
  try {
    const { steps = [] } = readRecord<EditJournal>(file) ?? {};
    return steps.some((step) => roots.some((root) => isInside(root, pathOf(step))));
  } catch {
    return path.basename(file) === "journal.json" || roots.some((root) => journalOf(call, root) === file);
  }
}

function recover(call: ToolCall, file: string, lock: FileLock): void {
  const journal = readRecord<EditJournal>(file);
  if (!journal) return;
  const outcome = rollBack(call, file, lock, journal.steps) ?? "Its files are as they were before it.";
  call.notes.add(`"${journal.title}" was interrupted while writing, and has been rolled back. ${outcome}`);
}

/**
 * Takes back those of the steps that were taken, and closes the journal. A file that someone has written since is
 * theirs: it is left alone, and the result says so.
 */
function rollBack(call: ToolCall, file: string, lock: FileLock, steps: Step[], failed?: Step): string | undefined {
  try {
    for (const step of failed ? [failed] : steps)
      if (step.kind === "write" && exists(draftOf(step.path))) rmSync(draftOf(step.path));
    for (const step of inverse(steps)) {
      assertHeld(lock);
      if (obstacles([step]).length === 0) perform(step);
    }
    flush(steps);
  } catch (error) {
    throw new HspError(
      `Restoring the files failed (${messageOf(error)}). Remove the cause, and the next call restores them from ${file}.`,
    );
  }
  const foreign = obstacles(steps).map((one) => call.display(one));
  if (foreign.length === 0) return void rmSync(file);
  const kept = path.join(path.dirname(file), `interrupted-${Date.now()}-${path.basename(file)}`);
  renameSync(file, kept);
  return `Changed by someone else since, and left alone: ${someOf(foreign)}. The earlier contents are in ${kept}.`;
}

function locked(call: ToolCall, file: string, task: (lock: FileLock) => Promise<void>): Promise<void> {
  let held = false;
  const run = (lock: FileLock) => {
    held = true;
    return task(lock);
  };
  return withLock(file, run, call.signal).catch((error: unknown) => {
    throw !held && codeOf(error) ? unwritable(file, error) : error;
  });
}

/** Whoever takes the lock from a stalled process also takes back its steps. */
function assertHeld(lock: FileLock): void {
  if (!lock.renew()) throw new HspError("This edit stalled, and another call has taken it back. Try again.");
}

function journalOf(call: ToolCall, checkout: string): string {
  return path.join(editsFolder(call), `journal-${hash("sha256", checkout).slice(0, 24)}.json`);
}
