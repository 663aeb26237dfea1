import type { Command } from "commander";
import type { Runtime } from "../registry/runtime.ts";
import type { Call } from "../workspace/call.ts";
import { inspect } from "./setup/inspection.ts";
import { revoke, trust } from "./setup/trust.ts";

export function addSetupCommands(program: Command, { setup }: Runtime, finish: (status: number) => void): void {
  const inProject = async (action: (call: Call) => number | Promise<number>, folder = setup.environment.root ?? ".") =>
    finish(await inspect(setup, folder, async (newCall) => action(newCall())));
  program
    .command("trust")
    .description("Show what this project's config and programs would run, and allow it.")
    .argument("[folder]", "a folder of the project; default: this one")
    .option("-y, --yes", "do not ask")
    .option("--revoke", "take the trust back")
    .action((folder: string | undefined, options: { yes?: true; revoke?: true }) =>
      inProject((call) => (options.revoke ? revoke(call) : trust(call, options.yes === true)), folder),
    );
}
