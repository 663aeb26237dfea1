import path from "node:path";
import { parseArgs } from "node:util";
import { type HostEvent, programName } from "../../core/api/index.ts";
import { commandsIn, type SimpleCommand } from "../shared/shell-line.ts";

/** A text search of files and folders for one identifier. */
export interface WordSearch {
  word: string;
  paths: string[];
}

const IDENTIFIER = /^(?:\\b|\\<)?([\p{L}_][\p{L}\p{N}_]*)(?:\\b|\\>)?$/u;
const REDIRECTION = /\s[\d&]?>+&?\s*[^\s;|&]+/g;
/** It reads another command's output, and no files. */
const PIPED_RG = /(?<!\|)\|\s*rg\b/g;
const valued = (short?: string) => ({ type: "string", multiple: true, ...(short && { short }) }) as const;
/** The options of grep and rg that take a value, which would otherwise be read as the pattern or a path. */
const OPTIONS = {
  regexp: valued("e"),
  file: valued("f"),
  glob: valued("g"),
  type: valued("t"),
  "type-not": valued("T"),
  "after-context": valued("A"),
  "before-context": valued("B"),
  context: valued("C"),
  "max-count": valued("m"),
  "max-columns": valued("M"),
  "max-depth": valued("d"),
  threads: valued("j"),
  ...Object.fromEntries(["include", "exclude", "exclude-dir", "iglob", "sort"].map((name) => [name, valued()])),
};

/** The searches for a bare identifier among an event's tool calls. */
export function searchesIn({ uses, cwd }: HostEvent): WordSearch[] {
  return uses.flatMap((use) => {
    if (use.type === "other" && use.search) return searchFor(use.search.pattern, use.search.paths, cwd);
    const line = ("command" in use && use.command) || "";
    if (!/grep|rg/.test(line)) return [];
    return commandsIn(line.replace(REDIRECTION, "").replace(PIPED_RG, "| cat"), cwd, { globs: true }).flatMap(searchOf);
  });
}

function searchOf({ words: [program = "", ...rest], cwd }: SimpleCommand): WordSearch[] {
  const name = programName(program);
  const isGit = name === "git" && rest[0] === "grep";
  if (!isGit && !["grep", "rg"].includes(name)) return [];
  const args = rest.slice(Number(isGit));
  const { values, positionals } = parseArgs({ args, options: OPTIONS, strict: false, allowPositionals: true });
  const has = (...options: string[]) => options.some((option) => option in values);
  const patterns = [values.regexp ?? positionals.shift() ?? []].flat();
  const readsInput = name === "grep" && positionals.length === 0 && !has("r", "R", "recursive");
  if (patterns.length !== 1 || readsInput || has("v", "invert-match", "file", "files")) return [];
  return searchFor(String(patterns[0]), positionals, cwd);
}

function searchFor(pattern: string, paths: string[], cwd: string): WordSearch[] {
  const word = IDENTIFIER.exec(pattern)?.[1];
  // A glob stands for the folder that it begins in.
  const places = (paths.length > 0 ? paths : ["."]).map((one) => path.resolve(cwd, one.replace(/[^/]*[*?].*/, "")));
  return word ? [{ word, paths: places }] : [];
}
