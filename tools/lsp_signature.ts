import { defineTool, isCallable, isType } from "../core/api/index.ts";
import { TARGET } from "./shared/target.ts";
import { signatureProposal } from "./signature/propose-signature.ts";

export default defineTool({
  apiVersion: 1,
  description: "Previews changing parameters, at overrides and calls too",
  when: "add, remove or reorder parameters, in place of a script over the calls",
  effect: "stage",
  needs: ["textDocument/references"],
  input: {
    type: "object",
    properties: {
      ...TARGET,
      add: { type: "string", description: "One parameter: log: bool = False" },
      value: { type: "string", description: "What calls pass for it" },
      pattern: { type: "string", description: "Files that pass value" },
      remove: { type: "string" },
      order: { type: "string", description: "All names: b,a" },
      offset: { type: "integer", minimum: 0 },
    },
  },
  async run({ add, value, pattern, remove, order, offset, ...target }, ctx) {
    ctx.headline("textDocument/references");
    const request = { add, value, pattern, remove, order };
    const symbol = await ctx.symbol(target, (one) => isCallable(one) || isType(one));
    const proposal = await signatureProposal(ctx, symbol, request);
    const { path, line, character } = symbol.at;
    const same = { target: `${path}:L${line + 1}:C${character + 1}`, ...request };
    return ctx.edits.propose(proposal, { repeatWith: same, offset });
  },
});
