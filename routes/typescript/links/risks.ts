/** What a rename must not do, or may break where nothing in the workspace spells the name. */
import type { Account, Context } from "../../../core/api/index.ts";
import { isJavaScript } from "./facts.ts";
import type { Identity } from "./identity.ts";
import { ANY_OBJECT, FOREIGN, isOwn, Objects } from "./objects.ts";
import { GLOBAL, type ScriptSite } from "./sites.ts";

const CALLED_BY_RUNTIME =
  /^(toJSON|toString|toLocaleString|valueOf|then|handleEvent|observedAttributes|(connected|disconnected|adopted|attributeChanged)Callback)$/;

const LOADED_BY_FRAMEWORKS =
  /^(get(ServerSide|Static|Initial)(Props|Paths)|generate(Metadata|StaticParams)|metadata|middleware|loader|actions?|load|handler|(de)?activate|GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)$/;

export function assertOwnName({ symbol, uses }: Account, own: ScriptSite, isMember: boolean, ctx: Context): void {
  const isExports = own.variable === GLOBAL || ctx.source(own.path).text.endsWith("module.", own.offset);
  if (symbol.name === "exports" && isExports)
    throw ctx.error("exports is CommonJS's own name, so it cannot be renamed. To rename the module, use lsp_move.");
  // A server lists a library's member among the references of one that implements it.
  const foreign = isMember && uses.find(({ path }) => ctx.files.isLibrary(path));
  if (foreign)
    throw ctx.error(
      `${symbol.name} belongs to a library (${ctx.where(foreign)}), so it cannot be renamed. Rename only the workspace's own symbols.`,
    );
}

/** In JavaScript a second member of one name is no error: it silently replaces the first. */
export async function assertNameIsFree(identity: Identity, newName: string, ctx: Context): Promise<void> {
  const taken = new Objects(ctx, newName);
  for (const site of identity.sites.values()) {
    const id = identity.hasMember(site) && isJavaScript(site.path) ? identity.holderOf(site)?.id : undefined;
    const [provider] = id && isOwn(id) ? await taken.providersOf(id) : [];
    if (provider || (id && site.body?.siblings.includes(newName)))
      throw ctx.error(
        `${identity.name} cannot be renamed to ${newName}: the object at ${ctx.where(site)} has that member already. Choose another name.`,
      );
  }
}

export async function noteRisks(identity: Identity, account: Account, own: ScriptSite, ctx: Context): Promise<void> {
  const { declaring, name } = identity;
  const risk = (site: ScriptSite, cause: string) => account.rule(site, { is: "risk", cause });
  const [exported] = declaring.filter((site) => identity.holderOf(site)?.isModule);
  if (exported && LOADED_BY_FRAMEWORKS.test(name) && account.uses.every(({ path }) => path === exported.path))
    risk(exported, "no file imports it, and frameworks look for an export of this name");
  const members = declaring.filter((site) => site.form !== "variable" && site.form !== "specifier");
  const [first] = members;
  if (!first) return;
  const { id = ANY_OBJECT, isModule = false } = identity.holderOf(first) ?? {};
  const sites = [...identity.sites.values()];
  const isRead =
    sites.some((site) => identity.hasMember(site) && !site.declares) ||
    account.uses.some((use) => !identity.siteAt(use));
  if (CALLED_BY_RUNTIME.test(name) && !isModule) risk(first, "JavaScript itself calls a member of this name");
  if (!isRead && !isModule && members.every(({ body }) => body?.kind === "literal" && body.reach !== "local"))
    risk(first, "no code reads this key by name, so a library or a computed key may");
  if ((await identity.objects.lineage(id)).includes(FOREIGN)) {
    // A server knows a typed base's members, and else a library's hooks are those that nothing here calls.
    const parent = account.symbol.declared?.parent;
    const isTyped = parent && (await ctx.symbols.ancestors(parent)).some(({ path }) => ctx.files.isLibrary(path));
    if (!isTyped && (!isRead || name.startsWith("_") || own.form === "access"))
      risk(first, "its object inherits from a library's, which may use the name");
  }
  for (const site of members) {
    const isForeign = identity.definitions.get(site)?.some(({ path }) => ctx.files.isLibrary(path));
    if (isForeign && site.form !== "shorthand") risk(site, "a library's type has the member too");
    if (site.isField && site.subject && !identity.hasSubject(site))
      risk(site, "`Object.assign` may fill it from an object of unknown type");
  }
}
