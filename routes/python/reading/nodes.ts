import type { Node, Tree } from "web-tree-sitter";
import { remember } from "../../../core/api/index.ts";

/** The parts of Python's syntax tree that the rules look at. */

export function field(node: Node | null | undefined, name: string): Node | undefined {
  return node?.childForFieldName(name) ?? undefined;
}

const parents = new WeakMap<Tree, Map<number, Node | null>>();

/** tree-sitter finds a parent by a search from the root, which a walk upwards would repeat at each step. */
export function parentOf(node: Node): Node | null {
  return remember(
    remember(parents, node.tree, () => new Map()),
    node.id,
    () => node.parent,
  );
}

/** The node's parent, if that is of the type and holds it in the field. */
export function holder(node: Node, type: string, name: string): Node | undefined {
  const parent = parentOf(node);
  return parent?.type === type && field(parent, name)?.equals(node) ? parent : undefined;
}

export function above(node: Node, ...types: string[]): Node | undefined {
  for (let outer = parentOf(node); outer; outer = parentOf(outer)) if (types.includes(outer.type)) return outer;
  return undefined;
}

export function encloses(outer: Node | undefined, inner: Node): boolean {
  return outer !== undefined && outer.startIndex <= inner.startIndex && inner.endIndex <= outer.endIndex;
}

export function childrenOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter(({ type }) => type !== "comment") ?? [];
}

/** The identifier that a name, a dotted name or a definition ends with. */
export function nameNode(node: Node | null | undefined): Node | undefined {
  if (!node || node.type === "identifier") return node ?? undefined;
  if (node.type === "dotted_name") return node.lastNamedChild ?? undefined;
  return field(node, node.type === "attribute" ? "attribute" : "name");
}

export function nameOf(node: Node | null | undefined): string {
  return nameNode(node)?.text ?? "";
}

/** The last name of what a call or a decorator calls. */
export function calleeName(call: Node | null | undefined): string {
  return nameOf(call?.type === "call" ? field(call, "function") : call);
}

/** All of `a.b` for its `b`, and any other name itself. */
export function expressionOf(name: Node): Node {
  return holder(name, "attribute", "attribute") ?? name;
}

export function receiverOf(expression: Node | undefined): Node | undefined {
  return expression?.type === "attribute" ? field(expression, "object") : undefined;
}

export function positionals(call: Node): Node[] {
  const list = field(call, "arguments");
  const all = list?.type === "argument_list" ? childrenOf(list) : [];
  return all.filter(({ type }) => type !== "keyword_argument" && type !== "dictionary_splat");
}

export function keywordValue(call: Node, name: string): Node | undefined {
  const list = childrenOf(field(call, "arguments") ?? field(call, "superclasses"));
  return field(
    list.find((one) => one.type === "keyword_argument" && nameOf(one) === name),
    "value",
  );
}

/** The call that is given the node, by position or as a keyword's value. */
export function callTaking(node: Node): Node | undefined {
  const list = (holder(node, "keyword_argument", "value") ?? node).parent;
  return list?.type === "argument_list" && list.parent?.type === "call" ? list.parent : undefined;
}

/** The function or class that the name is the name of. */
export function definitionNamed(name: Node): Node | undefined {
  return holder(name, "function_definition", "name") ?? holder(name, "class_definition", "name");
}

/** The expressions after each `@`. */
export function decoratorsOf(definition: Node | undefined): Node[] {
  const decorated = definition?.parent?.type === "decorated_definition" ? definition.parent : undefined;
  return childrenOf(decorated).flatMap((one) => (one.type === "decorator" ? (one.firstNamedChild ?? []) : []));
}

export function basesOf(type: Node): Node[] {
  const bases = childrenOf(field(type, "superclasses")).filter((base) => base.type !== "keyword_argument");
  return bases.map((base) => (base.type === "subscript" ? (field(base, "value") ?? base) : base));
}

export interface ParameterNode {
  name: Node;
  /** `keywords` is `**kwargs`, and `rest` is `*args`. */
  kind: "positional" | "named" | "rest" | "keywords";
  type: Node | undefined;
  value: Node | undefined;
}

export function parametersOf(callable: Node | undefined): ParameterNode[] {
  const all = childrenOf(field(callable, "parameters"));
  const slash = all.findIndex(({ type }) => type === "positional_separator");
  return all.flatMap((node, index): ParameterNode | [] => {
    const inner = node.type === "typed_parameter" ? (node.firstNamedChild ?? node) : node;
    const name = inner.type.endsWith("splat_pattern") ? inner.firstNamedChild : nameNode(inner);
    const plain = index < slash ? "positional" : "named";
    const kind =
      inner.type === "dictionary_splat_pattern" ? "keywords" : inner.type === "list_splat_pattern" ? "rest" : plain;
    return name ? { name, kind, type: field(node, "type"), value: field(node, "value") } : [];
  });
}

/** The parameter that the name declares, and its function or lambda. */
export function parameterAt(name: Node): (ParameterNode & { callable: Node }) | undefined {
  if (!/parameter|splat_pattern/.test(parentOf(name)?.type ?? "")) return undefined;
  const callable = above(name, "parameters", "lambda_parameters")?.parent;
  const parameter = callable && parametersOf(callable).find((one) => one.name.equals(name));
  return parameter ? { ...parameter, callable } : undefined;
}

/** What a function returns or yields, without the functions inside it. */
export function resultsOf(callable: Node): Node[] {
  const own = callable
    .descendantsOfType(["return_statement", "yield"])
    .filter((node) => above(node, "function_definition", "lambda")?.equals(callable));
  return own.flatMap((node) => node.firstNamedChild ?? []);
}

/** The text between a string's quotes. Nothing for any other node. */
export function stringText(node: Node | null | undefined): string | undefined {
  if (node?.type !== "string") return undefined;
  return node.text.slice(node.firstChild?.text.length, node.text.length - (node.lastChild?.text.length ?? 0));
}

export function isDocstring(string: Node): boolean {
  return string.parent?.type === "expression_statement" && string.parent.childCount === 1;
}

/** The outermost list, tuple or set of which the node is an item, or else the node. */
export function collectionAround(node: Node): Node {
  const { parent } = node;
  const isCollection = parent && /^(list|tuple|set|expression_list|parenthesized_expression)$/.test(parent.type);
  return isCollection ? collectionAround(parent) : node;
}

/** The name to which the node is assigned. */
export function assignedName(value: Node): Node | undefined {
  return nameNode(
    field(holder(value, "assignment", "right") ?? holder(value, "augmented_assignment", "right"), "left"),
  );
}

/** The assignment that binds the name, or sets the attribute. */
export function assignmentOf(name: Node): Node | undefined {
  return holder(expressionOf(name), "assignment", "left");
}

/** For a key in `d[key]`, `d.get(key)` or `key in d`, the `d`. */
export function mappingOf(key: Node): Node | undefined {
  const { parent } = key;
  if (parent?.type === "subscript") return field(holder(key, "subscript", "subscript"), "value");
  if (parent?.type === "comparison_operator")
    return /^(not )?in$/.test(key.nextSibling?.type ?? "") ? (key.nextNamedSibling ?? undefined) : undefined;
  const call = callTaking(key);
  const isLookup = call && /^(get|pop|setdefault)$/.test(calleeName(call)) && positionals(call)[0]?.equals(key);
  return isLookup ? receiverOf(field(call, "function")) : undefined;
}
