import { spawn } from "node:child_process";
import path from "node:path";
import type { Installation } from "../config/installation.ts";
import { writeAtomically } from "../os/atomic-write.ts";
import { realPath } from "../os/disk.ts";
import { Stamps } from "../os/stamps.ts";
import type { HookCaller } from "../runtime/hook-context.ts";
import { type Advice, resumeHook } from "../runtime/hooks.ts";
import { Runtime } from "../runtime/runtime.ts";
import { SharedHandles } from "../runtime/shared-handles.ts";
import { tidyFolder } from "../runtime/state-files.ts";
import { handleEvent, writingTools } from "./handle.ts";
import { agentId, hostPid, rootsAt, type Sender } from "./identity.ts";
import { circumstancesOf, type IdleRecord, idleFile, isMinor } from "./idle.ts";
import type { Payload } from "./payload.ts";

const FORGET_IDLE_AFTER_MS = 24 * 3600_000;

/** Handles a host's event in a process of its own. */
export function commandHook(installation: Installation, payload: Payload): Promise<Advice> {
  return withAgent(installation, payload.sender, async (runtime, caller) => {
    const { state } = runtime.setup.environment.folders;
    const awaited = new Stamps();
    // A new grant may make a project of a folder further up.
    awaited.stat(path.join(state, "trust"));
    const project = runtime.projectAt(caller.agent.roots[0]);
    const registry = await runtime.registryAt(caller.agent.roots[0]);
    const skipping = new Set<string>();
    const shortLived: HookCaller["shortLived"] = {
      resume: (hook) => startDetached(installation, ["hook-resume", hook, JSON.stringify(payload.sender)]),
      skipUntilChanged(hook, files) {
        skipping.add(hook);
        for (const file of files) awaited.stat(file);
      },
    };
    const advice = await handleEvent(registry, { ...caller, shortLived }, payload);
    const writers = writingTools(registry);
    const allSkip = [...registry.hooks.values()].every(
      ({ name, on }) => skipping.has(name) || !on.includes(payload.event.kind),
    );
    // A hook that failed to load may only have been slow.
    const failed = project.layers.some(({ hooks }) =>
      hooks.some(({ file }) => registry.problems.some((one) => one.file === file)),
    );
    if (isMinor(payload, writers) && allSkip && !failed && project.stamps.current && awaited.current) {
      const stamps = [...project.stamps.seen, ...awaited.seen];
      saveIdle(idleFile(state, payload), {
        version: 1,
        circumstances: circumstancesOf(installation, payload),
        stamps,
        writers,
      });
    }
    return advice;
  });
}

/** `hsp hook-resume`: goes on with work that a hook had no time for. */
export function resumeInBackground(installation: Installation, name: string, sender: Sender): Promise<void> {
  return withAgent(installation, sender, async (runtime, caller) => {
    runtime.setup.broker.mayStartDaemon = false;
    const hook = (await runtime.registryAt(caller.agent.roots[0])).hooks.get(name);
    if (hook) await resumeHook(hook, caller);
  });
}

function saveIdle(file: string, record: IdleRecord): void {
  try {
    tidyFolder(path.dirname(file), FORGET_IDLE_AFTER_MS);
    writeAtomically(file, JSON.stringify(record));
  } catch {
    // Without the record the next event only takes longer.
  }
}

function startDetached({ root }: Installation, args: string[]): void {
  const options = { detached: true, stdio: "ignore", windowsHide: true } as const;
  spawn(process.execPath, [path.join(root, "bin", "hsp.cjs"), ...args], options)
    .on("error", () => {})
    .unref();
}

async function withAgent<T>(
  installation: Installation,
  sender: Sender,
  run: (runtime: Runtime, caller: HookCaller) => Promise<T>,
): Promise<T> {
  const id = agentId(process.env, sender) ?? "shell";
  const root = realPath(path.resolve(process.env.LSP_ROOT || process.env.CLAUDE_PROJECT_DIR || sender.cwd || "."));
  const roots = rootsAt([root], sender.cwd);
  const runtime = await Runtime.open(installation, process.env, id, { root: roots[0] });
  try {
    const handles = SharedHandles.passing(runtime.setup.environment.folders.state);
    const agent = { id, pid: hostPid(process.env), roots, added: [], handles, lastRows: [] };
    return await run(runtime, { workspace: runtime.workspace, agent, signal: new AbortController().signal });
  } finally {
    await runtime.close();
  }
}
