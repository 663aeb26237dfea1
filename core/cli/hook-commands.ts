import type { Command } from "commander";
import type { Context } from "../api/context.ts";
import type { ShellCommand } from "../api/hooks.ts";
import { HspError, messageOf } from "../model/errors.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { ToolCall } from "../session/tool-call.ts";
import { withShellAgent } from "./shell-agent.ts";
import { print } from "./terminal.ts";

/** Adds the commands that hooks bring. One that cannot be added, as when its name is taken, is a problem of its file. */
export function addHookCommands(program: Command, runtime: Runtime, finish: (status: number) => void): void {
  const { hooks, problems } = runtime.registry;
  for (const { file, commands = {} } of hooks.values())
    for (const [name, spec] of Object.entries(commands)) {
      try {
        const command = commandOf(program, name, spec);
        const shell = {
          print: (text: string) => print(process.stdout, text),
          warn: (text: string) => print(process.stderr, `hsp: ${text}`),
        };
        const run = (ctx: Context) => spec.run({ ...shell, words: command.args, options: command.opts() }, ctx);
        program.addCommand(command.action(async () => finish(await withShellContext(runtime, run))));
      } catch (error) {
        problems.push({ file, key: `commands.${name}`, message: messageOf(error).split("\n")[0] ?? "" });
      }
    }
}

/** A context for the shell's agent, outside any tool call. */
export function withShellContext<T>(runtime: Runtime, work: (ctx: Context) => Promise<T>): Promise<T> {
  const options = { signal: new AbortController().signal };
  return withShellAgent(runtime.setup.environment, (agent) =>
    work(new ToolCall(runtime.workspace, agent, options).context),
  );
}

function commandOf(program: Command, name: string, spec: ShellCommand): Command {
  if (name === "help" || program.commands.some((other) => [other.name(), ...other.aliases()].includes(name)))
    throw new HspError(`hsp ${name} is a command already; choose another name`);
  if (typeof spec.run !== "function") throw new HspError("run must be a function");
  const command = program
    .createCommand(name)
    .copyInheritedSettings(program)
    .summary(spec.description.split(/(?<=\.) /)[0] ?? "")
    .description(spec.description)
    .passThroughOptions();
  for (const [flags, help] of Object.entries(spec.options ?? {})) command.option(flags, help);
  for (const [argument, help] of Object.entries(spec.arguments ?? {})) command.argument(argument, help);
  return command;
}
