import type { Account, Context, Place, RouteModule, Ruling } from "../../core/api/index.ts";
import { placeKey, samePlace } from "../../core/api/index.ts";
import { linkInterface } from "./interface.ts";
import { COMPONENT, regionAt } from "./markup.ts";
import { linkMembers } from "./members.ts";
import { componentSites } from "./sites.ts";
import { Subject } from "./subject.ts";
import { linkInstanceMembers, linkVariables } from "./variables.ts";

type Rules = Required<Pick<RouteModule, "screen" | "link">>;

/**
 * Adds the rules of Vue, Svelte and Astro files to those of scripts. Their servers bind names well, but their renames
 * break shorthands, aliases and tags. So each use in a component is given its text here, and no server is asked for it.
 */
export function withComponents(scripts: Rules): Rules {
  return {
    async screen(account, ctx) {
      if (account.forEdit) await assertRenamable(account, ctx);
      await scripts.screen(account, ctx);
      if (!isStyleName(account, ctx)) await screenComponents(account, ctx);
    },
    async link(account, ctx) {
      const rulings = new Map<string, Ruling>();
      const rule = (place: Place, ruling: Ruling) => {
        rulings.set(placeKey(place), ruling);
        account.rule(place, ruling);
      };
      await scripts.link({ ...account, rule }, ctx);
      const subject = isStyleName(account, ctx) ? undefined : await Subject.of(account, rulings, ctx);
      if (!subject) return;
      if (!subject.isKey) linkVariables(subject);
      await linkMembers(subject);
      if (subject.isKey) for (const [file, sites] of subject.files) linkInstanceMembers(subject, file, sites);
      await linkInterface(subject);
      subject.settle();
    },
  };
}

/** Outlines list a component's elements too, and Svelte's `$count` cannot be renamed apart from the store `count`. */
async function assertRenamable({ symbol: { name, at, declaration } }: Account, ctx: Context): Promise<void> {
  if (!COMPONENT.test(at.path)) return;
  const source = ctx.source(at.path);
  const own = (await componentSites(ctx, at.path, name)).find((site) => samePlace(site, at));
  if (own?.form === "unrelated" && regionAt(source, source.offsetAt(at))?.kind === "tag")
    throw ctx.error(`${name} at ${ctx.where(at)} is an HTML element, and no name that the project declares.`);
  if (at.path.endsWith(".svelte") && declaration && `$${ctx.symbols.nameAt(declaration)}` === name)
    throw ctx.error(`${name} is the value of the store ${name.slice(1)}. Rename that, at ${ctx.where(declaration)}.`);
}

/** A class or another name that a component's styles declare is no name of a script, and is left to the server. */
function isStyleName({ symbol: { at } }: Account, ctx: Context): boolean {
  const source = COMPONENT.test(at.path) ? ctx.source(at.path) : undefined;
  return source !== undefined && regionAt(source, source.offsetAt(at))?.kind === "style";
}

/** Text, comments, class names and styles are no code, and no server need be asked about them. */
async function screenComponents({ symbol, open, rule }: Account, ctx: Context): Promise<void> {
  for (const spelling of open.filter(({ path }) => COMPONENT.test(path))) {
    const { form } =
      (await componentSites(ctx, spelling.path, symbol.name)).find((site) => samePlace(site, spelling)) ?? {};
    if (form === "prose" || form === "unrelated")
      rule(spelling, { is: form === "prose" && !symbol.within ? "mention" : "other" });
    if (form === "unread") rule(spelling, { is: "doubt", cause: "a template in a language that HSP does not read" });
  }
}
