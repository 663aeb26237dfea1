import {
  type Answer,
  type Caveat,
  type Context,
  type FileVerdicts,
  type HspError,
  type Overlay,
  oneLine,
  type ProjectChecker,
  Source,
  type Verdict,
} from "../../core/api/index.ts";
import { check } from "./run.ts";
import { syntaxErrorsOf } from "./syntax-errors.ts";

/** Diagnostics where no server gives any: from the route's checkers, and failing those from its grammar. */
export async function checkWithoutServer(
  ctx: Context,
  checkers: ProjectChecker[],
  files: string[],
  overlay: Overlay | undefined,
  why: HspError,
): Promise<FileVerdicts[]> {
  const results: { checker: ProjectChecker; answers: Map<string, Answer<Verdict>> }[] = [];
  const answeredBy = (file: string) => results.filter(({ answers }) => answers.get(file)?.state === "answered");
  for (const checker of checkers) {
    const left = files.filter(
      (file) => !answeredBy(file).some((done) => checker.entry.unless?.includes(done.checker.name)),
    );
    results.push({ checker, answers: await check(ctx, checker, left, overlay) });
  }
  const lack = oneLine(why);
  const checked: FileVerdicts[] = [];
  for (const file of files) {
    const answers = results.flatMap((result) => result.answers.get(file) ?? []);
    const done = answeredBy(file).map(({ checker }) => checker);
    const parsed = done.length === 0 ? await parseErrors(ctx, file, overlay) : [];
    const isThorough = done.some(({ entry }) => entry.checks === "everything" || entry.checks === "project");
    const basis = done.some(({ entry }) => entry.checks !== "syntax") ? "checker" : "syntax";
    const depth = parsed.length > 0 ? "parser" : basis === "syntax" ? "syntax" : "lint";
    const reason: Caveat | false = done.length + parsed.length > 0 && { kind: "shallow-check", depth, cause: lack };
    if (isThorough) ctx.note(`Checked by a command, which is slower than a server. ${lack}`, { once: true });
    const gap: Answer<Verdict> = reason
      ? { state: "answered", server: "", value: { state: "unconfirmed", diagnostics: [], reason } }
      : { state: "failed", error: why };
    checked.push({ answers: [...(isThorough ? [] : [gap]), ...answers, ...parsed], basis });
  }
  return checked;
}

async function parseErrors(ctx: Context, file: string, overlay: Overlay | undefined): Promise<Answer<Verdict>[]> {
  const route = ctx.files.route(file);
  const grammar = route?.grammar;
  const language = route?.languageOf(file) ?? "";
  const unsaved = overlay?.[file];
  const source = unsaved === undefined ? ctx.files.readable(file) : new Source(file, unsaved ?? "");
  if (!grammar || grammar.looseFor?.includes(language) || !source) return [];
  const errors = await ctx.syntax.parse(file, syntaxErrorsOf, source.text);
  const diagnostics = errors.map(({ from, to, message }) => ({
    range: { start: source.positionAt(from), end: source.positionAt(to) },
    severity: 1 as const,
    message,
  }));
  return [{ state: "answered", server: "tree-sitter", value: { state: "settled", diagnostics } }];
}
