import type { Node } from "web-tree-sitter";
import type { PathText } from "./scene.ts";

/** The content of a string, or of a template with nothing to fill in. */
export function fixedText(node: Node | null | undefined): PathText | undefined {
  const isFixed = node?.type === "string" || (node?.type === "template_string" && !node.text.includes("${"));
  return node && isFixed ? { start: node.startIndex + 1, text: node.text.slice(1, -1) } : undefined;
}

/** The fixed beginning and end of a template or a sum of strings. */
export function openText(node: Node): { head: PathText; tail: string } | undefined {
  if (node.type === "template_string") {
    const holes = node.namedChildren.filter(({ type }) => type === "template_substitution");
    const [from, to] = [holes[0]?.startIndex ?? 0, holes.at(-1)?.endIndex ?? 0].map((index) => index - node.startIndex);
    return { head: { start: node.startIndex + 1, text: node.text.slice(1, from) }, tail: node.text.slice(to, -1) };
  }
  let first: Node | null = node;
  while (first?.type === "binary_expression") first = first.childForFieldName("left");
  const head = fixedText(first);
  return head && { head, tail: fixedText(node.childForFieldName("right"))?.text ?? "" };
}

export function argumentsOf(call: Node): Node[] {
  return call.childForFieldName("arguments")?.namedChildren.filter(({ type }) => type !== "comment") ?? [];
}

/** What a call calls, or what `new` makes. */
export function calleeOf(call: Node | null | undefined): string {
  return (call?.childForFieldName("function") ?? call?.childForFieldName("constructor"))?.text.replace(/\s/g, "") ?? "";
}

/** The call that has the node as an argument. */
export function callAround(node: Node): Node | undefined {
  return (node.parent?.type === "arguments" && node.parent.parent) || undefined;
}
