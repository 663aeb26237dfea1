import { defineHook, switchValue } from "../core/api/index.ts";
import { Reporter } from "./report/reporter.ts";
import { HOST_KINDS } from "./shared/host-kinds.ts";

export default defineHook({
  apiVersion: 1,
  description: "Tells an agent which errors its changes introduced.",
  on: HOST_KINDS,
  // Another hook may hold a command back, and what others change meanwhile is not that command's doing.
  onlyIfAllowed: true,
  // Its waits end at ctx.deadline, which the user sets.
  timeoutSeconds: 590,
  async run(event, ctx) {
    if (switchValue(ctx.system.env.HSP_EDIT_DIAGNOSTICS) === false) return void ctx.skipUntilChanged([]);
    const reporter = new Reporter(ctx);
    if (event.kind.endsWith(".before")) return void (await reporter.prepare(event));
    await reporter.observe(event);
    try {
      return event.batched ? undefined : await reporter.report(event);
    } finally {
      await reporter.handOver();
    }
  },
  resume: (ctx) => new Reporter(ctx).check(),
});
