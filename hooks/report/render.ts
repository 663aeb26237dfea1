import { type Context, counted, type Finding, uniqueBy } from "../../core/api/index.ts";
import { findingRows } from "../../tools/shared/findings.ts";

const MAX_OTHER_FILES = 5;
const ROWS_PER_CHANGED_FILE = 10;
const ROWS_PER_OTHER_FILE = 3;
/** Each of the two parts. Claude Code moves more than 10,000 characters to a file, and Codex allows about as many. */
const PART_LENGTH = 2200;

export interface ReportContent {
  errors: Map<string, Finding[]>;
  /** The files that the agent changed. */
  changed: string[];
  /** Whether other tool calls have come between the change and its report. */
  late: boolean;
  /** Whether more files are still being checked. */
  unfinished: boolean;
  /** How many files that may depend on the change will not be. */
  skipped: number;
}

export function renderReport(ctx: Context, { errors, changed, late, unfinished, skipped }: ReportContent): string {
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
  const total = [...errors.values()].flat().length;
  const left = total - parts.reduce((sum, part) => sum + part.errors, 0);
  const unnamed = files.length - parts.reduce((sum, part) => sum + part.files, 0);
  const where = unnamed > 0 ? `, ${counted(unnamed, "more file")}` : "";
  return [
    `[hsp] Your ${late ? "earlier " : ""}change was applied, and introduced ${counted(total, "error")} in ${counted(files.length, "file")}:`,
    ...parts.flatMap((part) => part.lines),
    ...(left > 0 ? [`... +${counted(left, "more error")}${where}; lsp_diagnostics lists them.`] : []),
    ...(unfinished ? ["incomplete: more files are still being checked; a later report has any further errors."] : []),
    ...(skipped > 0 ? [`incomplete: ${counted(skipped, "more file")} that may use it went unchecked.`] : []),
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
