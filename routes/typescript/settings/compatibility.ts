import path from "node:path";
import type { TsConfigJson } from "get-tsconfig";
import { at } from "../../shared/project-files.ts";
import type { ConfigFiles } from "./config-files.ts";

/** What these options were when left out, before TypeScript 6. */
const EARLIER_DEFAULTS = { strict: false, types: ["*"], noUncheckedSideEffectImports: false };

/** The text under which TypeScript 7 reads a config as the project's own compiler does. Empty if the disk's will do. */
export function compatibleText(configs: ConfigFiles, file: string): string {
  const options = configs.resolved(file)?.compilerOptions;
  if (!configs.resolved(file)) return "";
  const folder = path.dirname(file);
  const isOlder = (configs.compilerVersion(folder) ?? 7) < 6;
  const added = {
    ...Object.fromEntries(Object.entries(isOlder ? EARLIER_DEFAULTS : {}).filter(([key]) => !(key in (options ?? {})))),
    // It was the folder that all the sources share.
    ...(isOlder && options?.outDir && !options.composite && !options.rootDir && { rootDir: configs.boundary }),
    ...(options?.baseUrl !== undefined && { baseUrl: null, paths: pathsFor(folder, options) }),
  };
  if (Object.keys(added).length === 0) return "";
  const own = configs.json(file);
  return JSON.stringify({ ...Object(own), compilerOptions: { ...Object(at(own, "compilerOptions")), ...added } });
}

/** `paths` that find what they did together with `baseUrl`. */
function pathsFor(folder: string, { baseUrl = ".", paths = {} }: TsConfigJson.CompilerOptions) {
  const all = { ...paths, "*": [paths["*"] ?? [], "*"].flat() };
  return Object.fromEntries(
    Object.entries(all).map(([key, targets]) => [
      key,
      [targets].flat().map((target) => path.resolve(folder, baseUrl, String(target))),
    ]),
  );
}

/** The options that TypeScript 7 has no equal for. */
export function removedOptions({ moduleResolution, module, target, outFile }: TsConfigJson.CompilerOptions): string[] {
  const among = (name: string, value: string | undefined, values: string[]) =>
    value && values.includes(value.toLowerCase()) ? [`${name}: ${value}`] : [];
  return [
    ...(outFile === undefined ? [] : ["outFile"]),
    ...among("moduleResolution", moduleResolution, ["node", "node10"]),
    ...among("module", module, ["amd", "umd", "system"]),
    ...among("target", target, ["es3", "es5"]),
  ];
}
