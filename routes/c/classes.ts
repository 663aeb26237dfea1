import type { Node } from "web-tree-sitter";
import { type Account, type Context, isCode } from "../../core/api/index.ts";
import { nodesAround, withTokens } from "../shared/file-facts.ts";
import { methodFamily } from "../shared/method-family.ts";

/** The language and the standard library's templates look for members of these names. */
const EXPECTED =
  `begin end cbegin cend rbegin rend push_back push_front lock unlock try_lock value_type iterator const_iterator
  difference_type iterator_category is_transparent promise_type await_ready await_suspend await_resume`.split(/\s+/);

/** Links a virtual method with those that override it. In a template, that can depend on the arguments. */
export async function linkOverrides(
  { symbol, declarations, uses, open, forEdit, rule }: Account,
  ctx: Context,
): Promise<void> {
  if (!forEdit || symbol.within || symbol.at.path.endsWith(".c")) return;
  const sites = await withTokens(
    ctx,
    uses.filter(({ path }) => !ctx.files.isLibrary(path)),
    memberAt,
  );
  const own = sites.flatMap(([, member]) => member ?? []);
  if (own.length === 0) return;
  if (EXPECTED.includes(symbol.name))
    rule(symbol.at, { is: "risk", cause: "loops and library templates look for a member of this name" });
  const namesakes = (await withTokens(ctx, open.filter(isCode), memberAt)).filter(([, member]) => member?.isMethod);
  if (!own.some(({ isMethod }) => isMethod)) return;
  const members = [...own, ...namesakes.flatMap(([, member]) => member ?? [])];
  const family = members.some(({ isVirtual }) => isVirtual)
    ? await methodFamily(
        ctx,
        declarations,
        namesakes.map(([place]) => place),
        true,
      )
    : [];
  for (const place of family) if (!ctx.files.isLibrary(place.path)) rule(place, { is: "declaration" });
  for (const [place, other] of namesakes) {
    const mayOverride = own.some(
      (one) => (one.isVirtual && other?.hasDependentBase) || (one.hasDependentBase && other?.isVirtual),
    );
    if (mayOverride) rule(place, { is: "doubt", cause: "through a template's base class, one may override the other" });
  }
}

function memberAt(token: Node): { isMethod: boolean; isVirtual: boolean; hasDependentBase: boolean } | undefined {
  const around = nodesAround(token);
  const index = around.findIndex(({ type }) =>
    /^(field_declaration_list|compound_statement|parameter_list)$/.test(type),
  );
  const [member, body] = [around[index - 1], around[index]];
  const isName = ["declarator", "name"].some((field) => token.parent?.childForFieldName(field)?.id === token.id);
  if (!member || body?.type !== "field_declaration_list" || !isName) return undefined;
  const parameters = around.flatMap(
    (node) => (node.type === "template_declaration" && node.childForFieldName("parameters")?.text.match(/\w+/g)) || [],
  );
  const bases = body.parent?.namedChildren.find(({ type }) => type === "base_class_clause")?.text.match(/\w+/g) ?? [];
  const head = member.text.split("{")[0] ?? "";
  return {
    isMethod: token.parent?.type === "function_declarator",
    isVirtual: /\b(virtual|override|final)\b/.test(head),
    hasDependentBase: bases.some((word) => parameters.includes(word)),
  };
}
