import { closeSync, openSync, readSync } from "node:fs";
import path from "node:path";
import picomatch from "picomatch";
import { fileMatcher } from "../model/paths.ts";
import { statOf } from "./disk.ts";

/**
 * Looks up a file's LSP language id in a map whose keys are globs for its name or, after `#!`, for its interpreter.
 * `text` stands in for the disk's, for a file that an edit has yet to write.
 */
export function languageMatcher(languages: Readonly<Record<string, string>>) {
  const entries = Object.entries(languages);
  const names = entries.flatMap(([key, id]) => (key.startsWith("#!") ? [] : { matches: fileMatcher([key]), id }));
  const scripts = entries.filter(([key]) => key.startsWith("#!"));
  return (file: string, text?: string): string | undefined => {
    const byName = names.find(({ matches }) => matches(file))?.id;
    const interpreter = !byName && scripts.length > 0 && mayBeScript(file) && interpreterOf(text || startOf(file));
    return interpreter ? scripts.find(([key]) => picomatch.isMatch(interpreter, key.slice(2)))?.[1] : byName;
  };
}

/** Whether the file's language can depend on its first line. */
export function mayBeScript(file: string): boolean {
  return !path.basename(file).includes(".");
}

/** The name of the program in the `#!` line, past `env` with its options and variables. */
function interpreterOf(text: string): string | undefined {
  const line = /^\uFEFF?#!(.*)/.exec(text)?.[1] ?? "";
  const words = line.replace(/\s-(S|[uC]\s+\S+)/g, " ").match(/[^\s"']+/g) ?? [];
  return words.map((word) => (/^-|=/.test(word) ? "" : path.basename(word))).find((name) => name && name !== "env");
}

/** A file with no extension may be a large program, so it is not read whole. */
function startOf(file: string): string {
  if (!statOf(file)?.isFile()) return "";
  const start = Buffer.alloc(256);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    return start.toString("utf8", 0, readSync(descriptor, start));
  } catch {
    return "";
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
