import type { Account, Context, Declared } from "../../core/api/index.ts";
import { placeKey, uniqueBy } from "../../core/api/index.ts";

/** What Python links by name, and its servers do not. */
export async function link(account: Account, ctx: Context): Promise<void> {
  linkExports(account);
  await linkInheritedFields(account, ctx);
}

/** A string in `__all__` names the symbol if the module has it, and declares no namesake. */
function linkExports({ symbol, uses, open, rule }: Account): void {
  const users = new Set(symbol.scope.length === 0 ? uses.map(({ path }) => path) : []);
  const shadowed = new Set(
    open.flatMap(({ path, definitions }) => (definitions.some((found) => found.path === path) ? path : [])),
  );
  for (const entry of open.filter(({ role, definitions }) => role === "export" && definitions.length === 0))
    rule(entry, { is: users.has(entry.path) && !shadowed.has(entry.path) ? "use" : "other" });
}

/** A field that a base or a subclass sets too is one field, although servers may take it for two. */
async function linkInheritedFields({ declarations, open, rule }: Account, ctx: Context): Promise<void> {
  const owners = (await Promise.all(declarations.map(ctx.symbols.owner))).filter((owner) => owner !== undefined);
  if (owners.length === 0) return;
  const lineage = async (type: Declared) => [type, ...(await ctx.symbols.ancestors(type))].map(placeKey);
  const above = new Set((await Promise.all(owners.map(lineage))).flat());
  const others = open.flatMap(({ definitions }) => definitions).filter(({ path }) => !ctx.files.isLibrary(path));
  for (const field of uniqueBy(others, placeKey)) {
    const type = await ctx.symbols.owner(field);
    const own = type ? await lineage(type) : [];
    if (above.has(own[0] ?? "") || owners.some((owner) => own.includes(placeKey(owner))))
      rule(field, { is: "declaration" });
  }
}
