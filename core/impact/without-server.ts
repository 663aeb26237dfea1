import type { FileReport } from "../api/impact.ts";
import { DIAGNOSTICS, type Verdict } from "../lsp/replies.ts";
import type { Caveat } from "../model/caveats.ts";
import type { HspError } from "../model/errors.ts";
import type { Answer, Overlay } from "../model/query.ts";
import { Source } from "../model/source.ts";
import type { Chain, NamedChecker } from "../routing/chain.ts";
import { noteWithheld, oneLine } from "../session/chain-requests.ts";
import { grammarFor } from "../session/syntax-trees.ts";
import { SYNTACTIC, type ToolCall } from "../session/tool-call.ts";
import { check } from "./checkers.ts";
import { syntaxErrorsOf } from "./syntax-errors.ts";

export interface FileVerdicts {
  answers: Answer<Verdict>[];
  basis: FileReport["basis"];
}

/** Diagnostics where no server gives any: from the route's checkers, and failing those from its grammar. */
export async function checkWithoutServer(
  call: ToolCall,
  chain: Chain,
  files: string[],
  overlay: Overlay | undefined,
  why: HspError,
): Promise<FileVerdicts[]> {
  const results: { checker: NamedChecker; answers: Map<string, Answer<Verdict>> }[] = [];
  const answeredBy = (file: string) => results.filter(({ answers }) => answers.get(file)?.state === "answered");
  const isHeldBack = chain.servers.some((server) => chain.launchesOf(server).heldBack);
  for (const checker of chain.checkers(false).filter(({ isLinter }) => !isLinter)) {
    // A server that waits for trust has said so already.
    if (!(checker.heldBack && isHeldBack)) noteWithheld(call, chain, checker);
    const left = files.filter(
      (file) => !answeredBy(file).some((done) => checker.entry.unless?.includes(done.checker.name)),
    );
    if (checker.copies.length > 0) results.push({ checker, answers: await check(call, chain, checker, left, overlay) });
  }
  const lack = oneLine(why);
  const checked: FileVerdicts[] = [];
  for (const file of files) {
    const answers = results.flatMap((result) => result.answers.get(file) ?? []);
    const done = answeredBy(file).map(({ checker }) => checker);
    const parsed = done.length === 0 ? await parseErrors(call, chain, file, overlay) : [];
    const isThorough = done.some(({ entry }) => entry.checks === "everything" || entry.checks === "project");
    const basis = done.some(({ entry }) => entry.checks !== "syntax") ? "checker" : "syntax";
    const depth = parsed.length > 0 ? "parser" : basis === "syntax" ? "syntax" : "lint";
    const reason: Caveat | false = done.length + parsed.length > 0 && { kind: "shallow-check", depth, cause: lack };
    if (isThorough) call.noteSetup(`Checked by a command, which is slower than a server. ${lack}`);
    const gap: Answer<Verdict> = reason
      ? { state: "answered", server: "", value: { state: "unconfirmed", diagnostics: [], reason } }
      : { state: "failed", error: why };
    checked.push({ answers: [...(isThorough ? [] : [gap]), ...answers, ...parsed], basis });
  }
  return checked;
}

async function parseErrors(
  call: ToolCall,
  { route }: Chain,
  file: string,
  overlay: Overlay | undefined,
): Promise<Answer<Verdict>[]> {
  const { grammar } = route;
  const language = route.languageOf(file) ?? "";
  const unsaved = overlay?.[file];
  const source = unsaved === undefined ? call.readable(file) : new Source(file, unsaved ?? "");
  if (!grammar || grammar.looseFor?.includes(language) || !source) return [];
  const errors = await call.workspace.syntax.parse(source, grammarFor(grammar, language), syntaxErrorsOf);
  call.credit(DIAGNOSTICS, SYNTACTIC);
  const diagnostics = errors.map(({ from, to, message }) => ({
    range: { start: source.positionAt(from), end: source.positionAt(to) },
    severity: 1 as const,
    message,
  }));
  return [{ state: "answered", server: SYNTACTIC, value: { state: "settled", diagnostics } }];
}
