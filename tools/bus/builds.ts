import { readdirSync } from "node:fs";
import path from "node:path";
import {
  type Context,
  fileMatcher,
  globList,
  isInside,
  programName,
  type Route,
  upwards,
} from "../../core/api/index.ts";

export interface BuildCommand {
  kind: "build" | "test";
  /** The manifest's words. They are all that the journal keeps of a command, whose arguments may hold secrets. */
  name: string;
}

/** The build or test command that a manifest knows these words as. The longest match wins. */
export function buildNamedBy(routes: Route[], [program = "", ...args]: string[]): BuildCommand | undefined {
  if (args.includes("--version") || args.includes("--help")) return undefined;
  const words = [programName(program), ...args];
  const beginsWith = ({ name }: BuildCommand) =>
    name
      .split(/\s+/)
      .map((word, index) => (index === 0 ? programName(word) : word))
      // A script called test:unit is a kind of test.
      .every((word, index) => words[index] === word || words[index]?.startsWith(`${word}:`));
  return routes
    .flatMap(({ commands }) =>
      (["build", "test"] as const).flatMap((kind) => (commands?.[kind] ?? []).map((name) => ({ kind, name }))),
    )
    .filter(beginsWith)
    .sort((a, b) => b.name.length - a.name.length)[0];
}

/**
 * The folders that a command may read: the outermost project around its working folder, and around each path that it
 * names. A test of one file imports others, so nothing narrower is safe.
 */
export function reachOf(ctx: Context, routes: Route[], worktree: string, cwd: string, words: string[]): string[] {
  const markers = [
    ...routes.flatMap((route) => (route.kind === "data" ? [] : (route.markers ?? []))),
    ...globList(ctx.system.env.LSP_PROJECT_MARKERS).filter((marker) => marker !== ".git"),
  ];
  const named = words.slice(1).map((word) => path.resolve(cwd, word.replace(/^-[^=]*=/, "")));
  const places = [cwd, ...named.filter(ctx.system.stat).map(ctx.files.realPath)];
  const projects = places
    .filter((place) => isInside(worktree, place))
    .map((place) => [...upwards(place, worktree)].findLast((folder) => holdsAny(ctx, folder, markers)) ?? worktree);
  return [...new Set(projects)];
}

function holdsAny(ctx: Context, folder: string, markers: string[]): boolean {
  const inFolder = (name: string) => path.join(folder, name);
  if (markers.some((marker) => ctx.system.stat(inFolder(marker)))) return true;
  try {
    return readdirSync(folder).map(inFolder).some(fileMatcher(markers));
  } catch {
    // It is a file, or closed to this user.
    return false;
  }
}
