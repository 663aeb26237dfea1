import { createRequire } from "node:module";
import path from "node:path";
import type { Program } from "../api/manifest.ts";
import type { Route } from "../api/route.ts";
import type { Project } from "../api/route-module.ts";
import type { Installation } from "../config/installation.ts";
import type { Trust } from "../config/trust.ts";
import { uniqueBy } from "../model/lists.ts";
import { listing, realPath, statOf } from "../os/disk.ts";
import { findExecutables, PLATFORM, splitPath } from "../os/platform.ts";
import { fill } from "./placeholders.ts";

export interface Programs {
  /** Each way to run it, best first. The first on PATH may be a shim that fails, so the others are kept. */
  commands: string[][];
  /** A copy inside the project that was passed over for lack of trust. */
  untrusted: string | undefined;
}

export interface ProgramSearch extends Pick<Project, "env" | "root" | "boundary" | "once"> {
  installation: Installation;
  /** The route's manifests. A `bundled` file may be in a dependency of any of them. */
  manifests: string[];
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
  const { inside, outside } = splitPathOf(search);
  const local = path.isAbsolute(name)
    ? []
    : findExecutables(name, isPath ? [search.root] : [...search.localBins, ...inside]);
  const installed =
    isPath && !path.isAbsolute(name)
      ? []
      : search.once(`program ${name} ${outside}`, () => findExecutables(name, outside));
  const allowed = local.filter((program) => search.trust.allows(program, isPath));
  return {
    commands: uniqueBy([...allowed, ...installed], realPath).map((program) => [program, ...args]),
    untrusted: allowed[0] === local[0] ? undefined : local[0],
  };
}

export function splitPathOf({ env, boundary, once }: Pick<Project, "env" | "boundary" | "once">) {
  return once(`path ${boundary} ${env.PATH}`, () => splitPath(env, boundary));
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
