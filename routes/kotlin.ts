import { defineRoute, samePlace } from "../core/api/index.ts";

const ONE_FILE =
  "kotlin-language-server checks a file only when its own text changes, so run the build for errors across files";

/**
 * kotlin-language-server lists the references of the declaration around the place that it is asked about, and leaves out
 * that declaration and its imports. So each spelling counts by where it leads.
 */
export default defineRoute({
  configure: () => ({ caveats: { "kotlin-language-server": { "textDocument/diagnostic": ONE_FILE } } }),
  screen({ symbol, uses, rule }, ctx) {
    const { at, declaration, name } = symbol;
    if (declaration && samePlace(at, declaration)) return rule(at, { is: "use" });
    for (const use of uses) if (ctx.symbols.nameAt(use) !== name) rule(use, { is: "other" });
  },
  link({ declarations, open, rule }) {
    for (const spelling of open)
      if (spelling.definitions.some((found) => declarations.some((one) => samePlace(one, found))))
        rule(spelling, { is: "use" });
  },
});
