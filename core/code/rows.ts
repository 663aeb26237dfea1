import type { Place } from "../model/place.ts";
import { matchesAt } from "../model/source.ts";
import { type CodeSymbol, qualifiedName } from "../model/symbols.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { symbolHandle } from "./anchors.ts";

const MAX_LINE_LENGTH = 160;

/** `shop/cart.py:L12` */
export function where(call: ToolCall, place: Pick<Place, "path" | "line">): string {
  return `${call.display(place.path)}:L${place.line + 1}`;
}

/** The place's source line, trimmed, and cut to the part around the place if it is long. */
export function excerpt(call: ToolCall, { path, line, character }: Place): string {
  const text = call.readable(path)?.line(line) ?? "(no source to show)";
  if (text.trim().length <= MAX_LINE_LENGTH) return text.trim();
  const start = Math.max(0, Math.min(character - MAX_LINE_LENGTH / 3, text.length - MAX_LINE_LENGTH));
  const [before, part, after] = [
    text.slice(0, start),
    text.slice(start, start + MAX_LINE_LENGTH),
    text.slice(start + MAX_LINE_LENGTH),
  ];
  return `${before.trim() && "…"}${part.trim().toWellFormed()}${after.trim() && "…"}`;
}

/** `method total — shop/cart.py:L12 Cart::total` */
export function describe(call: ToolCall, symbol: CodeSymbol): string {
  const { name, scope, declaration, at } = symbol;
  if (!declaration) return `${name} — used at ${where(call, at)}, declaration not found`;
  const kind = kindLabel(call, symbol.kind, declaration);
  return `${kind} ${name} — ${where(call, declaration)}${scope.length > 0 ? ` ${qualifiedName(symbol)}` : ""}`;
}

/** The route's word for a declaration, where a server's kind would mislead. */
export function kindLabel(call: ToolCall, kind: string, place: Place): string {
  const labels = /^(class|variable|constant)$/.test(kind) && call.router.routeOf(place.path)?.conventions?.labels;
  const source = labels && call.readable(place.path);
  if (!labels || !source) return kind;
  const start = source.offsetAt({ line: place.line, character: 0 });
  const text = source.text.slice(start, start + place.character + 2000);
  return Object.entries(labels).find(([, pattern]) => matchesAt(pattern, text, place.character))?.[0] ?? kind;
}

export function handleOf(call: ToolCall, symbol: CodeSymbol): string {
  return symbolHandle(
    call,
    symbol.at,
    symbol.declared && symbol.at === symbol.declaration ? { declares: qualifiedName(symbol.declared) } : {},
  );
}

/** The symbol under a handle, with its source line, which tells overloads apart. */
export function symbolRow(call: ToolCall, symbol: CodeSymbol): string {
  return `${handleOf(call, symbol)} ${describe(call, symbol)} — ${excerpt(call, symbol.declaration ?? symbol.at)}`;
}
