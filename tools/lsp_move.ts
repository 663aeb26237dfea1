import { type Context, defineTool, type Move } from "../core/api/index.ts";
import { moveProposal, resolveMove } from "./move/propose-move.ts";

export default defineTool({
  apiVersion: 1,
  description:
    "Previews moving or renaming files or folders with their imports rewritten, checked for new errors; lsp_confirm writes it.",
  when: "move or rename files and folders without breaking imports",
  effect: "stage",
  input: {
    type: "object",
    properties: {
      from_path: { type: "string" },
      to_path: { type: "string" },
      moves: { type: "string", description: "Several: a=>b,c=>d" },
    },
  },
  async run({ from_path, to_path, moves: batch }, ctx) {
    ctx.headline("workspace/willRenameFiles");
    const moves: Move[] = [];
    for (const [from, to] of pairsOf(ctx, from_path?.trim(), to_path?.trim(), batch?.trim()))
      moves.push(await resolveMove(ctx, from, to));
    return ctx.edits.propose(await moveProposal(ctx, moves), { subject: JSON.stringify(moves) });
  },
});

function pairsOf(ctx: Context, from = "", to = "", batch = ""): [string, string][] {
  if (batch ? from || to : !from || !to)
    throw ctx.error("Give from_path and to_path, or else moves, as in a.py=>lib/a.py,b.py=>lib/b.py.", "usage");
  if (!batch) return [[from, to]];
  const pairs = batch.split(/[,\n]/).filter((pair) => pair.trim());
  return (pairs.length > 0 ? pairs : [batch]).map((pair) => {
    const [source, destination, extra] = pair.split("=>").map((side) => side.trim());
    if (source && destination && extra === undefined) return [source, destination];
    throw ctx.error(
      `"${pair.trim()}" in moves is not of the form from=>to. For a path with a comma, use from_path and to_path.`,
      "usage",
    );
  });
}
