import path from "node:path";
import { importedComponents, leadsTo } from "./imports.ts";
import { COMPONENT, regionsOf } from "./markup.ts";
import { isComponentTag } from "./markup-sites.ts";
import { pascalCase } from "./names.ts";
import type { ComponentSite } from "./site.ts";
import type { ComponentSubject } from "./subject.ts";

type Part = "prop" | "event" | "slot";
const FORMS: Record<Part, ComponentSite["form"][]> = {
  prop: ["attribute", "key", "shorthand"],
  event: ["listener"],
  slot: ["slot"],
};

/** Where the symbol is a component's prop, event or slot: follows it to the component's users. */
export async function linkInterface(subject: ComponentSubject): Promise<void> {
  const { keys, variables, own, isKey } = subject;
  // A variable is the prop itself where no type declares the prop apart from it.
  const siblings = subject.files.get(own?.path ?? "") ?? [];
  const isBareProp =
    !isKey &&
    own?.part === "prop" &&
    !own.path.endsWith(".vue") &&
    !(own.form === "pattern" && isTyped(subject, own, siblings));
  if (own && isBareProp) keys.add(own);
  if (!isKey && !isBareProp) return;
  const declaring = subject.sites.filter(
    (site) => COMPONENT.test(site.path) && (keys.has(site) || (isKey && variables.has(site))),
  );
  if (own?.form === "attribute" && !declaring.some(({ part }) => part === "prop")) await declareProp(subject, own);
  const partOf = (site: ComponentSite) => (site.form === "variable" && site.inMarkup ? "prop" : site.part);
  for (const part of ["prop", "event", "slot"] as const) {
    const isOption = own?.part === "option";
    const owners = [
      ...new Set(declaring.filter((site) => partOf(site) === part && !isOption).map((site) => site.path)),
    ];
    for (const owner of owners) linkWithin(subject, owner, part);
    if (own?.spelled === "children" && owners.some((owner) => owner.endsWith(".svelte")))
      subject.account.rule(own, { is: "risk", cause: "Svelte passes a component's content as the prop children" });
    const candidates = subject.sites.filter((site) => FORMS[part].includes(site.form) && site.asKey && !keys.has(site));
    await linkUsers(subject, owners, candidates);
  }
  for (const site of [...keys].filter((one) => isForwarded(subject, one)))
    subject.account.rule(site, { is: "risk", cause: "it passes the event on, so its own users get the new name too" });
}

/** A server may take an attribute or a snippet for a symbol of its own, apart from the prop that it supplies. */
async function declareProp(subject: ComponentSubject, own: ComponentSite): Promise<void> {
  const { ctx, account } = subject;
  const specifier = (await importedComponents(ctx, own.path)).get(pascalCase(holderOf(own))) ?? "";
  const prop = subject.sites.find(
    (site) => site.part === "prop" && specifier && leadsTo(own.path, specifier, site.path),
  );
  if (prop) await subject.bind([prop]);
  const declarations =
    (prop && subject.definitionsOf(prop))?.filter(
      (place) => subject.siteAt(place) !== prop && !ctx.files.isLibrary(place.path),
    ) ?? [];
  for (const place of declarations) account.rule(place, { is: "declaration", becomes: (newName) => newName });
  if (declarations.length === 0)
    account.rule(own, {
      is: "risk",
      cause: "it supplies a prop whose declaration was not found; start the rename there",
    });
}

/** In Svelte, `on:name` with no value. */
function isForwarded(
  { ctx }: ComponentSubject,
  { path: file, form, line, character, spelled }: ComponentSite,
): boolean {
  const rest = ctx
    .source(file)
    .line(line)
    .slice(character + spelled.length);
  return form === "listener" && file.endsWith(".svelte") && !/^[\w|]*\s*=/.test(rest);
}

