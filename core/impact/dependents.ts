import path from "node:path";
import { diffLines } from "diff";
import { type Declared, isCallable, isNamed, outlineIfAny } from "../code/outline.ts";
import { filesSpelling } from "../code/text-matches.ts";
import { groupBy } from "../model/lists.ts";
import type { ToolCall } from "../session/tool-call.ts";

const MAX_WORDS = 200;
/** As most languages write one. Its words lead to no dependent, and are often common ones. */
const COMMENT_LINE = /^[ \t]*(\/\/+|#+|\/?\*+|--)( .*)?$/gm;

/** A file's text before and after a change; nothing where it did not exist. */
export interface TextChange {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

/** What other files may spell if a change breaks them. */
interface Clues {
  names: string[];
  modules: string[];
}

/** Lines of the new text that a change added, or where it removed some. */
interface Hunk {
  first: number;
  last: number;
  removed: string | undefined;
}

/**
 * The other files that a change could have broken, likeliest first: those that spell a name which the change removed
 * or whose declaration it touched, then those that spell the changed module's name.
 */
export function dependentsOf(call: ToolCall, changes: TextChange[]): Promise<string[]> {
  return search(call, changes, async (change) => {
    const { hunks, outline, removed } = await examine(call, change);
    const touched = hunks.flatMap((hunk) => around(outline, hunk));
    return { names: [...removed, ...touched.map(({ name }) => name)], modules: moduleNames(change.path) };
  });
}

/**
 * Fewer, for a check after every edit. A change inside a method leaves out the users of its class, and the importers
 * of the module count only if it lost something that has no name of its own, such as a default export.
 */
export function likelyDependentsOf(call: ToolCall, changes: TextChange[]): Promise<string[]> {
  return search(call, changes, async (change) => {
    const { hunks, outline, removed } = await examine(call, change);
    const known = new Set(call.wordsOf(change.path).inText(change.before ?? ""));
    const inBody = (hunk: Hunk) => {
      const inner = around(outline, hunk).at(-1);
      return inner && isCalledByName(inner) && known.has(inner.name) && isBelowName(inner, hunk);
    };
    const touched = hunks.flatMap((hunk) =>
      around(outline, hunk).filter((entry) => !inBody(hunk) || isCallable(entry)),
    );
    const names = [...removed, ...touched.map(({ name }) => name)];
    const nameless = (hunk: Hunk) =>
      hunk.removed && (around(outline, hunk).length === 0 || (!inBody(hunk) && /\bdefault\b/.test(hunk.removed)));
    const whole = outline.length === 0 || names.includes("default") || hunks.some(nameless);
    return { names, modules: whole ? moduleNames(change.path) : [] };
  });
}

/** An entry file such as `index.ts` or `__init__.py` is imported by its folder's name. */
export function moduleNames(file: string): string[] {
  const stem = path.basename(file).replace(/(?<=.)\..*/, "");
  return /^(index|mod|lib|init|__init__)$/.test(stem) ? [path.basename(path.dirname(file))] : [stem];
}

async function search(
  call: ToolCall,
  changes: TextChange[],
  cluesOf: (change: TextChange) => Promise<Clues>,
): Promise<string[]> {
  const changed = new Set(changes.map((change) => change.path));
  const found = new Set<string>();
  const byProject = groupBy(changes, ({ path: file }) => `${call.routeOf(file).id} ${call.scopeOf(file).root}`);
  for (const group of byProject.values()) {
    const file = group[0]?.path ?? "";
    const route = call.routeOf(file);
    const clues = await Promise.all(group.map(cluesOf));
    const names = clues.flatMap((clue) => clue.names).filter((name) => name.length > 1);
    const options = {
      scopes: [call.scopeOf(file)],
      inRoute: (other: typeof route) => call.table.areRelated(route, other),
    };
    for (const list of [names, clues.flatMap((clue) => clue.modules)]) {
      const words = [...new Set(list)].sort();
      for (let start = 0; start < words.length; start += MAX_WORDS) {
        const spelling = await filesSpelling(call, words.slice(start, start + MAX_WORDS), options);
        const others = spelling.flatMap((one) => (one.ignored || changed.has(one.path) ? [] : one.path));
        for (const other of importersFirst(call, others, file)) found.add(other);
      }
    }
  }
  return [...found];
}

/** A common name is spelled by many files that have nothing to do with this one. */
function importersFirst(call: ToolCall, files: string[], imported: string): string[] {
  const imports = (file: string) => moduleNames(imported).some((name) => call.readable(file)?.text.includes(name));
  return [...files.filter(imports), ...files];
}

async function examine(call: ToolCall, { path: file, before = "", after }: TextChange) {
  const words = call.wordsOf(file);
  const kept = new Set(words.inText(after ?? ""));
  const parts = diffLines(before, after ?? "", { maxEditLength: 2000, stripTrailingCr: true }) ?? [
    { value: before, removed: true, added: false, count: 0 },
    { value: "", added: true, removed: false, count: Number.MAX_SAFE_INTEGER },
  ];
  let line = 0;
  const hunks = parts.flatMap(({ added, removed, value, count = 0 }): Hunk[] => {
    const first = line;
    if (!removed) line += count;
    const code = removed ? value.replace(COMMENT_LINE, "") : "";
    return added || removed
      ? [{ first, last: Math.max(first, line - 1), removed: code.trim() ? code : undefined }]
      : [];
  });
  const outline = after === undefined ? [] : await outlineIfAny(call, file);
  const lost = hunks.flatMap((hunk) => words.inText(hunk.removed ?? "")).filter((word) => !kept.has(word));
  // A name that is no longer declared may still be spelled, by its uses or by a namesake.
  const undeclared = hunks
    .filter((hunk) => !around(outline, hunk).some((entry) => isCallable(entry) && isBelowName(entry, hunk)))
    .flatMap((hunk) => namesDeclaredIn(hunk.removed ?? ""));
  return { hunks, outline, removed: [...lost, ...undeclared].filter((word) => !/^\d/.test(word)) };
}

/** No server outlines a text that is gone, so this takes the word before the first bracket or sign on each outermost line. */
function namesDeclaredIn(text: string): string[] {
  const lines = text.split("\n").filter((line) => line.trim());
  const outermost = lines.reduce((least, line) => Math.min(least, line.search(/\S/)), Number.POSITIVE_INFINITY);
  return lines
    .filter((line) => line.search(/\S/) === outermost)
    .flatMap((line) => /([\p{L}\p{N}_$]+)(?:[(<]|\s*[=:{;])/u.exec(line.slice(0, 300))?.[1] ?? []);
}

function isBelowName({ line, range }: Declared, { first, last }: Hunk): boolean {
  return line < first && last <= range.end.line;
}

/** The declarations that other files can name and that a hunk touches, outermost first. */
function around(outline: Declared[], { first, last }: Hunk): Declared[] {
  return outline.filter(
    (entry) => !entry.local && isNamed(entry) && first <= entry.range.end.line && entry.range.start.line <= last,
  );
}

/** Constructors and operators are called without their name. */
function isCalledByName(declared: Declared): boolean {
  return isCallable(declared) && declared.kind !== "constructor" && !declared.name.startsWith("__");
}
