import type { Context } from "../api/context.ts";
import { messageOf } from "../model/errors.ts";
import type { RegisteredHook } from "../registry/registry.ts";
import { describeBroker } from "../runtime/broker-status.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { withShellContext } from "./hook-commands.ts";
import { shellRoot } from "./shell-agent.ts";

/** Bare `hsp`. It starts nothing. */
export async function glance(runtime: Runtime): Promise<string> {
  const { setup } = runtime;
  return [
    `hsp ${setup.installation.version}`,
    `workspace ${shellRoot(setup.environment)}`,
    ...setup.environment.problems,
    ...(await describeBroker(setup.broker)),
    ...(await withShellContext(runtime, (ctx) => statusOfHooks(runtime, ctx))),
    "Run `hsp --help` for the commands.",
  ].join("\n");
}

async function statusOfHooks({ registry }: Runtime, ctx: Context): Promise<string[]> {
  const statusOf = async ({ name, status }: RegisteredHook) => {
    try {
      return (await status?.(ctx)) ?? [];
    } catch (error) {
      return [`the hook ${name} failed: ${messageOf(error)}`];
    }
  };
  return (await Promise.all([...registry.hooks.values()].map(statusOf))).flat();
}
