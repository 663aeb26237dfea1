import { type Context, counted, defineTool, type Place, samePlace } from "../core/api/index.ts";
import { labeller } from "./shared/enclosing.ts";
import { implicitUses } from "./shared/implicit.ts";
import { inFiles, none, paged, underFile, unresolvedRows } from "./shared/rows.ts";
import { TARGET } from "./shared/target.ts";

export default defineTool({
  apiVersion: 1,
  description: "Every reference to one symbol, with its enclosing symbol and source line. Example: target=Cart.total",
  when: "every use of one symbol, before you change or delete it",
  effect: "read",
  needs: ["textDocument/references"],
  input: {
    type: "object",
    properties: {
      ...TARGET,
      include_declaration: { type: "boolean", default: true },
      max_refs: { type: "integer", minimum: 1, default: 100 },
      offset: { type: "integer", minimum: 0 },
    },
  },
  async run({ include_declaration, max_refs, offset = 0, ...target }, ctx) {
    ctx.headline("textDocument/references");
    const symbol = await ctx.symbol(target);
    const { places: all, unresolved, overrides } = await ctx.references(symbol);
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
    const tail = unresolvedRows(ctx, unresolved);
    if (places.length === 0)
      return [ctx.rows.describe(symbol), none(ctx, "references", symbol.name, unresolved), ...tail].join("\n");

    const labelsOf = await labeller(ctx, places.slice(offset, offset + Math.min(max_refs, 500)));
    const rows = paged(places, { limit: max_refs, limitName: "max_refs", offset, noun: "refs" }, (place, previous) => {
      const labels = labelsOf(place);
      return underFile(
        ctx,
        place,
        previous,
        `${ctx.rows.handle(place, labels)} L${place.line + 1} ${labels.inside ? `${labels.inside} — ` : ""}${ctx.excerpt(place)}`,
      );
    });
    const family =
      overrides.length > 0 ? `, with those of ${counted(overrides.length, "overriding or overridden method")}` : "";
    return [
      `${ctx.rows.describe(symbol)} — refs ${places.length} in ${inFiles(places)}${family}`,
      ...rows,
      ...tail,
    ].join("\n");
  },
});

function column(ctx: Context, place: Place): string {
  return `${ctx.where(place)}:C${place.character + 1}`;
}
