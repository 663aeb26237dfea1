import type { Node } from "web-tree-sitter";
import { classAround, importOf, isBinding } from "./bindings.ts";
import {
  decoratorsOf,
  expressionOf,
  field,
  holder,
  keywordValue,
  nameOf,
  parameterAt,
  parametersOf,
  positionals,
} from "./nodes.ts";
import type { PythonProgram } from "./program.ts";

const MAX_CALLS = 12;

/**
 * What the workspace's calls pass for a parameter. Empty unless every use of the function's name is a plain call,
 * since a function that is handed on or decorated has callers that cannot be seen.
 */
export async function argumentsFor(program: PythonProgram, name: Node): Promise<(Node | undefined)[]> {
  const parameter = parameterAt(name);
  const callable = parameter?.callable;
  if (!callable || decoratorsOf(callable).some((one) => !/^(static|class)method$/.test(nameOf(one)))) return [];
  const called = nameOf(callable) === "__init__" ? classAround(callable) : callable;
  const uses = (await program.spellings(nameOf(called), name)).filter((one) => !isBinding(one) && !importOf(one));
  const calls = uses.flatMap((one) => holder(expressionOf(one), "call", "function") ?? []);
  if (calls.length < uses.length || calls.length > MAX_CALLS) return [];
  const names = parametersOf(callable).map((one) => one.name.text);
  const index = names.indexOf(name.text) - Number(/^(self|cls)$/.test(names[0] ?? ""));
  return calls.map((call) => {
    const isUnpacked = field(call, "arguments")?.namedChildren.some(({ type }) => type.endsWith("_splat"));
    return keywordValue(call, name.text) ?? (isUnpacked ? undefined : (positionals(call)[index] ?? parameter.value));
  });
}
