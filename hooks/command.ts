import { spawn } from "node:child_process";
import path from "node:path";
import type { Installation } from "../core/config/installation.ts";
import { realPath } from "../core/os/disk.ts";
import { Runtime } from "../core/runtime/runtime.ts";
import { handleHook, reporterFor } from "./handle.ts";
import { SharedHandles } from "./handles.ts";
import { agentId, hostPid, rootsAt } from "./identity.ts";
import { hostAnswer, type Payload, type Sender } from "./payload.ts";

/** Runs a hook in a process of its own, and returns what to print. */
export function commandHook(installation: Installation, payload: Payload): Promise<string> {
  const handOver = () => {
    const args = [path.join(installation.root, "bin", "hsp.cjs"), "hook-check", JSON.stringify(payload.sender)];
    spawn(process.execPath, args, { detached: true, stdio: "ignore", windowsHide: true })
      .on("error", () => {})
      .unref();
  };
  const { signal } = new AbortController();
  return withAgent(installation, payload.sender, async (hook) =>
    hostAnswer(payload, await handleHook({ ...hook, signal, handOver }, payload)),
  );
}

/** Finishes a check that a command hook had no time for. The agent's next hook reports it. */
export function finishCheck(installation: Installation, sender: Sender): Promise<void> {
  return withAgent(installation, sender, (hook) => reporterFor(hook).check());
}

async function withAgent<T>(
  installation: Installation,
  sender: Sender,
  run: (hook: Parameters<typeof reporterFor>[0]) => Promise<T>,
): Promise<T> {
  const id = agentId(process.env, sender) ?? "shell";
  const root = realPath(path.resolve(process.env.LSP_ROOT || process.env.CLAUDE_PROJECT_DIR || sender.cwd || "."));
  const runtime = await Runtime.open(installation, process.env, id, { root });
  try {
    const handles = SharedHandles.passing(runtime.setup.environment.folders.state);
    const agent = {
      id,
      pid: hostPid(process.env),
      roots: rootsAt([root], sender.cwd),
      added: [],
      handles,
      lastRows: [],
    };
    return await run({ workspace: runtime.workspace, agent });
  } finally {
    await runtime.close();
  }
}
