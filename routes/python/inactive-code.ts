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

/** Checkers report nothing in code for another platform or version of Python. In this text they cannot tell which that is. */
export function withInactiveCode({ text }: Source): string[] {
  const opaque = OPAQUE.reduce((result, [pattern, expression]) => result.replace(pattern, expression), text);
  return opaque === text ? [] : [opaque];
}
