import { stripVTControlCharacters } from "node:util";
import type { Diagnostic, DiagnosticSeverity } from "vscode-languageserver-protocol";
import { type Checker, remember } from "../../core/api/index.ts";

const SEVERITIES: [RegExp, DiagnosticSeverity][] = [
  [/^(err|fatal)/i, 1],
  [/^warn/i, 2],
  [/^(info|note|notice)/i, 3],
  [/^(hint|help|style)/i, 4],
];

/** By file. A file that the checker lists as seen has an entry even if it is clean. */
export type Findings = Map<string, Diagnostic[]>;

/** Reads what a checker printed, line by line, with the pattern in its manifest. */
export function readFindings(
  output: string,
  checker: Checker,
  resolve: (file: string | undefined) => string,
): Findings {
  // A message may quote a character that JavaScript alone takes for the end of a line.
  const pattern = new RegExp(checker.pattern, "s");
  const found: Findings = new Map();
  let current: string | undefined;
  for (const text of stripVTControlCharacters(output).split(/\r\n?|\n/)) {
    const { file, seen, line, column, severity, code, message } = pattern.exec(text)?.groups ?? {};
    current = file ?? current;
    if (seen) remember(found, resolve(seen), () => []);
    if (!message) continue;
    const start = { line: indexOf(line), character: indexOf(column) };
    const word = checker.errors && new RegExp(checker.errors).test(message) ? "error" : (severity ?? checker.severity);
    const level = SEVERITIES.find(([start]) => start.test(word ?? ""))?.[1] ?? 1;
    remember(found, resolve(current), () => []).push({ range: { start, end: start }, severity: level, code, message });
  }
  return found;
}

/** Checkers count from 1. What is no such number stands for the start. */
function indexOf(count: string | undefined): number {
  const index = Number(count) - 1;
  return Number.isSafeInteger(index) && index > 0 ? index : 0;
}
