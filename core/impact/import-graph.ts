import path from "node:path";
import type { Dependent, ImportEdge, ImportGraph, ImportReader } from "../api/imports.ts";
import type { RouteRules } from "../api/route-module.ts";
import { isBuildOutput } from "../code/text-matches.ts";
import { groupBy, remember } from "../model/lists.ts";
import { fileMatcher } from "../model/paths.ts";
import { mayBeScript } from "../os/file-languages.ts";
import { listFiles } from "../session/file-arguments.ts";
import { SYNTACTIC, type ToolCall } from "../session/tool-call.ts";

/** The graph of the checkout around a folder. Imports still lead to the files that are `gone`. */
export function importGraph(call: ToolCall, folder: string, gone: string[] = []): Promise<ImportGraph> {
  const { root } = call.router.scopeOf(folder);
  return call.once(`imports ${root} ${gone}`, async (): Promise<ImportGraph> => {
    const all = [...new Set([...(await listFiles(call, root)), ...gone])];
    // Routing each of thousands of data files would take longer than all the rest.
    const code = call.router.tableOf(root).routes.filter(({ kind }) => kind !== "data");
    const isLikely = fileMatcher(code.flatMap(({ files }) => Object.keys(files)));
    const sources = all.filter((file) => (mayBeScript(file) || isLikely(file)) && call.isCode(file));
    const files = sources.filter((file) => call.readable(file) && !isBuildOutput(call, file));
    const readers = new Map<unknown, ImportReader>();
    const imports = new Map<string, ImportEdge[]>();
    for (const [route, own] of groupBy(files, (file) => call.routeOf(file))) {
      const { imports: reader } = await route.module();
      const make = reader ?? ((await call.table.loadModule(SYNTACTIC)) as RouteRules).imports;
      const checkout = { root, files: reader ? all : sources };
      const read = remember(readers, make, () => make?.(checkout, call.context) ?? (() => []));
      for (const file of own) imports.set(file, await read(call.source(file)));
    }
    const edges = [...imports.values()].flat().filter(({ from, to }) => from !== to);
    const importers = groupBy(edges, ({ to }) => to);
    return {
      files,
      unread: sources.filter((file) => !call.readable(file) && !call.isGone(file)),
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
  });
}

/** A package's entry file is imported by its folder's name. */
export function moduleNames(call: ToolCall, file: string): string[] {
  const stem = path.basename(file).replace(/(?<=.)\..*/, "");
  return [
    call.router.routeOf(file)?.conventions?.entryNames?.includes(stem) ? path.basename(path.dirname(file)) : stem,
  ];
}
