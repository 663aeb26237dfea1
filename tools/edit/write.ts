import type { TextEdit } from "vscode-languageserver-protocol";
import { type CodeSymbol, type Context, isCallable, isType, type Proposal, type Source } from "../../core/api/index.ts";
import { extentsOf } from "./extents.ts";
import { indented } from "./indentation.ts";
import { replacedPart, replacement } from "./replacement.ts";
import { blankLines, type Extent, editOf, indentAt, lineStart, startsLine } from "./spans.ts";

/** Puts a text in place of a symbol's declaration, or beside it. */
export async function writeProposal(
  ctx: Context,
  symbol: CodeSymbol,
  action: "replace" | "before" | "after",
  given: string,
): Promise<Proposal> {
  const { own, group } = await extentsOf(ctx, symbol);
  const source = ctx.source(own.path);
  const text = await indented(ctx, source, given, indentAt(source, own.head));
  const [first = own, last = own] = [group[0], group.at(-1)];
  const whole = { ...first, end: last.end, lineEnd: last.lineEnd, hasNext: last.hasNext };
  const edits =
    action === "replace"
      ? [replacement(ctx, source, symbol.name, replacedPart(source, symbol.name, own, group, text) ?? whole, text)]
      : insertion(source, whole, action, text, isCallable(symbol) || isType(symbol));
  const verb = action === "replace" ? action : `insert ${action}`;
  return {
    title: `${verb} ${symbol.name}`,
    heading: `${verb} ${ctx.rows.describe(symbol)}`,
    edits: { [own.path]: edits },
    symbols: [symbol.name],
  };
}

function insertion(
  source: Source,
  anchor: Extent,
  side: "before" | "after",
  text: string,
  isBlock: boolean,
): TextEdit[] {
  const { start, end, lineEnd, isListItem } = anchor;
  const insert = (offset: number, newText: string) => editOf(source, { start: offset, end: offset }, newText);
  const item = isListItem ? text.replace(/,$/, "") : text;
  if (lineEnd === undefined || !startsLine(source, start)) {
    const joint = isListItem
      ? ", "
      : /[;}]$/.test(side === "before" ? item : source.text.slice(start, end))
        ? " "
        : "; ";
    return [side === "before" ? insert(start, item + joint) : insert(end, joint + item)];
  }
  const [above, below] = [blankLines(source, start, -1), blankLines(source, lineEnd, 1)];
  const gaps = [anchor.hasPrevious ? above : [], anchor.hasNext ? below : []].flat();
  const spansLines = source.text.slice(anchor.decorators, end).includes("\n");
  const isLong = text.includes("\n") && !isListItem;
  // Short declarations stand in groups, whose outer gaps say nothing of the gaps within.
  const gap =
    spansLines || isLong
      ? Math.max(...(isBlock || spansLines ? gaps : []), 0) || (isListItem ? 0 : anchor.blockGap)
      : Math.min(...(gaps.length > (isBlock ? 0 : 1) ? gaps : [Number(isBlock && !isListItem) * anchor.blockGap]));
  const padding = (existing: number, hasNeighbour: boolean) =>
    "\n".repeat(isLong && hasNeighbour ? Math.max(0, gap - existing) : 0);
  const [indent, breaks] = [indentAt(source, start), "\n".repeat(gap + 1)];
  if (side === "before")
    return [
      insert(
        lineStart(source, start),
        `${padding(above, anchor.hasPrevious)}${indent}${item}${isListItem ? "," : ""}${breaks}`,
      ),
    ];
  const hasComma = /^\s*,/.test(source.text.slice(end, lineEnd));
  const added = `${breaks}${indent}${item}${isListItem && hasComma ? "," : ""}${padding(below, anchor.hasNext)}`;
  return [...(isListItem && !hasComma ? [insert(end, ",")] : []), insert(lineEnd, added)];
}
