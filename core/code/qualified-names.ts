import type { Conventions } from "../api/manifest.ts";
import type { QualifiedName } from "../api/symbols.ts";
import type { Place } from "../model/place.ts";
import type { ToolCall } from "../session/tool-call.ts";

const SEPARATORS = [".", "::", "->"];

/** Reads `Cart.total`, `Cart::total`, `(*Cart).total` and `total()` alike, and what a language's conventions add. */
export function parseName(text: string, { separators = [], sigils = "" }: Conventions = {}): QualifiedName {
  const plain = text.replace(/\(\)$/, "").replace(/^\(\*?(.+?)\)(?=\.)/, "$1");
  const parts = [...SEPARATORS, ...separators]
    .reduce((all, separator) => all.flatMap((part) => part.split(separator)), [plain])
    .map((part) => part.trim());
  const sigilOf = (part: string) => [...sigils].find((sigil) => part.startsWith(sigil)) ?? "";
  const names = parts.map((part) => part.slice(sigilOf(part).length));
  const name = names.pop();
  if (!name) return { qualifiers: [], name: text, sigil: "" };
  return { qualifiers: names.filter(Boolean), name, sigil: sigilOf(parts.at(-1) ?? "") };
}

/** The words on the line before a member's name. Nothing if no separator joins the name to them. */
export function qualifiersBefore(call: ToolCall, { path, line, character }: Place): string[] | undefined {
  const before = call.readable(path)?.line(line).slice(0, character) ?? "";
  const separators = [...SEPARATORS, ...(call.router.routeOf(path)?.conventions?.separators ?? [])];
  // A spread or a range has dots too, and names no member.
  const isJoined = separators.some((separator) => before.endsWith(separator)) && !before.endsWith("..");
  return isJoined ? call.wordsOf(path).inText(before) : undefined;
}
