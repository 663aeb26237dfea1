import type { Span } from "../../core/api/index.ts";
import { type Code, holds, type Mark } from "./code.ts";

/** Parameters or arguments as they are written. */
export interface List extends Span {
  items: Item[];
  /** It has no brackets of its own, as in `x => x`, `new Cart` and `sum(x for x in xs)`. */
  isBare: boolean;
  /** What follows the last item and its comment, before the closing bracket. */
  closing: string;
  hasTrailingComma: boolean;
}

export interface Item extends Span {
  /** The white space after the comma or bracket before it. */
  gap: string;
  /** Its comments: before it, before its comma, and on the rest of its line. */
  leading: string;
  following: string;
  trailing: string;
  /** What a capture marks in the item, and not in a list within it. */
  mark(capture: string): Mark | undefined;
}

/** One item of a new list. */
export interface Entry {
  text: string;
  from?: Item;
}

/** Splits a list at its commas, since not every grammar has one node for each item. */
export function readList(code: Code, span: Span, isBare = false): List {
  const { start, end } = span;
  const inner = isBare ? span : { start: start + 1, end: end - 1 };
  const nested = [...code.inside("parameters", inner), ...code.inside("arguments", inner)].filter(
    (list) => list.start !== start || list.end !== end,
  );
  const own = (capture: string, within: Span) =>
    code
      .inside(capture, within)
      .filter((mark) => !nested.some((list) => holds(list, mark)))
      .sort((a, b) => a.start - b.start);
  const text = code.textOf(inner);
  const masked = code
    .inside("comment", inner)
    .reduce((kept, comment) => blanked(kept, comment.start - inner.start, comment.end - inner.start), text)
    .replace(/\\(?=\r?\n)/g, " ");
  const commas = (isBare ? [] : own("comma", inner)).map((comma) => comma.start - inner.start);
  const list: List = { start, end, items: [], isBare, closing: "", hasTrailingComma: false };
  /** Gives the last item the comment on the rest of its line, and returns what is left. */
  const afterItem = (between: string, isLast: boolean) => {
    const previous = list.items.at(-1);
    const [rest = ""] = /^[^\r\n]*/.exec(between) ?? [];
    if (!previous || !/[^\s\\]/.test(rest) || (rest === between && !isLast)) return between;
    previous.trailing = rest.trimEnd();
    return between.slice(previous.trailing.length);
  };
  for (const [index, to] of [...commas, text.length].entries()) {
    const from = (commas[index - 1] ?? -1) + 1;
    const part = masked.slice(from, to);
    if (!part.trim()) {
      list.hasTrailingComma = index > 0;
      list.closing = afterItem(text.slice(from, to), true);
      break;
    }
    const [first, last] = [to - part.trimStart().length, from + part.trimEnd().length];
    const [before, after] = [afterItem(text.slice(from, first), false), text.slice(last, to)];
    const [gap = ""] = /^[\s\\]*/.exec(before) ?? [];
    const place = { start: inner.start + first, end: inner.start + last };
    const endsHere = to === text.length && /[\r\n]|^\s*$/.test(after);
    const following = endsHere ? "" : to === text.length ? after.trimEnd() : after;
    const mark = (capture: string) => own(capture, place)[0];
    list.items.push({ ...place, gap, leading: before.slice(gap.length), following, trailing: "", mark });
    if (to === text.length) list.closing = endsHere ? afterItem(after, true) : after.slice(following.length);
  }
  return list;
}

function blanked(text: string, start: number, end: number): string {
  return text.slice(0, start) + " ".repeat(end - start) + text.slice(end);
}

/** The list with other items. Comments go with their item, and line breaks stay where they are. */
export function writeList(code: Code, list: List, entries: Entry[]): string {
  const [open, close] = bracketsOf(code, list);
  if (entries.length === 0) return `${open}${list.closing.trim() ? list.closing : ""}${close}`;
  const gaps = gapsFor(list, entries);
  const lineStart = (item: Span) => `\n${/^\s*/.exec(code.source.line(code.placeOf(item).line))?.[0]}`;
  let [text, needsBreak] = [open, ""];
  const space = (gap: string) => (needsBreak && !hasBreak(gap) ? needsBreak : gap);
  for (const [index, { text: own, from }] of entries.entries()) {
    const isLast = index === entries.length - 1;
    const following = isLast && !from?.following.trim() ? "" : (from?.following ?? "");
    const comma = !isLast || list.hasTrailingComma ? "," : "";
    text += `${space(gaps[index] ?? " ")}${from?.leading ?? ""}${own}${following}${comma}${from?.trailing ?? ""}`;
    needsBreak = from?.trailing ? lineStart(isLast ? list : from) : "";
  }
  return `${text}${list.closing.trim() && !hasBreak(list.closing) ? list.closing : space(list.closing)}${close}`;
}

export function bracketsOf({ source: { text } }: Code, { isBare, start, end }: List): [string, string] {
  return isBare ? ["(", ")"] : [text.charAt(start), text.charAt(end - 1)];
}

/** The white space before each entry. */
function gapsFor({ items }: List, entries: Entry[]): string[] {
  const inline = items.slice(1).find(({ gap }) => !hasBreak(gap))?.gap;
  const usual = inline ?? items.findLast(({ gap }) => hasBreak(gap))?.gap ?? " ";
  const gaps: string[] = [];
  let freed: string | undefined;
  for (const item of items) {
    const startsLine = hasBreak(item.gap);
    if (entries.some(({ from }) => from === item)) {
      gaps.push(freed && !startsLine ? freed : item.gap);
      freed = undefined;
    } else if (startsLine) freed = item.gap;
  }
  for (const [index, { from }] of entries.entries()) if (!from) gaps.splice(Math.max(index, 1), 0, usual);
  return [items[0]?.gap ?? "", ...gaps.slice(1)];
}

function hasBreak(text: string): boolean {
  return /[\r\n]/.test(text);
}

/** Whether the entries are the list as it stands. */
export function isUnchanged(code: Code, { items }: List, entries: Entry[]): boolean {
  return (
    items.length === entries.length &&
    entries.every(({ text, from }, index) => from && from === items[index] && text === code.textOf(from))
  );
}

/** The marks in a span that are evaluated with it, unlike those in the body of a lambda. */
export function evaluatedIn(code: Code, capture: string, span: Span): Mark[] {
  const deferred = code.inside("deferred", span);
  return code.inside(capture, span).filter((mark) => !deferred.some((body) => holds(body, mark)));
}
