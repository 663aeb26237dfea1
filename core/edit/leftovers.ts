import { hash } from "node:crypto";
import picomatch from "picomatch";
import type { ApplyOptions, Doubt } from "../api/edits.ts";
import { HspError } from "../model/errors.ts";
import { groupBy, someOf, uniqueBy } from "../model/lists.ts";
import type { Place } from "../model/place.ts";
import { comparePlaces, placeKey } from "../model/place.ts";
import { globList } from "../model/settings.ts";
import type { ToolCall } from "../session/tool-call.ts";

/** A doubt or a mention in a stage. Its handle is `u` and its index. */
export interface Leftover extends Doubt {
  isDoubt: boolean;
  /** Its line as the preview saw it. */
  text: string;
}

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

/** What `include` and `skip` come to. A handle outweighs a glob, and a glob the word for all. */
export function settle(
  call: ToolCall,
  leftovers: Leftover[],
  { include, skip }: ApplyOptions,
): { included: Leftover[]; open: Leftover[] } {
  const [toInclude, toSkip] = [selected(call, leftovers, include), selected(call, leftovers, skip)];
  const weight = (selection: Map<Leftover, number>, one: Leftover) => selection.get(one) ?? 0;
  const handlesOf = (test: (one: Leftover) => boolean) =>
    someOf(
      leftovers.flatMap((one, index) => (test(one) ? `u${index}` : [])),
      10,
    );
  const both = handlesOf((one) => toInclude.has(one) && weight(toInclude, one) === weight(toSkip, one));
  if (both)
    throw new HspError(`include and skip both name ${both}. Choose one for each. Nothing was written.`, "usage");
  const included = leftovers.filter((one) => weight(toInclude, one) > weight(toSkip, one));
  const manual = handlesOf((one) => !one.edit && included.includes(one));
  if (manual)
    throw new HspError(
      `HSP has no edit for ${manual}. Pass them as skip, and change them by hand afterwards. Nothing was written.`,
      "usage",
    );
  return { included, open: leftovers.filter((one) => one.isDoubt && !toInclude.has(one) && !toSkip.has(one)) };
}

/** Each leftover that the list names, with how narrowly it does so. */
function selected(call: ToolCall, leftovers: Leftover[], list: string | undefined): Map<Leftover, number> {
  const selection = new Map<Leftover, number>();
  for (const item of globList(list)) {
    const [weight, found] = named(call, leftovers, item);
    for (const one of found) selection.set(one, Math.max(weight, selection.get(one) ?? 0));
  }
  return selection;
}

function named(call: ToolCall, leftovers: Leftover[], item: string): [weight: number, found: Leftover[]] {
  if (item === "unresolved" || item === "mentions")
    return [1, leftovers.filter(({ isDoubt }) => isDoubt === (item === "unresolved"))];
  const [, first, last = first] = /^\(?u(\d+)\)?(?:\s*-\s*\(?u?(\d+)\)?)?$/.exec(item) ?? [];
  if (first && Number(first) <= Number(last) && Number(last) < leftovers.length)
    return [3, leftovers.slice(Number(first), Number(last) + 1)];
  const glob = item.replace(/^\.\/|\/$/g, "");
  const matches = picomatch([glob, `${glob}/**`, ...(glob.includes("/") ? [] : [`**/${glob}`])], { dot: true });
  const found = first
    ? []
    : leftovers.filter(({ path }) => [path, call.display(path)].some((one) => one === item || matches(one)));
  if (found.length > 0) return [2, found];
  const known =
    leftovers.length > 0
      ? `It has u0 to u${leftovers.length - 1}; send handles, ranges, path globs, unresolved or mentions`
      : "It has none";
  throw new HspError(`${item} names no doubt or mention of this stage. ${known}. Nothing was written.`, "usage");
}
