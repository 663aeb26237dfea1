import { Argument, Command, CommanderError } from "commander";
import type { Installation } from "../config/installation.ts";
import { describeProblem } from "../config/layers.ts";
import { messageOf } from "../model/errors.ts";
import { commandName } from "../registry/registry.ts";
import { Runtime } from "../runtime/runtime.ts";
import { stopBroker } from "./broker.ts";
import { glance } from "./glance.ts";
import { addHookCommands } from "./hook-commands.ts";
import { addHostCommands } from "./host-commands.ts";
import { addSetupCommands } from "./setup-commands.ts";
import { shellAgentId } from "./shell-agent.ts";
import { print } from "./terminal.ts";
import { addToolCommand } from "./tool-command.ts";

/** The shell front. Returns the exit status. */
export async function runProgram(installation: Installation, args: string[]): Promise<number> {
  const runtime = await Runtime.open(installation, process.env, shellAgentId(process.env));
  let status = 0;
  const finish = (code: number) => {
    status = code;
  };
  const program = new Command("hsp")
    .description(
      "What language servers know, for coding agents and the shell. With no command: broker and servers at a glance.",
    )
    .version(installation.version)
    .enablePositionalOptions()
    .showHelpAfterError("Add --help for usage.")
    .exitOverride();
  const { tools, problems } = runtime.registry;
  for (const tool of tools.values()) {
    try {
      addToolCommand(program, tool, runtime, finish);
    } catch (error) {
      problems.push({
        file: tool.file,
        key: "input",
        message: `makes no shell command: ${messageOf(error).split("\n")[0]}`,
      });
    }
  }
  for (const add of [addSetupCommands, addHostCommands]) add(program, runtime, finish);
  program.command("mcp").description("Serve the tools over MCP on stdio.");
  program
    .command("broker")
    .description("Run the shared broker in the foreground, or stop it.")
    .addArgument(new Argument("[action]").choices(["stop"]))
    .action(async () => print(process.stdout, await stopBroker(installation)));
  addHookCommands(program, runtime, finish);
  // The doctor lists these itself.
  if (args[0] !== "doctor") for (const problem of problems) print(process.stderr, `hsp: ${describeProblem(problem)}`);
  const { offered, layers } = runtime.projectAt(runtime.setup.environment.root);
  const withheld = offered?.flatMap((layer) => (layers.includes(layer) ? [] : layer.tools));
  const asked = withheld?.find(({ name }) => commandName(name) === commandName(args[0] ?? ""));
  if (asked && !tools.has(asked.name))
    program.showHelpAfterError(`${asked.file} is not used until this project is trusted. Run \`hsp trust\`.`);
  try {
    if (args.length === 0) print(process.stdout, await glance(runtime));
    else await program.parseAsync(args, { from: "user" });
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    throw error;
  } finally {
    await runtime.close();
  }
}
