/** Small questions about tree-sitter's JavaScript and TypeScript nodes. */
import type { Node } from "web-tree-sitter";

type Maybe = Node | null | undefined;

export const FUNCTIONS = [
  "function_declaration",
  "function_expression",
  "generator_function",
  "generator_function_declaration",
  "method_definition",
  "arrow_function",
];
export const CLASSES = ["class", "class_declaration", "abstract_class_declaration"];
/** These have the value of their first child. */
const WRAPPERS = [
  "parenthesized_expression",
  "as_expression",
  "satisfies_expression",
  "non_null_expression",
  "await_expression",
];
const WORD_CHARACTER = /[\p{L}\p{N}_$#]/u;

export function field(node: Maybe, name: string): Node | undefined {
  return node?.childForFieldName(name) ?? undefined;
}

export function isField(node: Node, name: string | undefined): boolean {
  return name !== undefined && field(node.parent, name)?.id === node.id;
}

export function closest(node: Node, types: string[]): Node | undefined {
  let above = node.parent;
  while (above && !types.includes(above.type)) above = above.parent;
  return above ?? undefined;
}

export function childrenOf(node: Maybe): Node[] {
  return (node?.namedChildren ?? []).filter((child): child is Node => child !== null && child.type !== "comment");
}

/** The expression inside any brackets, casts and `await`. */
export function unwrapped(node: Maybe): Node | undefined {
  return node && WRAPPERS.includes(node.type) ? unwrapped(childrenOf(node)[0]) : (node ?? undefined);
}

/** The expression with the brackets, casts and `await` around it. */
export function wrapped(node: Node): Node {
  return node.parent && WRAPPERS.includes(node.parent.type) ? wrapped(node.parent) : node;
}

/** The text of a string literal that interpolates nothing. */
export function stringOf(node: Maybe): string | undefined {
  const isPlain = node?.type === "template_string" && childrenOf(node).every(({ type }) => type === "string_fragment");
  return node && (node.type === "string" || isPlain) ? node.text.slice(1, -1) : undefined;
}

export interface CallSyntax {
  node: Node;
  /** The function's own name, and the expression before the dot. */
  name: string;
  receiver: Node | undefined;
  args: Node[];
}

export function callOf(node: Maybe): CallSyntax | undefined {
  if (node?.type !== "call_expression" && node?.type !== "new_expression") return undefined;
  const callee = unwrapped(field(node, "function") ?? field(node, "constructor"));
  const name = (field(callee, "property") ?? callee)?.text ?? "";
  return { node, name, receiver: field(callee, "object"), args: childrenOf(field(node, "arguments")) };
}

/** The call to which an expression is passed, and as which argument. */
export function passedTo(node: Node): (CallSyntax & { index: number }) | undefined {
  const outer = wrapped(node);
  const call = outer.parent?.type === "arguments" ? callOf(outer.parent.parent) : undefined;
  return call && { ...call, index: call.args.findIndex(({ id }) => id === outer.id) };
}

/** The targets of `a = b = value`, innermost first. */
export function assignedTo(value: Node): Node[] {
  const outer = wrapped(value);
  const { parent } = outer;
  const left = parent?.type === "assignment_expression" && isField(outer, "right") && field(parent, "left");
  return left ? [left, ...assignedTo(parent)] : [];
}

/** The offsets at which a text spells a name as a whole word. */
export function spellings(text: string, name: string): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(name); at >= 0 && name; at = text.indexOf(name, at + 1))
    if (!WORD_CHARACTER.test((text[at - 1] ?? "") + (text[at + name.length] ?? ""))) offsets.push(at);
  return offsets;
}
