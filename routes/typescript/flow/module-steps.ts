import type { Node } from "web-tree-sitter";
import { childrenOf, field, stringOf } from "../links/nodes.ts";
import { type Key, literalKey, MODULE, OWN_EXPORTS, type Slot, type StepList, UNTRACKED } from "./steps.ts";

const NAMES = ["identifier", "type_identifier", "shorthand_property_identifier_pattern"];

/** The steps of an `import` statement, or of an `export` that names a module. */
export function readImport(statement: Node, list: StepList): void {
  const [required] = statement.descendantsOfType("import_require_clause");
  const specifier = stringOf(field(required ?? statement, "source"));
  const module = list.into((to) => ({ is: "import", specifier, to }));
  const memberOf = (name: Node) =>
    name.text === "default"
      ? list.into((to) => ({ is: "import", specifier, to, asDefault: true }))
      : list.read(module, wordKey(name));
  const bind = (name: Node | null | undefined, from: Slot) => {
    const to = name ? list.variable(name) : undefined;
    if (to !== undefined) list.copy(from, to);
  };
  const parts = statement.descendantsOfType([
    ...["import_clause", "import_specifier", "namespace_import", "import_require_clause"],
    ...["export_clause", "export_specifier", "namespace_export"],
  ]);
  if (parts.length === 0 && statement.type === "export_statement")
    list.add({ is: "inherit", child: OWN_EXPORTS, parent: module });
  for (const part of parts) {
    const [first] = childrenOf(part);
    if (!part || !first || part.type === "export_clause") continue;
    const alias = field(part, "alias") ?? first;
    if (part.type === "import_specifier") bind(alias, memberOf(first));
    else if (part.type.includes("export")) {
      const from = part.type === "export_specifier" ? memberOf(first) : module;
      list.add({ is: "write", object: OWN_EXPORTS, key: wordKey(alias), from });
    } else if (part.type !== "import_clause") bind(first, module);
    else if (first.type === "identifier")
      bind(
        first,
        list.into((to) => ({ is: "import", specifier, to, asDefault: true })),
      );
  }
}

export function readExport(statement: Node, list: StepList, evaluate: (node: Node | undefined) => Slot): void {
  const write = (key: Key, from: Slot) => list.add({ is: "write", object: OWN_EXPORTS, key, from });
  const declaration = field(statement, "declaration");
  const has = (token: string) => statement.children.some((child) => child?.type === token);
  const [first] = childrenOf(statement);
  if (first?.type === "export_clause") {
    for (const one of childrenOf(first))
      write(wordKey(field(one, "alias") ?? field(one, "name") ?? one), evaluate(field(one, "name")));
    return;
  }
  const from = evaluate(declaration ?? field(statement, "value") ?? first);
  if (has("=")) list.add({ is: "write", object: MODULE, key: { name: "exports" }, from });
  else if (has("default")) write({ name: "default" }, from);
  else
    for (const one of [declaration, ...childrenOf(declaration).filter(({ type }) => type === "variable_declarator")])
      for (const name of field(one, "name")?.descendantsOfType(NAMES) ?? [])
        if (name) write(wordKey(name), list.variable(name) ?? UNTRACKED);
}

function wordKey(word: Node): Key {
  return literalKey(word) ?? { name: word.text, offset: word.startIndex };
}
