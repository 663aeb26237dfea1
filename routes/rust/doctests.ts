import type { Source } from "../../core/api/index.ts";

/** A fence with any other word holds another language, or code that is not compiled. */
const COMPILED = /^(rust|no_run|should_panic|compile_fail|test_harness|standalone_crate|edition\d+|ignore-\S+|E\d+)$/;

/** Code from a text that is not itself code. Each character keeps its column. */
export interface Snippet {
  firstLine: number;
  lines: string[];
}

/** The examples that rustdoc compiles, in a source file's documentation comments or in a Markdown file. */
export function doctestsIn(source: Source): Snippet[] {
  const isMarkdown = !source.path.endsWith(".rs");
  const found: Snippet[] = [];
  let open: { fence: string; lines: string[] } | undefined;
  let isInBlock = false;
  for (let line = 0; line < source.lineCount; line++) {
    const text = source.line(line);
    isInBlock = (isInBlock || /^\s*\/\*[*!]/.test(text)) && !text.includes("*/");
    const [marker] = isMarkdown ? [""] : ((isInBlock ? /^(\s*\*(?= |$))?/ : /^\s*\/\/[/!]/).exec(text) ?? []);
    const content = text.slice(marker?.length);
    const [, fence, info = ""] = /^\s*(`{3,}|~{3,})([^`]*)$/.exec(content) ?? [];
    if (marker === undefined || (open && fence?.startsWith(open.fence))) open = undefined;
    else if (open) open.lines.push(" ".repeat(marker.length) + content.replace(/^(\s*)#(?= |$)/, "$1 "));
    else if (fence) {
      open = { fence, lines: [] };
      if (info.split(/[\s,]+/).every((word) => !word || COMPILED.test(word)))
        found.push({ firstLine: line + 1, lines: open.lines });
    }
  }
  return found;
}
