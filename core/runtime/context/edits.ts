import type { Edits } from "../../api/edits.ts";
import { applyStage, discardStage, undoStage } from "../../edit/confirm.ts";
import { planOf } from "../../edit/plan.ts";
import { Stages } from "../../edit/stages.ts";
import type { ToolCall } from "../../session/tool-call.ts";
import { forCall } from "./for-call.ts";

export function editsContext(call: ToolCall): Omit<Edits, "propose"> {
  return {
    plan: async (proposal) => (await planOf(call, proposal)).changes,
    stages(status) {
      const stages = new Stages(call);
      return stages.ids(status).map((id) => {
        const { subject = "(cannot be read)", options = [] } = stages.readable(id, status) ?? {};
        return { id, subject, options: options.map(({ title, leftovers }) => ({ title, leftovers })) };
      });
    },
    apply: forCall(call, applyStage),
    undo: forCall(call, undoStage),
    discard: forCall(call, discardStage),
  };
}
