/** A symbol's other declarations: in a `.d.ts` beside JavaScript, in a manual mock, and in a package's build. */
import path from "node:path";
import { type Account, type Context, placeKey } from "../../../core/api/index.ts";
import { isJavaScript, sitesIn } from "./facts.ts";
import type { Identity } from "./identity.ts";
import type { Site } from "./sites.ts";

const DECLARATION_FILE = /\.d\.[cm]?ts$/;

export function linkTwins(identity: Identity, { open }: Account, ctx: Context): void {
  const { resolver } = identity.objects;
  const levelOf = (site: Site) => {
    const isExport = site.declares ? identity.holderOf(site)?.isModule : site.binds && DECLARATION_FILE.test(site.path);
    return site.owner ?? (isExport ? "" : undefined);
  };
  const all = [...identity.sites.values()].filter(({ declares, binds }) => declares || binds);
  const unsettled = new Set(open.map(placeKey));
  for (const own of all.filter((site) => identity.has(site))) {
    for (const other of all.filter((site) => !identity.has(site) && site.path !== own.path)) {
      const [types, script] = DECLARATION_FILE.test(own.path) ? [own.path, other.path] : [other.path, own.path];
      const isTyped = DECLARATION_FILE.test(types) && isJavaScript(script);
      const isMock =
        stemOf(other.path).replace(/[\\/]__mocks__(?=[\\/])/, "") === stemOf(own.path) &&
        other.path.includes("__mocks__");
      if (!isTyped && !isMock) continue;
      const root = resolver.packageAround(path.dirname(types));
      const isSibling = isMock || stemOf(types) === stemOf(script);
      if (!isSibling && root !== resolver.packageAround(path.dirname(script))) continue;
      const entries = root ? resolver.entriesOf(root, ".").map(stemOf) : [];
      const isEntry = [types, script].every((file) => entries.includes(stemOf(file)));
      const level = levelOf(own);
      if (level !== undefined && level === levelOf(other) && (isSibling || isEntry || level !== "")) {
        identity.addMember(other);
        if (other.form !== "shorthand") identity.addVariable(other);
      } else if (
        unsettled.has(placeKey(other)) &&
        (own.declares || level === "") &&
        (other.declares || levelOf(other) === "")
      ) {
        const mayMatch = level === undefined || levelOf(other) === undefined || level === levelOf(other);
        if (mayMatch && (isSibling || level === levelOf(other)) && (level !== undefined || isSibling))
          identity.suspects.set(other, `${ctx.display(own.path)} and this file may describe one module`);
      }
    }
  }
}

/** A package of the workspace may be imported through its build folder, to which servers then lead. */
export async function linkBuiltCopies(
  identity: Identity,
  { forEdit, rule }: Account,
  open: Site[],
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
      const isSame = (site: Site) =>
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
