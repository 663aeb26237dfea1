import type { Command } from "commander";
import { HspError } from "../model/errors.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { doctor } from "./setup/doctor.ts";
import { inspect } from "./setup/inspection.ts";
import { install } from "./setup/install.ts";
import { listRoutes } from "./setup/routes.ts";
import { revoke, trust, trustFolder } from "./setup/trust.ts";
import { verify } from "./setup/verify.ts";

export function addSetupCommands(program: Command, runtime: Runtime, finish: (status: number) => void): void {
  const { setup } = runtime;
  const inProject = async (
    action: (call: ToolCall) => number | Promise<number>,
    folder = setup.environment.root ?? ".",
  ) => finish(await inspect(setup, folder, async (newCall) => action(newCall())));
  program
    .command("doctor")
    .description("Check the config, and that this project's servers start.")
    .option("--verify [routes...]", "run sample projects through the real servers; default: all that are installed")
    .option("--json", "print JSON")
    .action(({ verify: routes, json = false }: { verify?: true | string[]; json?: boolean }) =>
      inProject((call) =>
        routes ? verify(call, routes === true ? [] : routes, json) : doctor(call, runtime.registry, json),
      ),
    );
  program
    .command("routes")
    .description("List the routes, and which of their servers are installed.")
    .option("--json", "print JSON")
    .action(({ json = false }: { json?: boolean }) => inProject((call) => listRoutes(call, json)));
  program
    .command("install")
    .description("Show and run a server's install recipe.")
    .argument("<server>", "a server, a checker, or a route for its first server")
    .option("--dry-run", "only show the recipe")
    .action((name: string, { dryRun = false }: { dryRun?: boolean }) =>
      inProject((call) => install(call, name, dryRun)),
    );
  program
    .command("trust")
    .description("Show what this project's config and programs would run, and allow it.")
    .argument("[folder]", "a folder of the project; default: this one")
    .option("--folder <path>", "instead, let builds run in every project below this folder")
    .option("-y, --yes", "do not ask")
    .option("--revoke", "take the trust back")
    .action(async (project: string | undefined, options: { folder?: string; yes?: true; revoke?: true }) => {
      if (options.folder === undefined)
        return inProject(
          (call) => (options.revoke ? revoke(call, setup.broker) : trust(call, options.yes === true)),
          project,
        );
      if (project !== undefined || options.folder === "")
        throw new HspError("--folder takes one path, and no project beside it: hsp trust --folder ~/work", "usage");
      finish(await trustFolder(setup, options.folder, options));
    });
}
