import type { Account, Context } from "../../../core/api/index.ts";
import { factsOf } from "./facts.ts";
import { Objects } from "./objects.ts";
import { EXPORTS } from "./values.ts";

const BEFORE_DEFAULT = /\bexport\s+default\s+((async|abstract)\s+)?(function\s*\*?\s*|class\s+)?$/;
const BEFORE_WHOLE = /\b(module\.exports|export)\s*=\s*(exports\s*=\s*)?(async\s+)?(function\s*\*?\s*|class\s+)?$/;

/** Whoever imports a default export gives it a name of their own, so no search for its name finds them. */
export async function linkDefaultExport({ symbol, uses, rule }: Account, ctx: Context): Promise<void> {
  for (const { path: file, line, character } of symbol.scope.length === 0 ? uses : []) {
    const text = ctx.files.readable(file)?.line(line) ?? "";
    if (!text.includes("export") && !text.includes("default")) continue;
    const [before, after] = [text.slice(0, character), text.slice(character + symbol.name.length)];
    const isWhole = BEFORE_WHOLE.test(before);
    const isPart = /^\s*[.[(]/.test(after) && !/function\W*$/.test(before);
    if (isPart || !(isWhole || BEFORE_DEFAULT.test(before) || /^\s+as\s+default\b/.test(after))) continue;
    const objects = new Objects(ctx, symbol.name);
    const module = await objects.idOf(file, EXPORTS);
    const importers = await ctx.search.files(ctx.impact.moduleNames(file), { near: file });
    for (const { path } of importers.filter(({ ignored }) => !ignored))
      for (const { offset, value } of (await factsOf(ctx, path))?.imported ?? []) {
        const source = value.is === "member" && value.name === "default" ? value.of : isWhole ? value : undefined;
        if (source?.is === "module" && (await objects.idOf(path, source)) === module)
          rule({ path, ...ctx.source(path).positionAt(offset) }, { is: "use" });
      }
  }
}
