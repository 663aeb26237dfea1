import type { Node } from "web-tree-sitter";
import { type Account, type Context, isCode, type Source, samePlace } from "../../core/api/index.ts";
import { startOf, textAround, withTokens } from "../shared/file-facts.ts";

/** `new { total }` and `(total, tax)` name a member after the expression. A rename spells that name out, so that it stays. */
export async function keepInferredNames({ symbol: { name }, uses, open, rule }: Account, ctx: Context): Promise<void> {
  const own = uses.filter(
    (use) => ctx.files.readable(use.path) && /^\s*([,)}]|$|\/\/)/.test(textAround(ctx, use, name)[1]),
  );
  for (const [place, inferred] of await withTokens(ctx, own, inferredMember)) {
    if (!inferred || ctx.symbols.nameAt(place) !== name) continue;
    const readers = open.filter(
      (one) => isCode(one) && one.definitions.some(({ path, line }) => path === place.path && line === place.line),
    );
    for (const reader of readers) if (!samePlace(reader, place)) rule(reader, { is: "other" });
    // A tuple's names are gone at run time, so they matter only to code that reads them.
    const isRead = ctx.search.inFile(place.path, name).some((hit) => textAround(ctx, hit, name)[0].endsWith("."));
    if (inferred.isTuple && !isRead) continue;
    const label = inferred.isTuple ? `${name}: ` : `${name} = `;
    const start = { line: inferred.start.line, character: inferred.start.character };
    if (samePlace(inferred.start, place)) rule(place, { is: "use", becomes: (newName) => label + newName });
    else
      rule(place, {
        is: "use",
        becomes: (newName) => newName,
        along: { range: { start, end: start }, newText: label },
      });
  }
}

function inferredMember(token: Node, source: Source) {
  let expression = token;
  while (/^(member_access|conditional_access|member_binding)_expression$/.test(expression.parent?.type ?? "")) {
    if (expression.parent?.endIndex !== token.endIndex) return undefined;
    expression = expression.parent;
  }
  const { parent, previousSibling, nextSibling } = expression;
  const start = startOf(source, expression);
  if (parent?.type === "anonymous_object_creation_expression")
    return previousSibling?.type === "=" || nextSibling?.type === "=" ? undefined : { start, isTuple: false };
  const tuple = parent?.type === "argument" && parent.childCount === 1 ? parent.parent : null;
  const isAssigned = tuple?.parent?.childForFieldName("left")?.id === tuple?.id;
  return tuple?.type === "tuple_expression" && !isAssigned ? { start, isTuple: true } : undefined;
}
