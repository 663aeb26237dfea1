import { DIAGNOSTICS } from "../../core/model/query.ts";
import { asFailure, firstAble, onWorkingCopy } from "../../core/workspace/ask.ts";
import type { Call } from "../../core/workspace/call.ts";
import { dependentsOf } from "../../core/workspace/dependents.ts";
import { asErrors, errorsOf } from "./check.ts";
import { digestOf, type Ledger } from "./ledger.ts";

const MAX_BASELINE_DEPENDENTS = 12;

/**
 * Starts the file's server without waiting for it. Says whether that was running already, and has a check
 * that reads the disk, which cannot be shown the file's earlier text afterwards.
 */
export async function warm(call: Call, file: string): Promise<{ needsBaseline: boolean }> {
  const chain = await call.chainOf(file);
  const needsBaseline = await firstAble(call, chain, chain.orderFor(DIAGNOSTICS), DIAGNOSTICS, (server) =>
    onWorkingCopy(call, chain, server, async (spec) => {
      const running = spec.checkOnSave !== undefined && (await call.broker("pool/has", { key: spec.key }));
      await call.broker("feedback/warm", { spec, file, since: call.since });
      return running;
    }),
  ).catch(asFailure);
  return { needsBaseline: needsBaseline === true };
}

/** Records the errors of files that are about to be edited and of their likeliest dependents, unless `isLate` by then. */
export async function takeBaseline(
  ledger: Ledger,
  newCall: () => Call,
  files: string[],
  isLate: () => boolean,
): Promise<void> {
  const call = newCall();
  const { baseline, pending } = ledger.read();
  if (Object.keys(pending).length > 0) return;
  const unchanged = files.map((path) => ({ path, before: call.source(path).text, after: call.source(path).text }));
  const wanted = [...files, ...(await dependentsOf(call, unchanged)).slice(0, MAX_BASELINE_DEPENDENTS)].filter(
    (file) => baseline[file]?.stale || baseline[file]?.digest !== digestOf(call.readable(file)?.text),
  );
  const reports = (await errorsOf({ newCall }, wanted)).filter(({ gaps }) => gaps.length === 0);
  if (!isLate()) await ledger.update((entries) => Object.assign(entries.baseline, asErrors(reports)));
}
