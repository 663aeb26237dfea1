import path from "node:path";
import { pathToFileURL } from "node:url";
import type { SharedModules } from "../api/shared-modules.ts";
import type { Problem } from "../model/errors.ts";
import { isMap } from "../model/merge.ts";
import { LATE, within } from "../model/waiting.ts";
import { contained } from "../os/containment.ts";
import type { Installation } from "./installation.ts";
import type { Layer } from "./layers.ts";

const IMPORT_MS = 20_000;

type Importer = (url: string, parent: string) => Promise<unknown>;

/** Loads the modules of tools, hooks and routes. Each loader reads dropped-in files afresh, along with what they import. */
export class ModuleLoader {
  private importer: Promise<Importer> | undefined;

  constructor(
    private readonly installation: Installation,
    /** Told of what a module does wrong without failing. */
    private readonly report: (problem: Problem) => void,
  ) {}

  /** The module's default export. */
  async load(layer: Layer, file: string, ms = IMPORT_MS): Promise<unknown> {
    if (layer.kind === "built-in") return defaultOf(await importBuiltIn(file));
    const { require, root } = this.installation;
    this.importer ??= require(path.join(root, "core", "config", "importer", "index.cjs"))() as Promise<Importer>;
    const importer = await this.importer;
    const url = pathToFileURL(file).href;
    const loaded = await within(
      contained(file, this.report, () => importer(url, url)),
      ms,
    );
    if (loaded === LATE) throw new Error(`it was still loading after ${ms / 1000} s; do slow work in run()`);
    // A file that is compiled to CommonJS has its exports inside the default one.
    return defaultOf(defaultOf(loaded)) ?? defaultOf(loaded);
  }
}

export async function sharedModule<Name extends keyof SharedModules>(name: Name): Promise<SharedModules[Name]> {
  return defaultOf(await importBuiltIn(`${name}.ts`)) as SharedModules[Name];
}

/** The bundler follows these patterns, so a built-in file needs no entry in any list. */
function importBuiltIn(file: string): Promise<unknown> {
  const { name, dir } = path.parse(file);
  if (path.basename(dir) === "hooks") return import(`../../hooks/${name}.ts`);
  return path.basename(dir) === "tools" ? import(`../../tools/${name}.ts`) : import(`../../routes/${name}.ts`);
}

function defaultOf(module: unknown): unknown {
  return isMap(module) ? module.default : undefined;
}
