import { readEnvironment } from "../core/config/environment.ts";
import type { Installation } from "../core/config/installation.ts";
import { realPath } from "../core/model/paths.ts";
import { Runtime } from "../core/registry/runtime.ts";
import { Handles } from "../core/workspace/handles.ts";
import { handleHook } from "./handle.ts";
import { agentId, rootsAt } from "./identity.ts";
import { hostAnswer, type Payload } from "./payload.ts";

/** Runs a hook in a process of its own, and returns what to print. */
export async function commandHook(installation: Installation, payload: Payload): Promise<string> {
  const { cwd } = payload.sender;
  const id = agentId(process.env, payload.sender) ?? "shell";
  const root = realPath(readEnvironment(process.env).root ?? (process.env.CLAUDE_PROJECT_DIR || cwd || process.cwd()));
  const agent = { id, roots: rootsAt([root], cwd), added: [], handles: new Handles(), lastRows: [] };
  const runtime = await Runtime.open(installation, process.env, id);
  try {
    return hostAnswer(payload, await handleHook(runtime, agent, payload, new AbortController().signal));
  } finally {
    await runtime.close();
  }
}
