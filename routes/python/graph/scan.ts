import type { ImportEdge, Source } from "../../../core/api/index.ts";

/** An import as it is written, or a string that may name a module or a file. */
export interface WrittenImport {
  line: number;
  /** With its leading dots. */
  module: string;
  /** `prefix` is the fixed start of a name that is put together at run time. */
  form: "import" | "from" | "string" | "prefix";
  names: NonNullable<ImportEdge["names"]>;
  inString: boolean;
}

const TOKEN = new RegExp(
  [
    /#.*/,
    /(?<long>"""[^"\\]*(?:(?:\\.|\\\r?\n|"(?!""))[^"\\]*)*"""|'''[^'\\]*(?:(?:\\.|\\\r?\n|'(?!''))[^'\\]*)*''')/,
    /(?<short>"[^"\\\n]*(?:\\\r?[\s\S][^"\\\n]*)*"|'[^'\\\n]*(?:\\\r?[\s\S][^'\\\n]*)*')/,
    /(?:\bfrom\b(?<source>(?:[\w. \t\u0080-\uffff]|\\\r?\n)+?))?\bimport\b[ \t]*(?<list>\((?:[^)#]|#.*(?!.))*\)|(?:[^\r\n#;\\]|\\\r?\n)+)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
const NAME = /^\.*[\p{ID_Start}_][\p{ID_Continue}.:]*/u;
const LOADER = /\b(import_module|__import__|importorskip|run_module|find_spec)\(\s*f?$|["']-m["'],\s*$/;

/** A parse of every file in a large project takes seconds, and an import statement can be told without one. */
export function scanImports(source: Source): WrittenImport[] {
  const { text } = source;
  const scan = (start: number, end: number, inString: boolean): WrittenImport[] =>
    [...text.slice(start, end).matchAll(TOKEN)].flatMap(({ 0: token, index, groups = {} }): WrittenImport[] => {
      const at = start + index;
      const { long, short, source: from, list } = groups;
      if (list !== undefined) return statement(from, list, source.positionAt(at).line, inString);
      if (inString || !(long ?? short)) return [];
      const before = text.slice(Math.max(0, at - 60), at);
      const quote = long ? 3 : 1;
      const content = token.slice(quote, -quote);
      // Tests hand code to other interpreters. A docstring's examples are not run by its module.
      if (/\bimport /.test(content))
        return long && /(^|:\s*\n)\s*[rRuU]?$/.test(before) ? [] : scan(at + quote, at + token.length - quote, true);
      const [name] = NAME.exec(content) ?? [];
      const rest = content.slice(name?.length);
      if (!name) return [];
      const isPrefix = /^[{%]/.test(rest) || (!rest && name.endsWith("."));
      // A string that only begins with a package's name is more often a logger's name or a message.
      const isLikely = LOADER.test(before) || (isPrefix ? /\w\.\w+\./ : /[.:]/).test(name);
      if (!isLikely || (isPrefix ? !name.includes(".") : rest)) return [];
      const form = isPrefix ? "prefix" : "string";
      return [{ line: source.positionAt(at).line, module: name.replace(":", "."), form, names: [], inString: true }];
    });
  const found = scan(0, text.length, false);
  if (source.path.endsWith("__init__.py"))
    for (const { names, line } of found)
      for (const bound of names) bound.isExported = !bound.local.startsWith("_") && !/^\s/.test(source.line(line));
  return found;
}

function statement(from: string | undefined, list: string, line: number, inString: boolean): WrittenImport[] {
  const items = list
    .replace(/#.*|[()\\]/g, " ")
    .split(",")
    .flatMap((item) => {
      const [name, , alias] = item.trim().split(/\s+/);
      return name ? { name, alias } : [];
    });
  if (from === undefined)
    return items.map(({ name, alias }) => {
      const names = [{ name: "*", local: alias ?? name.split(".")[0] ?? name }];
      return { line, module: name, form: "import", names, inString };
    });
  const names = items.map(({ name, alias }) => ({ name, local: alias ?? name }));
  return [{ line, module: from.replace(/[\s\\]/g, ""), form: "from", names, inString }];
}
