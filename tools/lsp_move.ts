import { defineTool, type Move } from "../core/api/index.ts";
import { LEFTOVERS } from "./edits/planned.ts";
import { pairsOf, resolveMove } from "./move/move-arguments.ts";
import { moveProposal } from "./move/propose-move.ts";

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
      ...LEFTOVERS,
    },
  },
  async run({ from_path, to_path, moves: batch, mentions, offset }, ctx) {
    ctx.headline("workspace/willRenameFiles");
    const moves: Move[] = [];
    for (const [from, to] of pairsOf(ctx, from_path?.trim(), to_path?.trim(), batch?.trim()))
      moves.push(await resolveMove(ctx, from, to));
    return ctx.edits.propose(await moveProposal(ctx, moves, mentions), { subject: JSON.stringify(moves), offset });
  },
});
