import { closeSync, openSync, readSync } from "node:fs";
import path from "node:path";
import picomatch from "picomatch";
import { fileMatcher } from "../model/paths.ts";
import { statOf } from "./disk.ts";

/** Looks up a file's LSP language id in a map whose keys are globs for its name or, after `#!`, for its interpreter. */
export function languageMatcher(languages: Readonly<Record<string, string>>): (file: string) => string | undefined {
  const entries = Object.entries(languages);
  const names = entries.flatMap(([key, id]) => (key.startsWith("#!") ? [] : { matches: fileMatcher([key]), id }));
  const scripts = entries.filter(([key]) => key.startsWith("#!"));
  return (file) => {
    const byName = names.find(({ matches }) => matches(file))?.id;
    const interpreter = !byName && scripts.length > 0 && mayBeScript(file) && interpreterOf(file);
    return interpreter ? scripts.find(([key]) => picomatch.isMatch(interpreter, key.slice(2)))?.[1] : byName;
  };
}

/** Whether the file's language can depend on its first line. */
export function mayBeScript(file: string): boolean {
  return !path.basename(file).includes(".");
}

/** The name of the program in the `#!` line, past `env` with its options and variables. */
function interpreterOf(file: string): string | undefined {
  if (!statOf(file)?.isFile()) return undefined;
  const start = Buffer.alloc(256);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    const line = /^\uFEFF?#!(.*)/.exec(start.toString("utf8", 0, readSync(descriptor, start)))?.[1] ?? "";
    const words = line.replace(/\s-(S|[uC]\s+\S+)/g, " ").match(/[^\s"']+/g) ?? [];
    return words.map((word) => (/^-|=/.test(word) ? "" : path.basename(word))).find((name) => name && name !== "env");
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
