import path from "node:path";
import type { Problem } from "../model/errors.ts";
import type { Stamps } from "../os/stamps.ts";

const MANIFEST_EXTENSIONS = [".yaml", ".yml"];
const MODULE_EXTENSIONS = [".ts", ".mts", ".cts", ".js", ".mjs", ".cjs"];

/** One source of routes, tools and hooks. */
export interface Layer {
  kind: "built-in" | "pack" | "user" | "project" | "host";
  /** As people are told of it: `user`, `pack hsp-pack-toy`. */
  name: string;
  /** In the order in which they are laid over each other. */
  manifests: ManifestSource[];
  routeModules: LayerFile[];
  /** Tree-sitter queries, `routes/<id>/*.scm`, each named after its route. */
  queries: LayerFile[];
  tools: LayerFile[];
  hooks: LayerFile[];
}

export interface LayerFile {
  /** The route's id, or the name of the tool or the hook. */
  name: string;
  file: string;
}

/** A whole manifest or a patch to one: a file of its own, or `data` that `file` holds under the keys `at`. */
export interface ManifestSource extends LayerFile {
  data?: unknown;
  at?: string[];
}

/** Lists a folder's routes/, tools/ and hooks/. Nothing is read or run. */
export function layerIn(
  folder: string,
  { kind, name = kind }: { kind: Layer["kind"]; name?: string },
  stamps: Stamps,
  problems: Problem[],
): Layer {
  const list = (subfolder: string, extensions: string[]) => {
    const found = new Map<string, LayerFile>();
    for (const file of stamps.list(path.join(folder, subfolder))) {
      const { name, ext } = path.parse(file);
      if (!extensions.includes(ext.toLowerCase()) || /^[._]|\.(d|test|spec)$/.test(name)) continue;
      const first = found.get(name);
      if (first) problems.push({ file, message: `has the same name as ${first.file}; remove or rename one` });
      else if (kind === "built-in" || stamps.stat(file)?.isFile()) found.set(name, { name, file });
      else problems.push({ file, message: "is not a regular file; if it is a link, check where it leads" });
    }
    return [...found.values()];
  };
  return {
    kind,
    name,
    manifests: list("routes", MANIFEST_EXTENSIONS),
    routeModules: list("routes", MODULE_EXTENSIONS),
    queries: stamps
      .list(path.join(folder, "routes"))
      .map((route) => path.basename(route))
      .flatMap((id) =>
        id.includes(".") ? [] : list(path.join("routes", id), [".scm"]).map(({ file }) => ({ name: id, file })),
      ),
    tools: list("tools", MODULE_EXTENSIONS),
    hooks: list("hooks", MODULE_EXTENSIONS),
  };
}

/** A layer that has no folder. */
export function hostLayer(name: string, manifests: ManifestSource[]): Layer {
  return { kind: "host", name, manifests, routeModules: [], queries: [], tools: [], hooks: [] };
}

/** For a problem that may come up again and again. */
export function addProblem(problems: Problem[], problem: Problem): void {
  if (!problems.some(({ file, message }) => file === problem.file && message === problem.message))
    problems.push(problem);
}

export function describeProblem({ file, line, key, message }: Problem): string {
  return `${file}${line ? `:${line}` : ""}: ${key ? `${key}: ` : ""}${message}`;
}
