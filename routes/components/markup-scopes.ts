import type { Source } from "../../core/api/index.ts";
import { regionsOf } from "./markup.ts";
import type { ComponentSite } from "./site.ts";

/** The parameters and variables of the functions in an expression. */
const IN_FUNCTION = /\([^()]*\)(?=\s*(:[^=]*)?=>)|[\w$]+(?=\s*=>)|\b(function|catch)\b[^{]*|\b(const|let|var)\s[^=]*/g;
/** What `each`, `await`, `snippet` and `const` declare. */
const IN_SVELTE_BLOCK =
  /(?<=^\s*#each\b[\s\S]*?)(\sas\s|,)[\s\S]*|(?<=^\s*[#:][\s\S]*?)\b(then|catch)\s[\s\S]*|^\s*#snippet[\s\S]*|^\s*@const[\s\S]*?[^=]=(?![=>])/;

/** Whether a loop, a slot or a function in the markup may declare the name for a site. Then only a server can tell. */
export function isDeclaredInMarkup(source: Source, site: ComponentSite, name: string): boolean {
  const offset = source.offsetAt(site);
  const before = regionsOf(source).filter(({ start }) => start <= offset + 1);
  const around = before.findLast(({ kind, end }) => kind === "expression" && offset < end);
  const bySvelte = () =>
    before.map(({ kind, text, attribute }) => {
      if (kind === "attribute") return text.startsWith("let:") ? text : "";
      return kind !== "expression"
        ? ""
        : attribute?.startsWith("let:")
          ? text
          : (IN_SVELTE_BLOCK.exec(text)?.[0] ?? "");
    });
  const declarations = [
    ...(around?.text.match(IN_FUNCTION) ?? []),
    ...(site.path.endsWith(".vue") ? byVue(site) : bySvelte()),
  ];
  return declarations.some((code) => code.split(/[^\p{L}\p{N}_$]+/u).includes(name));
}

function* byVue(site: ComponentSite): Generator<string> {
  for (let { element } = site; element; element = element.parent) {
    for (const [attribute, value] of element.attributes) {
      if (attribute === "v-for") yield value.split(/\s(?:in|of)\s/)[0] ?? "";
      if (/^(#|v-slot|slot-scope)/.test(attribute)) yield value;
    }
  }
}
