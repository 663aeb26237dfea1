import { existsSync } from "node:fs";
import { type } from "node:os";
import path from "node:path";
import { upwards } from "../../core/api/index.ts";
import { at, textOf, tomlOf } from "../shared/project-files.ts";
import { subsetsOf } from "../shared/subsets.ts";

/** The options that some common targets set, written without spaces or quotes. */
const TARGETS: Record<string, string[]> = {
  "x86_64-unknown-linux-gnu": ["unix", "target_family=unix", "target_os=linux"],
  "aarch64-apple-darwin": ["unix", "target_family=unix", "target_os=macos", "target_vendor=apple"],
  "x86_64-pc-windows-msvc": ["windows", "target_family=windows", "target_os=windows"],
  "x86_64-unknown-freebsd": ["unix", "target_family=unix", "target_os=freebsd"],
  "wasm32-unknown-unknown": ["target_family=wasm", "target_arch=wasm32"],
};
const HOST = Object.keys(TARGETS).find((target) => target.includes(type().toLowerCase().replace("_nt", "")));
const KNOWN = new Set(Object.values(TARGETS).flat());
const MAX_OPTIONS = 8;
const MAX_DEPTH = 12;

export interface RustBuild {
  features?: "all" | "none";
  target?: string;
}

/** The build that has a module file which the default build leaves out, as JSON. */
export function variantOf(file: string): string | undefined {
  const { conditions } = ancestryOf(file);
  if (conditions.length === 0) return undefined;
  const usual = defaultFeatures(file);
  for (const target of [undefined, ...Object.keys(TARGETS)])
    for (const features of [undefined, "all", "none"] as const) {
      const isSet = (option: string) =>
        option.startsWith("feature=")
          ? features === "all" || (features === undefined && usual.has(option.slice("feature=".length)))
          : ["test", "debug_assertions", ...(TARGETS[target ?? HOST ?? ""] ?? [])].includes(option);
      if (conditions.every((one) => holds(tokensOf(one), isSet)))
        return target || features ? JSON.stringify({ features, target } satisfies RustBuild) : undefined;
    }
  return undefined;
}

/** Whether no build meets both lists of `cfg` conditions. */
export function areExclusive(one: string[], other: string[]): boolean {
  const all = [...one, ...other].map(tokensOf);
  const options = [...new Set(all.flat())].filter((token) => !/^([(),]|all|any|not)$/.test(token) && !KNOWN.has(token));
  const choices = subsetsOf(options.slice(0, MAX_OPTIONS));
  const hasOneOf = (set: string[], key: string) => set.filter((option) => option.startsWith(key)).length <= 1;
  return !Object.values(TARGETS)
    .flatMap((target) => choices.map((choice) => [...target, ...choice]))
    .filter((set) =>
      ["target_os=", "target_arch=", "target_endian=", "target_pointer_width="].every((key) => hasOneOf(set, key)),
    )
    .some((set) => all.every((tokens) => holds([...tokens], (option) => set.includes(option))));
}

/**
 * The files whose `mod` items lead to a file, nearest first, and the conditions on the way. They are read as text,
 * since a server has to be chosen before anything is parsed.
 */
export function ancestryOf(file: string, depth = 0): { parents: string[]; conditions: string[] } {
  const conditions = [...textOf(file).matchAll(/^#!\[cfg\((.*)\)\]/gm)].map(([, condition = ""]) => condition);
  const module = path.basename(file) === "mod.rs" ? path.dirname(file) : file.replace(/\.rs$/, "");
  const folder = path.dirname(module);
  const nearby = [folder, path.dirname(folder)].flatMap((one) => [
    `${one}.rs`,
    ...["mod", "lib", "main"].map((name) => path.join(one, `${name}.rs`)),
  ]);
  for (const parent of depth < MAX_DEPTH && !/^(lib|main)\.rs$/.test(path.basename(file)) ? nearby : []) {
    const text = parent === file ? "" : textOf(parent);
    for (const { 1: name, index } of text.matchAll(
      /^[ \t]*(?:#\[.*\][ \t]*)?(?:pub(?:\([^)]*\))?\s+)?mod\s+(\w+)\s*;/gm,
    )) {
      const end = text.indexOf(";", index);
      const attributes = text.slice(Math.max(text.lastIndexOf(";\n", end - 1), text.lastIndexOf("}\n", end), 0), end);
      const paths = [...attributes.matchAll(/#\[(?:cfg_attr\(([^\]]*),\s*)?path\s*=\s*"([^"]+)"/g)];
      const named = paths.find(([, , written = ""]) => path.resolve(path.dirname(parent), written) === file);
      const isUsual = name === path.basename(module) && nearby.indexOf(parent) < 4 && paths.every(([, when]) => when);
      if (!named && !isUsual) continue;
      const own = [...attributes.matchAll(/#\[cfg\(([^\]]*)\)\]/g), ...(named ? [named] : [])];
      const above = ancestryOf(parent, depth + 1);
      return {
        parents: [parent, ...above.parents],
        conditions: [...conditions, ...own.flatMap(([, condition]) => condition ?? []), ...above.conditions],
      };
    }
  }
  return { parents: [], conditions };
}

/** The nearest Cargo.toml. */
export function manifestOf(file: string): string {
  return [...upwards(path.dirname(file))].map((folder) => path.join(folder, "Cargo.toml")).find(existsSync) ?? "";
}

function defaultFeatures(file: string): Set<string> {
  const table = at(tomlOf(manifestOf(file)), "features");
  const features = new Set(["default"]);
  for (const feature of features) for (const next of [at(table, feature) ?? []].flat()) features.add(String(next));
  return features;
}

function tokensOf(condition: string): string[] {
  return condition.replace(/[\s"]/g, "").match(/[(),]|[^(),]+/g) ?? [];
}

function holds(tokens: string[], isSet: (option: string) => boolean): boolean {
  const word = tokens.shift() ?? "";
  if (tokens[0] !== "(") return isSet(word);
  const values: boolean[] = [];
  // The opening bracket, then each comma, up to the closing bracket.
  while (tokens.length > 0 && tokens.shift() !== ")") if (tokens.at(0) !== ")") values.push(holds(tokens, isSet));
  return word === "any" ? values.includes(true) : word === "all" ? !values.includes(false) : !values[0];
}
