import { mkdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { caveatOf } from "../model/caveats.ts";
import { causeOf, codeOf, HspError, isKind, messageOf } from "../model/errors.ts";
import { someOf } from "../model/lists.ts";
import { statOf } from "../os/disk.ts";
import { markOf } from "../os/process-marks.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { editsFolder, readRecord, writeRecord } from "./records.ts";
import { draftOf, exists, inverse, obstacles, perform, type Step } from "./steps.ts";

/** A lock whose holder has not renewed it for this long was left by a process that died. */
const STALE_LOCK_MS = 5000;
/** Writing holds up the renewal, so a live writer is waited for. Past this, its process id has gone to another. */
const LONGEST_WRITE_MS = 120_000;

/** The steps of the transaction that is under way. It exists only while the files may be half written. */
interface Journal {
  title: string;
  pid: number;
  steps: Step[];
}

/**
 * Takes all the steps or none, while no other transaction of this user's runs. `admit` runs first, under the same
 * lock, and refuses by throwing. The steps run without yielding, so only a kill can come between two of them.
 */
export function transact(
  call: ToolCall,
  { title, steps }: { checkout: string; title: string; steps: Step[] },
  admit: () => Promise<void>,
): Promise<void> {
  return locked(call, async (assertHeld) => {
    await recover(call);
    await admit();
    call.signal.throwIfAborted();
    assertHeld();
    writeRecord(journalOf(call), { title, pid: process.pid, steps } satisfies Journal);
    for (const [index, step] of steps.entries()) {
      try {
        if (obstacles([step]).length > 0) throw new HspError("it changed at this very moment");
        perform(step);
      } catch (error) {
        const outcome = rollBack(call, steps.slice(0, index), step) ?? "Nothing was changed.";
        const file = call.display(step.kind === "move" ? step.from : step.path);
        throw new HspError(
          `${file} could not be written (${causeOf(error)}). ${outcome} Remove the cause and try again.`,
        );
      }
    }
    rmSync(journalOf(call));
  });
}

/** Waits for a transaction that is under way, and takes back one that was cut short. No tool may answer before this. */
export async function recoverEdits(call: ToolCall): Promise<boolean> {
  if (!statOf(journalOf(call))) return false;
  try {
    await locked(call, () => recover(call));
  } catch (error) {
    if (!isKind(error, "failed")) throw error;
    call.incomplete(caveatOf({ message: `an interrupted edit may have left files half written. ${error.message}` }));
  }
  return true;
}

async function recover(call: ToolCall): Promise<void> {
  const file = journalOf(call);
  let journal = readRecord<Journal>(file);
  while (journal && isWriting(journal, file)) {
    await sleep(50, undefined, { signal: call.signal });
    journal = readRecord<Journal>(file);
  }
  if (!journal) return;
  const outcome = rollBack(call, journal.steps) ?? "Its files are as they were before it.";
  call.notes.add(`"${journal.title}" was interrupted while writing, and has been rolled back. ${outcome}`);
}

/**
 * Takes back those of the steps that were taken, and closes the journal. A file that someone has written since is
 * theirs: it is left alone, and the result says so.
 */
function rollBack(call: ToolCall, steps: Step[], failed?: Step): string | undefined {
  const file = journalOf(call);
  try {
    removeDrafts(failed ? [failed] : steps);
    for (const step of inverse(steps)) if (obstacles([step]).length === 0) perform(step);
  } catch (error) {
    throw new HspError(
      `Restoring the files failed (${messageOf(error)}). Remove the cause, and the next call restores them from ${file}.`,
    );
  }
  const foreign = obstacles(steps).map((one) => call.display(one));
  if (foreign.length === 0) return void rmSync(file);
  const kept = path.join(path.dirname(file), `interrupted-${Date.now()}.json`);
  renameSync(file, kept);
  return `Changed by someone else since, and left alone: ${someOf(foreign)}. The earlier contents are in ${kept}.`;
}

function removeDrafts(steps: Step[]): void {
  const drafts = steps.flatMap((step) => (step.kind === "write" ? draftOf(step.path) : []));
  for (const draft of new Set(drafts)) if (exists(draft)) rmSync(draft);
}

function isWriting({ pid }: Journal, file: string): boolean {
  if (pid === process.pid || Date.now() - (statOf(file)?.mtimeMs ?? 0) > LONGEST_WRITE_MS) return false;
  return markOf(pid) !== undefined;
}

async function locked(call: ToolCall, task: (assertHeld: () => void) => Promise<void>): Promise<void> {
  const { lock } = await import("proper-lockfile");
  const file = journalOf(call);
  let lost = false;
  const acquire = async () => {
    mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    return lock(file, {
      realpath: false,
      stale: STALE_LOCK_MS,
      update: 1000,
      retries: { retries: 600, minTimeout: 20, maxTimeout: 100 },
      onCompromised: () => (lost = true),
    });
  };
  const release = await acquire().catch((error: unknown) => {
    throw new HspError(
      codeOf(error) === "ELOCKED"
        ? "Another edit has been writing for a minute. Try again when it is done."
        : `${file} cannot be locked (${causeOf(error)}). Set XDG_STATE_HOME to a writable folder.`,
    );
  });
  try {
    await task(() => {
      if (lost || exists(file)) throw new HspError("Another edit took its turn first. Nothing was changed; try again.");
    });
  } finally {
    await release().catch(() => {});
  }
}

function journalOf(call: ToolCall): string {
  return path.join(editsFolder(call), "journal.json");
}
