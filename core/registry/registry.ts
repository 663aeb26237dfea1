import toolSchema from "../../schemas/tool.schema.json" with { type: "json" };
import type { Hook } from "../api/hooks.ts";
import type { Tool } from "../api/index.ts";
import type { Environment } from "../config/environment.ts";
import type { Installation } from "../config/installation.ts";
import { addProblem, type Layer, type LayerFile } from "../config/layers.ts";
import { ModuleLoader } from "../config/modules.ts";
import { type Validator, validator } from "../config/validation.ts";
import type { Problem } from "../model/errors.ts";
import { nearest } from "../model/nearest.ts";
import { switchValue } from "../model/settings.ts";
import { contained } from "../os/containment.ts";
import { conforms, failureOf } from "./modules.ts";

/** The shell's own commands, which no tool may hide. */
const RESERVED = "broker doctor help hook init install mcp routes trust".split(" ");

export interface RegisteredTool extends Tool {
  name: string;
  file: string;
  layer: string;
  /** Also fills in defaults, and turns "5" into 5. */
  validate: Validator;
}

export interface RegisteredHook extends Hook {
  name: string;
  file: string;
  layer: string;
}

export interface Registry {
  tools: Map<string, RegisteredTool>;
  hooks: Map<string, RegisteredHook>;
  problems: Problem[];
}

const validateTool = validator(toolSchema);

/** Adds to the hooks the layers' tools that are valid, and that LSP_TOOLS and LSP_EXCLUDE let in. */
export async function loadRegistry(
  layers: Layer[],
  environment: Environment,
  installation: Installation,
  { hooks, problems }: Omit<Registry, "tools">,
): Promise<Registry> {
  const { tools: included, excludedTools, variables } = environment;
  const files = layers.flatMap((layer) => layer.tools.map((found) => ({ ...found, layer })));
  const lists = (list: string[], name: string) => list.includes(name) || list.includes(shortName(name));
  const tools = new Map<string, RegisteredTool>();
  const names = files.map(({ name }) => name);
  problems.push(...unknownNames(names, { LSP_TOOLS: included ?? [], LSP_EXCLUDE: excludedTools }));
  const report = (problem: Problem) => addProblem(problems, problem);
  const loader = new ModuleLoader(installation, report);

  const reserved = [...RESERVED, ...[...hooks.values()].flatMap(({ commands = {} }) => Object.keys(commands))];
  for (const { name, file, layer } of files) {
    if ((included && !lists(included, name)) || lists(excludedTools, name)) continue;
    try {
      const loaded = await loader.load(layer, file);
      const tool =
        layer.kind === "built-in" ? (loaded as Tool) : admit({ name, file }, loaded, { tools, reserved }, report);
      if (!tool || (tool.enabledBy && !switchValue(variables[tool.enabledBy]))) continue;
      const schema = { additionalProperties: false, ...tool.input };
      const validate = validator(schema, { useDefaults: true, coerceTypes: true });
      // A schema that does not compile throws here rather than at the tool's first call.
      if (layer.kind !== "built-in") validate({});
      tools.set(name, { ...tool, name, file, layer: layer.name, validate });
    } catch (error) {
      report(failureOf(file, error));
    }
  }
  return { tools, hooks, problems };
}

/** Checks a dropped-in tool. */
function admit(
  { name, file }: LayerFile,
  loaded: unknown,
  { tools, reserved }: { tools: Map<string, RegisteredTool>; reserved: string[] },
  report: (problem: Problem) => void,
): Tool | undefined {
  if (loaded === undefined) throw new Error("exports no tool; write `export default { … }`, or start its name with _");
  if (!conforms(file, loaded, validateTool, report)) return undefined;
  const tool = loaded as Tool;
  if (!/^[a-z][\w-]{0,47}$/i.test(name))
    throw new Error("a tool's name is at most 48 letters, digits, _ and -, and starts with a letter; rename the file");
  if (reserved.includes(shortName(name)))
    throw new Error(`hsp ${shortName(name)} is a command already; rename the file`);
  const rival = [...tools.values()].find((other) => commandName(other.name) === commandName(name));
  if (rival && !(rival.name === name && tool.replaces))
    throw new Error(
      `clashes with the ${rival.layer} tool ${rival.name}; rename the file${rival.name === name ? ", or set `replaces: true`" : ""}`,
    );
  return { ...tool, run: (args, ctx) => contained(file, report, () => tool.run(args, ctx)) };
}

/** The name in the shell. */
export function shortName(name: string): string {
  return name.replace(/^lsp_/, "");
}

/** The shell takes _ and - alike, so two tools must differ in this. */
export function commandName(name: string): string {
  return shortName(name).replaceAll("_", "-");
}

function unknownNames(names: string[], lists: Record<string, string[]>): Problem[] {
  const known = [...names, ...names.map(shortName)];
  return Object.entries(lists).flatMap(([variable, list]) =>
    list
      .filter((name) => !known.includes(name))
      .map((name) => ({
        file: variable,
        message: `no tool is named ${name}${nearest(name, names).map((near) => `; did you mean ${near}?`)}`,
      })),
  );
}
