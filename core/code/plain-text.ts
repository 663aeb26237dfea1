import type { Position } from "vscode-languageserver-protocol";
import type { Source } from "../model/source.ts";

const MAX_COMMENT_LINES = 300;

/**
 * Whether a word is sure to be in a comment or a string, going by its lines alone. Most matches that are not code are
 * import paths and whole-line comments, and knowing those spares a parse of the file. When in doubt it says no.
 */
export function isPlainlyText(source: Source, { line, character }: Position, lineComment: string | undefined): boolean {
  const text = source.line(line);
  if (text.length > 500) return false;
  const before = text.slice(0, character);
  const quote = /(["'])[\w./@~-]*\/$/.exec(before)?.[1];
  if (quote && /^[\w.$-]*["']/.exec(text.slice(character))?.[0].endsWith(quote)) return true;
  // What looks like a comment may be inside a string, which can end, or turn to code, before the word.
  if (!lineComment || /["'`{]|\*\//.test(before.replace(/(?<!\$)\{@/g, ""))) return false;
  if (before.trimStart().startsWith(lineComment)) return true;
  if (lineComment !== "//") return false;
  for (let above = line; above >= Math.max(0, line - MAX_COMMENT_LINES); above--) {
    const other = (above === line ? before : source.line(above)).trimStart();
    if (other.includes("*/") || other.includes("${") || !/^\/?\*/.test(other)) return false;
    if (other.startsWith("/*")) return true;
  }
  return false;
}
