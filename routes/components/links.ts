import {
  type Account,
  type CodeSymbol,
  type Context,
  type Place,
  placeKey,
  type RouteModule,
  type Ruling,
  remember,
  type Spelling,
  samePlace,
  uniqueBy,
} from "../../core/api/index.ts";
import { linkInterface } from "./interface.ts";
import { COMPONENT, regionAt } from "./markup.ts";
import { doubtSuppliers, linkMembers } from "./members.ts";
import { componentSites } from "./sites.ts";
import { ComponentSubject } from "./subject.ts";
import { linkInstanceMembers, linkVariables } from "./variables.ts";

/** `link` runs again after a declaration is added, and the account then no longer shows what was ruled on. */
interface LinkHistory {
  /** Those of the rules for scripts. */
  rulings: Map<string, Ruling>;
  spellings: Spelling[];
}

type Rules = Required<Pick<RouteModule, "screen" | "link">>;

/**
 * Adds the rules of Vue, Svelte and Astro files to those of scripts. Their servers bind names well, but their renames
 * break shorthands, aliases and tags. So each use in a component is given its text here, and no server is asked for it.
 */
export function withComponents(scripts: Rules): Rules {
  const histories = new WeakMap<CodeSymbol, LinkHistory>();
  return {
    async screen(account, ctx) {
      histories.delete(account.symbol);
      if (account.forEdit) await assertRenamable(account, ctx);
      await scripts.screen(account, ctx);
      if (!isStyleName(account, ctx)) await screenComponents(account, ctx);
    },
    async link(account, ctx) {
      const history = remember(histories, account.symbol, () => ({ rulings: new Map(), spellings: [] }));
      history.spellings = uniqueBy([...account.open, ...history.spellings], placeKey);
      const rule = (place: Place, ruling: Ruling) => {
        history.rulings.set(placeKey(place), ruling);
        account.rule(place, ruling);
      };
      await scripts.link({ ...account, rule }, ctx);
      const subject = isStyleName(account, ctx)
        ? undefined
        : await ComponentSubject.of({ ...account, open: history.spellings }, history.rulings, ctx);
      if (!subject) return;
      if (!subject.isKey) linkVariables(subject);
      await linkMembers(subject);
      if (subject.isKey) for (const [file, sites] of subject.files) linkInstanceMembers(subject, file, sites);
      await linkInterface(subject);
      if (subject.isKey) doubtSuppliers(subject);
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
  const region = source && regionAt(source, source.offsetAt(at));
  return region?.kind === "style" || (region?.kind === "value" && region.attribute === "class");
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
