import picomatch from "picomatch";
import { type ApplyOptions, type Context, globList, type Leftover, someOf } from "../../core/api/index.ts";

/** What `include` and `skip` come to. A handle outweighs a glob, and a glob the word for all. */
export function settle(
  ctx: Context,
  leftovers: Leftover[],
  { include, skip }: { include?: string; skip?: string },
): Pick<ApplyOptions, "include" | "skip"> {
  const [toInclude, toSkip] = [selected(ctx, leftovers, include), selected(ctx, leftovers, skip)];
  const weight = (selection: Map<Leftover, number>, one: Leftover) => selection.get(one) ?? 0;
  const handlesOf = (test: (one: Leftover) => boolean) =>
    someOf(
      leftovers.flatMap((one, index) => (test(one) ? `u${index}` : [])),
      10,
    );
  const both = handlesOf((one) => toInclude.has(one) && weight(toInclude, one) === weight(toSkip, one));
  if (both) throw ctx.error(`include and skip both name ${both}. Choose one for each. Nothing was written.`, "usage");
  const included = leftovers.filter((one) => weight(toInclude, one) > weight(toSkip, one));
  const manual = handlesOf((one) => !one.edit && included.includes(one));
  if (manual)
    throw ctx.error(
      `HSP has no edit for ${manual}. Pass them as skip, and change them by hand afterwards. Nothing was written.`,
      "usage",
    );
  const numbersOf = (list: Leftover[]) => list.map((one) => leftovers.indexOf(one));
  return { include: numbersOf(included), skip: numbersOf([...toSkip.keys()].filter((one) => !included.includes(one))) };
}

/** Each leftover that the list names, with how narrowly it does so. */
function selected(ctx: Context, leftovers: Leftover[], list: string | undefined): Map<Leftover, number> {
  const selection = new Map<Leftover, number>();
  for (const item of globList(list)) {
    const [weight, found] = named(ctx, leftovers, item);
    for (const one of found) selection.set(one, Math.max(weight, selection.get(one) ?? 0));
  }
  return selection;
}

function named(ctx: Context, leftovers: Leftover[], item: string): [weight: number, found: Leftover[]] {
  if (item === "unresolved" || item === "mentions")
    return [1, leftovers.filter(({ isDoubt }) => isDoubt === (item === "unresolved"))];
  const [, first, last = first] = /^\(?u(\d+)\)?(?:\s*-\s*\(?u?(\d+)\)?)?$/.exec(item) ?? [];
  if (first && Number(first) <= Number(last) && Number(last) < leftovers.length)
    return [3, leftovers.slice(Number(first), Number(last) + 1)];
  const glob = item.replace(/^\.\/|\/$/g, "");
  const matches = picomatch([glob, `${glob}/**`, ...(glob.includes("/") ? [] : [`**/${glob}`])], { dot: true });
  const found = first
    ? []
    : leftovers.filter(({ path }) => [path, ctx.display(path)].some((one) => one === item || matches(one)));
  if (found.length > 0) return [2, found];
  const known =
    leftovers.length > 0
      ? `It has u0 to u${leftovers.length - 1}; send handles, ranges, path globs, unresolved or mentions`
      : "It has none";
  throw ctx.error(`${item} names no doubt or mention of this stage. ${known}. Nothing was written.`, "usage");
}
