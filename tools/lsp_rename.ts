import { defineTool } from "../core/api/index.ts";
import { renameProposal } from "./rename/propose-rename.ts";
import { TARGET } from "./shared/target.ts";

export default defineTool({
  apiVersion: 1,
  description:
    "Previews renaming a symbol everywhere, checked for new errors; lsp_confirm writes it. Example: target=Cart.total new_name=sum",
  when: "rename a symbol everywhere, in place of search and replace",
  effect: "stage",
  needs: ["textDocument/rename"],
  input: { type: "object", properties: { ...TARGET, new_name: { type: "string" } }, required: ["new_name"] },
  async run({ new_name, ...target }, ctx) {
    ctx.headline("textDocument/rename");
    const symbol = await ctx.symbol(target);
    const proposal = await renameProposal(ctx, symbol, new_name.trim());
    const { path, line, character } = symbol.at;
    return ctx.edits.propose(proposal, { repeatWith: { target: `${path}:L${line + 1}:C${character + 1}`, new_name } });
  },
});
