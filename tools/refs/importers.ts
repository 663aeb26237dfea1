import { dirname } from "node:path";
import { type Context, comparePlaces, counted, type ImportEdge, uniqueBy } from "../../core/api/index.ts";
import { matching, rowFilter } from "../shared/pattern.ts";
import { inFiles, none, type Page, paged, underFile } from "../shared/rows.ts";
import { reportUnread } from "../shared/selection.ts";
import { testsLast } from "../shared/test-code.ts";

const MARKS: Partial<Record<ImportEdge["kind"], string>> = { text: " (in a string)", guess: " (matched by name)" };

/** The lines that import a file, from the import graph. */
export async function importers(
  ctx: Context,
  file: string,
  pattern: string | undefined,
  page: Omit<Page, "noun">,
): Promise<string> {
  const graph = await ctx.impact.imports(dirname(file));
  reportUnread(ctx, graph.unread);
  const route = ctx.files.route(file);
  if (!route || route.kind === "data")
    ctx.incomplete("code can read such a file by a path that it puts together; search for its name too");
  else if (!(await route.module()).imports)
    ctx.incomplete(`the ${route.id} route reads no imports, so these are the files that spell a name of this one`);
  // Some guesses only say that two files are compiled together, and have no line to show.
  const [name = ""] = ctx.impact.moduleNames(file);
  const isSpelled = ({ from, line, names }: ImportEdge) =>
    names?.length !== 0 || line > 0 || ctx.source(from).line(0).includes(name);
  const edges = graph
    .importersOf(file)
    .filter((edge) => edge.kind !== "load" && (edge.kind !== "guess" || isSpelled(edge)));
  const all = uniqueBy(
    edges.map(({ from, line, kind }) => ({ path: from, line, character: 0, kind })),
    ({ path, line }) => `${line} ${path}`,
  ).sort(comparePlaces);
  if (all.length === 0) return none(ctx, "importers", ctx.display(file));
  const kept = testsLast(ctx, all.filter(rowFilter(ctx, pattern)));
  const rows = paged(kept, { ...page, noun: "imports" }, (place, previous) => {
    const row = `${ctx.rows.handle(place)} L${place.line + 1} ${ctx.excerpt(place)}${MARKS[place.kind] ?? ""}`;
    return underFile(ctx, place, previous, row);
  });
  const further = graph.dependents([file], ({ kind }) => kind !== "load").filter(({ distance }) => distance > 1);
  return [
    `file ${ctx.display(file)} — imported by ${inFiles(all)}${matching(
      pattern,
      uniqueBy(kept, ({ path }) => path),
    )}`,
    ...rows,
    ...(further.length > 0 ? [`Through these it reaches ${counted(further.length, "more file")}.`] : []),
  ].join("\n");
}
