import type { Node } from "web-tree-sitter";
import type { Import } from "../../shared/modules/model.ts";
import { spanOf } from "../../shared/modules/text.ts";

export const IMPORT_STATEMENT = /^(future_)?import(_from)?_statement$/;

/** The names that one statement imports. */
export function importsIn(file: string, node: Node): Import[] {
  const from = node.childForFieldName("module_name") ?? (node.type.startsWith("future") ? node.child(1) : null);
  const compact = (name: Node) => name.text.replace(/[\s\\]/g, "");
  const common = { file, statement: spanOf(node), isType: false, isLazy: false };
  const star = node.namedChildren.find(({ type }) => type === "wildcard_import");
  const source = from && { ...common, form: "from", specifier: compact(from), specifierAt: spanOf(from) };
  if (source && star) return [{ ...source, ...spanOf(star), kind: "star", name: "", local: "" }];
  return node.childrenForFieldName("name").map((entry): Import => {
    const written = entry.childForFieldName("name") ?? entry;
    const [name, alias] = [compact(written), entry.childForFieldName("alias")?.text];
    // `import a as a` says that the name is passed on.
    const exported = alias === name ? name : undefined;
    if (source) return { ...source, ...spanOf(entry), kind: "name", name, local: alias ?? name, exported };
    const [top = ""] = name.split(".");
    const binds = !alias && top !== name ? top : undefined;
    const own = { form: "import", specifier: name, specifierAt: spanOf(written), name: "", local: alias ?? top };
    return { ...common, ...spanOf(entry), ...own, kind: "module", binds, exported };
  });
}
