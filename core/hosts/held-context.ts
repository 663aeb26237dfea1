import { appendFileSync, renameSync, rmSync } from "node:fs";
import { statOf, textOf } from "../os/disk.ts";
import type { Advice } from "../runtime/hooks.ts";
import { stateFile, temporaryFile } from "../runtime/state-files.ts";
import { agentId } from "./identity.ts";
import type { Payload } from "./payload.ts";

/**
 * The advice that can be given now. Some hosts show the model no context before a tool call or at a prompt, and
 * hooks say things only once. So what they say there is kept for the agent's next event.
 */
export function deliverable(state: string, { adapter, event, sender }: Payload, advice: Advice): Advice {
  if (!adapter?.silentAt.length) return advice;
  const agent = agentId(process.env, sender) ?? "shell";
  if (adapter.silentAt.includes(event.kind)) {
    if (advice.context) appendFileSync(temporaryFile(state, "held", agent), `${advice.context}\n`, { mode: 0o600 });
    return { deny: advice.deny };
  }
  // It is not worth sending an agent back to work.
  if (event.kind.endsWith(".stop") && !advice.context) return advice;
  return { ...advice, context: `${take(stateFile(state, "held", agent))}${advice.context ?? ""}`.trim() };
}

/** Of hooks that run at once, one gets the text. */
function take(file: string): string {
  if (!statOf(file)) return "";
  const taken = `${file}.${process.pid}`;
  try {
    renameSync(file, taken);
    return textOf(taken);
  } catch {
    return "";
  } finally {
    rmSync(taken, { force: true });
  }
}
