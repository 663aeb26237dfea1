import { type Account, type Context, samePlace } from "../../core/api/index.ts";
import { nodesAround, startOf } from "../shared/file-facts.ts";

/** A call means the last `macro_rules!` of its name above it. In a function, rust-analyzer takes the last of all. */
export async function linkShadowedMacros({ symbol, declarations, rule }: Account, ctx: Context): Promise<void> {
  const source = ctx.source(symbol.at.path);
  if (source.text.split(`macro_rules! ${symbol.name}`).length < 3) return;
  await ctx.syntax.parse(source.path, (root) => {
    const named = (type: string, field: string) =>
      root
        .descendantsOfType(type)
        .flatMap((node) => node.childForFieldName(field) ?? [])
        .filter(({ text }) => text === symbol.name);
    const definitions = named("macro_definition", "name");
    const own = definitions.filter((name) => declarations.some((one) => samePlace(one, startOf(source, name))));
    const calls = root
      .descendantsOfType("identifier")
      .filter((node) => node.text === symbol.name && source.text[node.endIndex] === "!");
    for (const call of own.length > 0 ? calls : []) {
      const around = nodesAround(call);
      if (around.some(({ type }) => type === "macro_rule" || type === "scoped_identifier")) continue;
      const meant = definitions.findLast(
        (name) => name.startIndex < call.startIndex && around.some(({ id }) => id === name.parent?.parent?.id),
      );
      if (meant) rule(startOf(source, call), { is: own.includes(meant) ? "use" : "other" });
    }
  });
}
