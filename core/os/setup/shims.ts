import path from "node:path";
import { textOf } from "../disk.ts";

/** A version manager's shim runs the program that the nearest of these files selects. */
export const VERSION_FILES = [".tool-versions", ".*-version", ".nvmrc"];

/** A shim of mise would otherwise download a version that a project names. */
export const NO_SHIM_INSTALLS = { MISE_NOT_FOUND_AUTO_INSTALL: "false" };

export function isShimFolder(folder: string): boolean {
  return path.basename(folder) === "shims";
}

/** Whether a version file holds more than names and versions. A path or a template can select the project's own code. */
export function selectsCode(file: string): boolean {
  const text = textOf(file);
  // Templates are expanded in comments too.
  return text.includes("{") || /[^\w\s.+*-]|\.\./.test(text.replace(/#.*|\blts\//g, ""));
}
