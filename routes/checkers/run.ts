import path from "node:path";
import pMap from "p-map";
import type { Diagnostic } from "vscode-languageserver-protocol";
import {
  type Answer,
  asFailure,
  type Caveat,
  type Context,
  groupBy,
  HspError,
  type Overlay,
  type ProjectChecker,
  tailOf,
  type Verdict,
} from "../../core/api/index.ts";
import { type Findings, readFindings } from "./output.ts";

/** Few enough for the shortest limit on a command line, which is Windows's. */
const FILES_PER_RUN = 60;

/** One checker's verdict on each of the files that it takes. */
export async function check(
  ctx: Context,
  checker: ProjectChecker,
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
  await pMap(
    runs,
    async (run) => {
      const found = await runOnce(ctx, checker, run, overlay).catch(asFailure);
      for (const file of run.files)
        answers.set(
          file,
          "state" in found
            ? found
            : { state: "answered", server: name, value: verdictOn(file, run.files, found, checker) },
        );
    },
    { concurrency: 4 },
  );
  return answers;
}

async function runOnce(
  ctx: Context,
  { name, entry, cwd, run }: ProjectChecker,
  { files, piped }: { files: string[]; piped: boolean },
  overlay: Overlay | undefined,
): Promise<Findings> {
  const { args = [], stdinArgs = [], exitCodes = [0, 1] } = entry;
  const [first = ""] = files;
  const values = { file: first, language: ctx.files.route(first)?.languageOf(first) ?? "" };
  const more = piped
    ? stdinArgs.map((arg) => arg.replace(/\$\{(file|language)\}/g, (_, key: keyof typeof values) => values[key]))
    : args.flatMap((arg) => (isFileList(arg) ? files : arg));
  const input = !piped ? undefined : overlay?.[first] === undefined ? ctx.source(first).text : (overlay[first] ?? "");
  const { status, stdout, stderr } = await run(more, input);
  const found = readFindings(`${stdout}\n${stderr}`, entry, (file) =>
    piped || file === undefined ? first : ctx.files.realPath(path.resolve(cwd, file)),
  );
  const isSilent = [...found.values()].every((own) => own.length === 0);
  // A failure that names no place is the checker's own, and must not read as a clean file.
  if (!exitCodes.includes(status ?? -1) || (status !== 0 && isSilent))
    throw new HspError(`${name} failed with status ${status ?? "none"}: ${tailOf({ stdout, stderr }, 6)}`);
  return found;
}

/** A checker can leave this file out, or stop before it gets here: at its own config or, if it follows imports, at any error. */
function verdictOn(file: string, asked: string[], found: Findings, { name, entry }: ProjectChecker): Verdict {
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
