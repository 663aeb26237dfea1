import path from "node:path";
import { asFailure } from "../../core/api/index.ts";
import { dependentsOf } from "../../core/impact/dependents.ts";
import { DIAGNOSTICS } from "../../core/model/query.ts";
import { realPath } from "../../core/os/disk.ts";
import { firstAble, onWorkingCopy } from "../../core/session/chain-requests.ts";
import type { ToolCall } from "../../core/session/tool-call.ts";
import type { HookEvent } from "../event.ts";
import { commandsIn } from "../shell-line.ts";
import { asBaseline, errorsOf } from "./check.ts";
import { digestOf, type Ledger } from "./ledger.ts";

const MAX_BASELINE_DEPENDENTS = 12;
const MAX_WARMED = 5;
/** Codex has no tool that reads, and uses these. */
const READERS = ["cat", "sed", "head", "tail", "nl", "bat", "less"];

/**
 * Starts the file's server without waiting for it. A baseline is needed where the check is ready to run and reads
 * the disk, since that cannot be shown the file's earlier text afterwards.
 */
export async function warm(call: ToolCall, file: string): Promise<{ needsBaseline: boolean }> {
  const chain = await call.chainOf(file);
  const needsBaseline = await firstAble(call, chain, chain.orderFor(DIAGNOSTICS), DIAGNOSTICS, (server) =>
    onWorkingCopy(call, chain, server, async (spec) => {
      const running = spec.checkOnSave !== undefined && (await call.broker("pool/has", { key: spec.key }));
      await call.broker("feedback/warm", { spec, file, since: call.since });
      return running;
    }),
  ).catch(asFailure);
  if (typeof needsBaseline === "boolean") return { needsBaseline };
  return { needsBaseline: chain.checkers(false).some(({ copies, entry }) => copies.length > 0 && !entry.stdinArgs) };
}

/** The files that tool calls may have read. Some are a command's other arguments, and do not exist. */
export function readBy({ uses, cwd }: HookEvent): string[] {
  const byCommand = (line: string) =>
    commandsIn(line, cwd).flatMap(({ words: [program = "", ...args], cwd: folder }) =>
      READERS.includes(program) ? args.slice(-MAX_WARMED).map((word) => realPath(path.resolve(folder, word))) : [],
    );
  return uses.flatMap((use) => (use.type === "shell" ? byCommand(use.command) : use.type === "read" ? use.files : []));
}

/** Records the errors of files that are about to be edited and of their likeliest dependents, unless `isLate` by then. */
export async function takeBaseline(
  ledger: Ledger,
  call: ToolCall,
  files: string[],
  isLate: () => boolean,
): Promise<void> {
  const { baseline, pending } = ledger.read();
  if (Object.keys(pending).length > 0) return;
  const unchanged = files.map((path) => ({ path, before: call.source(path).text, after: call.source(path).text }));
  const wanted = [...files, ...(await dependentsOf(call, unchanged)).slice(0, MAX_BASELINE_DEPENDENTS)].filter(
    (file) => baseline[file]?.stale || baseline[file]?.digest !== digestOf(call.readable(file)?.text),
  );
  const reports = await errorsOf({ call: () => call }, wanted);
  if (!isLate()) await ledger.update((entries) => Object.assign(entries.baseline, asBaseline(reports)));
}
