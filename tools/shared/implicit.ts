import {
  type CodeSymbol,
  type Context,
  isCallable,
  isType,
  type ReferenceOptions,
  type References,
  symbolOf,
} from "../../core/api/index.ts";

/** Why a special method's references are not all its uses. Nothing for any other symbol. */
export function implicitUses(symbol: CodeSymbol, ctx: Context): string | undefined {
  const { name, at } = symbol;
  const special = ctx.files.route(at.path)?.conventions?.specialMethods;
  if (!special || !isCallable(symbol) || !new RegExp(special).test(name)) return undefined;
  const type = constructedBy(ctx, symbol);
  return type
    ? `${name} also runs wherever ${type.name} is called; lsp_calls with direction in lists those places`
    : `the language calls ${name} without spelling it, and no server lists those places`;
}

/** A symbol's references. A constructor that a keyword declares is used through its class, so that word elsewhere is no doubt. */
export async function referencesToShow(
  ctx: Context,
  symbol: CodeSymbol,
  options?: ReferenceOptions,
): Promise<References> {
  const references = await ctx.references(symbol, options);
  const isKeyword = symbol.kind === "constructor" && symbol.name !== symbol.scope.at(-1) && !constructedBy(ctx, symbol);
  return isKeyword && symbol.declared ? { ...references, unresolved: [] } : references;
}

/** The type whose calls run this method, where servers do not count them as the method's. */
export function constructedBy(ctx: Context, { name, at, declared }: CodeSymbol): CodeSymbol | undefined {
  const isConstructor = ctx.files.route(at.path)?.conventions?.constructors?.includes(name);
  return isConstructor && declared?.parent && isType(declared.parent) ? symbolOf(declared.parent) : undefined;
}
