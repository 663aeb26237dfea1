import { Argument, type Command } from "commander";
import { HOST_NAMES, type HostName } from "../hosts/init/hosts.ts";
import { EVENT_NAMES } from "../hosts/payload.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { InitOptions } from "./setup/init.ts";

export function addHostCommands(program: Command, runtime: Runtime, finish: (status: number) => void): void {
  program
    .command("init")
    .description("Add HSP's tools and hooks to an agent host's config. What is there already is kept.")
    .addArgument(
      new Argument("[host]", "default: ask about each that is installed; mcp is any MCP client").choices(HOST_NAMES),
    )
    .option("--project", "write this folder's config, not the user's")
    .option("--file <path>", "the file that holds the MCP servers, if it is not the usual one")
    .option("--remove", "take HSP's entries out again")
    .option("--dry-run", "only show what would change")
    .option("-y, --yes", "with no host, do not ask")
    .action(async (host: HostName | undefined, options: InitOptions) =>
      finish(await (await import("./setup/init.ts")).init(runtime, host, options)),
    );
  // bin/hsp.cjs runs this one by itself, so it is here for its help.
  program
    .command("hook")
    .description("Handle an agent host's event.")
    .command("stdin")
    .description("Read the host's JSON on stdin, and print the host's JSON or nothing.")
    .argument("<kind>", `one of ${Object.keys(EVENT_NAMES).join(", ")}; others are ignored`)
    .option("--host <name>", "the host whose config runs this");
}
