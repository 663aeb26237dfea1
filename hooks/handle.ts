import { switchValue } from "../core/config/environment.ts";
import { messageOf } from "../core/model/errors.ts";
import type { Runtime } from "../core/registry/runtime.ts";
import { Call } from "../core/workspace/call.ts";
import type { Agent } from "../core/workspace/workspace.ts";
import { busAdvice } from "./bus.ts";
import type { Advice } from "./event.ts";
import type { Payload } from "./payload.ts";

/** What every host's hooks do. It never throws, since a fault of HSP's must not cost the agent its action. */
export async function handleHook(
  runtime: Runtime,
  agent: Agent,
  payload: Payload,
  signal: AbortSignal,
): Promise<Advice> {
  if (switchValue(runtime.setup.environment.variables.HSP_HOOKS) === false) return {};
  try {
    return await busAdvice(new Call(runtime.workspace, agent, { signal, unattended: true }), payload.event);
  } catch (error) {
    process.stderr.write(`hsp: the ${payload.event.kind} hook failed: ${messageOf(error)}\n`);
    return {};
  }
}
