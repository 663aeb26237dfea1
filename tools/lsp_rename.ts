import { defineTool } from "../core/api/index.ts";
import { preview } from "./shared/preview.ts";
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
    const draft = await ctx.edits.rename(symbol, new_name.trim());
    const heading = `rename ${ctx.describe(symbol)} to ${new_name.trim()}`;
    return preview(ctx, draft, heading, `code that spells ${symbol.name}, may mean it, and is not changed`);
  },
});
