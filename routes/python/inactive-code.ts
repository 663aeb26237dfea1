import type { Source } from "../../core/api/index.ts";

/** What checkers work out by themselves, and for each an expression of a like type whose value they cannot know. */
const OPAQUE: [RegExp, string][] = [
  [/\bsys\.platform\b/g, "sys.prefix"],
  [/\bos\.name\b/g, "os.getcwd()"],
  [/\bsys\.version_info\b(?:\.\w+|\[\d\])/g, "len(sys.argv)"],
  [/\bsys\.version_info\b/g, "tuple(map(len, sys.argv))"],
  // A flag such as WINDOWS, which may be set from one of those in another file.
  [
    /(?<=^[ \t]*(?:el)?if\b(?:.*\b(?:not|and|or))? +)(?:\w+\.)*(?!TYPE_CHECKING)_?[A-Z][A-Z\d_]+(?= *(?::|and\b|or\b))/gm,
    "input()",
  ],
];
const CONDITION = /^([ \t]*)(if|elif|assert)\b(?: \(\r?\n(?:\1[ \t].*\r?\n)*)?.*/gm;
const FLAG = /^[ \t]*(\w+)\b.*=.*\b(?:sys\.platform|sys\.version_info|os\.name)\b/gm;

/** Checkers report nothing in code for another platform or version of Python. In this text they cannot tell which that is. */
export function withInactiveCode(source: Source, lines: number[]): string[] {
  const { text } = source;
  const flags = [...text.matchAll(FLAG)].map(([, name]) => name);
  const hidesALine = ({ 0: condition, 1: indent = "", 2: keyword, index }: RegExpExecArray) => {
    if (opaque(condition) === condition && !condition.split(/\W+/).some((word) => flags.includes(word))) return false;
    const first = source.positionAt(index).line;
    const end = endOfEffect(source, first, indent.length, keyword === "assert");
    return lines.some((line) => first <= line && line < end);
  };
  return [...text.matchAll(CONDITION)].some(hidesALine) ? [opaque(text)] : [];
}

function opaque(text: string): string {
  return OPAQUE.reduce((result, [pattern, expression]) => result.replace(pattern, expression), text);
}

/** The line after an `if` statement's last branch, or after the block around it if a branch may leave that block. */
function endOfEffect(source: Source, first: number, indent: number, leavesBlock: boolean): number {
  let leaves = leavesBlock;
  for (let line = first + 1; line < source.lineCount; line++) {
    const text = source.line(line);
    const depth = text.search(/\S/);
    if (depth < 0 || /^\s*(#|\)|elif\b|else\b)/.test(text)) continue;
    if (depth < indent || (depth === indent && !leaves)) return line;
    leaves ||= /^\s*(return|raise|continue|break|sys\.exit)\b/.test(text);
  }
  return source.lineCount;
}
