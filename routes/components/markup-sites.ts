import type { Region } from "./markup.ts";
import { camelCase, kebabCase, pascalCase } from "./names.ts";
import { type ComponentSite, PLAIN } from "./site.ts";

/** A site by its offset in the file. */
export type MarkupSite = Omit<ComponentSite, "path" | "line" | "character"> & { offset: number };

const VUE_ATTRIBUTE = /^(v-bind:|[:.]|v-on:|@|v-model:|v-slot:|#|)([^.]*)(.*)$/;
const SVELTE_ATTRIBUTE = /^(\w+:|)([^|]*)(.*)$/;

/** The places outside code where a tag, an attribute or its value means the name. */
export function markupSites(region: Region, name: string, isVue: boolean): MarkupSite[] {
  const found = isVue ? vueSite(region, name) : svelteSite(region, name);
  return found ? [{ ...found, inMarkup: true, element: region.element ?? region.parent }] : [];
}

export function isComponentTag(tag: string): boolean {
  return /^[A-Z]|[.:-]|^component$/.test(tag);
}

function vueSite({ kind, text, start, element, attribute }: Region, name: string): MarkupSite | undefined {
  const whole = { offset: start, spelled: text };
  if (kind === "tag" && text.split(".")[0] === name && (/[A-Z.]/.test(text) || !isElement(text)))
    return { offset: start, spelled: name, form: "markup", asVariable: PLAIN };
  if (kind === "tag" && !isElement(text) && [camelCase(text), pascalCase(text)].includes(name))
    return {
      ...whole,
      form: "markup",
      asVariable: (to) => (/^[A-Z]|^.*[A-Z]/.test(text) || !/.[A-Z]/.test(to) ? to : kebabCase(to)),
    };
  if (kind === "value" && text === name && attribute === "ref")
    return { ...whole, form: "markup", asVariable: PLAIN, part: "ref" };
  if (kind === "value" && text === name && attribute === "name" && element?.name === "slot")
    return { ...whole, form: "slot", asKey: PLAIN };
  if (kind !== "attribute" || !element) return undefined;
  if (name === "modelValue" && /^v-model(\.|$)/.test(text) && isComponentTag(element.name))
    return { offset: start, spelled: "v-model", form: "attribute", asKey: (to) => `v-model:${to}` };
  const [, prefix = "", word = "", modifiers = ""] = VUE_ATTRIBUTE.exec(text) ?? [];
  const [directive = ""] = /^v-[\w-]+/.exec(prefix ? "" : word) ?? [];
  if (directive)
    return camelCase(directive) === name
      ? { offset: start, spelled: directive, form: "markup", asVariable: kebabCase }
      : undefined;
  const isListener = prefix === "@" || prefix === "v-on:";
  const spelled = isListener ? word.replace(/^update:/, "") : word;
  const offset = start + prefix.length + word.length - spelled.length;
  const cased = (to: string) => (spelled.includes("-") ? kebabCase(to) : to);
  if (camelCase(spelled) === `on${pascalCase(name)}`)
    return { offset, spelled, form: "listener", asKey: (to) => cased(`on${pascalCase(to)}`) };
  if (camelCase(spelled) !== name) return undefined;
  if (prefix === "#" || prefix === "v-slot:") return { offset, spelled, form: "slot", asKey: PLAIN };
  if (isListener && spelled === word) return { offset, spelled, form: "listener", asKey: cased };
  if (!/^(v-bind:|[:.])$/.test(prefix) || element.attributes.get(text))
    return { offset, spelled, form: "attribute", asKey: cased };
  return {
    offset,
    spelled: spelled + modifiers,
    form: "attribute",
    asKey: (to) => `${cased(to)}${modifiers}="${name}"`,
    asVariable: (to) => `${spelled}${modifiers}="${to}"`,
    asBoth: (to) => cased(to) + modifiers,
  };
}

/** The elements that a variable is likely to share its name with. Vue never takes them for components. */
function isElement(tag: string): boolean {
  return /^(a|address|article|aside|audio|body|button|canvas|caption|code|col|component|data|details|dialog|div|figure|footer|form|h\d|header|[bipqsu]|image|img|input|label|legend|li|line|link|main|map|mark|menu|meter|nav|object|option|output|path|picture|progress|rect|script|search|section|select|slot|source|span|style|summary|svg|table|template|text|textarea|time|title|track|transition|video)$/.test(
    tag,
  );
}

/** Astro's markup is read as Svelte's, of which it has the shorthand and the tags. */
function svelteSite({ kind, text, start, element, parent, attribute }: Region, name: string): MarkupSite | undefined {
  // A snippet right inside a component's tags is one of its props.
  const [, keyword = "", snippet] = (kind === "expression" && /^(#snippet\s+)([^\s(<]+)/.exec(text)) || [];
  if (snippet === name && /^[A-Z]|\./.test(parent?.name ?? ""))
    return { offset: start + keyword.length, spelled: name, form: "attribute", asKey: PLAIN };
  if (kind === "tag" && text.split(".")[0] === name && /^[A-Z]|\./.test(text))
    return { offset: start, spelled: name, form: "markup", asVariable: PLAIN };
  if (kind === "expression" && element && !attribute && text.trim() === name)
    return {
      offset: start - 1,
      spelled: `{${text}}`,
      form: "attribute",
      asKey: (to) => `${to}={${name}}`,
      asVariable: (to) => `${name}={${to}}`,
      asBoth: (to) => `{${to}}`,
    };
  const [, prefix = "", word = "", modifiers = ""] = (kind === "attribute" && SVELTE_ATTRIBUTE.exec(text)) || [];
  const offset = start + prefix.length;
  if (/^(use|transition|in|out|animate):$/.test(prefix) && word.replace(/^\$|\..*/g, "") === name)
    return { offset: offset + word.indexOf(name), spelled: name, form: "markup", asVariable: PLAIN };
  if (word !== name) return undefined;
  if (prefix === "on:") return { offset, spelled: name, form: "listener", asKey: PLAIN };
  const isKey = prefix === "" || prefix === "bind:" || prefix === "let:";
  if (!prefix || element?.attributes.get(text) || !/^(bind|class|style|let):$/.test(prefix))
    return { offset, spelled: name, form: isKey ? "attribute" : "unrelated", asKey: isKey ? PLAIN : undefined };
  return {
    offset,
    spelled: name + modifiers,
    form: "attribute",
    asKey: isKey ? (to) => `${to}={${name}}` : undefined,
    asVariable: (to) => `${name}${modifiers}={${to}}`,
    asBoth: isKey ? PLAIN : undefined,
  };
}
