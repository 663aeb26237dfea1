import { createRequire } from "node:module";
import path from "node:path";
import { uniqueBy } from "../../model/lists.ts";
import { realPath, statOf } from "../disk.ts";
import { findExecutables, PLATFORM, splitPath } from "../platform.ts";

export interface Programs {
  /** Each way to run it, best first. The first on PATH may be a shim that fails, so the others are kept. */
  commands: string[][];
  /** A copy inside the project that was passed over for lack of trust. */
  untrusted: string | undefined;
}

export interface ProgramSearch {
  env: NodeJS.ProcessEnv;
  root: string;
  boundary: string;
  once<T>(key: string, make: () => T): T;
  installation: { root: string; node?: string };
  /** The route's manifests. A `bundled` file may be in a dependency of any of them. */
  manifests: string[];
  /** Folders of the project's own binaries. */
  localBins: string[];
  trust: { allows(program: string, named: boolean): boolean };
}

/** The one resolver: what is reported as installed is exactly what gets launched. */
export function findPrograms(
  { command, bundled }: { command: string[]; bundled?: string[] },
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

export function splitPathOf({ env, boundary, once }: Pick<ProgramSearch, "env" | "boundary" | "once">) {
  return once(`path ${boundary} ${env.PATH}`, () => splitPath(env, boundary));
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
