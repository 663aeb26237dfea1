import path from "node:path";
import type { Node } from "web-tree-sitter";
import type { Named, NameUse } from "../../shared/modules/model.ts";
import { type NameTable, named } from "./name-table.ts";

/** The top-level names that test runners look up: a fixture for a parameter, and what a doctest calls. */
export function testUses(file: string, root: Node, { bindings, imports }: NameTable): NameUse[] {
  const doctests = root.text.includes(">>>") ? root.descendantsOfType("string") : [];
  const isTest = /^(test_|conftest\.)|_test\.py$/.test(path.basename(file));
  const names = [...(isTest ? fixtureParameters(root) : []), ...doctests.flatMap(doctestNames)];
  return names.flatMap((one): NameUse | [] => {
    const via = imports.filter(({ local, isLazy }) => local === one.name && !isLazy);
    const isBound = via.length > 0 || bindings.some(({ name }) => name === one.name);
    return isBound ? { ...one, members: [], when: "later", via } : [];
  });
}

function fixtureParameters(root: Node): Named[] {
  return root.descendantsOfType("function_definition").flatMap((node) => {
    const decorators = node.parent?.type === "decorated_definition" ? node.parent.namedChildren.slice(0, -1) : [];
    const written = decorators.map(({ text }) => text).join();
    if (!node.childForFieldName("name")?.text.startsWith("test") && !written.includes("fixture")) return [];
    const parameters = node.childForFieldName("parameters")?.namedChildren ?? [];
    const names = parameters.flatMap((one) => (one.type === "typed_parameter" ? (one.firstNamedChild ?? []) : one));
    return names.filter(({ type }) => type === "identifier").map(named);
  });
}

/** Without those that the docstring imports or assigns itself. */
function doctestNames({ text, startIndex: offset }: Node): Named[] {
  const lines = [...text.matchAll(/(?<=^[ \t]*(?:"""|''')?>>> ).*/gm)];
  const own = lines.flatMap(([line]) => /(?<=\bimport\b).*|^[\w, ]+(?==[^=])/.exec(line)?.[0].match(/\w+/g) ?? []);
  return lines.flatMap(({ 0: line, index }) => {
    const code = line.replace(/(["']).*?\1|#.*|^(from|import)\b.*/g, (other) => " ".repeat(other.length));
    return [...code.matchAll(/(?<![\w.])\w+\b(?!=[^=])/g)].flatMap(({ 0: name, index: column }) => {
      const start = offset + index + column;
      return own.includes(name) ? [] : { name, start, end: start + name.length };
    });
  });
}
