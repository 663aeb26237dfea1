import path from "node:path";
import type { Node } from "web-tree-sitter";
import type { Context } from "../../core/api/index.ts";
import { parseScripts } from "./code.ts";
import { COMPONENT } from "./markup.ts";
import { pascalCase } from "./names.ts";

/** Whether a specifier leads to a component. One that is not relative is judged by its ending, since aliases vary. */
export function leadsTo(importer: string, specifier: string, component: string): boolean {
  const isRelative = specifier.startsWith(".");
  const named = isRelative
    ? path.resolve(path.dirname(importer), specifier)
    : path.sep + path.normalize(specifier.replace(/^[@~$#][^/]*\//, ""));
  return [component, component.replace(/\.vue$/, "")].some((one) => (isRelative ? one === named : one.endsWith(named)));
}

/** The specifiers that a file takes its components from, by the components' names in PascalCase. */
export function importedComponents(ctx: Context, file: string): Promise<Map<string, string>> {
  const read = (root: Node) =>
    new Map(
      root.descendantsOfType(["import_clause", "variable_declarator"]).flatMap((node) => {
        const literal =
          node.type === "import_clause"
            ? node.parent?.childForFieldName("source")
            : node.descendantsOfType("import")[0]?.nextSibling?.firstNamedChild;
        const names =
          node.type === "import_clause" ? node.descendantsOfType("identifier") : node.namedChildren.slice(0, 1);
        return literal ? names.map(({ text }) => [pascalCase(text), literal.text.slice(1, -1)] as const) : [];
      }),
    );
  return COMPONENT.test(file) ? parseScripts(ctx, file, read) : ctx.syntax.parse(file, read);
}
