import { describeBroker } from "../broker/report.ts";
import type { Runtime } from "../registry/runtime.ts";
import { shellRoot } from "./shell-agent.ts";

/** Bare `hsp`. It starts nothing. */
export async function glance({ setup }: Runtime): Promise<string> {
  const lines = [
    `hsp ${setup.installation.version}`,
    `workspace ${shellRoot(setup.environment)}`,
    ...setup.environment.problems,
  ];
  return [...lines, ...(await describeBroker(setup.broker)), "Run `hsp --help` for the commands."].join("\n");
}
