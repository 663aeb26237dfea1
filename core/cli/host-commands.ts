import { Argument, type Command } from "commander";
import { HOSTS } from "../hosts/init/hosts.ts";
import type { InitOptions } from "../hosts/init/init.ts";
import { EVENT_NAMES } from "../hosts/payload.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { print } from "./terminal.ts";

export function addHostCommands(program: Command, { workspace }: Runtime): void {
  program
    .command("init")
    .description("Add HSP's tools and hooks to an agent host's config. What is there already is kept.")
    .addArgument(new Argument("<host>", "mcp is any plain MCP client").choices(Object.keys(HOSTS)))
    .option("--project", "write this folder's config, not the user's")
    .option("--file <path>", "the file that holds the MCP servers, if it is not the usual one")
    .option("--dry-run", "only show what would be added")
    .action(async (host: keyof typeof HOSTS, options: InitOptions) =>
      print(process.stdout, (await import("../hosts/init/init.ts")).initHost(workspace, host, options)),
    );
  // bin/hsp.cjs runs this one by itself, so it is here for its help.
  program
    .command("hook")
    .description("Handle an agent host's event.")
    .command("stdin")
    .description("Read the host's JSON on stdin, and print the host's JSON or nothing.")
    .argument("<kind>", `one of ${Object.keys(EVENT_NAMES).join(", ")}; others are ignored`);
}
