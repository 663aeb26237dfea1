import { Source, spliced } from "../../core/api/index.ts";
import { regionsOf } from "./markup.ts";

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
