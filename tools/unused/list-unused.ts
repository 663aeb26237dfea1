import { type Context, counted, qualifiedName } from "../../core/api/index.ts";
import { isCodeFile } from "../edits/planned.ts";
import { inFiles, none, paged, underFile } from "../shared/rows.ts";
import { selectSources } from "../shared/selection.ts";
import { findUnused } from "./find-unused.ts";

/** The answer of lsp_outline with `unused`. With no path and no pattern it covers the workspace. */
export async function listUnused(
  ctx: Context,
  filePath: string | undefined,
  pattern: string | undefined,
  page: { limit: number; offset: number },
): Promise<string> {
  const files = filePath || pattern ? await selectSources(ctx, filePath, pattern) : await allSources(ctx);
  const found = await findUnused(ctx, files);
  ctx.note("Never listed: entry points, public exports, test files, overrides, and what a framework may call.");
  if (found.length === 0)
    return none(ctx, "unused symbols", [filePath, pattern].filter(Boolean).join(" ") || "the workspace");
  const rows = paged(found, { ...page, limitName: "limit", noun: "symbols" }, (one, previous) => {
    const name = qualifiedName(one);
    const row = `${ctx.rows.handle(one, { declares: name })} L${one.line + 1} ${one.kind} ${name} — ${ctx.excerpt(one)}`;
    return underFile(ctx, one, previous, one.isExported ? `${row} — importable` : row);
  });
  if (found.some(({ isExported }) => isExported))
    ctx.note("What is marked importable is unused here, but another project could reach it by its module's path.");
  return [`${counted(found.length, "unused symbol")} in ${inFiles(found)}`, ...rows].join("\n");
}

async function allSources(ctx: Context): Promise<string[]> {
  const files = (await Promise.all(ctx.files.roots().map((root) => ctx.files.list(root)))).flat();
  return [...new Set(files)].filter(
    (file) => isCodeFile(ctx, file) && ctx.files.readable(file) && !ctx.search.isBuildOutput(file),
  );
}
