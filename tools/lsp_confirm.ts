import {
  type Context,
  counted,
  defineTool,
  type EditResult,
  findingText,
  type StageSummary,
  severityOf,
  someOf,
} from "../core/api/index.ts";
import { settle } from "./confirm/selection.ts";
import { paged, underFile } from "./shared/rows.ts";

const MAX_ROWS = 40;

export default defineTool({
  apiVersion: 1,
  description:
    "Writes a staged edit, whole or not at all, and reports how diagnostics changed. Also discards or undoes one.",
  effect: "write",
  input: {
    type: "object",
    properties: {
      stage: { type: "string" },
      index: { type: "integer", minimum: 0, description: "Which of lsp_fix's actions" },
      include: {
        type: "string",
        description: "Doubts and mentions to change too: u0,u2-u5, globs, unresolved, mentions",
      },
      skip: { type: "string", description: "Doubts to leave as they are" },
      force: { type: "boolean", description: "Despite new errors or an incomplete preview" },
      action: { type: "string", enum: ["apply", "discard", "undo"], default: "apply" },
    },
  },
  async run({ stage: given, index, action, force, ...named }, ctx) {
    ctx.headline("textDocument/diagnostic");
    const stage = find(ctx, given?.trim().replace(/^\d+$/, "s$&"), action);
    const { id } = stage;
    if (action === "discard") {
      await ctx.edits.discard(id);
      return `Discarded ${id}: ${titleOf(stage)}. Nothing was written.`;
    }
    const apply = (option: number) =>
      ctx.edits.apply(id, { index: option, force, ...settle(ctx, stage.options[option]?.leftovers ?? [], named) });
    const result = await (action === "undo" ? ctx.edits.undo(id) : apply(chosen(ctx, stage, index)));
    const files = `${counted(result.files.length, "file")}: ${someOf(result.files.map(ctx.display), 8)}`;
    if (action === "undo")
      return [`Undid ${id}: ${result.title} — restored ${files}`, ...report(ctx, result)].join("\n");
    return [
      `Applied ${id}: ${result.title} — ${files}`,
      ...report(ctx, result),
      `To take it back: lsp_confirm ${JSON.stringify({ stage: id, action: "undo" })}`,
    ].join("\n");
  },
});

function find(ctx: Context, named: string | undefined, action: string): StageSummary {
  const status = action === "undo" ? "applied" : "pending";
  const stages = ctx.edits.stages(status);
  const stage = named
    ? stages.find(({ id }) => id === named)
    : action === "undo" || stages.length === 1
      ? stages.at(-1)
      : undefined;
  if (stage) return stage;
  const rows = stages.map((one) => `  ${one.id} ${titleOf(one)}`);
  const choices = rows.length > 0 ? [`Send one of these as stage:`, ...rows].join("\n") : "";
  const next = action === "undo" ? "There is nothing to undo." : "Preview an edit first, for example with lsp_rename.";
  if (!named)
    throw ctx.error(
      stages.length > 0
        ? `${stages.length} stages are pending. ${choices}`
        : `This agent has no ${status} stage in ${ctx.root}. ${next}`,
      "usage",
    );
  if (ctx.edits.stages(action === "undo" ? "pending" : "applied").some(({ id }) => id === named))
    throw ctx.error(
      `Stage ${named} ${action === "undo" ? "has not been applied" : "has been applied already"}. Nothing was written.`,
    );
  throw ctx.error(
    `This agent has no ${status} stage ${named} in ${ctx.root}: it was replaced, discarded or undone, or is another agent's. ${choices || next}`,
  );
}

function chosen(ctx: Context, { id, options }: StageSummary, index: number | undefined): number {
  if (index === undefined ? options.length <= 1 : index < options.length) return index ?? 0;
  const rows = options.map(({ title }, number) => `  index ${number}: ${title}`);
  throw ctx.error(
    [`Stage ${id} holds ${counted(options.length, "action")}. Send the index of one:`, ...rows].join("\n"),
    "usage",
  );
}

function titleOf({ subject, options }: StageSummary): string {
  return options.length > 1 ? `${subject} (${options.length} actions)` : (options[0]?.title ?? subject);
}

function report(ctx: Context, { checked, arisen, resolved }: EditResult): string[] {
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
