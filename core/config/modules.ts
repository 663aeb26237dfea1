import path from "node:path";
import { isMap } from "../model/merge.ts";
import type { Layer } from "./layers.ts";

export const MODULE_EXTENSIONS = [".ts"];

/** The default export of a tool module or a route's module. */
export async function loadModule(layer: Layer, file: string): Promise<unknown> {
  if (layer.kind !== "built-in") throw new Error("only built-in modules can be loaded");
  const { name, dir } = path.parse(file);
  // The bundler follows these two patterns, so a built-in file needs no entry in any list.
  const loaded: unknown = await (path.basename(dir) === "tools"
    ? import(`../../tools/${name}.ts`)
    : import(`../../routes/${name}.ts`));
  return isMap(loaded) ? loaded.default : undefined;
}
