import path from "node:path";
import type { Diagnostic } from "vscode-languageserver-protocol";
import { DIAGNOSTICS, type Verdict } from "../lsp/replies.ts";
import type { Caveat } from "../model/caveats.ts";
import { asFailure, HspError } from "../model/errors.ts";
import { groupBy } from "../model/lists.ts";
import type { Answer, Overlay } from "../model/query.ts";
import { runCommand, tailOf } from "../os/commands.ts";
import { inParallel } from "../os/concurrency.ts";
import { realPath } from "../os/disk.ts";
import type { Chain, NamedChecker } from "../routing/chain.ts";
import { fill } from "../routing/placeholders.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { type Findings, readFindings } from "./checker-output.ts";

/** Few enough for the shortest limit on a command line, which is Windows's. */
const FILES_PER_RUN = 60;

/** One checker's verdict on each of the files that it takes. It must be installed. */
export async function check(
  call: ToolCall,
  chain: Chain,
  checker: NamedChecker,
  files: string[],
  overlay: Overlay | undefined,
): Promise<Map<string, Answer<Verdict>>> {
  const { name, entry } = checker;
  const refused = { state: "failed", error: new HspError(`${name} cannot see unsaved text`, "unavailable") } as const;
  if (overlay && !entry.stdinArgs) return new Map(files.map((file) => [file, refused]));

  // A checker that reads stdin looks at one file alone, so it may read from disk those that an overlay leaves as they are.
  const piped = files.filter((file) => entry.stdinArgs && (!entry.args || overlay?.[file] !== undefined));
  const onDisk = files.filter((file) => !piped.includes(file));
  const size = entry.args?.some(isFileList) ? FILES_PER_RUN : onDisk.length;
  const runs = [
    ...[...groupBy(onDisk.entries(), ([index]) => Math.floor(index / size)).values()].map((group) => ({
      files: group.map(([, file]) => file),
      piped: false,
    })),
    ...piped.map((file) => ({ files: [file], piped: true })),
  ];
  const answers = new Map<string, Answer<Verdict>>();
  await inParallel(runs, 4, async (run) => {
    const found = await runOnce(call, chain, checker, run, overlay).catch(asFailure);
    if (!("state" in found)) call.credit(DIAGNOSTICS, name);
    for (const file of run.files)
      answers.set(
        file,
        "state" in found
          ? found
          : { state: "answered", server: name, value: verdictOn(file, run.files, found, checker) },
      );
  });
  return answers;
}

async function runOnce(
  call: ToolCall,
  { project, route }: Chain,
  { name, copies: [copy] }: NamedChecker,
  { files, piped }: { files: string[]; piped: boolean },
  overlay: Overlay | undefined,
): Promise<Findings> {
  if (!copy) throw new HspError(`${name} is not installed`, "unavailable");
  const { command, args = [], stdinArgs = [], exitCodes = [0, 1], timeout = 60, cwd: where } = copy.entry;
  const [first = ""] = files;
  const more = piped
    ? fill(stdinArgs, { file: () => first, language: () => route.languageOf(first) ?? "" })
    : args.flatMap((arg) => (isFileList(arg) ? files : arg));
  const input = !piped ? undefined : overlay?.[first] === undefined ? call.source(first).text : (overlay[first] ?? "");
  const cwd = where === "nearest" ? project.nearest : project.root;
  const finished = await runCommand([...command, ...more], {
    cwd,
    env: copy.env,
    signal: call.signal,
    seconds: timeout,
    input,
  });
  const found = readFindings(`${finished.stdout}\n${finished.stderr}`, copy.entry, (file) =>
    piped || file === undefined ? first : realPath(path.resolve(cwd, file)),
  );
  const isSilent = [...found.values()].every((own) => own.length === 0);
  // A failure that names no place is the checker's own, and must not read as a clean file.
  if (!exitCodes.includes(finished.status ?? -1) || (finished.status !== 0 && isSilent))
    throw new HspError(`${name} failed with status ${finished.status ?? "none"}: ${tailOf(finished, 6)}`);
  return found;
}

/** A checker can leave this file out, or stop before it gets here: at its own config or, if it follows imports, at any error. */
function verdictOn(file: string, asked: string[], found: Findings, { name, entry }: NamedChecker): Verdict {
  const diagnostics = found.get(file) ?? [];
  if (diagnostics.length > 0) return { state: "settled", diagnostics };
  const goesOn = entry.stdinArgs !== undefined || entry.checks === "lint" || entry.checks === "syntax";
  const stops = ([other, own]: [string, Diagnostic[]]) =>
    !(goesOn && asked.includes(other)) && own.some(({ severity }) => severity === 1);
  const [elsewhere] = [...found].find(stops) ?? [];
  const isLeftOut = entry.pattern.includes("(?<seen>") && !found.has(file);
  const reason: Caveat | false = elsewhere
    ? { kind: "stopped-elsewhere", by: name, file: path.basename(elsewhere) }
    : isLeftOut
      ? { kind: "left-out", by: name }
      : entry.checks === "project" && { kind: "build-unlisted", by: name };
  return reason ? { state: "unconfirmed", diagnostics, reason } : { state: "settled", diagnostics };
}

function isFileList(arg: string): boolean {
  return /^\$\{files\}$/.test(arg);
}
