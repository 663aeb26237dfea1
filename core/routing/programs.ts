import path from "node:path";
import which from "which";
import type { Variables } from "../config/environment.ts";
import type { Installation } from "../config/installation.ts";
import { uniqueBy } from "../model/lists.ts";
import { realPath } from "../model/paths.ts";
import type { ServerEntry } from "./route.ts";

export interface Programs {
  /** Each way to run the server, best first. The first on PATH may be a shim that fails, so the others are kept. */
  commands: string[][];
  /** A copy inside the project that was passed over for lack of trust. */
  untrusted: string | undefined;
}

export interface ProgramSearch {
  installation: Installation;
  env: Variables;
  root: string;
  /** Folders of the project's own binaries. */
  localBins: string[];
  trusted: boolean;
}

/** The one resolver: what is reported as installed is exactly what gets launched. */
export function findPrograms(
  { command, bundled }: Pick<ServerEntry, "command" | "bundled">,
  { installation, env, root, localBins, trusted }: ProgramSearch,
): Programs {
  const [name = "", ...args] = command;
  if (bundled) {
    const [shipped] = bundled.flatMap((file) => shippedProgram(file, installation));
    return { commands: shipped ? [[...shipped, ...args]] : [], untrusted: undefined };
  }
  const isPath = path.basename(name) !== name;
  const local = isPath ? (path.isAbsolute(name) ? [] : locate(path.resolve(root, name), [])) : locate(name, localBins);
  const installed = isPath && !path.isAbsolute(name) ? [] : locate(name, pathFolders(env));
  const programs = uniqueBy([...(trusted ? local : []), ...installed], realPath);
  return { commands: programs.map((program) => [program, ...args]), untrusted: trusted ? undefined : local[0] };
}

/** A relative entry would resolve inside whichever project is open. */
export function pathFolders(env: Variables): string[] {
  return (env.PATH ?? env.Path ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
}

function locate(name: string, folders: string[]): string[] {
  const candidates = path.isAbsolute(name) ? [name] : folders.map((folder) => path.join(folder, name));
  return candidates.flatMap((file) => which.sync(file, { nothrow: true }) ?? []);
}

function shippedProgram(file: string, installation: Installation): string[][] {
  const concrete = file.replace(/\$\{(platform|arch)\}/g, (_, name: "platform" | "arch") => process[name]);
  const parts = concrete.split("/");
  const name = parts.splice(0, concrete.startsWith("@") ? 2 : 1).join("/");
  try {
    const found = path.join(path.dirname(installation.require.resolve(`${name}/package.json`)), ...parts);
    return /\.[cm]?js$/.test(found) ? [[process.execPath, found]] : locate(found, []).map((program) => [program]);
  } catch {
    return [];
  }
}
