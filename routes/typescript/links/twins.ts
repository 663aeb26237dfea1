/** A symbol's other declarations: in a `.d.ts` beside JavaScript, in a manual mock, and in a package's build. */
import path from "node:path";
import { type Account, type Context, placeKey, uniqueBy } from "../../../core/api/index.ts";
import { isJavaScript, sitesIn } from "./facts.ts";
import type { Identity } from "./identity.ts";
import type { Resolver } from "./resolver.ts";
import type { ScriptSite } from "./sites.ts";

const DECLARATION_FILE = /\.d\.[cm]?ts$/;

export function linkTwins(identity: Identity, ctx: Context): void {
  // The class or interface that declares it, or the empty string for the module itself.
  const ownerOf = (site: ScriptSite) => {
    const isExport = site.declares ? identity.holderOf(site)?.isModule : DECLARATION_FILE.test(site.path);
    return site.owner ?? (isExport ? "" : undefined);
  };
  const all = [...identity.sites.values()].filter((site) => site.declares || (site.binds && ownerOf(site) === ""));
  const ours = uniqueBy(
    all.filter((site) => identity.has(site)),
    (site) => `${site.path} ${ownerOf(site)}`,
  );
  for (const other of all.filter((site) => !identity.has(site)))
    for (const own of ours) {
      const tie = tieBetween(own.path, other.path, identity.objects.resolver);
      const [owner, otherOwner] = [ownerOf(own), ownerOf(other)];
      const isAlike = owner !== undefined && owner === otherOwner;
      if (isAlike && (tie === "module" || (tie === "package" && owner !== ""))) {
        identity.addMember(other);
        if (other.form !== "shorthand") identity.addVariable(other);
      } else if (tie === "module" ? owner === undefined || otherOwner === undefined : tie && isAlike)
        identity.suspects.set(other, `${ctx.display(own.path)} and this file may describe one module`);
    }
}

/** Whether one of two files stands in for the other, or declares types for the package that the other is part of. */
function tieBetween(own: string, other: string, resolver: Resolver): "module" | "package" | undefined {
  if (
    own !== other &&
    stemOf(other).replace(/[\\/]__mocks__(?=[\\/])/, "") === stemOf(own) &&
    other.includes("__mocks__")
  )
    return "module";
  const [types, script] = DECLARATION_FILE.test(own) ? [own, other] : [other, own];
  if (!DECLARATION_FILE.test(types) || !isJavaScript(script)) return undefined;
  if (stemOf(types) === stemOf(script)) return "module";
  const root = resolver.packageAround(path.dirname(types));
  if (!root || root !== resolver.packageAround(path.dirname(script))) return undefined;
  const entries = resolver.entriesOf(root, ".").map(stemOf);
  return entries.includes(stemOf(types)) && entries.includes(stemOf(script)) ? "module" : "package";
}

/** A package of the workspace may be imported through its build folder, to which servers then lead. */
export async function linkBuiltCopies(
  identity: Identity,
  { forEdit, rule }: Account,
  open: ScriptSite[],
  ctx: Context,
): Promise<void> {
  const { resolver } = identity.objects;
  const packageOf = (file: string) => resolver.packageAround(path.dirname(file));
  const ours = [...identity.sites.values()].filter((site) => identity.has(site));
  const home = ours.find(({ declares, binds }) => declares || binds);
  const root = home && packageOf(home.path);
  const outside = [...identity.sites.values()].filter((site) => packageOf(site.path) !== root);
  if (!root || outside.length === 0) return;
  const found = await ctx.search.files([identity.name], { near: home.path, optional: true });
  const entries = resolver.entriesOf(root, ".").filter((file) => DECLARATION_FILE.test(file));
  const asked = open.filter((site) => site.objects.length > 0 && packageOf(site.path) !== root);
  const answers = (await ctx.definitions(asked)).map((answer) => (answer.state === "answered" ? answer.value : []));
  const built = new Set([...entries, ...found.map((one) => one.path), ...answers.flat().map((one) => one.path)]);
  const copies = new Set<string>();
  const namesakes = new Set<string>();
  for (const file of [...built].filter((one) => DECLARATION_FILE.test(one) && packageOf(one) === root)) {
    const source = resolver.sourceOf(file);
    if (!source) continue;
    const originals = ours.filter((site) => site.path === source);
    for (const copy of await sitesIn(ctx, file, identity.name)) {
      const isSame = (site: ScriptSite) =>
        copy.variable
          ? site.variable === copy.variable || (site.owner === copy.owner && site.form === "member")
          : site.owner === copy.owner && site.objects.length > 0;
      (copy.form !== "text" && originals.some(isSame) ? copies : namesakes).add(placeKey(copy));
      if (forEdit && copies.has(placeKey(copy)) && !identity.has(copy)) rule(copy, { is: "copy" });
    }
  }
  for (const [index, site] of asked.entries()) {
    const definitions = answers[index] ?? [];
    if (
      definitions.some((place) => copies.has(placeKey(place))) &&
      !(site.form === "shorthand" && site.declares && identity.hasVariable(site))
    )
      identity.addMember(site);
    else if (definitions.some((place) => namesakes.has(placeKey(place)))) identity.definitions.set(site, definitions);
  }
}

function stemOf(file: string): string {
  return file.replace(/(\.d)?\.[cm]?[jt]sx?$/, "");
}
