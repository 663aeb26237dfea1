import type { Node } from "web-tree-sitter";
import { nodesAround } from "../shared/file-facts.ts";

const NAMESPACES: Record<string, string> = {
  function_item: "value",
  function_signature_item: "value",
  const_item: "value",
  static_item: "value",
  struct_item: "type",
  union_item: "type",
  enum_item: "type",
  trait_item: "type",
  type_item: "type",
  associated_type: "type",
  mod_item: "type",
  enum_variant: "variant",
  field_declaration: "field",
  macro_definition: "macro",
  let_declaration: "local",
  parameter: "local",
};

/** What the syntax says of one spelling. */
export interface RustToken {
  /** Where it stands, if that is not in ordinary code. */
  inside: "macro body" | "macro pattern" | "macro call" | "attribute" | undefined;
  /** The `cfg` conditions of all that is around it in its file, and those of inline modules alone. */
  conditions: string[];
  moduleConditions: string[];
  /** The inline modules around it, and the types, `impl` blocks and blocks. */
  modules: string;
  owners: string;
  /** It stands for a field and a variable at once. */
  isShorthand: boolean;
  /** The function around it, or nothing. */
  functionText: string;
  /** Set if it is the name of a declaration. */
  declares?: {
    namespace: string;
    isVisible: boolean;
    isForeign: boolean;
    attributes: string[];
    outerAttributes: string[];
  };
}

export function rustToken(token: Node): RustToken {
  const around = nodesAround(token);
  const item = token.parent?.type === "mut_pattern" ? token.parent.parent : token.parent;
  const namespace = item && NAMESPACES[item.type];
  const isName = item?.childForFieldName(namespace === "local" ? "pattern" : "name")?.endIndex === token.endIndex;
  const outer = around.slice(isName && namespace ? 1 : 0);
  const modules = outer.filter(({ type }) => type === "mod_item");
  const owners = outer.filter(({ type }) => /^(impl|trait|struct|union|enum)_item$|^enum_variant$/.test(type));
  const body = outer.find(({ type }) => type === "block" || type === "parameters");
  const label = (node: Node) => ["trait", "type", "name"].map((field) => node.childForFieldName(field)?.text).join(" ");
  return {
    inside: contextOf(around),
    conditions: around.flatMap(conditionsOf),
    moduleConditions: modules.flatMap(conditionsOf),
    modules: modules.map(label).join(),
    owners: [...owners.map(label), ...(body ? [body.startIndex] : [])].join(),
    isShorthand: token.type === "shorthand_field_identifier" || token.parent?.type === "shorthand_field_initializer",
    functionText: around.findLast(({ type }) => type === "function_item")?.text ?? "",
    declares:
      item && namespace && isName
        ? {
            namespace,
            isVisible: !body && (owners.length > 0 || item.firstChild?.type === "visibility_modifier"),
            isForeign: item.parent?.parent?.type === "foreign_mod_item",
            attributes: attributesOf(item),
            outerAttributes: body ? [] : owners.flatMap(attributesOf),
          }
        : undefined,
  };
}

function contextOf(around: Node[]): RustToken["inside"] {
  const has = (wanted: string) => around.some(({ type }) => type === wanted);
  if (has("token_tree_pattern")) return "macro pattern";
  if (has("macro_rule")) return "macro body";
  if (has("attribute")) return "attribute";
  return has("token_tree") ? "macro call" : undefined;
}

/** The text between the brackets of each attribute before a node. */
export function attributesOf(node: Node): string[] {
  const found: string[] = [];
  for (
    let above = node.previousNamedSibling;
    above && /^attribute_item|comment/.test(above.type);
    above = above.previousNamedSibling
  )
    if (above.type === "attribute_item") found.push(above.firstNamedChild?.text ?? "");
  // A match arm or a field's value holds its attributes, where an item follows them.
  for (
    let own = node.firstNamedChild;
    own?.type === "attribute_item" && /arm|initializer$/.test(node.type);
    own = own.nextNamedSibling
  )
    found.push(own.firstNamedChild?.text ?? "");
  return found;
}

function conditionsOf(node: Node): string[] {
  return attributesOf(node).flatMap((attribute) => /^cfg\((.*)\)$/s.exec(attribute)?.[1] ?? []);
}
