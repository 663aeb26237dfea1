import { hash } from "node:crypto";
import type { Doubt, Leftover } from "../api/edits.ts";
import { groupBy, uniqueBy } from "../model/lists.ts";
import { comparePlaces, type Place, placeKey } from "../model/place.ts";
import type { ToolCall } from "../session/tool-call.ts";

/** Doubts first, each kind grouped by cause. */
export function leftoversOf(call: ToolCall, doubts: Doubt[], mentions: Doubt[]): Leftover[] {
  const sorted = (list: Doubt[], isDoubt: boolean) =>
    [...groupBy(uniqueBy(list, placeKey).sort(comparePlaces), ({ cause }) => cause).values()]
      .flat()
      .map(({ path, line, character, cause, brief, edit }) => ({
        path,
        line,
        character,
        cause,
        brief,
        edit,
        isDoubt,
        text: lineDigest(call, { path, line }),
      }));
  return [...sorted(doubts, true), ...sorted(mentions, false)];
}

export function lineDigest(call: ToolCall, { path, line }: Pick<Place, "path" | "line">): string {
  return hash("sha1", call.readable(path)?.line(line) ?? "", "base64");
}
