import { SEPARATORS } from "../api/symbols.ts";
import type { Place } from "../model/place.ts";
import type { ToolCall } from "../session/tool-call.ts";

/** The words on the line before a member's name. Nothing if no separator joins the name to them. */
export function qualifiersBefore(call: ToolCall, { path, line, character }: Place): string[] | undefined {
  const before = call.readable(path)?.line(line).slice(0, character) ?? "";
  const separators = [...SEPARATORS, ...(call.router.routeOf(path)?.conventions?.separators ?? [])];
  // A spread or a range has dots too, and names no member.
  const isJoined = separators.some((separator) => before.endsWith(separator)) && !before.endsWith("..");
  return isJoined ? call.wordsOf(path).inText(before) : undefined;
}
