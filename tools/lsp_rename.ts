import { defineTool } from "../core/api/index.ts";
import { LEFTOVERS } from "./edits/planned.ts";
import { renameProposal } from "./rename/propose-rename.ts";
import { TARGET } from "./shared/target.ts";

export default defineTool({
  apiVersion: 1,
  description:
    "Previews renaming a symbol everywhere, checked for new errors; lsp_confirm writes it. Example: target=Cart.total new_name=sum",
  when: "rename a symbol everywhere, in place of search and replace",
  effect: "stage",
  needs: ["textDocument/rename"],
  input: {
    type: "object",
    properties: { ...TARGET, new_name: { type: "string" }, ...LEFTOVERS },
    required: ["new_name"],
  },
  async run({ new_name, mentions, offset, ...target }, ctx) {
    ctx.headline("textDocument/rename");
    const symbol = await ctx.symbol(target);
    const proposal = await renameProposal(ctx, symbol, new_name.trim(), mentions);
    const { path, line, character } = symbol.at;
    const same = { target: `${path}:L${line + 1}:C${character + 1}`, new_name };
    return ctx.edits.propose(proposal, { subject: JSON.stringify(same), repeatWith: { ...same, mentions }, offset });
  },
});
