import { type Context, counted, type Finding, groupBy, someOf, uniqueBy } from "../../core/api/index.ts";
import { collapseMissingDependencies } from "../../tools/shared/diagnostics/missing-dependencies.ts";
import { type FileFinding, findingRows } from "../../tools/shared/findings.ts";

const MAX_OTHER_FILES = 5;
const ROWS_PER_CHANGED_FILE = 10;
const ROWS_PER_OTHER_FILE = 3;
/** Each of the two parts. Claude Code moves more than 10,000 characters to a file, and Codex allows about as many. */
const PART_LENGTH = 2200;

const OPENINGS = {
  last: "Your change was applied",
  earlier: "Your earlier change was applied",
  several: "Your last changes were applied",
};

export interface ReportContent {
  errors: Map<string, Finding[]>;
  /** The imports that cannot be found in those files, old ones too. */
  missingImports: FileFinding[];
  /** The files that the agent changed. */
  changed: string[];
  /** Which changes the errors are of: the last tool call's, an earlier one's, or both. */
  about: keyof typeof OPENINGS;
  /** Whether more files are still being checked. */
  unfinished: boolean;
  /** Whether the agent has heard of other errors of these changes. */
  isSequel: boolean;
  /** Files that may depend on the change and will not be checked. */
  missed: string[];
}

/** Empty if there is nothing to tell. */
export async function renderReport(ctx: Context, content: ReportContent): Promise<string> {
  const { changed, about, isSequel, unfinished, missed } = content;
  const unchecked = `${counted(missed.length, "file")} that may depend on your change went unchecked (${someOf(missed.map(ctx.display), 3)}); lsp_diagnostics says why.`;
  if (content.errors.size === 0) return missed.length > 0 ? `[hsp] incomplete: ${unchecked}` : "";
  const all = [...content.errors].flatMap(([path, own]) => own.map((error) => ({ ...error, path })));
  const { setUp, rest } = await collapseMissingDependencies(ctx, all, [...all, ...content.missingImports]);
  const errors = groupBy(rest, ({ path }) => path);
  const files = [...errors.keys()].sort();
  const others = files.filter((file) => !changed.includes(file));
  const parts = [
    rowsOf(
      ctx,
      errors,
      files.filter((file) => changed.includes(file)),
      ROWS_PER_CHANGED_FILE,
    ),
    rowsOf(ctx, errors, others.slice(0, MAX_OTHER_FILES), ROWS_PER_OTHER_FILE),
  ];
  const left = rest.length - parts.reduce((sum, part) => sum + part.errors, 0);
  const unnamed = files.length - parts.reduce((sum, part) => sum + part.files, 0);
  const where = unnamed > 0 ? `, ${counted(unnamed, "more file")}` : "";
  const total = `${counted(all.length, about === "earlier" && isSequel ? "more error" : "error")} in ${counted(content.errors.size, "file")}`;
  return [
    `[hsp] ${OPENINGS[about]}, and introduced ${total}${unfinished ? " so far" : ""}:`,
    ...setUp,
    ...parts.flatMap((part) => part.lines),
    ...(left > 0 ? [`... +${counted(left, "more error")}${where}; lsp_diagnostics lists them.`] : []),
    ...(unfinished ? ["incomplete: more files are still being checked; a later report has any further errors."] : []),
    ...(missed.length > 0 ? [`incomplete: ${unchecked}`] : []),
    "lsp_fix with a row's handle lists the fixes for it.",
  ].join("\n");
}

function rowsOf(ctx: Context, errors: Map<string, Finding[]>, files: string[], perFile: number) {
  const part = { lines: [] as string[], errors: 0, files: 0 };
  // Long messages in the first files must leave room for a row in each of the others.
  const share = PART_LENGTH / Math.min(files.length, MAX_OTHER_FILES);
  for (const path of files) {
    const start = part.lines.join("\n").length;
    if (start > PART_LENGTH) break;
    part.files++;
    const distinct = uniqueBy(errors.get(path) ?? [], ({ range, message }) => `${range.start.line} ${message}`);
    for (const [index, error] of distinct.slice(0, perFile).entries()) {
      if (part.lines.join("\n").length - start > share) break;
      part.lines.push(...findingRows(ctx, { ...error, path }, index > 0 ? { ...error, path } : undefined));
      part.errors++;
    }
  }
  return part;
}
