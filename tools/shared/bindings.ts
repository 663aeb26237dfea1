import type { ImportGraph } from "../../core/api/index.ts";

/** A top-level name of a file. */
export type ModuleName = { path: string; name: string };

/** Where a file's name may be declared: the name itself, and then each that imports lead to, nearest first. */
export function originsOf(graph: ImportGraph, start: ModuleName): ModuleName[] {
  const found = new Map([[`${start.name} ${start.path}`, start]]);
  for (const { path, name } of found.values())
    for (const { to, names = [], kind } of graph.importsOf(path))
      for (const bound of kind === "guess" ? [] : names) {
        const next = bound.local === "*" ? name : bound.local === name && bound.name !== "*" ? bound.name : undefined;
        if (next && !found.has(`${next} ${to}`)) found.set(`${next} ${to}`, { path: to, name: next });
      }
  return [...found.values()];
}

/** The names in each `local.a.b` of the code, and whether it also uses `local` in another way, as by passing it on. */
export function membersUsed(code: string, local: string): { members: string[]; isPassed: boolean } {
  const name = local.replace(/[$^*+?.()|[\]{}\\]/g, "\\$&");
  const uses = [
    ...code.matchAll(
      new RegExp(`(?<![\\w$"'/-])${name}(?![\\w$"'/-])((?:\\s*\\??\\.\\s*[\\w$\\u0080-\\uffff]+)*)`, "g"),
    ),
  ];
  const chains = uses.map(([, chain = ""]) => chain.split(/[\s?.]+/).filter(Boolean));
  return { members: chains.flat(), isPassed: chains.some(([first]) => !first || first === "__dict__") };
}
