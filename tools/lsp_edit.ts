import { defineTool } from "../core/api/index.ts";
import { deleteProposal } from "./edit/delete.ts";
import { patchProposal } from "./edit/patch.ts";
import { writeProposal } from "./edit/write.ts";
import { TARGET } from "./shared/target.ts";

export default defineTool({
  apiVersion: 1,
  description:
    "Previews an edit by symbol, or a unified diff, checked for new errors; lsp_confirm writes it. delete refuses while a use is left. Example: target=Cart.total action=delete",
  when: "delete a symbol safely, or see what an edit would break before writing it",
  effect: "stage",
  input: {
    type: "object",
    properties: {
      ...TARGET,
      action: { type: "string", enum: ["replace", "before", "after", "delete"] },
      text: { type: "string", description: "Whole declarations" },
      patch: { type: "string", description: "Unified diff, in place of the rest" },
      offset: { type: "integer", minimum: 0 },
    },
  },
  async run({ action, text, patch, offset, ...target }, ctx) {
    ctx.headline("textDocument/diagnostic");
    if (patch !== undefined && (patch.trim() || !action)) {
      if (action || text || target.target || target.symbol)
        throw ctx.error("Give either patch, or a target with action and text. A patch names its own files.", "usage");
      return ctx.edits.propose(await patchProposal(ctx, patch, target.file_path));
    }
    if (!action)
      throw ctx.error("Give a target and an action (replace, before, after or delete), or a patch.", "usage");
    if (action === "delete" && text) throw ctx.error("delete takes no text. Leave it out, or use replace.", "usage");
    if (action !== "delete" && !text?.trim())
      throw ctx.error(`${action} needs text: the code to write. To remove a symbol, use action delete.`, "usage");

    const symbol = await ctx.symbol(target);
    const proposal =
      action === "delete"
        ? await deleteProposal(ctx, symbol, offset)
        : await writeProposal(ctx, symbol, action, text ?? "");
    const { path, line, character } = symbol.at;
    const same = { target: `${path}:L${line + 1}:C${character + 1}`, action };
    return ctx.edits.propose(proposal, { subject: JSON.stringify(same), repeatWith: { ...same, text }, offset });
  },
});
