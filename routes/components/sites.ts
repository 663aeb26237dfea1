import { type Context, remember, type Source } from "../../core/api/index.ts";
import { parseExpression, parseScripts } from "./code.ts";
import { COMPONENT, type Region, regionAt, regionsOf } from "./markup.ts";
import { isComponentTag, type MarkupSite, markupSites } from "./markup-sites.ts";
import { kebabCase, pascalCase } from "./names.ts";
import { readScriptSite } from "./script-sites.ts";
import { type ComponentSite, PLAIN } from "./site.ts";

const known = new WeakMap<Source, Map<string, ComponentSite[]>>();

/** Every spelling of a name in a component or a script, with what syntax says about it. */
export async function componentSites(ctx: Context, file: string, name: string): Promise<ComponentSite[]> {
  const source = ctx.files.readable(file);
  if (!source) return [];
  const byName = remember(known, source, () => new Map());
  const sites =
    byName.get(name) ??
    (await readSites(ctx, source, name)).map(({ offset, ...site }) => ({
      ...site,
      path: file,
      ...source.positionAt(offset),
    }));
  byName.set(name, sites);
  return sites;
}

async function readSites(ctx: Context, source: Source, name: string): Promise<MarkupSite[]> {
  const { path: file } = source;
  const offsetsOf = (word: string) => ctx.search.inFile(file, word).map((hit) => source.offsetAt(hit));
  // In Svelte, `$count` is the value of the store `count`.
  const stores = file.endsWith(".svelte")
    ? offsetsOf(`$${name}`)
        .filter((at) => !isRune(source, at))
        .map((at) => at + 1)
    : [];
  const words = [
    ...[...offsetsOf(name), ...stores].map((offset) => ({ offset, spelled: name })),
    ...[kebabCase(name), `on${pascalCase(name)}`].flatMap((spelled) =>
      spelled === name ? [] : offsetsOf(spelled).map((offset) => ({ offset, spelled })),
    ),
  ];
  const inCode = (own: typeof words) => (root: Parameters<typeof readScriptSite>[0]) =>
    own.flatMap((word): MarkupSite | [] => {
      const reading = readScriptSite(root, word.offset, word.spelled);
      if (stores.includes(word.offset)) return storeSite(word, reading);
      if (word.spelled === name) return { ...word, ...reading };
      if (word.spelled === kebabCase(name))
        return reading.part || reading.propsOf ? { ...word, ...reading, asKey: kebabCase } : [];
      const { asKey } = reading;
      return reading.propsOf && asKey
        ? { ...word, propsOf: reading.propsOf, form: "listener", asKey: (to) => asKey(`on${pascalCase(to)}`) }
        : [];
    });
  if (!COMPONENT.test(file))
    return ctx.files.route(file)?.grammar?.name === "typescript" ? ctx.syntax.parse(file, inCode(words)) : [];
  const sites = regionsOf(source).flatMap((region) => markupSites(region, name, file.endsWith(".vue")));
  const rest = words.filter(
    ({ offset }) => !sites.some((site) => site.offset <= offset && offset < site.offset + site.spelled.length),
  );
  const inScripts = rest.filter(({ offset }) => regionAt(source, offset)?.kind === "script");
  if (inScripts.length > 0) sites.push(...(await parseScripts(ctx, file, inCode(inScripts))));
  for (const word of rest.filter((one) => !inScripts.includes(one))) {
    const region = regionAt(source, word.offset);
    if (region?.kind !== "expression")
      sites.push(...(word.spelled === name ? [{ ...word, ...outsideCode(source, word.offset, name, region) }] : []));
    else
      for (const site of await parseExpression(ctx, file, region, inCode([word])))
        sites.push({
          ...(site.form === "attribute" ? nestedShorthand(site) : site),
          inMarkup: true,
          element: region.element,
        });
  }
  return sites;
}

/** A store's value is written in full where it stood for a key too. */
function storeSite(word: { offset: number; spelled: string }, { form }: Pick<ComponentSite, "form">): MarkupSite | [] {
  if (form === "shorthand") return { ...word, form: "variable", asVariable: (to) => `${word.spelled}: $${to}` };
  return form === "variable" ? { ...word, form, asVariable: PLAIN } : [];
}

/** A rune is called or has members that are, as in `$state(0)` beside a variable named `state`. */
function isRune({ text }: Source, offset: number): boolean {
  return /^\$(state|derived|effect|props|bindable|inspect|host)(\.(raw|by|pre|root|snapshot|id|tracking))?\s*[(<]/.test(
    text.slice(offset, offset + 30),
  );
}

/** `{name}` in a tag inside an Astro expression. */
function nestedShorthand({ offset, spelled }: MarkupSite): MarkupSite {
  return {
    offset: offset - 1,
    spelled: `{${spelled}}`,
    form: "attribute",
    asVariable: (to) => `${spelled}={${to}}`,
    asKey: (to) => `${to}={${spelled}}`,
  };
}

function outsideCode(
  { text }: Source,
  offset: number,
  name: string,
  region?: Region,
): Omit<MarkupSite, "offset" | "spelled"> {
  const { kind, element, attribute = "" } = region ?? {};
  if (!kind || kind === "comment") return { form: "prose" };
  if (kind === "unread") return { form: element?.name === "template" ? "unread" : "prose" };
  const before = text.slice(Math.max(0, offset - 100), offset);
  const isMember = before.endsWith(".");
  if ((kind === "style" && /\bv-bind\([^)]*$/.test(before)) || (kind === "tag" && isMember))
    return isMember
      ? { form: "member", asKey: PLAIN, inMarkup: true }
      : { form: "variable", asVariable: PLAIN, inMarkup: true };
  const isPassed =
    kind === "value" &&
    region?.text === name &&
    isComponentTag(element?.name ?? "") &&
    !/^(class|id|data-.*)$/.test(attribute);
  return isPassed ? { form: "string", asKey: PLAIN } : { form: "unrelated" };
}
