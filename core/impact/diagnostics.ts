import type { FileReport, Verdict } from "../api/impact.ts";
import type { FileVerdicts } from "../api/shared-modules.ts";
import { sharedModule } from "../config/modules.ts";
import { DIAGNOSTICS } from "../lsp/replies.ts";
import { type Caveat, caveatOf } from "../model/caveats.ts";
import { asFailure } from "../model/errors.ts";
import { groupBy, uniqueBy } from "../model/lists.ts";
import { toUri } from "../model/paths.ts";
import { comparePositions } from "../model/place.ts";
import { type Answer, about, type Overlay, type Query } from "../model/query.ts";
import type { Chain } from "../routing/chain.ts";
import type { NamedServer } from "../routing/explicit.ts";
import { adviceOn, askServer, byChain, firstAble, NoServer, noteWithheld } from "../session/chain-requests.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { checkersOf } from "./checkers.ts";

/**
 * Each file's diagnostics for its text on disk, or under an overlay: from the chain's first able server, or else from
 * checkers and syntax, and from the route's linters. With `only`, from that server alone.
 */
export async function diagnose(
  call: ToolCall,
  files: string[],
  overlay?: Overlay,
  { only, linters = !only }: { only?: string; linters?: boolean | string[] } = {},
): Promise<FileReport[]> {
  const answers = await byChain(
    call,
    files.map((file) => about(file)),
    async (chain, batch) => {
      const toLint = batch.filter(({ file }) => (Array.isArray(linters) ? linters.includes(file) : linters));
      const [main, linted] = await Promise.all([
        fromChain(call, chain, batch, overlay, only),
        toLint.length > 0 ? fromLinters(call, chain, toLint, overlay) : [],
      ]);
      return batch.map(({ file }, index): Answer<FileReport> => {
        const { answers = [], basis = "server" } = main[index] ?? {};
        const own = [...answers, ...linted.flatMap((byFile) => byFile.get(file) ?? []).map(asLinted)];
        for (const one of own) if (one.state === "answered" && one.server) call.credit(DIAGNOSTICS, one.server);
        const report = merged(file, own, basis);
        const unchecked = report.findings.filter(({ code }) => chain.route.uncheckedCodes?.includes(String(code)));
        report.gaps.push(...unchecked.map(caveatOf));
        for (const message of new Set(report.findings.flatMap((found) => adviceOn(chain, found.server, found.message))))
          report.gaps.push(caveatOf({ message }));
        return { state: "answered", server: "", value: report };
      });
    },
  );
  return answers.map((answer, index) =>
    answer.state === "answered" ? answer.value : merged(files[index] ?? "", [answer], "server"),
  );
}

async function fromChain(
  call: ToolCall,
  chain: Chain,
  batch: Query[],
  overlay: Overlay | undefined,
  only?: string,
): Promise<FileVerdicts[]> {
  const servers = chain.orderFor(DIAGNOSTICS).filter(({ name }) => !only || name === only);
  const asked = await firstAble(call, chain, servers, DIAGNOSTICS, (server) =>
    verdicts(call, chain, server, batch, overlay),
  ).catch(asFailure);
  if (Array.isArray(asked)) return asked.map((answer) => ({ answers: [answer], basis: "server" }));
  const files = batch.map(({ file }) => file);
  return asked.error instanceof NoServer || asked.error.kind === "unsupported"
    ? (await sharedModule("checkers")).checkWithoutServer(
        call.context,
        checkersOf(call, chain, false),
        files,
        overlay,
        asked.error,
      )
    : files.map(() => ({ answers: [asked], basis: "server" }));
}

/** For each linter that is installed, its answers by file. */
function fromLinters(
  call: ToolCall,
  chain: Chain,
  batch: Query[],
  overlay: Overlay | undefined,
): Promise<Map<string, Answer<Verdict> | undefined>[]> {
  const files = batch.map(({ file }) => file);
  const servers = chain.linters.flatMap((linter) => {
    const { specs, ...missing } = chain.launchesOf(linter);
    noteWithheld(call, chain, { ...linter, ...missing });
    if (specs.length === 0) return [];
    return firstAble(call, chain, [linter], DIAGNOSTICS, () => verdicts(call, chain, linter, batch, overlay))
      .catch(asFailure)
      .then((asked) => new Map(files.map((file, index) => [file, Array.isArray(asked) ? asked[index] : asked])));
  });
  const checkers = checkersOf(call, chain, true).flatMap((checker) => {
    if (!overlay || checker.entry.stdinArgs)
      return sharedModule("checkers").then((runner) => runner.check(call.context, checker, files, overlay));
    call.notes.add(`${checker.name} cannot see unsaved text, so its lint rules were not checked.`);
    return [];
  });
  return Promise.all([...servers, ...checkers]);
}

function merged(path: string, answers: Answer<Verdict>[], basis: FileReport["basis"]): FileReport {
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
    answer.state === "failed"
      ? caveatOf(answer.error)
      : answer.value.state === "unconfirmed"
        ? answer.value.reason
        : [],
  );
  const [first] = answers;
  return {
    path,
    findings: uniqueBy(findings, ({ range: { start }, message }) => `${start.line}:${start.character}:${message}`).sort(
      (a, b) => comparePositions(a.range.start, b.range.start),
    ),
    gaps,
    by: answers.flatMap((answer) => (answer.state === "answered" && answer.server) || []),
    basis,
    failure:
      first?.state === "failed" && answers.every((answer) => answer.state === "failed") ? first.error : undefined,
  };
}

async function verdicts(
  call: ToolCall,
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

/** A linter that fails takes nothing from what the compiler has checked. */
function asLinted(answer: Answer<Verdict>): Answer<Verdict> {
  if (answer.state === "answered") return answer;
  const reason: Caveat = { kind: "linter-failed", message: answer.error.message };
  return { state: "answered", server: "", value: { state: "unconfirmed", diagnostics: [], reason } };
}
