import { Source, type Span, spliced } from "../../core/api/index.ts";
import { regionAt, regionsOf } from "./markup.ts";
import { isComponentTag } from "./markup-sites.ts";

/** A component's scripts at their own offsets, as a file of the language in which they are written. */
export function scriptsOf(source: Source): Source {
  const scripts = regionsOf(source).filter(({ kind }) => kind === "script");
  const languages = scripts.map(({ element }) => (element ? element.attributes.get("lang") : "ts"));
  const blank = source.text.replace(/[^\r\n]/g, " ");
  return new Source(
    `${source.path}.${languages.find((one) => /^tsx?$/.test(one ?? "")) ?? "js"}`,
    spliced(blank, scripts),
  );
}

/** As in `@click="save"`, `on:click={save}` and `onclick={form.save}`. An element passes only the event. */
export function handlerAt(source: Source, name: Span): (Span & { passes?: number }) | undefined {
  const { kind, text = "", start = 0, element, attribute = "" } = regionAt(source, name.start) ?? {};
  const isHandler = source.path.endsWith(".vue") ? /^(@|v-on:)/.test(attribute) : /^on/.test(attribute);
  const isWhole = /^\s*[\p{L}\p{N}_$.]+\s*$/u.test(text) && start + text.trimEnd().length === name.end;
  if (kind !== "expression" || !isHandler || !isWhole || !element) return undefined;
  const getsEvent = attribute.startsWith("on:") || !isComponentTag(element.name);
  return { start: name.end - text.trim().length, end: name.end, passes: getsEvent ? 1 : undefined };
}
