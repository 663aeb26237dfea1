import { type Account, type Context, placeKey, type Replacement, samePlace } from "../../../core/api/index.ts";
import { linkDefaultExport } from "./default-exports.ts";
import { isJavaScript } from "./facts.ts";
import { Identity } from "./identity.ts";
import { anywhereTest, mayStandIn, ruleOnLeftovers } from "./leftovers.ts";
import { linkObjectFlow, linkUntypedKeys } from "./object-flow.ts";
import { bindOmitted, bindSubjects, linkFlows, linkTypedKeys } from "./probes.ts";
import { assertNameIsFree, assertOwnName, noteRisks } from "./risks.ts";
import { isWholeString } from "./screen.ts";
import { GLOBAL, type ScriptSite } from "./sites.ts";
import { linkBuiltCopies, linkTwins } from "./twins.ts";

/** A file that passes names on, or takes them from a module, in a way that servers may not follow. */
const PASSES_NAMES = /\b(exports|require)\b|\bimport\(|\bexport\s*(type\s*)?[{*]/;

/** Joins what JavaScript and TypeScript link by name, and their servers do not. */
export async function link(account: Account, ctx: Context): Promise<void> {
  const { symbol, uses, forEdit } = account;
  if (!forEdit) await linkDefaultExport(account, ctx);
  const open = account.open.filter(({ role, ignored }) => role !== "comment" && !ignored);
  if (!forEdit && !open.some((one) => one.role !== "string" || isWholeString(one, symbol.name, ctx))) return;
  const identity = new Identity(ctx, symbol.name, symbol.within !== undefined);
  const used = [...new Set(uses.map(({ path }) => path))];
  const wanted = used.filter((file) => forEdit || PASSES_NAMES.test(ctx.files.readable(file)?.text ?? ""));
  await identity.load(new Set([...[...account.declarations, ...open].map(({ path }) => path), ...wanted]));
  const own = identity.siteAt(symbol.at);
  if (!own || own.form === "string" || own.form === "label") return;
  const listed = uses.flatMap((place) => identity.siteAt(place) ?? []);
  const unlisted = open.flatMap((place) => identity.siteAt(place) ?? []);
  const holder = identity.holderOf(own);
  // Without a declaration, only an object that the workspace makes shows that the member is the workspace's own.
  if (!symbol.declaration && !holder?.providers.length) return;

  for (const spelling of open) {
    const site = identity.siteAt(spelling);
    if (site && spelling.role !== "string") identity.bind(site, spelling.definitions);
  }
  const isMember =
    own.form === "text"
      ? /@prop/.test(ctx.source(own.path).line(own.line))
      : own.form === "member" || (namesMember(own) && !holder?.isModule);
  if (account.newName) assertOwnName(account, own, isMember, ctx);
  const asked = [...(forEdit ? listed : []), ...unlisted].filter(
    (site) => namesMember(site, true) && !(site.form === "access" && site.subject) && !identity.definitions.has(site),
  );
  for (const [index, answer] of (await ctx.definitions(asked)).entries())
    identity.bind(asked[index] as ScriptSite, answer.state === "answered" ? answer.value : []);
  seed(identity, account, own, listed, isMember);

  linkTwins(identity, ctx);
  await linkBuiltCopies(identity, account, unlisted, ctx);
  if (isMember || identity.declaring.length > 0)
    await bindSubjects(identity, unlisted, isMember && forEdit === true, ctx);
  if (isMember && forEdit) {
    await bindOmitted(identity, unlisted, ctx);
    await linkTypedKeys(identity, unlisted, ctx);
  }
  const flows = isMember && forEdit ? await linkFlows(identity, account, unlisted, ctx) : new Set<ScriptSite>();
  if (isMember && forEdit && !isJavaScript(own.path)) {
    const keys = unlisted.filter((site) => !identity.has(site) && mayStandIn(site, identity, flows));
    await linkUntypedKeys(identity, keys, ctx);
  }
  const mayBeAnywhere = anywhereTest(identity, isMember, open);
  const apart =
    forEdit && isJavaScript(own.path) ? await linkObjectFlow(identity, mayBeAnywhere, ctx) : new Set<ScriptSite>();
  if (account.newName) await assertNameIsFree(identity, account.newName, ctx);
  settle(identity, account, own, listed);
  await ruleOnLeftovers({ identity, account, own, isMember, typedElsewhere: flows, apart, mayBeAnywhere }, ctx);
  if (account.newName) await noteRisks(identity, account, own, ctx);
}

/** With `anySide`, a shorthand in a pattern counts too, although it declares a variable. */
function namesMember({ form, declares }: ScriptSite, anySide = false): boolean {
  return ["access", "key", "member"].includes(form) || (form === "shorthand" && (anySide || declares === true));
}

/**
 * Servers list both sides of a shorthand, and a call of any variable or member that holds the function. So their word
 * counts only for sites of the symbol's own kind.
 */
function seed(
  identity: Identity,
  { declarations, open }: Account,
  own: ScriptSite,
  listed: ScriptSite[],
  isMember: boolean,
): void {
  identity.addVariable(own);
  if (own.form !== "shorthand" || own.declares) identity.addMember(own);
  for (const site of declarations.flatMap((place) => identity.siteAt(place) ?? [])) {
    if (namesMember(site)) identity.addMember(site);
    else if (site.form !== "shorthand") identity.addVariable(site);
  }
  for (const site of listed) {
    if (site.form === "specifier" && !isMember) identity.addMember(site);
    else if (site.variable === GLOBAL && (!isMember || site.form === "variable")) identity.addVariable(site);
    else if (!isMember && site.form === "variable" && site.holds !== "copy") identity.addVariable(site);
  }
  for (const site of listed.filter((one) => namesMember(one, true) && !identity.hasVariable(one))) {
    const isUnexplained =
      !identity.definitions.get(site)?.some((place) => identity.siteAt(place)) &&
      !identity.holderOf(site)?.providers.length;
    if (isMember || (isUnexplained && (identity.definitions.has(site) || site.subject))) identity.addMember(site);
  }
  for (const { definitions, ...place } of open) {
    const site = identity.siteAt(place);
    const isOurs = declarations.some((one) => definitions.some((found) => samePlace(one, found)));
    if (site?.holds === "module" && isOurs) identity.addVariable(site);
  }
}

function settle(identity: Identity, { forEdit, rule, uses }: Account, own: ScriptSite, listed: ScriptSite[]): void {
  const known = new Set(uses.map(placeKey));
  for (const site of identity.sites.values()) {
    const isNew = !known.has(placeKey(site));
    if (!identity.has(site) || !(isNew || forEdit)) continue;
    const isBound = identity.definitions.get(site)?.some((place) => samePlace(place, site));
    // The server is left to speak for the declaration where it knows one, since it may refuse.
    const isServers = site === own && site.form !== "shorthand" && !isJavaScript(site.path);
    const isDeclaration = isNew && ((site.declares && isBound) || site.binds);
    rule(site, { is: isDeclaration ? "declaration" : "use", ...(isServers ? {} : replacementOf(site, identity)) });
  }
  if (forEdit && own.form !== "text")
    for (const site of listed)
      if (!identity.has(site) && site.form !== "text" && site.form !== "string") rule(site, { is: "other" });
}

function replacementOf(site: ScriptSite, identity: Identity): Replacement {
  if (site.form !== "shorthand" || identity.hasMember(site) === identity.hasVariable(site))
    return { becomes: (newName) => newName };
  return {
    becomes: (newName) => (identity.hasMember(site) ? `${newName}: ${identity.name}` : `${identity.name}: ${newName}`),
  };
}
