import type { Diagnostic } from "vscode-languageserver-protocol";
import { uniqueBy } from "../model/lists.ts";
import { toUri } from "../model/paths.ts";
import { comparePositions } from "../model/place.ts";
import { DIAGNOSTICS, type Query, type Verdict } from "../model/query.ts";
import { inParallel } from "../model/waiting.ts";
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

/** Each file's diagnostics for its text on disk, from the chain's first able server and the route's linters. */
export async function diagnose(call: Call, files: string[]): Promise<FileReport[]> {
  const answers = await byChain(
    call,
    files.map((file) => about(file)),
    async (chain, batch) => {
      const main = firstAble(call, chain, chain.orderFor(DIAGNOSTICS), DIAGNOSTICS, (server) =>
        verdicts(call, chain, server, batch),
      );
      const installed = chain.linters.filter((linter) => chain.launchesOf(linter).specs.length > 0);
      const linted = installed.map((linter) =>
        firstAble(call, chain, [linter], DIAGNOSTICS, () => verdicts(call, chain, linter, batch)),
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
): Promise<Answer<Verdict>[] | undefined> {
  const special = (await chain.route.module()).diagnostics?.(server.name);
  if (!special) return askServer<Verdict>(call, chain, server, DIAGNOSTICS, batch);
  const answers = await inParallel(batch, 8, async ({ file }): Promise<Answer<Verdict>> => {
    const request = async <T>(method: string, params: object) => {
      const [answer] = (await askServer<T>(call, chain, server, method, [{ file, params }])) ?? [];
      if (answer?.state !== "answered") throw answer?.error ?? new Error(`${server.name} does not offer ${method}`);
      return answer.value;
    };
    return {
      state: "answered",
      server: server.name,
      value: { state: "settled", diagnostics: await special({ path: file, uri: toUri(file), request }) },
    };
  });
  call.credit(DIAGNOSTICS, server.name);
  return answers;
}