function isTyped({ ctx }: ComponentSubject, own: ComponentSite, siblings: ComponentSite[]): boolean {
  const source = ctx.source(own.path);
  const after = source.text.slice(source.offsetAt(own));
  const before = source.text.slice(0, source.offsetAt(own));
  const isAnnotated =
    /\}\s*:/.test(after.slice(0, after.search(/\$props\(/))) ||
    /@type\b(?:(?!\*\/)[\s\S])*\*\/\s*(let|const)\s*\{[^;]*$/.test(before);
  return isAnnotated || (own.path.endsWith(".astro") && siblings.some(({ form }) => form === "key"));
}

/** The component's own strings that name the prop or the event. */
function linkWithin(subject: ComponentSubject, owner: string, part: Part): void {
  for (const site of subject.files.get(owner) ?? []) {
    const isOwnSlot = part === "slot" && site.form === "slot" && site.element?.name === "slot";
    const isNamed =
      site.part === part || (part === "event" && (site.part === "emitted" || isDispatched(subject, site)));
    if (isOwnSlot || (isNamed && site.asKey)) subject.keys.add(site);
    const isUntyped =
      part === "prop" &&
      site.form === "member" &&
      /(\bprops|\$\$props|\bthis)\??\.$/.test(subject.ctx.source(owner).line(site.line).slice(0, site.character));
    if (isUntyped) subject.keys.add(site);
  }
}

/** The first argument of a function that Svelte's `createEventDispatcher` made. */
export function isDispatched({ ctx }: ComponentSubject, site: ComponentSite): boolean {
  const source = ctx.source(site.path);
  const end = source.offsetAt(site);
  const [, callee] = /(?<![.\w$])([\w$]+)\(\s*["'`]$/.exec(source.text.slice(Math.max(0, end - 100), end)) ?? [];
  const dispatchers = [...source.text.matchAll(/([\w$]+)\s*=\s*createEventDispatcher\b/g)];
  return site.form === "string" && dispatchers.some(([, name]) => name === callee);
}

async function linkUsers(subject: ComponentSubject, owners: string[], candidates: ComponentSite[]): Promise<void> {
  const { ctx, keys, doubts } = subject;
  const passed = candidates.filter(
    ({ form, element, propsOf }) => propsOf || (element && form !== "key" && form !== "shorthand"),
  );
  await subject.bind(
    passed.filter((site) => !site.propsOf && !subject.isListed(site) && isComponentTag(holderOf(site))),
  );
  for (const site of candidates) {
    const imports = owners.length > 0 ? await importedComponents(ctx, site.path) : new Map<string, string>();
    const isOwner = (tag: string) => {
      const specifier = imports.get(pascalCase(tag));
      return owners.some((owner) =>
        specifier ? leadsTo(site.path, specifier, owner) : tag === "svelte:self" && owner === site.path,
      );
    };
    if (!passed.includes(site)) {
      const isOpen = !site.part && !subject.variables.has(site) && subject.bindsToItself(site);
      if (isOpen && spreadsOn(subject, site.path, imports, isOwner))
        doubts.set(site, "a key of an object that may be passed to the component as its props");
      continue;
    }
    const tag = holderOf(site);
    // A shorthand is listed for its variable too, on any element.
    const isBound = site.asVariable
      ? isComponentTag(tag) && !subject.mayHoldCopy(site) && subject.isListed(site)
      : subject.isListed(site) || subject.leadsToKey(site);
    if (isOwner(tag) || isBound) keys.add(site);
    else if (owners.length > 0 && mayBeOwner(tag, imports, owners) && (site.asVariable || subject.bindsToItself(site)))
      doubts.set(site, "an attribute of a component that HSP cannot identify");
  }
}

/** The component that an attribute is given to. A slot is filled from inside it. */
function holderOf({ form, element, propsOf }: ComponentSite): string {
  return propsOf ?? (form === "slot" && element?.name === "template" ? element.parent : element)?.name ?? "";
}

/** A component that is chosen at run time, registered for the whole app, or passed on by another module. */
function mayBeOwner(tag: string, imports: Map<string, string>, owners: string[]): boolean {
  const specifier = imports.get(pascalCase(tag.split(".")[0] ?? ""));
  if (specifier)
    return /^[.@~$#]/.test(specifier) && !COMPONENT.test(specifier) && !/^@[\w-]+\/[\w-]+$/.test(specifier);
  return isComponentTag(tag) || owners.some((owner) => pascalCase(path.parse(owner).name) === pascalCase(tag));
}

/** Whether the file may hand a whole object to the component: by a spread in markup, or in any way in a script. */
function spreadsOn(
  { ctx }: ComponentSubject,
  file: string,
  imports: Map<string, string>,
  isOwner: (tag: string) => boolean,
): boolean {
  if (!COMPONENT.test(file)) return [...imports.keys()].some(isOwner);
  return regionsOf(ctx.source(file)).some(
    ({ kind, text, element, attribute }) =>
      kind === "expression" &&
      element &&
      (attribute === "v-bind" || (!attribute && /^\s*\.\.\./.test(text))) &&
      isOwner(element.name),
  );
}
