import path from "node:path";
import { parse } from "shell-quote";
import { upwards } from "../../../core/api/index.ts";
import { at } from "../../shared/project-files.ts";
import type { ConfigFiles } from "./config-files.ts";

const COMPILERS = ["tsc", "tsgo", "vue-tsc"];

/**
 * The configs under which the nearest package with a type check runs it: a script that calls the compiler and emits
 * nothing. None if the server finds those by itself.
 */
export function checkedConfigs(configs: ConfigFiles, folder: string): string[] {
  const own = configs.around(folder);
  for (const above of upwards(folder, configs.boundary)) {
    const scripts = Object.values(at(configs.manifestIn(above), "scripts") ?? {});
    const checked = scripts
      .flatMap((script) => compilerCalls(String(script)))
      .flatMap((args) => {
        const option = args.findIndex((arg) => ["-p", "--project", "-b", "--build"].includes(arg));
        const [name = "."] = option < 0 ? [] : args.slice(option + 1).filter((arg) => !arg.startsWith("-"));
        const files = configs.named(above, name);
        return files.filter((file) => args.includes("--noEmit") || configs.resolved(file)?.compilerOptions?.noEmit);
      });
    if (checked.length === 0) continue;
    if (!own || !checked.includes(own)) return [...new Set(checked)];
    const beside = checked.filter((file) => path.basename(file) !== "tsconfig.json");
    return beside.length > 0 ? [...new Set([own, ...beside])] : [];
  }
  return [];
}

/** The arguments of each call of the compiler in a script. One that changes its folder is not followed. */
function compilerCalls(script: string): string[][] {
  if (!COMPILERS.some((name) => script.includes(name)) || /\bcd\s|\$\{/.test(script)) return [];
  const commands: string[][] = [[]];
  for (const token of parse(script)) typeof token === "string" ? commands.at(-1)?.push(token) : commands.push([]);
  return commands.flatMap((words) => {
    const start = words.findIndex((word) => COMPILERS.includes(word));
    return start < 0 ? [] : [words.slice(start + 1)];
  });
}
