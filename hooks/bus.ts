import { type Context, defineHook, messageOf } from "../core/api/index.ts";
import { Bus } from "../tools/bus/bus.ts";
import { describeWeather } from "../tools/bus/describe.ts";
import { onHostEvent } from "./bus/host-events.ts";
import { runGated } from "./bus/run.ts";
import { onStageEvent } from "./bus/stage-events.ts";
import { watchBus } from "./bus/watch.ts";
import { HOST_KINDS } from "./shared/host-kinds.ts";

export default defineHook({
  apiVersion: 1,
  description: "Records what each agent does on the agent bus, and tells it what the others did.",
  on: [...HOST_KINDS, "stage", "discard", "write", "confirm", "undo"],
  // A command may wait at the build gate.
  timeoutSeconds: 590,
  run: (event, ctx) => ("stage" in event ? onStageEvent(ctx, event) : onHostEvent(ctx, event)),
  status,
  commands: {
    run: {
      description:
        "Run a command once no other agent's ticket overlaps it. It waits at the build gate, and its result is recorded. Exits with the command's status, or with 124 and without running it after HSP_BUILD_GATE_TIMEOUT.",
      options: { "--files <paths>": "wait only for tickets over these files or folders, comma-separated" },
      arguments: { "<command...>": "a program and its arguments, after --; no shell reads them" },
      run: runGated,
    },
    watch: {
      description: "Follow the agent bus until interrupted.",
      options: { "--json": "print each event as a line of JSON" },
      run: watchBus,
    },
  },
});

async function status(ctx: Context): Promise<string[]> {
  const bus = new Bus(ctx);
  try {
    return [`bus ${bus.location.journal}`, ...describeWeather(await bus.observe(), bus.viewer)];
  } catch (error) {
    return [`bus not usable: ${messageOf(error)}`];
  }
}
