import type { Node } from "web-tree-sitter";
import { groupBy } from "../../core/api/index.ts";

const MAX_SYNTAX_ERRORS = 20;

/** Where the parser gave up or had to make something up, one place for each line. */
export function syntaxErrorsOf(root: Node): { from: number; to: number; message: string }[] {
  const found: Node[] = [];
  const pending = [root];
  for (let node = pending.pop(); node && found.length < MAX_SYNTAX_ERRORS; node = pending.pop()) {
    const inner = node.children.filter((child) => child.hasError);
    if (node.hasError && inner.length === 0) found.push(node);
    pending.push(...inner.reverse());
  }
  return [...groupBy(found, (node) => node.startPosition.row).values()].flatMap(([node]) => {
    if (!node) return [];
    const near = node.text.trim().split(/\r?\n/, 1)[0]?.slice(0, 40);
    const message = node.isMissing ? `Syntax error: missing \`${node.type}\`` : `Syntax error near \`${near}\``;
    return { from: node.startIndex, to: node.endIndex, message };
  });
}
