import { existsSync } from "node:fs";
import path from "node:path";
import { type Context, commaList, type Proposal, someOf } from "../../core/api/index.ts";
import { routeOf } from "../edits/planned.ts";
import { resolveMove } from "../move/move-arguments.ts";
import { moveProposal } from "../move/propose-move.ts";
import { accountForNames } from "./account.ts";
import { serverMove } from "./server-action.ts";

/** Moves top-level declarations with the route's import model, or else with the server's own action. */
export async function symbolMoveProposal(
  ctx: Context,
  { from_path, to_path, symbols }: { from_path: string; to_path: string; symbols: string },
  withMentions: boolean,
): Promise<Proposal> {
  const names = [...new Set(commaList(symbols))];
  const isWhole = names.includes("*");
  if (names.length === 0 || (isWhole && names.length > 1))
    throw ctx.error("Give symbols as a comma list of top-level names, or as * alone for the whole file.", "usage");
  const move = await resolveMove(ctx, from_path, to_path);
  const [from, to] = [move.from, ctx.files.realPath(move.to)];
  if (ctx.files.isFolder(from) || ctx.files.isFolder(path.resolve(ctx.root, to_path)) || /[\\/]$/.test(to_path))
    throw ctx.error("With symbols, from_path and to_path must each name a file, not a folder.", "usage");
  if (from === to) throw ctx.error("from_path and to_path are the same file. Give another destination.", "usage");
  if (isWhole && !existsSync(to)) return moveProposal(ctx, [move], withMentions);
  // This refuses a destination that is out of bounds before anything is read.
  await ctx.edits.plan(
    existsSync(to) ? { edits: { [from]: [], [to]: [] } } : { edits: { [from]: [] }, creates: { [to]: "" } },
  );

  const title = isWhole
    ? `merge ${ctx.display(from)} into ${ctx.display(to)}`
    : `move ${someOf(names)} from ${ctx.display(from)} to ${ctx.display(to)}`;
  const system = (await routeOf(ctx, from).module()).modules?.(from, ctx);
  if (!system) return { ...(await serverMove(ctx, from, to, names)), title, heading: title };
  const planned = await system.move(from, to, isWhole ? "*" : names);
  const { creates, deletes, errors, check } = planned;
  const words = planned.declarations.flatMap((place) => ctx.symbols.nameAt(place) ?? []);
  return {
    title,
    creates,
    deletes,
    errors,
    check,
    ...(await accountForNames(ctx, from, planned, withMentions)),
    symbols: words,
    watch: [...words, ...ctx.impact.moduleNames(from)],
    carries: { from, to },
    keepsMeaning: true,
  };
}
