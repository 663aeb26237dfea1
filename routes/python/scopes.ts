import type { Node } from "web-tree-sitter";

/** Names in these have rules of their own, or are not variables at all. */
const APART = /^(lambda|parameters|\w+_comprehension|generator_expression)$/;

/** In one module or one function a name is one variable, however many statements bind it. */
export function sameVariable(root: Node, first: number, second: number): boolean {
  const [one, other] = [first, second].map((offset) => root.descendantForIndex(offset, offset + 1));
  const scope = one && one.text === other?.text ? scopeOf(one) : undefined;
  return Boolean(scope && other && scopeOf(other)?.equals(scope));
}

function scopeOf(name: Node): Node | undefined {
  if (!isVariable(name)) return undefined;
  for (let inner = name, outer = name.parent; outer; inner = outer, outer = outer.parent) {
    if (APART.test(outer.type)) return undefined;
    if (outer.type === "module") return outer;
    const isBody = outer.childForFieldName("body")?.equals(inner);
    // A class body can read a global and then bind its name anew.
    if (isBody && outer.type.endsWith("_definition")) return outer.type === "class_definition" ? undefined : outer;
  }
  return undefined;
}

function isVariable(name: Node): boolean {
  const { parent } = name;
  const holds = (field: string) => parent?.childForFieldName(field)?.equals(name) === true;
  if (name.type !== "identifier" || !parent) return false;
  if (parent.type === "attribute") return holds("object");
  if (parent.type === "keyword_argument") return holds("value");
  if (parent.type !== "dotted_name") return parent.type !== "keyword_pattern";
  const statement = parent.parent;
  const isImported =
    statement?.type.startsWith("import_") && statement.childrenForFieldName("name").some((one) => one.equals(parent));
  return isImported === true && parent.firstNamedChild?.equals(name) === true;
}
