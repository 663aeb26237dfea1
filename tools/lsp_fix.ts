import { counted, defineTool } from "../core/api/index.ts";
import { findingRows } from "./shared/findings.ts";
import { confirmRow, cut, extent, previewRows } from "./shared/preview.ts";
import { clip, none } from "./shared/rows.ts";
import { TARGET } from "./shared/target.ts";

const DIFF_LENGTH = 6000;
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
    const spot = await ctx.spot(target);
    const where = ctx.where({ ...spot, character: 0 });
    const { findings, drafts, others } = await ctx.edits.fixes(spot, kind?.trim() || undefined);
    const shown = findings.slice(0, MAX_ROWS).map((finding) => ({ ...finding, path: spot.path }));
    const diagnostics = shown.flatMap((finding, index) => findingRows(ctx, finding, shown[index - 1]));
    const unstaged = others.map(({ title, kind, reason }) => `  ${labelled(title, kind)} — ${clip(reason, 200)}`);
    const rest = others.length > 0 ? [`not staged ${others.length}`, ...cut(unstaged, MAX_ROWS, "actions")] : [];
    if (drafts.length === 0) {
      const things = kind ? `${kind} actions` : "code actions";
      return [...diagnostics, ...(others.length > 0 ? rest : [none(ctx, things, where)])].join("\n");
    }

    const stage = await ctx.edits.stage(`fix ${where}`, drafts);
    const doubts = drafts.map((draft) => ctx.edits.doubts(draft));
    const options = drafts.flatMap((draft, index) => [
      `index ${index}: ${labelled(draft.title, draft.kind)} — ${extent(draft)}`,
      ...previewRows(ctx, draft, DIFF_LENGTH / drafts.length),
      confirmRow(stage, doubts[index] ?? [], index),
    ]);
    return [...diagnostics, `${counted(drafts.length, "action")} staged for ${where}`, ...options, ...rest].join("\n");
  },
});

function labelled(title: string, kind: string): string {
  return clip(title.replace(/\s+/g, " "), 200) + (kind && ` [${kind}]`);
}
