import { readFileSync } from "node:fs";
import path from "node:path";
import ignore, { type Ignore } from "ignore";
import { relativeTo } from "../model/paths.ts";
import { statOf } from "./disk.ts";

/** The ignore files in force in a folder, innermost first. */
export type IgnoreRules = readonly { folder: string; rules: Ignore }[];

/** Adds the folder's own ignore files, if it has any, to those that it inherits. */
export function withIgnoreFiles(folder: string, inherited: IgnoreRules): IgnoreRules {
  const files = [path.join(folder, ".git", "info", "exclude"), path.join(folder, ".gitignore")].filter((file) =>
    statOf(file)?.isFile(),
  );
  if (files.length === 0) return inherited;
  const rules = ignore({ ignorecase: false, allowRelativePaths: true });
  for (const file of files) rules.add(readFileSync(file, "utf8"));
  return [{ folder, rules }, ...inherited];
}

export function isIgnored(all: IgnoreRules, file: string, isFolder: boolean): boolean {
  for (const { folder, rules } of all) {
    const { ignored, unignored } = rules.test(relativeTo(folder, file) + (isFolder ? "/" : ""));
    if (ignored || unignored) return ignored;
  }
  return false;
}
