import type { Span } from "../../core/api/index.ts";
import { bySize, type Code, type Mark, type Marks } from "./code.ts";
import { type Item, type List, readList } from "./lists.ts";

export interface Call {
  code: Code;
  /** The word that stands for the function. */
  name: Span;
  list: List;
  arguments: Argument[];
  /** The first argument is the object, as in `total.call(cart, 1)`. */
  passesObject: boolean;
  /** The same, if the function takes one, as in `Cart::total(&cart, 1)`. */
  isThroughType: boolean;
  /** What stands before the name, if that may be a type. */
  qualifier: Mark | undefined;
}

export interface Argument {
  item: Item;
  kind: "positional" | "keyword" | "spread" | "keywords";
  keyword: string | undefined;
  /** Without its keyword. */
  value: Span;
}

/** The call whose callee ends with a name. */
export function readCall(code: Code, name: Span): Call | undefined {
  const match = code.matches("call").find(({ callee }) => callee?.end === name.end && callee.start <= name.start);
  return match && callOf(code, match, name);
}

/** The construction that a server means by a place before its arguments, as in `new(1)`, `: base(1)` and `Cart cart(1)`. */
export function readConstruction(code: Code, name: Span): Call | undefined {
  const [match] = code
    .matches("construction")
    .flatMap(({ construction: call, ...marks }) => (call ? { ...marks, call, arguments: marks.arguments } : []))
    .filter(({ call, arguments: list }) => call.start <= name.start && name.start <= (list?.start ?? call.end - 1))
    .sort((a, b) => bySize(a.call, b.call) || Number(!a.arguments) - Number(!b.arguments));
  return match && callOf(code, match, name);
}

export function callOf(code: Code, match: Marks, name: Span): Call {
  const { end } = match.call ?? name;
  const list = readList(code, match.arguments ?? match["arguments.bare"] ?? { start: end, end }, !match.arguments);
  return {
    code,
    name,
    list,
    arguments: list.items.map((item) => argumentOf(code, item)),
    passesObject: match.callee?.properties.object === "first",
    isThroughType: code.endingWith("callee.through-type", name) !== undefined,
    qualifier: code.matches("qualifier").find(({ member }) => member?.end === name.end)?.qualifier,
  };
}

function argumentOf(code: Code, item: Item): Argument {
  const isWhole = (capture: string) => item.mark(capture)?.start === item.start;
  const keyword = isWhole("argument.name") ? item.mark("argument.name") : undefined;
  const kind = isWhole("argument.spread") ? "spread" : isWhole("argument.keywords") ? "keywords" : "positional";
  if (!keyword) return { item, kind, keyword: undefined, value: item };
  const [sign = ""] = /^\s*\S\s*/.exec(code.textOf({ start: keyword.end, end: item.end })) ?? [];
  return { item, kind: "keyword", keyword: keyword.text, value: { start: keyword.end + sign.length, end: item.end } };
}

/** In an f-string or an attribute, the value's quotes must differ from those around the call. */
export function quotedFor({ code, list }: { code: Code; list: Span }, value: string | undefined): string | undefined {
  const isCutOut = code.parsed.text.slice(list.start, list.end) !== code.textOf(list);
  const before = code.textOf({ start: Math.max(0, list.start - 300), end: list.start });
  const [, quote] =
    (isCutOut
      ? /=(["'])(?:(?!\1).)*$/s.exec(before)
      : /^\w*(["'])(?!\1)/.exec(code.around("constant", list)?.text ?? "")) ?? [];
  const other = quote === '"' ? "'" : '"';
  return quote && code.traits.quotes === "either" && !value?.includes(other) ? value?.replaceAll(quote, other) : value;
}
