import path from "node:path";
import { textOf } from "../disk.ts";
import { pathFolders } from "../platform.ts";
import type { Roots } from "../project-roots.ts";

/** A version manager's shim runs the program that the nearest of these files selects. */
const VERSION_FILES = [".tool-versions", ".*-version", ".nvmrc"];

/** A shim of mise would otherwise download a version that a project names. */
export const NO_SHIM_INSTALLS = { MISE_NOT_FOUND_AUTO_INSTALL: "false" };

/** The folders of shims on PATH, if a file above the working folders would choose what they run. */
export function steeredShims(env: NodeJS.ProcessEnv, working: string[], roots: Roots) {
  const folders = pathFolders(env).filter((folder) => path.basename(folder) === "shims");
  const file = (folders.length > 0 ? working : [])
    .flatMap((folder) => roots.marked(folder, VERSION_FILES))
    .flatMap((folder) => VERSION_FILES.flatMap((name) => roots.matching(folder, name)))
    .find(selectsCode);
  return file ? { file, folders } : undefined;
}

/** Whether a version file holds more than names and versions. A path or a template can select the project's own code. */
function selectsCode(file: string): boolean {
  const text = textOf(file);
  // Templates are expanded in comments too.
  return text.includes("{") || /[^\w\s.+*-]|\.\./.test(text.replace(/#.*|\blts\//g, ""));
}
