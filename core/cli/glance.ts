import { describeBroker } from "../broker/report.ts";
import { Bus } from "../bus/client.ts";
import { describeWeather } from "../bus/report.ts";
import { messageOf } from "../model/errors.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { withQuietCall } from "./bus-commands.ts";
import { shellRoot } from "./shell-agent.ts";

/** Bare `hsp`. It starts nothing. */
export async function glance(runtime: Runtime): Promise<string> {
  const { setup } = runtime;
  return [
    `hsp ${setup.installation.version}`,
    `workspace ${shellRoot(setup.environment)}`,
    ...setup.environment.problems,
    ...(await describeBroker(setup.broker)),
    ...(await withQuietCall(runtime, describeBus)),
    "Run `hsp --help` for the commands.",
  ].join("\n");
}

async function describeBus(call: ToolCall): Promise<string[]> {
  const bus = new Bus(call);
  try {
    return [`bus ${bus.site.journal}`, ...describeWeather(await bus.observe(), bus.reader)];
  } catch (error) {
    return [`bus not usable: ${messageOf(error)}`];
  }
}
