import { defineTool, type Move } from "../core/api/index.ts";
import { LEFTOVERS } from "./edits/planned.ts";
import { pairsOf, resolveMove } from "./move/move-arguments.ts";
import { moveProposal } from "./move/propose-move.ts";
import { symbolMoveProposal } from "./move-symbols/propose.ts";

export default defineTool({
  apiVersion: 1,
  description:
    "Previews moving or renaming files or folders, or moving symbols between files, with all imports rewritten and checked for new errors; lsp_confirm writes it.",
  when: "move files, folders, or functions and classes between files: unlike a script it follows every import and finds import cycles",
  effect: "stage",
  input: {
    type: "object",
    properties: {
      from_path: { type: "string" },
      to_path: { type: "string" },
      symbols: {
        type: "string",
        description: "Move just these top-level names (a,b) to a new or existing file; * merges the file",
      },
      moves: { type: "string", description: "Several: a=>b,c=>d" },
      ...LEFTOVERS,
    },
  },
  async run({ from_path, to_path, symbols, moves: batch, mentions, offset }, ctx) {
    if (symbols !== undefined) {
      if (batch || !from_path?.trim() || !to_path?.trim())
        throw ctx.error("With symbols, give from_path and to_path, and not moves.", "usage");
      const asked = { from_path: from_path.trim(), to_path: to_path.trim(), symbols };
      return ctx.edits.propose(await symbolMoveProposal(ctx, asked, mentions), {
        subject: JSON.stringify(asked),
        offset,
      });
    }
    ctx.headline("workspace/willRenameFiles");
    const moves: Move[] = [];
    for (const [from, to] of pairsOf(ctx, from_path?.trim(), to_path?.trim(), batch?.trim()))
      moves.push(await resolveMove(ctx, from, to));
    return ctx.edits.propose(await moveProposal(ctx, moves, mentions), { subject: JSON.stringify(moves), offset });
  },
});
