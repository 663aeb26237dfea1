import { type Account, type Context, type Place, placeKey, samePlace } from "../../../core/api/index.ts";
import { isBundle, sitesIn } from "./facts.ts";
import { GLOBAL } from "./sites.ts";

const IN_SPECIFIER = /(\b(from|import)\s*|\b(require|import|mock)\()["'][^"']*$/;

/** Rules out what a server need not be asked about: bundles, the paths of modules, and bare names for a member. */
export async function screen({ symbol, open, rule }: Account, ctx: Context): Promise<void> {
  const code: Place[] = [];
  for (const spelling of open) {
    const { path, line, character, role } = spelling;
    const isPath =
      role === "string" &&
      IN_SPECIFIER.test(
        ctx
          .source(path)
          .line(line)
          .slice(Math.max(0, character - 200), character),
      );
    if (isPath || (isBundle(path, ctx) && !isBundle(symbol.at.path, ctx))) rule(spelling, { is: "other" });
    else if (role !== "comment" && role !== "string") code.push(spelling);
  }
  if (code.length === 0) return;
  const own = (await sitesIn(ctx, symbol.at.path, symbol.name)).find((site) => samePlace(site, symbol.at));
  if (!own || own.variable || own.form === "text" || own.form === "specifier") return;
  const bare = new Set<string>();
  // `window.name = …` declares a global.
  for (const file of new Set(code.map(({ path }) => path)))
    for (const site of await sitesIn(ctx, file, symbol.name))
      if (site.form === "variable" && site.objects.length === 0 && (site.variable !== GLOBAL || own.form !== "access"))
        bare.add(placeKey(site));
  for (const spelling of code) if (bare.has(placeKey(spelling))) rule(spelling, { is: "other" });
}

export function isWholeString({ path, line, character }: Place, name: string, ctx: Context): boolean {
  const text = ctx.source(path).line(line);
  return /^(["'`])\1$/.test(`${text[character - 1]}${text[character + name.length]}`);
}
