import path from "node:path";
import { isInside, programName } from "../model/paths.ts";
import { realPath, statOf } from "../os/disk.ts";
import { Roots } from "../routing/roots.ts";
import type { ToolCall } from "../session/tool-call.ts";

export interface Build {
  kind: "build" | "test";
  /** The manifest's words. They are all that the journal keeps of a command, whose arguments may hold secrets. */
  name: string;
}

/** The build or test command that a manifest knows these words as. The longest match wins. */
export function buildNamedBy(call: ToolCall, [program = "", ...args]: string[]): Build | undefined {
  if (args.includes("--version") || args.includes("--help")) return undefined;
  const words = [programName(program), ...args];
  const beginsWith = ({ name }: Build) =>
    name
      .split(/\s+/)
      .map((word, index) => (index === 0 ? programName(word) : word))
      // A script called test:unit is a kind of test.
      .every((word, index) => words[index] === word || words[index]?.startsWith(`${word}:`));
  return call.workspace.table.routes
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
export function reachOf(call: ToolCall, worktree: string, cwd: string, words: string[]): string[] {
  const roots = new Roots([worktree], [], () => []);
  const markers = [...call.workspace.table.codeMarkers, ...call.workspace.setup.environment.projectMarkers];
  const named = words.slice(1).map((word) => path.resolve(cwd, word.replace(/^-[^=]*=/, "")));
  const inside = [cwd, ...named.filter(statOf).map(realPath)].filter((place) => isInside(worktree, place));
  return [...new Set(inside.map((place) => roots.marked(place, markers).at(-1) ?? worktree))];
}
