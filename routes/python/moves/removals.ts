import type { Node } from "web-tree-sitter";

/** A new text for a span of a syntax tree. */
export interface NodeEdit {
  start: number;
  end: number;
  newText: string;
}

/** Takes names out of an import list in which at least one stays, each with one comma, and leaves its comments. */
export function removals(nodes: Node[]): NodeEdit[] {
  const isRemoved = (node: Node) => nodes.some((other) => other.equals(node));
  const spans = nodes.flatMap((node): [number, number][] => {
    const comma = node.nextSibling?.type === "," ? node.nextSibling : undefined;
    const next = comma?.nextSibling;
    if (next?.isNamed && next.type !== "comment" && next.startPosition.row === node.endPosition.row)
      return [[node.startIndex, next.startIndex]];
    const previous = node.previousSibling;
    // What follows on the line must not end up in a comment on the line before.
    const endsLine = (comma ?? node).nextSibling?.startPosition.row !== node.endPosition.row;
    const start = previous && (previous.type !== "comment" || endsLine) ? previous.endIndex : node.startIndex;
    if (comma) return [[start, comma.endIndex]];
    const lastKept = node.parent?.childrenForFieldName("name").findLast((name) => !isRemoved(name))?.nextSibling;
    const sameLine = lastKept?.endPosition.row === node.startPosition.row;
    if (lastKept?.type !== ",") return [[start, node.endIndex]];
    return sameLine
      ? [[lastKept.startIndex, node.endIndex]]
      : [
          [lastKept.startIndex, lastKept.endIndex],
          [start, node.endIndex],
        ];
  });
  const merged: NodeEdit[] = [];
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end, newText: "" });
  }
  return merged;
}
