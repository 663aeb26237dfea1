import { type Context, type HookResult, messageOf, type StageEvent } from "../../core/api/index.ts";
import { busesOf, editDenial } from "../../tools/bus/worktrees.ts";

/** Tells the bus of HSP's own staged and applied edits, and holds them to the ticket rule. */
export async function onStageEvent(
  ctx: Context,
  { kind, stage, message, files, symbols }: StageEvent,
): Promise<HookResult> {
  if (kind === "write") return { deny: await editDenial(ctx, files).catch(messageOf) };
  try {
    for (const { bus, paths } of busesOf(ctx, files))
      await bus.visit({ drafts: [{ kind, ref: stage, message: message.slice(0, 200), files: paths, symbols }] });
    return undefined;
  } catch (error) {
    return `other agents were not told of this: ${messageOf(error)}`;
  }
}
