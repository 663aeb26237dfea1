import { type CodeSymbol, type Context, isCallable, isType, placeKey, symbolOf } from "../../core/api/index.ts";
import { derivedSubtypes } from "./hierarchy.ts";

const SPECIAL = /^__\w+__$/;
const CONSTRUCTOR = /^__(init|new|post_init)__$/;

/** Why a special method's references are not all its uses. Nothing for any other symbol. */
export function implicitUses(symbol: CodeSymbol): string | undefined {
  const { name } = symbol;
  if (!isCallable(symbol) || !SPECIAL.test(name)) return undefined;
  const type = constructedBy(symbol);
  return type
    ? `${name} also runs wherever ${type.name} is called; lsp_calls with direction in lists those places`
    : `the language calls ${name} without spelling it, and no server lists those places`;
}

/** The type whose calls run this method, where servers do not count them as the method's. */
export function constructedBy({ name, declared }: CodeSymbol): CodeSymbol | undefined {
  return CONSTRUCTOR.test(name) && declared?.parent && isType(declared.parent) ? symbolOf(declared.parent) : undefined;
}

/** The type, and its descendants that inherit the member rather than declare their own. */
export async function heirsOf(ctx: Context, type: CodeSymbol, member: string): Promise<CodeSymbol[]> {
  const heirs = new Map([[placeKey(type.at), type]]);
  for (const heir of heirs.values()) {
    for (const subtype of await derivedSubtypes(ctx, heir, await ctx.references(heir))) {
      if (!subtype.declared?.children.some(({ name }) => name === member)) heirs.set(placeKey(subtype.at), subtype);
    }
  }
  return [...heirs.values()];
}
