import path from "node:path";
import { parse } from "shell-quote";
import { programName } from "../../core/api/index.ts";

const SEPARATORS = ["&&", "||", ";", ";;", "|", "|&", "&", "(", ")"];
/** What may stand before a command without changing which one it is. */
const PREFIXES = new Set("! { if then else elif do while until time env exec nice nohup sudo timeout".split(" "));
const HERE_DOCUMENT = /<<-?[ \t]*(['"]?)(\w+)\1([^\n]*)\n(?:[^\n]*\n)*?\t*\2(?=\r?\n|$)/g;
const QUOTE_COMMENT_OR_NEWLINE = /'[^']*'|"(?:\\.|[^"\\])*"|\\.|(?<!\S)#[^\n]*|(&&|\|)?[ \t\r]*\n/gs;

export interface SimpleCommand {
  words: string[];
  cwd: string;
  /** Its exit status is that of the whole line. */
  last: boolean;
}

/** The commands in a shell line, as far as they can be told without running it. Globs are left out, unless asked for. */
export function commandsIn(line: string, start: string, { globs = false } = {}): SimpleCommand[] {
  const segments = segmentsOf(line, globs);
  let cwd = start;
  return segments.flatMap((segment, index) => {
    const words = withoutPrefixes(segment);
    const [program = "", first = "", second = ""] = words;
    const last = index === segments.length - 1;
    // A folder that only the shell can work out is taken to be the one that it started in.
    if (program === "cd") cwd = /^[-~]|\$|^$/.test(first) ? start : path.resolve(cwd, first);
    if (program === "git" && first === "-C") return { words, cwd: path.resolve(cwd, second), last };
    if (!/^(ba|z|da)?sh$/.test(programName(program)) || !/^-\w*c$/.test(first)) return { words, cwd, last };
    return commandsIn(words.length > 3 ? words.slice(2).join(" ") : second, cwd, { globs }).map((inner) => ({
      ...inner,
      last: last && inner.last,
    }));
  });
}

/** shell-quote reads one line, so here-documents and comments are dropped and line ends become semicolons first. */
function segmentsOf(line: string, globs: boolean): string[][] {
  const flat = line
    .replace(HERE_DOCUMENT, "$3")
    .trim()
    .replace(QUOTE_COMMENT_OR_NEWLINE, (match, operator?: string) => {
      if (match === "\\\n" || match.startsWith("#")) return " ";
      return match.endsWith("\n") ? ` ${operator ?? ";"} ` : match;
    });
  const segments: string[][] = [[]];
  try {
    for (const token of parse(flat, (name) => `$${name}`)) {
      if (typeof token === "string") segments.at(-1)?.push(token);
      else if ("pattern" in token && globs) segments.at(-1)?.push(token.pattern);
      else if ("op" in token && SEPARATORS.includes(token.op)) segments.push([]);
    }
  } catch {
    // The shell will refuse it too.
    return [];
  }
  return segments;
}

function withoutPrefixes(words: string[]): string[] {
  const start = words.findIndex(
    (word, index) => !PREFIXES.has(word) && !/^\w+=/.test(word) && !(index > 0 && /^(-|[\d.]+[smh]?$)/.test(word)),
  );
  return start < 0 ? [] : words.slice(start);
}
