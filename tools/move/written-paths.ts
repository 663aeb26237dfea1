import { existsSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { type Move, type Place, relativeTo, type Source } from "../../core/api/index.ts";

/** A run of the characters that paths and globs are made of, with any placeholders in it. */
const RUN = /(?:\$\{[^{}\s]*\}|\{[\w,.]*\}|<\w+>|%s|[\p{L}\p{N}\p{M}_@~$.*/+-])+/gu;
/** A path with spaces or brackets can only be told by its quotes. */
const QUOTED = /(?<=(["'`]))[^"'`\\\n]*[/.][^"'`\\\n]*(?=\1)/g;
const PLACEHOLDER = /\$\d|\$\{[^{}]*\}|\{\w*\}|%s/g;
/** A first part that stands for some folder, as in `<rootDir>/src` or `$HERE/run.sh`. */
const UNKNOWN_BASE = /^(\$\{[^{}]*\}|\{\w*\}|\$\w+|<\w+>|[@~]|%s)?\/(?!\/)/;

/** Text that may be a path. Its place is that of `fixed`. */
export interface WrittenPath extends Place {
  /** The part before any wildcard or placeholder, without a closing slash. */
  fixed: string;
  /** The rest as a glob. Empty for a plain path. */
  glob: string;
  /** It follows something that stands for an unknown folder. */
  afterBase: boolean;
  /** It is all of a quoted string, or of a value in a settings file. */
  whole: boolean;
}

/** Whatever on a line could be a path, the quoted ones with odd characters first. */
export function pathsOnLine(source: Source, line: number): WrittenPath[] {
  const text = source.line(line);
  const quoted = [...text.matchAll(QUOTED)].filter(([inner]) => /[ ()[\]]/.test(inner));
  return [...quoted, ...text.matchAll(RUN)].flatMap(({ 0: run, index }) => {
    if (run.startsWith("//") || (/\w:$/.test(text.slice(0, index)) && run.startsWith("/"))) return [];
    if (run.startsWith("/") && text[index - 1] === "<") return [];
    const base = UNKNOWN_BASE.exec(run)?.[0] ?? "";
    const parts = run
      .slice(base.length)
      .replace(/(?<=[^./])\.+$/, "")
      .replace(PLACEHOLDER, "*")
      .split("/");
    const wild = parts.findIndex((part) => /[*{]/.test(part));
    const fixed = (wild < 0 ? parts : parts.slice(0, wild)).join("/").replace(/\/$/, "");
    const [before, after] = [text.slice(0, index), text.slice(index + run.length)];
    const whole = /["'`]$/.test(before)
      ? after.startsWith(before.slice(-1))
      : /(^|[-:=])\s*$/.test(before) && after.trim() === "";
    const glob = wild < 0 ? "" : parts.slice(wild).join("/");
    return { path: source.path, line, character: index + base.length, fixed, glob, afterBase: base !== "", whole };
  });
}

export function isRelative(written: string): boolean {
  return /^\.\.?(\/|$)/.test(written);
}

/** What a path names from a folder: itself, or with `byStem` a file whose extension it leaves out or swaps. */
export function targetOf(folder: string, written: string, byStem: boolean): string | undefined {
  const named = path.resolve(folder, written);
  if (existsSync(named)) return named;
  const parent = path.dirname(named);
  if (!byStem || !existsSync(parent) || !statSync(parent).isDirectory()) return undefined;
  const names = readdirSync(parent).sort();
  const withStem = (stem: string) =>
    names.find((name) => name.startsWith(`${stem}.`) && !name.slice(stem.length + 1).includes("."));
  const found = withStem(path.basename(named)) ?? (path.extname(named) ? withStem(path.parse(named).name) : undefined);
  return found && path.join(parent, found);
}

/** The path from a folder to a moved target, written as the old one was: with `./` or not, with its extension or not. */
export function rewritten(written: string, { from, to }: Move, folder: string): string {
  const extension =
    path.basename(written) === path.basename(from) || /(^|\/)\.\.?$/.test(written)
      ? undefined
      : path.basename(written).slice(path.parse(from).name.length);
  const named = extension === undefined ? to : path.join(path.dirname(to), path.parse(to).name + extension);
  const relative = relativeTo(folder, named) || ".";
  return isRelative(written) && !isRelative(relative) ? `./${relative}` : relative;
}
