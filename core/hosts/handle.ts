import type { ToolUse } from "../api/hooks.ts";
import { messageOf } from "../model/errors.ts";
import { switchValue } from "../model/settings.ts";
import type { Registry } from "../registry/registry.ts";
import type { HookCaller } from "../runtime/hook-context.ts";
import { type Advice, runHooks } from "../runtime/hooks.ts";
import { isCallOf, type Payload } from "./payload.ts";
import { keepNotice } from "./senders.ts";

/** Gives a host's event to the hooks, and returns their advice. It never throws. */
export async function handleEvent(registry: Registry, caller: HookCaller, payload: Payload): Promise<Advice> {
  const { variables, folders } = caller.workspace.setup.environment;
  if (switchValue(variables.HSP_HOOKS) === false) return {};
  try {
    keepNotice(folders.state, payload);
  } catch (error) {
    process.stderr.write(`hsp: the sender of this call was not recorded: ${messageOf(error)}\n`);
  }
  const writers = writingTools(registry);
  const uses = payload.event.uses.map(
    (use): ToolUse => (use.type === "other" && isCallOf(use, writers) ? { ...use, type: "write" } : use),
  );
  return runHooks([...registry.hooks.values()], { ...payload.event, uses }, caller);
}

export function writingTools({ tools }: Registry): string[] {
  return [...tools.values()].flatMap(({ name, effect }) => (effect === "write" ? name : []));
}
