import type { Node } from "web-tree-sitter";
import type { Context, Doubt } from "../../core/api/index.ts";
import { childrenOf, field, stringOf } from "./links/nodes.ts";

/** Modules run in the order of their imports, and one that is imported only for its effects may rely on that. */
export async function reorderedImports(file: string, after: string, ctx: Context): Promise<Doubt[]> {
  if (!ctx.files.route(file)?.grammar) return [];
  const old = await ctx.syntax.parse(file, importsIn);
  const order = (await ctx.syntax.parse(file, importsIn, after)).map(({ specifier }) => specifier);
  const kept = old.filter(
    ({ specifier }, index) =>
      order.includes(specifier) && old.findIndex((one) => one.specifier === specifier) === index,
  );
  return kept.flatMap((own, index) => {
    const passed = kept.find(
      (other, at) => at < index !== order.indexOf(other.specifier) < order.indexOf(own.specifier),
    );
    if (!own.isBare || !passed) return [];
    const cause = `it is imported for its effects, and would change places with ${JSON.stringify(passed.specifier)}`;
    return { path: file, ...ctx.source(file).positionAt(own.offset), cause };
  });
}

function importsIn(root: Node) {
  return childrenOf(root)
    .filter((node) => node.type === "import_statement" && node.child(1)?.type !== "type")
    .map((node) => ({
      specifier: stringOf(field(node, "source")),
      offset: node.startIndex,
      isBare: node.firstNamedChild?.type === "string",
    }));
}
