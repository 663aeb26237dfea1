import { readdirSync } from "node:fs";
import path from "node:path";
import { createPathsMatcher, parseTsconfig, type TsConfigJsonResolved } from "get-tsconfig";
import { parse } from "jsonc-parser/lib/esm/main.js";
import { isFolder } from "../../shared/folders.ts";
import { textOf } from "../../shared/project-files.ts";

export const COMPILER_CONFIG = /^[tj]sconfig(\..+)?\.json$/;

/** What one tsconfig.json says about paths. All are absolute. */
export interface CompilerSettings {
  file: string;
  baseUrl?: string;
  /** Either side may hold one `*`. */
  paths: { key: string; target: string }[];
  outputs: { folder: string; sources: string; typesOnly: boolean }[];
}

/** A folder may have several configurations, as for its app, its tests and its build. */
export function compilerSettingsIn(folder: string): CompilerSettings[] {
  const names = isFolder(folder) ? readdirSync(folder).filter((name) => COMPILER_CONFIG.test(name)) : [];
  const configs = names.flatMap((name) => {
    const file = path.join(folder, name);
    try {
      return settingsOf(file, configOf(file));
    } catch {
      // The server reports a broken configuration itself.
      return [];
    }
  });
  return [...configs, ...sveltePackageIn(folder)];
}

/** With no options, Svelte's packager mirrors `src/lib` in `dist`. */
function sveltePackageIn(folder: string): CompilerSettings[] {
  const file = path.join(folder, "package.json");
  const output = { folder: path.join(folder, "dist"), sources: path.join(folder, "src", "lib"), typesOnly: false };
  return /[" ]svelte-package\s*("\s*[,}]|&&)/.test(textOf(file)) ? [{ file, paths: [], outputs: [output] }] : [];
}

/** What it extends may not be installed or generated yet, and its own options hold all the same. */
function configOf(file: string): TsConfigJsonResolved {
  try {
    return parseTsconfig(file);
  } catch {
    const config = parse(textOf(file));
    return {
      ...config,
      compilerOptions: { ...(config.compilerOptions?.paths && { baseUrl: "." }), ...config.compilerOptions },
    };
  }
}

function settingsOf(file: string, config: TsConfigJsonResolved): CompilerSettings {
  const {
    baseUrl,
    paths = {},
    outDir,
    declarationDir,
    rootDir,
    composite,
    noEmit,
    emitDeclarationOnly,
  } = config.compilerOptions ?? {};
  const absolute = (written: string) => path.resolve(path.dirname(file), written);
  const targetsOf = createPathsMatcher({ path: file, config });
  const included = new Set(
    [...(config.include ?? []), ...(config.files ?? [])].map((one) => one.replace(/^\.\//, "").split("/")[0] ?? ""),
  );
  // Without rootDir the output mirrors the folder that all sources share.
  const [only = "src"] = included;
  const shared = !composite && included.size <= 1 && isFolder(absolute(only)) ? [only] : [];
  const roots = (rootDir === undefined ? [...shared, "."] : [rootDir]).map(absolute);
  const output = (folder: string | undefined, typesOnly: boolean) =>
    folder && !noEmit ? roots.map((sources) => ({ folder: absolute(folder), sources, typesOnly })) : [];
  return {
    file,
    baseUrl: baseUrl === undefined ? undefined : absolute(baseUrl),
    paths: Object.keys(paths).flatMap((key) =>
      (targetsOf?.(key) ?? []).map((target) => ({ key, target: path.resolve(target) })),
    ),
    outputs: [...output(outDir, emitDeclarationOnly === true), ...output(declarationDir, true)],
  };
}
