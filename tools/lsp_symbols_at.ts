import { defineTool, placeKey, uniqueBy } from "../core/api/index.ts";
import { none, unresolvedRows } from "./shared/rows.ts";
import { TARGET } from "./shared/target.ts";

export default defineTool({
  apiVersion: 1,
  description:
    "Every symbol on one line, parameters included, each with its declaration and a handle. Example: target=cart.py:L12",
  when: "what the names on one line are",
  effect: "read",
  needs: ["textDocument/definition"],
  input: { type: "object", properties: TARGET },
  async run(target, ctx) {
    ctx.headline("textDocument/definition");
    const spot = await ctx.symbols.spot(target);
    const line = { path: spot.path, line: spot.line, character: spot.character ?? 0 };
    const all = await ctx.symbols.onLine(spot);
    const bound = uniqueBy(
      all.filter(({ symbol }) => symbol.declaration),
      ({ symbol }) => `${symbol.name} ${placeKey(symbol.declaration ?? symbol.at)}`,
    );
    const unbound = all.filter(({ symbol }) => !symbol.declaration);
    const rows = bound.map(({ symbol }) => `${ctx.handleOf(symbol)} ${ctx.rows.describe(symbol)}`);
    const tail =
      unbound.length > 0
        ? [
            unresolvedRows(
              ctx,
              unbound.map(({ use }) => use),
            )[0],
            `  ${ctx.where(line)} ${unbound.map(({ symbol }) => symbol.name).join(", ")}`,
          ]
        : [];
    return [
      `${ctx.where(line)} ${ctx.excerpt(line)}`,
      ...(all.length > 0 ? rows : [none(ctx, "symbols", ctx.where(line))]),
      ...tail,
    ].join("\n");
  },
});
