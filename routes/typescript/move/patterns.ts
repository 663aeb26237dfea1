import path from "node:path";
import picomatch from "picomatch";
import { isInside, relativeTo } from "../../../core/api/index.ts";
import { starOf } from "./aliases.ts";
import type { MoveScene, PathFinding, PathText } from "./scene.ts";
import { follow } from "./specifiers.ts";

/** How a pattern chooses among the files below its folder. */
export interface FileChoice {
  matches(relative: string): boolean;
  /** Every match is loaded, so a file that joins them matters too. */
  loadsAll?: boolean;
  /** The program never sees the matches' names. */
  anonymous?: boolean;
}

/** Rewrites the folder of a pattern, and doubts it if it would no longer find the same files by the same names. */
export function followPattern(scene: MoveScene, file: string, folder: PathText, choice: FileChoice): PathFinding[] {
  const findings = follow(scene, file, folder, "disk");
  const cause = changeAmong(scene, file, folderOf(scene, file, folder.text), choice);
  const { start, text } = folder;
  return cause ? [...findings, { start, end: start, cause }] : [...findings, { start, end: start + text.length }];
}

/** A glob of `import.meta.glob`, whose result is keyed by paths that are written as the glob is. */
export function followGlob(
  scene: MoveScene,
  file: string,
  { start, text }: PathText,
  anonymous: boolean,
): PathFinding[] {
  const [, not = "", folder = "", rest = ""] = /^(!?)((?:[^*?{[(/]*\/)*)(.*)$/s.exec(text) ?? [];
  if (!folder || !rest) return [];
  const choice = { matches: picomatch(rest), loadsAll: true, anonymous };
  const findings = followPattern(scene, file, { start: start + not.length, text: folder }, choice);
  const changesKeys = !anonymous && !not && findings.some((one) => one.text !== undefined);
  const cause = "the glob is rewritten, which changes the keys of its result; check the code that reads them";
  return changesKeys && !findings.some((one) => one.cause) ? [...findings, { start, end: start, cause }] : findings;
}

/** A path that is completed at run time, given its first and last fixed parts. */
export function followOpenPath(scene: MoveScene, file: string, head: PathText, tail: string): PathFinding[] {
  const folder = head.text.slice(0, head.text.lastIndexOf("/") + 1);
  const [first, last] = [head.text.slice(folder.length), tail.replace(/[?#].*/, "")];
  const names = (relative: string) => [
    relative,
    relative.replace(/\.\w+$/, ""),
    relative.replace(/\.([cm]?)tsx?$/, ".$1js"),
    path.posix.dirname(relative),
  ];
  const matches = (relative: string) => names(relative).some((name) => name.startsWith(first) && name.endsWith(last));
  return folder ? followPattern(scene, file, { start: head.start, text: folder }, { matches }) : [];
}

/** Why the moves change what is found in a folder. */
export function changeAmong(
  { layout, carried }: MoveScene,
  file: string,
  folder: string,
  choice: FileChoice,
): string | undefined {
  const nameIn = (base: string, one: string) =>
    isInside(base, one) && choice.matches(relativeTo(base, one)) ? relativeTo(base, one) : undefined;
  for (const one of carried.filter((other) => other !== file)) {
    const [before, after] = [nameIn(folder, one), nameIn(layout.moved(folder), layout.moved(one))];
    if (before === after) continue;
    if (before === undefined && choice.loadsAll) return "a pattern that would also load a moved file";
    if (after === undefined) return "a pattern or folder that a moved file leaves";
    if (before !== undefined && !choice.anonymous) return "it may load a moved file by its old name";
  }
  return undefined;
}

function folderOf({ layout, aliases }: MoveScene, file: string, written: string): string {
  const aliased = aliases.from(path.dirname(file)).flatMap(({ key, target }) => {
    const star = key.includes("*") && !written.startsWith(".") ? starOf(key, `${written}/.`) : undefined;
    return star === undefined ? [] : path.resolve(target.replace("*", () => star));
  });
  const near = path.resolve(path.dirname(file), written);
  return [near, ...aliased].find(layout.before) ?? near;
}
