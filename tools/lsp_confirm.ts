import {
  type Aftermath,
  type Context,
  counted,
  defineTool,
  type Stage,
  type Staged,
  someOf,
} from "../core/api/index.ts";
import { findingText, severityOf } from "./shared/findings.ts";
import { paged, underFile } from "./shared/rows.ts";

const MAX_ROWS = 40;

export default defineTool({
  apiVersion: 1,
  description:
    "Writes an edit that lsp_rename, lsp_move or lsp_fix staged, whole or not at all, and reports how diagnostics changed. Also discards or undoes one.",
  effect: "write",
  input: {
    type: "object",
    properties: {
      stage: { type: "string" },
      index: { type: "integer", minimum: 0, description: "Which of lsp_fix's actions" },
      force: { type: "boolean", description: "Despite new errors or an incomplete preview" },
      action: { type: "string", enum: ["apply", "discard", "undo"], default: "apply" },
    },
  },
  async run({ stage: named, index, force = false, action }, ctx) {
    ctx.headline("textDocument/diagnostic");
    const { id, stage } = find(ctx, named?.trim().replace(/^\d+$/, "s$&"), action);
    if (action === "discard") {
      await ctx.edits.discard(id, stage);
      return `Discarded ${id}: ${titleOf(stage)}. Nothing was written.`;
    }
    const staged = chosen(ctx, id, stage, action === "undo" ? 0 : index);
    const files = `${counted(staged.files.length, "file")}: ${someOf(staged.files.map(ctx.display), 8)}`;
    if (action === "undo")
      return [
        `Undid ${id}: ${staged.title} — restored ${files}`,
        ...report(ctx, await ctx.edits.undo(id, staged)),
      ].join("\n");
    const aftermath = await ctx.edits.apply(id, stage, staged, force);
    return [
      `Applied ${id}: ${staged.title} — ${files}`,
      ...report(ctx, aftermath),
      `To take it back: lsp_confirm ${JSON.stringify({ stage: id, action: "undo" })}`,
    ].join("\n");
  },
});

function find(ctx: Context, named: string | undefined, action: string): { id: string; stage: Stage } {
  const stages = ctx.edits.stages();
  const standing = action === "undo" ? "applied" : "pending";
  const ids = stages.ids(standing);
  const id = named || (action === "undo" || ids.length === 1 ? ids.at(-1) : undefined);
  const stage = id ? stages.read(id, standing) : undefined;
  if (id && stage) return { id, stage };
  const rows = ids.map((one) => `  ${one} ${titleOf(stages.read(one, standing))}`);
  const choices = rows.length > 0 ? [`Send one of these as stage:`, ...rows].join("\n") : "";
  const next =
    action === "undo" ? "There is nothing to undo." : "Preview an edit with lsp_rename, lsp_move or lsp_fix first.";
  if (!named)
    throw ctx.error(
      ids.length > 0
        ? `${ids.length} stages are pending. ${choices}`
        : `This agent has no ${standing} stage in ${ctx.root}. ${next}`,
      "usage",
    );
  if (stages.ids(action === "undo" ? "pending" : "applied").includes(named))
    throw ctx.error(
      `Stage ${named} ${action === "undo" ? "has not been applied" : "has been applied already"}. Nothing was written.`,
    );
  throw ctx.error(
    `This agent has no ${standing} stage ${named} in ${ctx.root}: it was replaced, discarded or undone, or is another agent's. ${choices || next}`,
  );
}

function chosen(ctx: Context, id: string, { options }: Stage, index: number | undefined): Staged {
  const staged = options[index ?? (options.length === 1 ? 0 : -1)];
  if (staged) return staged;
  const rows = options.map(({ title }, number) => `  index ${number}: ${title}`);
  throw ctx.error(
    [`Stage ${id} holds ${counted(options.length, "action")}. Send the index of one:`, ...rows].join("\n"),
    "usage",
  );
}

function titleOf(stage: Stage | undefined): string {
  const [first, ...others] = stage?.options ?? [];
  return others.length > 0 ? `${stage?.subject} (${others.length + 1} actions)` : (first?.title ?? "");
}

function report(ctx: Context, { checked, arisen, resolved }: Aftermath): string[] {
  const errors = arisen.filter((finding) => severityOf(finding) === 1).length;
  const totals = [
    `new errors ${errors}`,
    ...(arisen.length > errors ? [`new warnings ${arisen.length - errors}`] : []),
    ...(resolved > 0 ? [`resolved ${resolved}`] : []),
  ];
  const rows = paged(
    arisen.toSorted((a, b) => severityOf(a) - severityOf(b)),
    { limit: MAX_ROWS, noun: "diagnostics" },
    (finding, previous) => underFile(ctx, finding, previous, `${finding.handle()} ${findingText(finding)}`),
  );
  const partly = ctx.isIncomplete() ? ", but only in part" : "";
  return [`${totals.join(", ")} (${counted(checked, "file")} checked${partly})`, ...rows];
}
