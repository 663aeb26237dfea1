import { type Context, declaredNames, type ImportGraph } from "../../core/api/index.ts";

/** A top-level name of a file. */
export type ModuleName = { path: string; name: string };

/** A file's top-level names, by its route's `declares`, each with its declaration's offset. */
export function declaredIn(ctx: Context, file: string): Map<string, number> {
  return declaredNames(ctx.files.readable(file), ctx.files.route(file)?.conventions?.declares);
}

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
