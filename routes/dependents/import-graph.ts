import path from "node:path";
import {
  type Context,
  type Dependent,
  fileMatcher,
  groupBy,
  type ImportEdge,
  type ImportGraph,
  type ImportReader,
  type Route,
  remember,
} from "../../core/api/index.ts";
import { importsByName } from "./by-name.ts";

/** The graph of a checkout. Imports still lead to the files that are `gone`. */
export async function importGraph(ctx: Context, root: string, routes: Route[], gone: string[]): Promise<ImportGraph> {
  const all = [...new Set([...(await ctx.files.list(root)), ...gone])];
  // Routing each of thousands of data files would take longer than all the rest.
  const code = routes.filter(({ kind }) => kind !== "data");
  const isLikely = fileMatcher(code.flatMap(({ files }) => Object.keys(files)));
  const isCode = (file: string) => ctx.files.route(file) && ctx.files.route(file)?.kind !== "data";
  const sources = all.filter((file) => (!path.basename(file).includes(".") || isLikely(file)) && isCode(file));
  const files = sources.filter((file) => ctx.files.readable(file) && !ctx.search.isBuildOutput(file));
  const readers = new Map<unknown, ImportReader>();
  const imports = new Map<string, ImportEdge[]>();
  for (const [route, own] of groupBy(files, (file) => routeOf(ctx, file))) {
    const { imports: reader } = await route.module();
    const make = () => reader?.({ root, files: all }, ctx) ?? importsByName({ files: sources }, ctx);
    const read = remember(readers, reader, make);
    for (const file of own) imports.set(file, await read(ctx.source(file)));
  }
  const edges = [...imports.values()].flat().filter(({ from, to }) => from !== to);
  const importers = groupBy(edges, ({ to }) => to);
  return {
    files,
    unread: sources.filter((file) => !ctx.files.readable(file) && !ctx.files.isGone(file)),
    importsOf: (file) => imports.get(file)?.filter(({ to }) => to !== file) ?? [],
    importersOf: (file) => importers.get(file) ?? [],
    dependents(changed, follows = () => true) {
      const reached = new Map<string, Dependent>(
        changed.map((path) => [path, { path, through: path, distance: 0, guessed: false }]),
      );
      for (const { path: through, distance, guessed } of reached.values())
        for (const { from: path, kind } of importers.get(through)?.filter(follows) ?? [])
          if (!reached.has(path))
            reached.set(path, { path, through, distance: distance + 1, guessed: guessed || kind === "guess" });
      return [...reached.values()].filter(({ distance }) => distance > 0);
    },
  };
}

export function routeOf(ctx: Context, file: string): Route {
  const route = ctx.files.route(file);
  if (!route) throw ctx.error(`${ctx.display(file)} has no route, so its dependents are unknown.`, "unavailable");
  return route;
}
