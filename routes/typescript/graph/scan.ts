import type { ImportEdge, Source } from "../../../core/api/index.ts";

export interface WrittenSpecifier extends Pick<ImportEdge, "line" | "kind" | "names"> {
  specifier: string;
  /** Only its start is fixed, as in a template or a glob. */
  isPrefix: boolean;
}

const TOKEN =
  /\b(?<keyword>import|export)\b(?=\s*[{*\w$])|(?<lead>\bfrom\s*|\bimport\s*|\b(?:import|require|(?:require|import)Actual)\s*\(\s*(?:\/\*.*?\*\/\s*)*|<reference\s+path=|<script\b[^<>]*\bsrc=|(?=["'`]\.\.?\/))(?<quote>["'`])(?<specifier>[^"'`\r\n]+)\k<quote>/g;
/** The files that a test runner loads before each test. */
const SETUP_FILES = /\b(?:setupFiles\w*|globalSetup)\s*:\s*(?:\[[^\]]*\]|.*)/g;
const CLAUSE = /^(?:([^\s,{*]+) ?,? ?)?(?:(\*)(?: ?as (\S+))?|\{(.*)\})?$/;

/**
 * The specifiers in a script or a component. A parse of every file in a large project takes seconds, so this reads the
 * text. Strings are not skipped, since telling them from regular expressions and markup takes a parser.
 */
export function scanSpecifiers(source: Source): WrittenSpecifier[] {
  const { text } = source;
  const found: WrittenSpecifier[] = [];
  const lists = [...text.matchAll(/\bexport\s*(?:type\s*)?\{([^{}]*)\}(?!\s*from\b)/g)];
  const exported = new Set(lists.flatMap(([, list = ""]) => list.match(/[\w$]+/g) ?? []));
  const isConfig = /\.config\.\w+$/.test(source.path);
  let statement = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(TOKEN)) {
    const { keyword, lead = "", specifier = "" } = groups;
    if (keyword) {
      statement = index;
      continue;
    }
    const { line, character } = source.positionAt(index);
    const before = text.slice(index - Math.min(character, 200), index);
    const inComment = character < 200 && /^\s*(\/\/|\/?\*)/.test(before) && !before.includes("*/");
    const isType = lead.startsWith("<reference") || (inComment && /@import\b|@\w+\s*\{/.test(before + lead));
    if (inComment && !isType) continue;
    const names = lead.startsWith("from") ? clauseOf(text.slice(statement + "import".length, index)) : undefined;
    const cut = specifier.search(/\$\{|\*/);
    const isPrefix = cut >= 0 || /^\s*\+/.test(text.slice(index + token.length, index + token.length + 4));
    // A tool's settings name many files that it only looks at.
    if (!lead && isConfig) continue;
    if (isPrefix && !lead && !/\bglob\b/.test(before)) continue;
    const isLoad = /^import\s*$/.test(lead);
    found.push({
      specifier:
        cut >= 0 ? specifier.slice(0, cut) : lead.startsWith("<ref") ? specifier.replace(/^(?!\.)/, "./") : specifier,
      isPrefix,
      line: names ? source.positionAt(statement).line : line,
      kind: isType || names?.isType ? "type" : lead && !isPrefix ? "value" : "text",
      names: isLoad
        ? []
        : names?.names?.map((one) => ({ ...one, isExported: text[statement] === "e" || exported.has(one.local) })),
    });
  }
  for (const { 0: list, index } of isConfig ? text.matchAll(SETUP_FILES) : [])
    for (const [, name = ""] of list.matchAll(/["'](?:<rootDir>\/)?([^"']+\/[^"']+|[^"']+\.\w+)["']/g))
      found.push({
        specifier: name.replace(/^(?!\.)/, "./"),
        isPrefix: false,
        line: source.positionAt(index).line,
        kind: "value",
        names: [],
      });
  return found;
}

function clauseOf(written: string): { names: ImportEdge["names"]; isType: boolean } | undefined {
  const clause = written
    .slice(0, 100_000)
    .replace(/\/\/.*|\/\*[\s\S]*?\*\//g, "")
    .replace(/\s+/g, " ")
    .trim();
  const isType = /^type[ {*]/.test(clause);
  const [whole, first, star, namespace, list = ""] = CLAUSE.exec(isType ? clause.slice(4).trim() : clause) ?? [];
  if (!whole) return undefined;
  const listed = list.split(",").flatMap((item) => {
    const [name, local] = item
      .trim()
      .replace(/^type (?!as )/, "")
      .split(" as ");
    return name ? { name, local: local ?? name } : [];
  });
  const names = [
    ...(first ? [{ name: "default", local: first }] : []),
    ...(star ? [{ name: "*", local: namespace ?? "*" }] : []),
    ...listed,
  ];
  return { names, isType };
}
