import type { Node } from "web-tree-sitter";
import type { Context, Source } from "../../core/api/index.ts";

/**
 * A text as it stands at an indentation in a file, in the file's own unit. Its first line is left bare. The lines
 * inside a string are data and stay as they are, unless the string is a statement by itself, as a docstring is.
 */
export async function indented(ctx: Context, source: Source, text: string, indent: string): Promise<string> {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split(/\r?\n/);
  const fixed = ctx.files.route(source.path)?.grammar
    ? await ctx.syntax.parse(source.path, (root) => new Set(linesInStrings(root)), lines.join("\n"))
    : new Set<number>();
  const code = lines.filter((line, index) => line.trim() && !fixed.has(index));
  const fileUnit = unitOf(source.text.split(/\r?\n/));
  const base = baseOf(code, indent, fileUnit ?? "");
  const relative = (line: string) => (line.startsWith(base) ? line.slice(base.length) : line.trimStart());
  const unit = unitOf(code.map(relative));
  const converted = (line: string) => {
    if (!unit || !fileUnit) return line;
    let depth = 0;
    while (line.startsWith(unit, depth * unit.length)) depth++;
    return fileUnit.repeat(depth) + line.slice(depth * unit.length);
  };
  const placed = lines.map((line, index) =>
    fixed.has(index) ? line : line.trim() && indent + converted(relative(line)),
  );
  return placed.join("\n").trimStart();
}

function indentOf(line: string): string {
  return line.slice(0, line.search(/\S|$/));
}

/** The indentation of a text's outermost lines. Text that was copied from the middle of a line lacks it on the first. */
function baseOf([first = "", ...rest]: string[], indent: string, unit: string): string {
  if (indentOf(first) || !rest.every((line) => line.startsWith(indent))) return indentOf(first);
  const opensBlock = /[:{([]\s*$/.test(first);
  const isCut =
    /^[@#/[]/.test(first) ||
    rest.some((line) => /^([)}\]]|end\b)/.test(line.slice(indent.length))) ||
    (opensBlock && indentOf(rest[0] ?? "") === indent + unit);
  return isCut ? indent : "";
}

/** The commonest step by which a block is indented. */
function unitOf(lines: string[]): string | undefined {
  const code = lines.filter((line) => line.trim());
  const counts = new Map<string, number>();
  for (const [index, line] of code.entries()) {
    const above = code[index - 1] ?? "";
    const step = line.startsWith(indentOf(above)) ? indentOf(line).slice(indentOf(above).length) : "";
    if (step && step !== " " && /([:{)]|\b(do|then))\s*$/.test(above)) counts.set(step, (counts.get(step) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1] || a[0].length - b[0].length)[0]?.[0];
}

function linesInStrings(node: Node): number[] {
  const [first, last] = [node.startPosition.row, node.endPosition.row];
  if (first === last) return [];
  if (!/string|heredoc|text_block/.test(node.type) || node.type.includes("concatenated"))
    return node.namedChildren.flatMap(linesInStrings);
  if (node.parent?.type === "expression_statement") return [];
  return Array.from({ length: last - first }, (_, index) => first + index + 1);
}
