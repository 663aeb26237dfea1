import { clip, counted, defineTool, firstRows } from "../core/api/index.ts";
import { fixesAt, labelled } from "./fix/code-actions.ts";
import { findingRows } from "./shared/findings.ts";
import { none } from "./shared/rows.ts";
import { TARGET } from "./shared/target.ts";

const MAX_ROWS = 12;

export default defineTool({
  apiVersion: 1,
  description:
    "Previews the quick fixes and refactorings for a diagnostic or a line; lsp_confirm writes one. Example: target=(d0)",
  when: "let the server mend a diagnostic, such as a missing import",
  effect: "stage",
  needs: ["textDocument/codeAction"],
  input: {
    type: "object",
    properties: {
      ...TARGET,
      kind: { type: "string", description: "quickfix, refactor, source.organizeImports, or words of a title" },
    },
  },
  async run({ kind, ...target }, ctx) {
    ctx.headline("textDocument/codeAction");
    const spot = await ctx.symbols.spot(target);
    const where = ctx.where(spot);
    const { findings, proposals, others } = await fixesAt(ctx, spot, kind?.trim() || undefined);
    const shown = findings.slice(0, MAX_ROWS).map((finding) => ({ ...finding, path: spot.path }));
    const diagnostics = shown.flatMap((finding, index) => findingRows(ctx, finding, shown[index - 1]));
    const unstaged = others.map(({ title, kind, reason }) => `  ${labelled(title, kind)} — ${clip(reason, 200)}`);
    const rest = others.length > 0 ? [`not staged ${others.length}`, ...firstRows(unstaged, MAX_ROWS, "actions")] : [];
    if (proposals.length === 0) {
      const things = kind ? `${kind} actions` : "code actions";
      return [...diagnostics, ...(others.length > 0 ? rest : [none(ctx, things, where)])].join("\n");
    }

    const column = spot.character === undefined ? "" : `:C${spot.character + 1}`;
    const repeatWith = { target: `${spot.path}:L${spot.line + 1}${column}`, kind };
    const preview = await ctx.edits.propose(proposals, { subject: `fix ${where}`, repeatWith });
    return [...diagnostics, `${counted(proposals.length, "action")} staged for ${where}`, preview, ...rest].join("\n");
  },
});
