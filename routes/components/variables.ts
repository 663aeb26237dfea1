import { contains } from "../../core/api/index.ts";
import { leadsTo } from "./imports.ts";
import { COMPONENT, regionsOf } from "./markup.ts";
import { isDeclaredInMarkup } from "./markup-scopes.ts";
import type { ComponentSite } from "./site.ts";
import type { ComponentSubject } from "./subject.ts";

/** Decides which bare names, tags and shorthands mean the symbol, if that is a variable. */
export function linkVariables(subject: ComponentSubject): void {
  for (const [file, sites] of subject.files) if (subject.decides(file)) linkBareNames(subject, file, sites);
}

function linkBareNames(subject: ComponentSubject, file: string, sites: ComponentSite[]): void {
  const { at, within } = subject.account.symbol;
  const leadsHome = (site: ComponentSite) =>
    subject
      .definitionsOf(site)
      ?.some(
        (place) =>
          subject.variables.has(subject.siteAt(place) as ComponentSite) || subject.siteAt(place) === subject.own,
      );
  const isOurs = (site: ComponentSite) => subject.isListed(site) || leadsHome(site);
  const bindings = sites.filter(({ binds }) => binds);
  // The compiler of plain scripts cannot look into a component, so an import from one is followed by its path.
  const isImported = (site: ComponentSite) =>
    site.source !== undefined &&
    !within &&
    !subject.own?.source &&
    leadsTo(file, site.source, at.path) &&
    isExported(subject);
  const binding = bindings.find(
    (site) => site === subject.own || isImported(site) || (site.binds !== "local" && isOurs(site)),
  );
  if (binding) subject.variables.add(binding);
  // What a pattern takes from an object is a variable of its own.
  const isCopied = file !== at.path && !binding && sites.some(({ form }) => form === "pattern");
  const seesScript = !file.endsWith(".vue") || hasSetup(subject, file);
  // Where a server cannot follow an import, it gives nothing, or the import itself.
  const lost =
    binding || within || !COMPONENT.test(file)
      ? undefined
      : bindings.find((site) => site.binds === "import" && leadsOnlyTo(subject, site, site));
  for (const site of isCopied ? [] : sites.filter(({ asVariable, form }) => asVariable && form !== "pattern")) {
    const isTemplateOwn = site.inMarkup && subject.own?.inMarkup && file === at.path;
    if (site.inMarkup && !seesScript && !isTemplateOwn) continue;
    const isShadowed = site.inMarkup && isDeclaredInMarkup(subject.ctx.source(file), site, subject.account.symbol.name);
    const isAtTop = site.inMarkup ? !isShadowed : isStoreValue(subject, site);
    // Servers list a tag for its component's file, and a shorthand attribute for its key.
    const takesServersWord = site.form === "markup" ? isTemplateOwn : site.form !== "attribute" || isShadowed;
    const mayBeOurs =
      binding ?? (bindings.length === 0 && !isShadowed && site.form !== "attribute" && site.part !== "ref");
    if (isImported(site) || (binding && isAtTop) || (takesServersWord && isOurs(site))) subject.variables.add(site);
    else if (lost ? isAtTop || leadsOnlyTo(subject, site, lost) : mayBeOurs && isUnbound(subject, site))
      subject.doubts.set(site, "no server bound it");
  }
  if (binding?.binds === "module") subject.keys.add(binding);
  if (binding) linkRefs(subject, sites);
  noteLostForms(subject, file, sites);
}

/** Some forms of markup reach only a variable whose name has a certain shape. */
function noteLostForms(subject: ComponentSubject, file: string, sites: ComponentSite[]): void {
  const isLowered = /^[^A-Z]/.test(subject.account.newName ?? "A") && !file.endsWith(".vue");
  const tag = sites.find(
    (site) => subject.variables.has(site) && site.element?.name === site.spelled && site.form === "markup",
  );
  if (tag && isLowered)
    subject.account.rule(tag, { is: "risk", cause: "a tag that starts with no capital is an HTML element" });
  const directive = sites.find((site) => subject.variables.has(site) && site.spelled.startsWith("v-"));
  if (directive && !/^v[A-Z]/.test(subject.account.newName ?? "vA"))
    subject.account.rule(directive, { is: "risk", cause: "Vue finds a directive only by a name like vFocus" });
}

function leadsOnlyTo(subject: ComponentSubject, site: ComponentSite, target: ComponentSite): boolean {
  return subject.definitionsOf(site)?.every((place) => subject.siteAt(place) === target) === true;
}

function isUnbound(subject: ComponentSubject, site: ComponentSite): boolean {
  const { within } = subject.account.symbol;
  return COMPONENT.test(site.path) && subject.definitionsOf(site)?.length === 0 && (!within || contains(within, site));
}

/** A template ref fills the variable of its name, unless the script asks for it by a string. */
function linkRefs(subject: ComponentSubject, sites: ComponentSite[]): void {
  const refs = sites.filter(({ part }) => part === "ref");
  if (!refs.some((site) => subject.variables.has(site))) return;
  for (const site of refs.filter(({ asKey }) => asKey)) subject.keys.add(site);
}

/** In a Vue template a bare name that nothing else declares is a member of the component. */
export function linkInstanceMembers(subject: ComponentSubject, file: string, sites: ComponentSite[]): void {
  if (!file.endsWith(".vue") || (hasSetup(subject, file) && sites.some(({ binds }) => binds))) return;
  if (sites.some((site) => subject.keys.has(site) && site.part === "registered")) {
    for (const site of sites.filter(({ form, part }) => form === "markup" && !part)) subject.variables.add(site);
    return;
  }
  const bare = sites.filter(
    (site) =>
      site.inMarkup &&
      site.asVariable &&
      site.form !== "markup" &&
      !isDeclaredInMarkup(subject.ctx.source(file), site, subject.account.symbol.name),
  );
  const isMember =
    sites.some((site) => subject.keys.has(site) && (site.part === "prop" || site.part === "option")) ||
    bare.some((site) => site.form === "variable" && subject.isListed(site));
  if (!isMember) return;
  const refs = sites.filter(({ form, part }) => form === "markup" && part === "ref" && subject.own?.part === "option");
  for (const site of [...bare, ...refs]) subject.variables.add(site);
  for (const site of bare) subject.keys.delete(site);
  for (const site of sites.filter(({ part }) => part === "watched")) subject.keys.add(site);
  linkRefs(subject, refs.length > 0 ? sites : []);
}

function hasSetup({ ctx }: ComponentSubject, file: string): boolean {
  return regionsOf(ctx.source(file)).some(({ kind, element }) => kind === "script" && element?.attributes.has("setup"));
}

function isExported({ ctx, account: { symbol } }: ComponentSubject): boolean {
  return /\bexport\s+(?!let\b|default\b)/.test(ctx.source(symbol.at.path).line(symbol.at.line));
}

function isStoreValue({ ctx }: ComponentSubject, site: ComponentSite): boolean {
  return site.path.endsWith(".svelte") && ctx.source(site.path).line(site.line)[site.character - 1] === "$";
}
