import { isDispatched } from "./interface.ts";
import { COMPONENT } from "./markup.ts";
import type { ComponentSite } from "./site.ts";
import type { ComponentSubject } from "./subject.ts";

/** Decides which members, keys and strings in code mean the symbol. Keys come first, since members lead to them. */
export async function linkMembers(subject: ComponentSubject): Promise<void> {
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
    else if (isKey && !site.part && !isDispatched(subject, site) && (!isPrivate || site.path === own?.path))
      doubts.set(site, "a string that is just the name, which the program may look up");
  }
}

/**
 * An object fits a type by its keys' names alone. No server links the two where the object passes through a variable or
 * a generic call, and a trial shows nothing if the member is optional. A key that its own file reads has another purpose.
 */
export function doubtSuppliers(subject: ComponentSubject): void {
  const { own, keys, ctx, account } = subject;
  if (!own || !account.forEdit) return;
  const readers = subject.sites.filter(({ form }) => form === "member" || form === "pattern");
  const isRead = (key: ComponentSite) =>
    readers.some((one) => subject.definitionsOf(one)?.some((place) => subject.siteAt(place) === key));
  const isLoose = (site: ComponentSite) =>
    site.inObject && COMPONENT.test(site.path) && !site.part && !site.propsOf && !isRead(site);
  if (keys.size === 1 && isLoose(own) && readers.some(({ path }) => path === own.path))
    account.rule(own, {
      is: "risk",
      cause: "nothing reads this key itself, so it may supply a type's member of that name",
    });
  const isOptional = ctx.source(own.path).line(own.line)[own.character + own.spelled.length] === "?";
  // What may supply a prop is found by the component's spreads.
  if (!isOptional || [...keys].some(({ part }) => part === "prop")) return;
  for (const site of subject.sites.filter((one) => isLoose(one) && !keys.has(one) && subject.bindsToItself(one)))
    subject.doubts.set(site, "a key of an object that may supply this optional member");
}

/** Servers list both sides of a shorthand, and so the variables that were taken from a member, and their copies. */
function isSameMember(subject: ComponentSubject, site: ComponentSite): boolean {
  if (subject.leadsToKey(site)) return true;
  if (!subject.isListed(site)) return false;
  if (site.form === "shorthand") return !subject.mayHoldCopy(site);
  const targets = (subject.definitionsOf(site) ?? []).map((place) => subject.siteAt(place));
  return targets.length === 0 || !targets.every((target) => target?.form === "shorthand");
}

/** A variable is a member of its module. Servers also lead to it from a member that merely holds it, as in `{ total }`. */
function isExportedVariable(subject: ComponentSubject, site: ComponentSite): boolean {
  const definitions = subject.definitionsOf(site) ?? [];
  if (site.form === "shorthand" || !subject.leadsToKey(site)) return false;
  if (site.binds === "module" || isOfNamespace(subject, site)) return true;
  const isHeldByOldName = subject.sites.some((one) => one.form === "shorthand" && subject.keepsKey(one));
  const isThroughKey = definitions.some((place) => subject.siteAt(place) !== subject.own && subject.renamesKey(place));
  return isThroughKey || (!isHeldByOldName && definitions.every((place) => subject.renamesKey(place)));
}

function isOfNamespace({ ctx }: ComponentSubject, site: ComponentSite): boolean {
  const source = ctx.source(site.path);
  const [, receiver] = /([\w$]+)\??\.$/.exec(source.line(site.line).slice(0, site.character)) ?? [];
  return [...source.text.matchAll(/\*\s*as\s+([\w$]+)/g)].some(([, name]) => name === receiver);
}

function mayBeMember({ isKey, account: { symbol } }: ComponentSubject): boolean {
  return isKey || (!symbol.within && !COMPONENT.test(symbol.at.path));
}
