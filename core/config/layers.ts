import { readdirSync } from "node:fs";
import path from "node:path";
import { isFolder } from "../model/disk.ts";
import type { Environment } from "./environment.ts";
import type { Installation } from "./installation.ts";

/** A folder that may hold routes/ and tools/. */
export interface Layer {
  kind: "built-in" | "user";
  folder: string;
}

/** Something wrong with one file. Everything else still loads. */
export interface Problem {
  file: string;
  line?: number;
  key?: string;
  message: string;
}

/** In rising order of precedence. */
export function findLayers(installation: Installation, environment: Environment): Layer[] {
  return [
    { kind: "built-in", folder: installation.root },
    { kind: "user", folder: environment.folders.config },
  ];
}

/** The layer's files in one subfolder with one of the extensions, each under its name without the extension. */
export function filesOf(
  layer: Layer,
  subfolder: "routes" | "tools",
  extensions: string[],
): { name: string; file: string }[] {
  const folder = path.join(layer.folder, subfolder);
  if (!isFolder(folder)) return [];
  return readdirSync(folder)
    .sort()
    .filter((entry) => extensions.includes(path.extname(entry)) && !entry.startsWith("."))
    .map((entry) => ({ name: path.parse(entry).name, file: path.join(folder, entry) }));
}

export function describeProblem({ file, line, key, message }: Problem): string {
  return `${file}${line ? `:${line}` : ""}: ${key ? `${key}: ` : ""}${message}`;
}
