import { createRequire } from "node:module";
import { homedir } from "node:os";
import path from "node:path";
import type { Program, Route, Variables } from "../api/route.ts";
import type { Installation } from "../config/installation.ts";
import type { Trust } from "../config/trust.ts";
import { uniqueBy } from "../model/lists.ts";
import { isInside } from "../model/paths.ts";
import { listing, realPath, statOf } from "../os/disk.ts";
import { findExecutables, PLATFORM } from "../os/platform.ts";
import { fill } from "./placeholders.ts";

export interface Programs {
  /** Each way to run it, best first. The first on PATH may be a shim that fails, so the others are kept. */
  commands: string[][];
  /** A copy inside the project that was passed over for lack of trust. */
  untrusted: string | undefined;
}

export interface ProgramSearch {
  installation: Installation;
  /** The route's manifests. A `bundled` file may be in a dependency of any of them. */
  manifests: string[];
  env: Variables;
  root: string;
  boundary: string;
  /** Folders of the project's own binaries. */
  localBins: string[];
  trust: Trust;
}

/** The one resolver: what is reported as installed is exactly what gets launched. */
export function findPrograms(
  { command, bundled }: Pick<Program, "command" | "bundled">,
  search: ProgramSearch,
): Programs {
  const [name = "", ...args] = command;
  if (bundled) {
    const shipped = bundled.reduce<string[] | undefined>(
      (found, file) => found ?? shippedProgram(file, search)[0],
      undefined,
    );
    return { commands: shipped ? [[...shipped, ...args]] : [], untrusted: undefined };
  }
  const isPath = path.basename(name) !== name;
  const { inside, outside } = splitPath(search.env, search.boundary);
  const local = path.isAbsolute(name)
    ? []
    : findExecutables(name, isPath ? [search.root] : [...search.localBins, ...inside]);
  const installed = isPath && !path.isAbsolute(name) ? [] : findExecutables(name, outside);
  const allowed = local.filter((program) => search.trust.allows(program, isPath));
  return {
    commands: uniqueBy([...allowed, ...installed], realPath).map((program) => [program, ...args]),
    untrusted: allowed[0] === local[0] ? undefined : local[0],
  };
}

/**
 * PATH's folders inside the project, as npx or an activated virtualenv adds them, and the others. A relative entry
 * would resolve inside whichever project is open, so it is neither.
 */
export function splitPath(env: Variables, boundary: string): { inside: string[]; outside: string[] } {
  const folders = pathFolders(env);
  // An agent that is started in the home folder has no project, and the programs below it are the user's own.
  if (isInside(boundary, realPath(homedir()))) return { inside: [], outside: folders };
  const ownSpelling = (folder: string) => [folder, realPath(folder)].find((one) => isInside(boundary, one));
  return {
    inside: folders.flatMap((folder) => ownSpelling(folder) ?? []),
    outside: folders.filter((folder) => !ownSpelling(folder)),
  };
}

/** The folders of a project's own programs that lie directly in this one. */
export function localBinsIn(folder: string, { localBins = [], libraries }: Route): string[] {
  const isLibrary = (name: string) => libraries?.markers?.some((marker) => statOf(path.join(folder, name, marker)));
  const spellings = (bin: string) =>
    /^\$\{library\}/.test(bin)
      ? listing(folder)
          .filter(isLibrary)
          .map((name) => fill(bin, { library: () => name }))
      : bin;
  return localBins.flatMap(spellings).map((bin) => path.join(folder, bin));
}

export function pathFolders(env: Variables): string[] {
  return (env.PATH ?? env.Path ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
}

function shippedProgram(file: string, { installation, manifests }: ProgramSearch): string[][] {
  const concrete = file.replace(/\$\{(platform|arch)\}/g, (_, name: "platform" | "arch") => PLATFORM[name]);
  const folders = [path.join(installation.root, "package.json"), ...manifests].flatMap(
    (from) => createRequire(from).resolve.paths(concrete) ?? [],
  );
  const candidates = path.isAbsolute(concrete) ? [concrete] : folders.map((folder) => path.join(folder, concrete));
  const isScript = /\.[cm]?js$/.test(concrete);
  for (const candidate of candidates) {
    const [found] = isScript ? [candidate].filter(statOf) : findExecutables(candidate, []);
    if (found) return [isScript ? [installation.node ?? process.execPath, found] : [found]];
  }
  return [];
}
