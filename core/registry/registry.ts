import toolSchema from "../../schemas/tool.schema.json" with { type: "json" };
import type { Tool } from "../api.ts";
import { type Environment, switchValue } from "../config/environment.ts";
import { filesOf, type Layer, type Problem } from "../config/layers.ts";
import { loadModule, MODULE_EXTENSIONS } from "../config/modules.ts";
import { nearest, type Validator, validator } from "../config/validation.ts";
import { messageOf } from "../model/errors.ts";

export interface RegisteredTool extends Tool {
  name: string;
  /** Also fills in defaults, and turns "5" into 5. */
  validate: Validator;
}

export interface Registry {
  tools: Map<string, RegisteredTool>;
  problems: Problem[];
}

const validateTool = validator(toolSchema);

/** Finds the tools in the layers' folders, and keeps those that are valid and that LSP_TOOLS and LSP_EXCLUDE let in. */
export async function loadRegistry(layers: Layer[], environment: Environment): Promise<Registry> {
  const { tools: included, excludedTools, variables } = environment;
  const files = layers.flatMap((layer) =>
    filesOf(layer, "tools", MODULE_EXTENSIONS).map((found) => ({ ...found, layer })),
  );
  const lists = (list: string[], name: string) => list.includes(name) || list.includes(shortName(name));
  const tools = new Map<string, RegisteredTool>();
  const problems = unknownNames(
    files.map(({ name }) => name),
    { LSP_TOOLS: included ?? [], LSP_EXCLUDE: excludedTools },
  );
  for (const { name, file, layer } of files) {
    if ((included && !lists(included, name)) || lists(excludedTools, name)) continue;
    try {
      const tool = await loadModule(layer, file);
      const violations = validateTool(tool);
      problems.push(
        ...violations.map(({ path, message }) => ({ file, key: path.join(".") || "default export", message })),
      );
      if (violations.length > 0) continue;
      const valid = tool as Tool;
      if (valid.enabledBy && !switchValue(variables[valid.enabledBy])) continue;
      tools.set(name, {
        ...valid,
        name,
        validate: validator({ additionalProperties: false, ...valid.input }, { useDefaults: true, coerceTypes: true }),
      });
    } catch (error) {
      problems.push({ file, message: messageOf(error) });
    }
  }
  return { tools, problems };
}

/** The name in the shell. */
export function shortName(name: string): string {
  return name.replace(/^lsp_/, "");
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
