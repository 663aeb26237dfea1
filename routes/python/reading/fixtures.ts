import path from "node:path";
import type { Node } from "web-tree-sitter";
import { upwards } from "../../../core/api/index.ts";
import { bindingsIn, classAround, importOf } from "./bindings.ts";
import {
  above,
  basesOf,
  calleeName,
  childrenOf,
  decoratorsOf,
  definitionNamed,
  field,
  keywordValue,
  nameNode,
  nameOf,
  parameterAt,
  parametersOf,
  positionals,
  stringText,
} from "./nodes.ts";
import { fileOfNode, gather, ownNodes, type PythonProgram } from "./program.ts";

/** pytest's rules for finding the fixture that a name asks for. */

/** The fixtures that a name means at a place, from the nearest class, module or conftest.py that has one, or plugins. */
export async function fixturesFor(program: PythonProgram, at: Node, name: string): Promise<Node[]> {
  const asker = at.type === "function_definition" ? at : above(at, "function_definition");
  // A fixture that asks for its own name gets the one that it overrides.
  const isOther = (fixture: Node) => !(asker && fixture.tree === asker.tree && fixture.equals(asker));
  const file = fileOfNode(at);
  const folders = [...upwards(path.dirname(file), program.ctx.files.checkout(path.dirname(file)))];
  const conftests = await Promise.all(folders.map((folder) => program.root(path.join(folder, "conftest.py"))));
  for (const scope of [...(await classesAround(program, at)), at.tree.rootNode, ...conftests]) {
    const found = scope ? (await fixturesIn(program, scope, name)).filter(isOther) : [];
    if (found.length > 0) return found;
  }
  const plugins = await program.once(`plugins ${name}`, async () => {
    const modules = (await program.rootsSpelling([name], at)).filter((root) => !isTestFile(fileOfNode(root)));
    return gather(modules, (root) => fixturesIn(program, root, name));
  });
  return plugins.filter(isOther);
}

/** Where a fixture's name is written: in its decorator's `name=`, or after `def`. Nothing for another function. */
export function fixtureName(callable: Node | undefined): Node | undefined {
  const decorator = decoratorsOf(callable).find((one) => /^(yield_)?fixture$/.test(calleeName(one)));
  return decorator && (keywordValue(decorator, "name") ?? nameNode(callable));
}

/** The test or fixture whose parameter the name is, if pytest supplies it. */
export function requesterOf(name: Node): Node | undefined {
  const { callable, kind, value } = parameterAt(name) ?? {};
  if (!callable || kind !== "named" || value) return undefined;
  if (classAround(callable) && parametersOf(callable)[0]?.name.equals(name)) return undefined;
  return fixtureName(callable) || isTest(callable) ? callable : undefined;
}

export function isTest(callable: Node): boolean {
  const isNested = above(callable, "function_definition") !== undefined;
  const isCollected = /test/i.test(path.basename(fileOfNode(callable))) || /\btests?\b/.test(fileOfNode(callable));
  return (
    nameOf(callable).startsWith("test") && !isNested && (isCollected || callable.tree.rootNode.text.includes("pytest"))
  );
}

export function isTestFile(file: string): boolean {
  return /^(test_.*|.*_test|tests?|conftest)\.py$/.test(path.basename(file));
}

/** The marks on a test: its own, its classes', and those in a `pytestmark`. */
export function marksOn(test: Node): Node[] {
  const scopes = [test];
  for (let type = classAround(test); type; type = classAround(type)) scopes.push(type);
  const assigned = [...scopes.slice(1), test.tree.rootNode]
    .flatMap((scope) => bindingsIn(scope, "pytestmark"))
    .flatMap(({ parent }) => field(parent, "right") ?? [])
    .flatMap((value) => (value.type === "call" ? value : childrenOf(value)));
  return [...scopes.flatMap(decoratorsOf), ...assigned];
}

async function fixturesIn(program: PythonProgram, scope: Node, name: string): Promise<Node[]> {
  const bound = await gather(bindingsIn(scope, name), async (binding) =>
    importOf(binding) ? ownNodes(await program.definitions(binding)) : [binding],
  );
  const byFunction = bound
    .flatMap((one) => definitionNamed(one) ?? [])
    .filter((one) => fixtureName(one)?.type === "identifier");
  const statements = scope.text.includes("name=") ? childrenOf(field(scope, "body") ?? scope) : [];
  const byDecorator = statements.flatMap((one) => field(one, "definition") ?? []);
  return [...byFunction, ...byDecorator.filter((one) => stringText(fixtureName(one)) === name)];
}

/** The classes around a place, innermost first, each followed by its bases. */
async function classesAround(program: PythonProgram, at: Node): Promise<Node[]> {
  const classes: Node[] = [];
  const add = async (type: Node | undefined): Promise<void> => {
    if (!type || classes.some((known) => known.equals(type))) return;
    classes.push(type);
    for (const name of basesOf(type).flatMap((base) => nameNode(base) ?? []))
      for (const found of ownNodes(await program.definitions(name))) await add(definitionNamed(found));
  };
  await add(field(above(at, "decorator")?.parent, "definition"));
  for (let type = above(at, "class_definition"); type; type = above(type, "class_definition")) await add(type);
  return classes;
}

export function namesArgument(call: Node): Node | undefined {
  return keywordValue(call, "argnames") ?? positionals(call)[0];
}

export function namesIn(mark: Node): string[] {
  if (calleeName(mark) !== "parametrize") return [];
  const strings = namesArgument(mark)?.descendantsOfType("string_content") ?? [];
  return strings.flatMap(({ text }) => text.split(",").map((one) => one.trim()));
}

/** The values that `parametrize` gives a test's parameter. An item is missing where it cannot be read. */
export function parametrizedValues(test: Node, name: string): (Node | undefined)[] {
  return marksOn(test)
    .filter((mark) => namesIn(mark).includes(name))
    .flatMap((mark) => {
      const [names, rows] = [namesIn(mark), keywordValue(mark, "argvalues") ?? positionals(mark)[1]];
      if (keywordValue(mark, "indirect") || !/^(list|tuple)$/.test(rows?.type ?? "")) return [undefined];
      return childrenOf(rows).map((row) => {
        if (calleeName(row) === "param") return positionals(row)[names.indexOf(name)];
        return names.length === 1
          ? row
          : /^(list|tuple)$/.test(row.type)
            ? childrenOf(row)[names.indexOf(name)]
            : undefined;
      });
    });
}

/** The `params` of the fixture around a node, which `request.param` gives in turn. Empty if they cannot be read. */
export function fixtureParameters(node: Node): (Node | undefined)[] {
  const fixture = above(node, "function_definition");
  const [rows] = fixtureName(fixture) ? decoratorsOf(fixture).flatMap((one) => keywordValue(one, "params") ?? []) : [];
  const items = /^(list|tuple)$/.test(rows?.type ?? "") ? childrenOf(rows) : [];
  return items.map((row) => (calleeName(row) === "param" ? positionals(row)[0] : row));
}
