import type { Context, Proposal } from "../../core/api/index.ts";
import { routeOf } from "../edits/planned.ts";
import { fixesAt } from "../fix/code-actions.ts";

/** A server's own move takes one declaration and chooses the file itself, so it serves only if that is the one asked for. */
export async function serverMove(ctx: Context, from: string, to: string, names: string[]): Promise<Proposal> {
  const [name = "*"] = names;
  const lack = `Moving symbols between ${routeOf(ctx, from).language} files is unsupported`;
  const advice = "Move the code by hand, or the whole file with lsp_move.";
  if (name === "*" || names.length > 1)
    throw ctx.error(`${lack}, except one at a time where the server can. ${advice}`, "unsupported");
  const { at } = await ctx.symbol({ file_path: from, symbol: name });
  if (at.path !== from)
    throw ctx.error(`${name} is declared in ${ctx.display(at.path)}. Give that as from_path.`, "usage");
  const { proposals } = await fixesAt(ctx, at, "move");
  const filesOf = ({ creates = {}, moves = [] }: Proposal) => [
    ...Object.keys(creates),
    ...moves.map((move) => move.to),
  ];
  const proposal = proposals.find((one) => filesOf(one).includes(to));
  if (proposal) return proposal;
  const offered = proposals.flatMap(filesOf).map(ctx.display);
  const cause =
    offered.length > 0
      ? `its server can only move ${name} to ${offered.join(" or ")}`
      : "its server has no such action";
  throw ctx.error(`${lack}: ${cause}. ${advice}`, "unsupported");
}
