import type { Context, EntryPoint, ImportGraph } from "../../core/api/index.ts";
import { isTestCode } from "../shared/test-code.ts";
import type { DeclaredSymbol } from "./changed-symbols.ts";

/** The libraries through which other projects can use a declaration. An empty name if the language has no such entries. */
export async function publishedBy(
  ctx: Context,
  graph: ImportGraph,
  entries: EntryPoint[],
  { path, names, signature, outer }: Pick<DeclaredSymbol, "path" | "names" | "signature" | "outer">,
): Promise<string[]> {
  const route = ctx.files.route(path);
  const pattern = route?.conventions?.public;
  const isPublic = (text: string) => pattern !== undefined && new RegExp(pattern, "u").test(text);
  if (isTestCode(ctx, path)) return [];
  if (!(await route?.module())?.entries && !route?.related) return isPublic(signature) ? [""] : [];
  if (names.slice(1).some((name) => /^(#|_(?!_\w+__$))/.test(name)) || /^private /.test(signature)) return [];
  const { defaultExport = "" } = route?.conventions ?? {};
  const name = defaultExport && outer.split(" ").includes(defaultExport) ? defaultExport : (names[0] ?? "");
  // An import that names it shows that it is exported, however that is written.
  const offers = new Map([[`${name} ${path}`, { path, name, isSure: isPublic(outer) }]]);
  for (const offer of offers.values())
    for (const { from, names: bound = [] } of graph.importersOf(offer.path))
      for (const { name: imported, local, isExported } of bound) {
        if (!isExported || !(imported === offer.name || (imported === "*" && offer.isSure))) continue;
        const next = local === "*" ? offer.name : local;
        if (!offers.has(`${next} ${from}`)) offers.set(`${next} ${from}`, { path: from, name: next, isSure: true });
      }
  const files = new Set([...offers.values()].flatMap((offer) => (offer.isSure ? offer.path : [])));
  return entries.flatMap((entry) => (entry.kind !== "program" && files.has(entry.path) ? entry.name : []));
}
