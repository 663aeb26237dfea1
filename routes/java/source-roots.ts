import path from "node:path";
import { isInside, uniqueBy } from "../../core/api/index.ts";
import { textOf } from "../shared/project-files.ts";

const COMMENTS = /\/\*.*?\*\/|\/\/[^\n]*/gs;

/** The folders that package names count from. It reads about one file for each. */
export function sourceRoots(files: string[]): string[] {
  const roots: string[] = [];
  const unnamed: string[] = [];
  const isKnown = (folder: string) => roots.some((root) => isInside(root, folder));
  // The deepest come first, so that a root inside another is found.
  for (const file of uniqueBy(files.toSorted(), path.dirname).sort((a, b) => b.length - a.length)) {
    const folder = path.dirname(file);
    if (isKnown(folder)) continue;
    const [, name] = /^\s*package\s+([^\s;]+)/m.exec(textOf(file).replace(COMMENTS, " ")) ?? [];
    const root = name && rootOf(folder, name);
    if (root) roots.push(root);
    else if (!name && !file.endsWith("module-info.java")) unnamed.push(folder);
  }
  return [...roots, ...unnamed.filter((folder) => !isKnown(folder))].sort();
}

/** Nothing if the folder is not named after the package. */
export function rootOf(folder: string, packageName: string): string | undefined {
  const ending = packageName && path.sep + packageName.replaceAll(".", path.sep);
  return folder.endsWith(ending) ? folder.slice(0, folder.length - ending.length) : undefined;
}
