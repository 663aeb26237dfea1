import { dirname } from "node:path";
import { type Context, type EntryPoint, groupBy, type ImportGraph, uniqueBy } from "../../core/api/index.ts";
import { isTestCode } from "./test-code.ts";

/** The ways into a checkout's projects, by its routes' modules and their `main` patterns. */
export async function entryPoints(
  ctx: Context,
  graph: ImportGraph,
  checkout: { root: string; files: string[] },
): Promise<EntryPoint[]> {
  const found: EntryPoint[] = [];
  for (const [route, files] of groupBy(graph.files, ctx.files.route)) {
    found.push(...((await (await route?.module())?.entries?.(checkout, ctx)) ?? []));
    const main = route?.conventions?.main && new RegExp(route.conventions.main, "m");
    for (const path of main ? files.filter((file) => main.test(ctx.source(file).text)) : [])
      found.push({ path, name: "", kind: "program" });
  }
  return uniqueBy(found, ({ path, kind }) => `${kind} ${path}`)
    .filter(({ path }) => !isTestCode(ctx, path))
    .sort((a, b) => dirname(a.path).split(/[\\/]/).length - dirname(b.path).split(/[\\/]/).length);
}
