import { findNodeAtLocation, type Node as JsonNode, type ParseError, parseTree } from "jsonc-parser/lib/esm/main.js";

/** Python that lies inside other text, taken out so that it can be parsed and shown to a server. */
export interface Embedded {
  text: string;
  /** For each character of `text`, and for its end, the offset in the file. */
  offsets: number[];
}

/** Cell magics whose body is still Python. */
const PYTHON_CELL = /^%%(time|timeit|capture|prun|debug)\b/;
/** A line magic that runs the statement after its options. */
const RUNS_STATEMENT = /^([ \t]*)(%(?:time|timeit|prun)(?:[ \t]+-\w+(?:[ \t]+\d+)?)*[ \t]+)/gm;
/** Any other magic, a shell command, or a request for help, perhaps with its result assigned. */
const NOT_PYTHON = /^([ \t]*(?:[\w, ]+=[ \t]*)?)([%!?][%!?]?[\w./~$].*|[\w.]+\?\??)$/gm;

/** The Python cells of a notebook, one after the other. Nothing if the file is damaged, or in a format before 4. */
export function notebookCode(json: string): Embedded | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(json, errors);
  const at = (node: JsonNode | undefined, ...keys: string[]) => node && findNodeAtLocation(node, keys);
  const cells = at(root, "cells")?.children;
  const language =
    at(root, "metadata", "language_info", "name")?.value ?? at(root, "metadata", "kernelspec", "language")?.value;
  if (!cells || errors.length > 0) return undefined;
  const isPython = /python/i.test(language ?? "python");
  const code: Embedded = { text: "", offsets: [] };
  for (const cell of cells.filter((one) => isPython && at(one, "cell_type")?.value === "code")) {
    const source = at(cell, "source");
    const strings = (source?.children ?? (source ? [source] : [])).filter(({ type }) => type === "string");
    const text = strings.map(({ value }) => value).join("");
    for (const { offset, length } of strings)
      for (const { index } of json.slice(offset + 1, offset + length - 1).matchAll(/\\u....|\\?[\s\S]/g))
        code.offsets.push(offset + 1 + index);
    code.offsets.push(cell.offset + cell.length);
    code.text += `${withoutMagics(text)}\n`;
  }
  code.offsets.push(json.length);
  return code;
}

/** Every character keeps its offset, and every line stays a statement. */
function withoutMagics(cell: string): string {
  if (cell.startsWith("%%") && !PYTHON_CELL.test(cell)) return cell.replace(/.+/g, masked);
  return cell
    .replace(RUNS_STATEMENT, (_, indent, magic) => indent + "0;".padEnd(magic.length))
    .replace(
      NOT_PYTHON,
      (_, before, magic) =>
        before + (before.trim() || /^[ \t]/.test(before) ? `0${masked(magic.slice(1))}` : masked(magic)),
    );
}

/** A comment that `isMagic` knows. */
function masked(line: string): string {
  return `#%${line.slice(2)}`.slice(0, line.length);
}

export function isMagic(comment: string): boolean {
  return comment.startsWith("#%");
}

/** A module's code, and then the examples after `>>>` in its docstrings, which can use its names. */
export function doctestCode(text: string): Embedded | undefined {
  const code: Embedded = { text: "", offsets: [] };
  const add = (start: number, part: string) => {
    code.text += `${part}\n`;
    for (let index = 0; index <= part.length; index++) code.offsets.push(start + index);
  };
  for (const { 0: example, index } of text.matchAll(
    /(?<=^[ \t]*(?:\w?["']{3})?)>>> .*(?:\r?\n[ \t]*\.\.\.(?: .*)?$)*/gm,
  )) {
    if (code.text === "") add(0, text);
    // The docstring may end on the example's last line, and the example may have docstrings of its own.
    const own = example.replace(/("""|''')\s*$/, (end, quotes) => (example.split(quotes).length % 2 === 0 ? "" : end));
    for (const { 1: prompt = "", 2: line = "", index: start } of own.matchAll(/^([ \t]*[>.]{3} ?)(.*)/gm))
      add(index + start + prompt.length, line);
  }
  code.offsets.push(text.length);
  return code.text ? code : undefined;
}
