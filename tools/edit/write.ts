import type { TextEdit } from "vscode-languageserver-protocol";
import type { CodeSymbol, Context, Proposal, Source } from "../../core/api/index.ts";
import { isCallable, isType } from "../../core/api/index.ts";
import { afterComments } from "./comments.ts";
import { extentsOf } from "./extents.ts";
import { indented } from "./indentation.ts";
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
      ? [replacement(ctx, source, symbol.name, partOf(source, symbol.name, own, group, text) ?? whole, text)]
      : insertion(source, whole, action, text, isCallable(symbol) || isType(symbol));
  const verb = action === "replace" ? action : `insert ${action}`;
  return {
    title: `${verb} ${symbol.name}`,
    heading: `${verb} ${ctx.rows.describe(symbol)}`,
    edits: { [own.path]: edits },
    symbols: [symbol.name],
  };
}

/** The overload that the text starts like, or else the implementation. Nothing if the text has overloads of its own. */
function partOf(source: Source, name: string, own: Extent, group: Extent[], text: string): Extent | undefined {
  if (group.length === 1) return own;
  const firstLine = (code: string) => code.split(/\r?\n/, 1)[0]?.trim();
  const opening = ({ head }: Extent) => source.text.slice(head, source.text.indexOf(name, head) + name.length);
  const declares = (line: string) =>
    group.some((one) => line.startsWith(`${indentAt(source, one.head)}${opening(one)}`)) && !line.includes(`${name}_`);
  const isUnbroken = group.every(
    (one, index) => !source.text.slice(group[index - 1]?.lineEnd ?? one.start, one.start).trim(),
  );
  if (isUnbroken && `${indentAt(source, own.head)}${text}`.split("\n").filter(declares).length > 1) return undefined;
  const alike = group.filter((one) => firstLine(source.text.slice(one.decorators, one.end)) === firstLine(text));
  return alike.find((one) => one.head === own.head) ?? alike[0] ?? group.find((one) => !one.isOverload) ?? own;
}

/** The comments, decorators and `export` of the declaration stay, unless the text brings its own. */
function replacement(ctx: Context, source: Source, name: string, extent: Extent, text: string): TextEdit {
  const { start, decorators, head, afterExport, own, value, end, declarator } = extent;
  const old = (from: number, to: number) => source.text.slice(from, to);
  const code = afterComments(ctx, source.path, text);
  if (declarator) {
    // The keywords or the type before the name are the whole statement's, and stay.
    const [keywords = ""] = /^(\w+\s+)*(?=[^\s=])/.exec(code) ?? [];
    return editOf(source, declarator, code.slice(keywords.length).replace(/;$/, ""));
  }
  const comments = text.slice(0, text.length - code.length);
  const isDecorated = /^(@|#?\[)/.test(code);
  if (decorators < head && !isDecorated)
    ctx.note(`The decorators of ${name} stay, since the text has none. A patch can remove them.`);
  const declaration = withoutDecorators(code);
  const firstWord = (part: string) => ctx.search.words(source.path).inText(part)[0];
  let keptTo = afterExport;
  if (firstWord(declaration) === firstWord(old(head, end))) keptTo = head;
  else if (value !== undefined && /^(async\b|function\b|\()/.test(declaration)) keptTo = value;
  else if (firstWord(declaration) === name && own > afterExport) keptTo = own;
  const parts = [
    comments || old(start, decorators),
    isDecorated ? code.slice(0, code.length - declaration.length) : old(decorators, head),
    old(head, keptTo),
    extent.isListItem ? declaration.replace(/,$/, "") : declaration,
    keptTo === value && source.text[end - 1] === ";" && !declaration.endsWith(";") ? ";" : "",
  ];
  return editOf(source, extent, parts.join(""));
}

/** Decorators' arguments may span lines, so this counts brackets. */
function withoutDecorators(code: string): string {
  const [opener] = /^(@[\w.]+|#(?=\[)|(?=\[))/.exec(code) ?? [];
  if (opener === undefined) return code;
  let [at, depth] = [opener.length, 0];
  for (; at < code.length && (depth > 0 || /[([]/.test(code[at] ?? "")); at++)
    depth += Number(/[([]/.test(code[at] ?? "")) - Number(/[)\]]/.test(code[at] ?? ""));
  return withoutDecorators(code.slice(at).trimStart());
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
