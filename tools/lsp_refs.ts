import { type Context, counted, defineTool, type Place, samePlace } from "../core/api/index.ts";
import { importers } from "./refs/importers.ts";
import { labeller } from "./shared/enclosing.ts";
import { implicitUses, referencesToShow } from "./shared/implicit.ts";
import { matching, PATTERN, rowFilter } from "./shared/pattern.ts";
import { inFiles, none, paged, underFile, unresolvedRows } from "./shared/rows.ts";
import { fileTarget, TARGET } from "./shared/target.ts";
import { testsLast } from "./shared/test-code.ts";

export default defineTool({
  apiVersion: 1,
  description: "Every reference to a symbol, with its source line, or a file's importers. Example: target=Cart.total",
  when: "every use of one symbol, or a file's importers",
  effect: "read",
  needs: ["textDocument/references"],
  input: {
    type: "object",
    properties: {
      ...TARGET,
      ...PATTERN,
      include_declaration: { type: "boolean", default: true },
      max_refs: { type: "integer", minimum: 1, default: 100 },
      offset: { type: "integer", minimum: 0 },
    },
  },
  async run({ include_declaration, max_refs, offset = 0, pattern, ...target }, ctx) {
    const page = { limit: max_refs, limitName: "max_refs", offset };
    const file = await fileTarget(ctx, target);
    if (file) return importers(ctx, file, pattern, page);
    ctx.headline("textDocument/references");
    const symbol = await ctx.symbol(target);
    const isKept = rowFilter(ctx, pattern);
    const {
      places: all,
      unresolved,
      overrides,
    } = await referencesToShow(ctx, symbol, { first: (path) => isKept({ path }) });
    const unlisted = implicitUses(symbol, ctx);
    if (unlisted) ctx.incomplete(unlisted);
    const { name, declared } = symbol;
    if (declared && declared.name !== name && !all.some((place) => samePlace(place, declared)))
      ctx.note(
        `${name} stands for ${declared.name}, and these are only the uses of ${name}. For all, send ${column(ctx, declared)}.`,
      );
    const places = include_declaration
      ? all
      : all.filter((place) => !symbol.declaration || !samePlace(place, symbol.declaration));
    const tail = unresolvedRows(ctx, unresolved.filter(isKept));
    if (places.length === 0)
      return [
        ctx.rows.describe(symbol),
        none(ctx, "references", symbol.name, unresolved),
        ...unresolvedRows(ctx, unresolved),
      ].join("\n");

    const kept = testsLast(ctx, places.filter(isKept));
    const labelsOf = await labeller(ctx, kept.slice(offset, offset + Math.min(max_refs, 500)));
    const rows = paged(kept, { ...page, noun: "refs" }, (place, previous) => {
      const labels = labelsOf(place);
      return underFile(
        ctx,
        place,
        previous,
        `${ctx.rows.handle(place, labels)} L${place.line + 1} ${labels.inside ? `${labels.inside} — ` : ""}${ctx.excerpt(place)}`,
      );
    });
    const hidden = unresolved.filter((place) => !isKept(place)).length;
    const family =
      overrides.length > 0 ? `, with those of ${counted(overrides.length, "overriding or overridden method")}` : "";
    return [
      `${ctx.rows.describe(symbol)} — refs ${places.length} in ${inFiles(places)}${family}${matching(pattern, kept)}`,
      ...rows,
      ...tail,
      ...(hidden > 0 ? [`unresolved ${hidden} outside the pattern`] : []),
    ].join("\n");
  },
});

function column(ctx: Context, place: Place): string {
  return `${ctx.where(place)}:C${place.character + 1}`;
}
