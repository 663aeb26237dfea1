import type { Node, Tree } from "web-tree-sitter";
import { remember } from "../../../core/api/index.ts";
import {
  above,
  decoratorsOf,
  definitionNamed,
  encloses,
  field,
  holder,
  nameOf,
  parameterAt,
  parametersOf,
  parentOf,
} from "./nodes.ts";

/** Python's scoping rules, from syntax alone. They hold in code that a server takes for unreachable too. */

const COMPREHENSION = /^(\w+_comprehension|generator_expression)$/;
const UNPACKING = /^(pattern_list|tuple_pattern|list_pattern|list_splat_pattern|tuple|list|parenthesized_expression)$/;

const identifiers = new WeakMap<Tree, Map<string, Node[]>>();

/** The identifiers that spell a name inside a node. */
export function spellingsIn(scope: Node, name: string): Node[] {
  const all = remember(
    remember(identifiers, scope.tree, () => new Map()),
    name,
    () => {
      const { rootNode } = scope.tree;
      const { text, startIndex } = rootNode;
      const found: Node[] = [];
      for (let at = text.indexOf(name); at >= 0 && name; at = text.indexOf(name, at + name.length)) {
        if (/\w/.test((text[at - 1] ?? "") + (text[at + name.length] ?? ""))) continue;
        const node = rootNode.descendantForIndex(startIndex + at, startIndex + at + 1);
        if (node?.type === "identifier" && node.text === name) found.push(node);
      }
      return found;
    },
  );
  return scope.type === "module" ? all : all.filter((node) => encloses(scope, node));
}

/** The module, class, function or comprehension whose variable the name is. */
export function scopeOf(name: Node): Node {
  const { text, tree } = name;
  const first = scopeAround(name);
  for (let scope = first; scope.type !== "module"; scope = scopeAround(scope)) {
    if (scope.type === "class_definition" && scope !== first) continue;
    const own = spellingsIn(scope, text).filter((one) => isVariable(one) && scopeAround(one).equals(scope));
    if (own.some(({ parent }) => parent?.type === "global_statement")) break;
    if (own.some(isBinding) && !own.some(({ parent }) => parent?.type === "nonlocal_statement")) return scope;
  }
  return tree.rootNode;
}

/** Every spelling of a scope's variable. */
export function variableIn(scope: Node, name: string): Node[] {
  return spellingsIn(scope, name).filter((one) => isVariable(one) && scopeOf(one).equals(scope));
}

export function bindingsIn(scope: Node, name: string): Node[] {
  return spellingsIn(scope, name).filter((one) => isBinding(one) && scopeOf(one).equals(scope));
}

/** The statements' names that give a variable its values. */
export function bindingsOf(variable: Node): Node[] {
  return bindingsIn(scopeOf(variable), variable.text);
}

/** The scope in which a node is evaluated. Defaults, annotations and decorators belong to the one outside. */
export function scopeAround(node: Node): Node {
  const callable = node.type === "identifier" ? parameterAt(node)?.callable : undefined;
  if (callable) return callable;
  const isWalrus = holder(node, "named_expression", "name") !== undefined;
  for (let inner = node, outer = parentOf(node); outer; inner = outer, outer = parentOf(outer)) {
    if (/^(function_definition|class_definition|lambda)$/.test(outer.type) && field(outer, "body")?.equals(inner))
      return outer;
    if (!COMPREHENSION.test(outer.type) || isWalrus) continue;
    const firstLoop = outer.namedChildren.find(({ type }) => type === "for_in_clause");
    if (!encloses(field(firstLoop, "right"), node)) return outer;
  }
  return node.tree.rootNode;
}

/** Whether the name is looked up in a scope, as one after a dot or before a keyword's `=` is not. */
export function isVariable(name: Node): boolean {
  const parent = parentOf(name);
  if (name.type !== "identifier" || holder(name, "attribute", "attribute") || keywordHolder(name)) return false;
  if (parent?.type === "member_type") return false;
  if (parent?.type !== "dotted_name") return true;
  return name.previousNamedSibling === null && (!importOf(name) || isBinding(name));
}

export function isBinding(name: Node): boolean {
  const parent = parentOf(name);
  if (!parent) return false;
  if (definitionNamed(name) || parameterAt(name) || holder(name, "named_expression", "name")) return true;
  if (parent.type === "aliased_import" || parent.type === "splat_pattern") return true;
  if (parent.type === "as_pattern") return name.previousSibling?.type === "as";
  if (parent.type !== "dotted_name") return isTarget(name);
  if (/^(case|keyword)_pattern$/.test(parent.parent?.type ?? "")) return parent.namedChildCount === 1;
  const isImported =
    /^import_/.test(parent.parent?.type ?? "") && !holder(parent, "import_from_statement", "module_name");
  return isImported && name.previousNamedSibling === null;
}

/** Whether a statement assigns to the name or attribute. */
export function isTarget(node: Node): boolean {
  const parent = parentOf(node);
  if (!parent) return false;
  if (UNPACKING.test(parent.type)) return isTarget(parent);
  if (parent.type === "as_pattern_target") return true;
  return /assignment$|^for_/.test(parent.type) && field(parent, "left")?.equals(node) === true;
}

export function importOf(name: Node): Node | undefined {
  const isInName = /^(dotted_name|aliased_import)$/.test(parentOf(name)?.type ?? "");
  return isInName ? above(name, "import_statement", "import_from_statement") : undefined;
}

/** The call, class pattern or class statement in which the name is a keyword. */
export function keywordHolder(name: Node): Node | undefined {
  if (parentOf(name)?.type === "keyword_pattern")
    return name.previousSibling ? undefined : above(name, "class_pattern");
  return holder(name, "keyword_argument", "name")?.parent?.parent ?? undefined;
}

/** The class whose body holds a function or a name. */
export function classAround(node: Node): Node | undefined {
  const scope = scopeAround(node);
  return scope.type === "class_definition" ? scope : undefined;
}

/** The class of a method's `self` or `cls`. */
export function classOfSelf(node: Node | undefined): Node | undefined {
  if (node?.type !== "identifier") return undefined;
  const method = scopeOf(node);
  const isFirst = parametersOf(method)[0]?.name.text === node.text;
  return isFirst && !decoratorsOf(method).some((one) => nameOf(one) === "staticmethod")
    ? classAround(method)
    : undefined;
}

/** The class whose member the name declares: in its body, or by assigning to an attribute of `self`. */
export function classDeclaring(name: Node): Node | undefined {
  const attribute = holder(name, "attribute", "attribute");
  if (attribute) return isTarget(attribute) ? classOfSelf(field(attribute, "object")) : undefined;
  return isBinding(name) ? classAround(name) : undefined;
}

/** The names that declare a member in one class, those in its body first. */
export function membersIn(type: Node, name: string): Node[] {
  const own = spellingsIn(type, name).filter((one) => classDeclaring(one)?.equals(type));
  return [...own.filter(isVariable), ...own.filter((one) => !isVariable(one))];
}

/** The names of the functions and classes around a definition, and its own. */
export function qualifiedNameOf(definition: Node): string {
  if (definition.type === "module") return "";
  return `${qualifiedNameOf(scopeAround(definition))}.${nameOf(definition) || definition.startIndex}`;
}
