import type { Call } from "../core/workspace/call.ts";
import type { Advice, HookEvent } from "./event.ts";

/** Records an event on the bus, and returns what the agent should hear. It may wait at the build gate. */
export async function busAdvice(_call: Call, _event: HookEvent): Promise<Advice> {
  return {};
}
