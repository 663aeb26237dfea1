import { COMPONENT } from "./markup.ts";
import type { ComponentSite } from "./site.ts";
import type { Subject } from "./subject.ts";

/** Decides which members, keys and strings in code mean the symbol. Keys come first, since members lead to them. */
export async function linkMembers(subject: Subject): Promise<void> {
  const { isKey, own, keys, doubts } = subject;
  const sites = subject.sites.filter((site) => subject.decides(site.path) && site !== own);
  const keyed = ["key", "shorthand", "pattern", "member"].flatMap((form) => sites.filter((site) => site.form === form));
  await subject.bind(keyed.filter((site) => subject.isListed(site)));
  for (const site of keyed) {
    if (isKey ? isSameMember(subject, site) : isExportedVariable(subject, site)) keys.add(site);
    else if (site.form === "member" && subject.definitionsOf(site)?.length === 0 && mayBeMember(subject))
      doubts.set(site, "no server bound it");
  }
  // What a component keeps to itself is not looked up by name in other files.
  const isPrivate = own !== undefined && COMPONENT.test(own.path) && !own.part;
  for (const site of sites.filter(({ form }) => form === "string")) {
    if (subject.isListed(site) && site.part !== "ref") keys.add(site);
    else if (isKey && !site.part && (!isPrivate || site.path === own?.path))
      doubts.set(site, "a string that is just the name, which the program may look up");
  }
}

/** Servers list both sides of a shorthand, and so the variables that were taken from a member, and their copies. */
function isSameMember(subject: Subject, site: ComponentSite): boolean {
  if (subject.leadsToKey(site)) return true;
  if (!subject.isListed(site)) return false;
  if (site.form === "shorthand") return !subject.mayHoldCopy(site);
  const targets = (subject.definitionsOf(site) ?? []).map((place) => subject.siteAt(place));
  return targets.length === 0 || !targets.every((target) => target?.form === "shorthand");
}

/** A variable is a member of its module. Servers also lead to it from a member that merely holds it, as in `{ total }`. */
function isExportedVariable(subject: Subject, site: ComponentSite): boolean {
  const definitions = subject.definitionsOf(site) ?? [];
  if (site.form === "shorthand" || !subject.leadsToKey(site)) return false;
  if (site.binds === "module" || isOfNamespace(subject, site)) return true;
  const isHeldByOldName = subject.sites.some((one) => one.form === "shorthand" && subject.keepsKey(one));
  const isThroughKey = definitions.some((place) => subject.siteAt(place) !== subject.own && subject.renamesKey(place));
  return isThroughKey || (!isHeldByOldName && definitions.every((place) => subject.renamesKey(place)));
}

function isOfNamespace({ ctx }: Subject, site: ComponentSite): boolean {
  const source = ctx.source(site.path);
  const [, receiver] = /([\w$]+)\??\.$/.exec(source.line(site.line).slice(0, site.character)) ?? [];
  return [...source.text.matchAll(/\*\s*as\s+([\w$]+)/g)].some(([, name]) => name === receiver);
}

function mayBeMember({ isKey, account: { symbol } }: Subject): boolean {
  return isKey || (!symbol.within && !COMPONENT.test(symbol.at.path));
}
