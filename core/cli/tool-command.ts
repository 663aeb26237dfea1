import { type Command, Option } from "commander";
import { type RegisteredTool, shortName } from "../registry/registry.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { withShellAgent } from "./shell-agent.ts";
import { print, showProgress } from "./terminal.ts";

/** Makes a tool's command from its schema: the first property is the main argument, and every property is a flag. */
export function addToolCommand(
  program: Command,
  tool: RegisteredTool,
  runtime: Runtime,
  finish: (status: number) => void,
): void {
  const name = shortName(tool.name);
  const command = program
    .createCommand(name)
    .copyInheritedSettings(program)
    .summary(tool.description.split(/(?<=\.) /)[0] ?? "")
    .description(tool.description);
  if (name.includes("_")) command.alias(name.replaceAll("_", "-"));
  const properties = Object.entries(tool.input.properties ?? {});
  const [main] = properties;
  if (main) command.argument(`[${main[0]}]`, main[1].description);
  const options = properties.map(([key, { type, description = "", enum: choices, default: fallback }]) => {
    const flag = key.replaceAll("_", "-");
    const help = [
      description,
      choices && `one of ${choices.join(", ")}`,
      fallback !== undefined && `default ${fallback}`,
    ]
      .filter(Boolean)
      .join("; ");
    const option = new Option(type === "boolean" ? `--${flag} [true|false]` : `--${flag} <${type ?? "value"}>`, help);
    command.addOption(option.hideHelp(key === main?.[0]));
    if (type === "boolean") command.addOption(new Option(`--no-${flag}`).hideHelp());
    return { key, type, attribute: option.attributeName() };
  });

  command.action(async () => {
    const values = command.opts();
    const args = Object.fromEntries(
      options.flatMap(({ key, type, attribute }) => {
        const value: unknown = (key === main?.[0] ? command.args[0] : undefined) ?? values[attribute];
        return value === undefined
          ? []
          : [[key, type === "array" || type === "object" ? parseJson(command, key, String(value)) : value]];
      }),
    );
    const interrupt = new AbortController();
    process.once("SIGINT", () => interrupt.abort());
    const progress = showProgress(process.stderr);
    const answer = await withShellAgent(runtime.setup.environment, (agent) =>
      runtime.call({ name: tool.name, args, agent, signal: interrupt.signal, onProgress: progress.update }),
    );
    progress.clear();
    print(answer.isError ? process.stderr : process.stdout, answer.text);
    finish(answer.status);
  });
  program.addCommand(command);
}

function parseJson(command: Command, key: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return command.error(`error: ${key} must be JSON`);
  }
}
