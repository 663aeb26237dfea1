import { type Account, type Context, isCode, type Place, samePlace } from "../../core/api/index.ts";
import { withTokens } from "../shared/file-facts.ts";
import { ancestryOf, areExclusive } from "./conditions.ts";
import { type RustToken, rustToken } from "./tokens.ts";

type Site = [Place, RustToken];

/** Declares the symbol's counterparts under other `cfg` conditions. Returns whether it found any. */
export async function linkTwins({ declarations, open, rule }: Account, ctx: Context): Promise<boolean> {
  const isDeclaration = (place: Place) => declarations.some((one) => samePlace(one, place));
  const code = open.filter((one) => isCode(one) && !one.ignored && !isDeclaration(one));
  const isConditional = ({ path }: Place) =>
    ctx.source(path).text.includes("cfg(") || ancestryOf(path).conditions.length > 0;
  if (code.length === 0) return false;
  const own = await withTokens(
    ctx,
    declarations.filter((one) => !ctx.files.isLibrary(one.path) && isConditional(one)),
    rustToken,
  );
  if (own.length === 0) return false;
  const others = await withTokens(ctx, code, rustToken);
  const twins = others.filter((other) => own.some((one) => areTwins(one, other)));
  for (const [place] of twins) rule(place, { is: "declaration" });
  return twins.length > 0;
}

/** Under another `cfg`, an import of something else may stand in for the symbol. What proves to be the symbol overrules this. */
export async function doubtStandIns({ symbol, uses, open, rule }: Account, ctx: Context): Promise<Place[]> {
  const imports = open.filter(({ role, path }) => role === "import" && ctx.source(path).text.includes("cfg("));
  const nearby = await ctx.syntax.withRoles(uses.filter(({ path }) => imports.some((one) => one.path === path)));
  const bindings = (await withTokens(ctx, nearby, rustToken)).filter(
    ([{ role }, { declares, owners }]) => (role === "import" || declares) && !owners,
  );
  const standIns = (await withTokens(ctx, imports, rustToken)).filter(([place, token]) =>
    bindings.some(
      ([{ path }, one]) =>
        path === place.path && one.modules === token.modules && areExclusive(one.conditions, token.conditions),
    ),
  );
  const becomes = (newName: string) => `${symbol.name} as ${newName}`;
  for (const [place] of standIns)
    rule(place, { is: "doubt", cause: "under another cfg, this import takes its place", becomes });
  return standIns.map(([place]) => place);
}

function areTwins([place, one]: Site, [otherPlace, other]: Site): boolean {
  if (!one.declares || one.declares.namespace !== other.declares?.namespace || one.owners !== other.owners)
    return false;
  if (place.path === otherPlace.path && one.modules === other.modules)
    return one.conditions.length > 0 && other.conditions.length > 0 && areRivals(one, other);
  // Modules that are never built together offer the same items to the rest of the crate, and so do such impl blocks.
  const conditions = ({ path }: Place, token: RustToken) => [
    ...ancestryOf(path).conditions,
    ...(token.owners ? token.conditions : token.moduleConditions),
  ];
  return (
    one.declares.isVisible &&
    other.declares.isVisible &&
    areExclusive(conditions(place, one), conditions(otherPlace, other))
  );
}

/** Two items of one name in one scope can only be twins. Variables and macros may also shadow each other. */
function areRivals(one: RustToken, other: RustToken): boolean {
  return !["local", "macro"].includes(one.declares?.namespace ?? "") || areExclusive(one.conditions, other.conditions);
}
