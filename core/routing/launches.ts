import { mkdirSync } from "node:fs";
import path from "node:path";
import { needsTrust, type Program } from "../api/manifest.ts";
import type { Route } from "../api/route.ts";
import type { Project } from "../api/route-module.ts";
import type { Installation } from "../config/installation.ts";
import type { Trust } from "../config/trust.ts";
import { merge } from "../model/merge.ts";
import { isInside, upwards } from "../model/paths.ts";
import { listing, realPath, statOf } from "../os/disk.ts";
import { findExecutables, pathFolders } from "../os/platform.ts";
import { findPrograms, splitPathOf } from "../os/setup/programs.ts";
import { fill } from "./placeholders.ts";

export interface Site {
  route: Route;
  project: Project;
  trust: Trust;
  installation: Installation;
  /** Folders that were taken off PATH, since this file of an untrusted project would choose what their shims run. */
  shims?: { file: string; folders: string[] };
}

export interface Copies<P> {
  /** Each installed copy, best first: the entry with its placeholders filled and an absolute command, and its whole environment. */
  copies: { entry: P; env: Record<string, string> }[];
  /** A file of the project's that was passed over for lack of trust. */
  untrusted?: string;
  /** A file under `needs` that was not found. */
  lacks?: string;
  /** It is installed, and only waits for trust. */
  heldBack?: boolean;
  /** It is installed, and this is why its manifest does not let it start. */
  withheld?: string;
}

/** How a server or a checker would be run in a project, given its trust. */
export function resolveProgram<P extends Program>(declared: P, site: Site): Copies<P> {
  const { route, project, trust, installation, shims } = site;
  const { untrusted: restrictions, ...rest } = declared;
  const entry = (project.trusted ? rest : merge(rest, restrictions)) as P;
  const [program = "", ...args] = entry.command;
  const found = findPrograms(
    // A program below ${root} is the project's, just as one with a relative path is.
    { command: [program.replace(/^\$\{root\}/, "."), ...args], bundled: entry.bundled },
    {
      ...project,
      installation,
      trust,
      manifests: route.origins.map(({ file }) => file),
      localBins: [...upwards(project.nearest, project.boundary)].flatMap((folder) =>
        project.once(`bins ${route.id} ${folder}`, () => localBinsIn(folder, route).filter(statOf)),
      ),
    },
  );
  const isInstalled = found.commands.length > 0 || found.untrusted !== undefined;
  if (!isInstalled && shims) return { copies: [], heldBack: findExecutables(program, shims.folders).length > 0 };
  if (needsTrust(entry) && !project.trusted) return { copies: [], heldBack: isInstalled };
  if (entry.withheld && isInstalled) return { copies: [], withheld: entry.withheld };
  const result: Copies<P> = { copies: [], untrusted: found.untrusted ?? shims?.file };
  // Scripts find their interpreter on PATH, so an untrusted project's folders must not be on it.
  const folders = project.trusted ? pathFolders(project.env) : splitPathOf(project).outside;
  const cache = () => {
    mkdirSync(project.cache, { recursive: true, mode: 0o700 });
    return project.cache;
  };
  for (const command of found.commands) {
    const needed = findNeeded(entry, command[0] ?? "", project, result);
    if (!needed) continue;
    const filled = fill({ ...entry, command }, { ...needed, root: () => project.root, cache });
    const env = { ...project.env, PATH: folders.join(path.delimiter), ...filled.env } as Record<string, string>;
    result.copies.push({ entry: filled, env });
  }
  return result;
}

/** Each needed file's folder: the project's own if it is trusted, else one installed beside the program. */
function findNeeded(
  { needs = {} }: Program,
  program: string,
  { nearest, boundary, trusted }: Project,
  result: Pick<Copies<unknown>, "untrusted" | "lacks">,
): Record<string, () => string> | undefined {
  const values: Record<string, () => string> = {};
  for (const [name, file] of Object.entries(needs)) {
    const first = (folders: Iterable<string>) => [...folders].map((folder) => path.join(folder, file)).find(statOf);
    const own = first(upwards(nearest, boundary));
    const beside = first([...upwards(realPath(program))].filter((folder) => trusted || !isInside(boundary, folder)));
    const found = (trusted && own) || beside;
    if (!trusted) result.untrusted ??= own;
    if (!found) {
      result.lacks = file;
      return undefined;
    }
    values[name] = () => path.dirname(found);
  }
  return values;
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
