import type { Diagnostic } from "vscode-languageserver-protocol";
import { groupBy, uniqueBy } from "../model/lists.ts";
import { toUri } from "../model/paths.ts";
import { comparePositions } from "../model/place.ts";
import { DIAGNOSTICS, type Overlay, type Query, type Verdict } from "../model/query.ts";
import type { Chain } from "../routing/chain.ts";
import type { NamedServer } from "../routing/explicit.ts";
import { type Answer, about, asFailure, askServer, byChain, firstAble } from "./ask.ts";
import type { Call } from "./call.ts";

export interface Finding extends Diagnostic {
  message: string;
  /** Who reported it. */
  server: string;
}

export interface FileReport {
  path: string;
  findings: Finding[];
  /** Why the findings may not be all. A file is clean only if there is no gap and no finding. */
  gaps: string[];
  /** Set when no server checked the file at all. */
  failure?: Error;
}

/** Each file's diagnostics for its text on disk, or under an overlay, from the chain's first able server and the route's linters. */
export async function diagnose(call: Call, files: string[], overlay?: Overlay): Promise<FileReport[]> {
  const answers = await byChain(
    call,
    files.map((file) => about(file)),
    async (chain, batch) => {
      const main = firstAble(call, chain, chain.orderFor(DIAGNOSTICS), DIAGNOSTICS, (server) =>
        verdicts(call, chain, server, batch, overlay),
      );
      const installed = chain.linters.filter((linter) => chain.launchesOf(linter).specs.length > 0);
      const linted = installed.map((linter) =>
        firstAble(call, chain, [linter], DIAGNOSTICS, () => verdicts(call, chain, linter, batch, overlay)),
      );
      const all = await Promise.all([main, ...linted].map((asked) => asked.catch(asFailure)));
      return batch.map(({ file }, index): Answer<FileReport> => {
        const own = all.flatMap((answers) => (Array.isArray(answers) ? (answers[index] ?? []) : answers));
        return { state: "answered", server: "", value: merged(file, own) };
      });
    },
  );
  return answers.map((answer, index) =>
    answer.state === "answered" ? answer.value : merged(files[index] ?? "", [answer]),
  );
}

function merged(path: string, answers: Answer<Verdict>[]): FileReport {
  const findings = answers.flatMap((answer) =>
    answer.state === "answered"
      ? answer.value.diagnostics.map((found) => ({
          ...found,
          message: typeof found.message === "string" ? found.message : found.message.value,
          server: answer.server,
        }))
      : [],
  );
  const gaps = answers.flatMap((answer) =>
    answer.state === "failed" ? answer.error.message : answer.value.state === "unconfirmed" ? answer.value.reason : [],
  );
  const [first] = answers;
  return {
    path,
    findings: uniqueBy(findings, ({ range: { start }, message }) => `${start.line}:${start.character}:${message}`).sort(
      (a, b) => comparePositions(a.range.start, b.range.start),
    ),
    gaps,
    failure:
      first?.state === "failed" && answers.every((answer) => answer.state === "failed") ? first.error : undefined,
  };
}

async function verdicts(
  call: Call,
  chain: Chain,
  server: NamedServer,
  batch: Query[],
  overlay: Overlay | undefined,
): Promise<Answer<Verdict>[] | undefined> {
  const special = (await chain.route.module()).diagnostics?.(server.name);
  if (!special) return askServer<Verdict>(call, chain, server, DIAGNOSTICS, batch, overlay);
  const queries = batch.flatMap(({ file }) => special.params(toUri(file)).map((params) => ({ file, params })));
  const answers = await askServer<unknown>(call, chain, server, special.method, queries, overlay);
  if (!answers) return undefined;
  call.credit(DIAGNOSTICS, server.name);
  return [...groupBy(answers.entries(), ([index]) => queries[index]?.file).values()].map((group) => {
    const results = group.flatMap(([, answer]) => (answer.state === "answered" ? [answer.value] : []));
    const [failure] = group.flatMap(([, answer]) => (answer.state === "failed" ? answer : []));
    return (
      failure ?? {
        state: "answered",
        server: server.name,
        value: { state: "settled", diagnostics: special.read(results) },
      }
    );
  });
}
