import type { Node } from "web-tree-sitter";
import { classOfSelf, importOf, isVariable, keywordHolder, scopeOf } from "../reading/bindings.ts";
import { patchesByKeyword } from "../reading/loaded-paths.ts";
import { expressionOf, nameOf, parameterAt, receiverOf } from "../reading/nodes.ts";
import { isConstructor } from "./parameters.ts";
import type { Subject } from "./subject.ts";

/** Whether syntax alone shows that an identifier is not the symbol. Variables that other rules link are theirs to add. */
export function isApart({ kind, origin }: Subject, name: Node): boolean {
  const call = keywordHolder(name);
  if (call) return kind === "local" || (kind === "global" && !patchesByKeyword(call));
  if (kind === "member") return importOf(name) !== undefined || (isVariable(name) && !isInClassBody(name));
  if (kind === "global") {
    if (!isVariable(name)) return classOfSelf(receiverOf(expressionOf(name))) !== undefined;
    const scope = scopeOf(name);
    return scope.type !== "module" && scope.type !== "class_definition" && !/\bimport\b/.test(scope.text);
  }
  if (kind === "local") return !isVariable(name) || name.tree !== origin.tree || !scopeOf(name).equals(scopeOf(origin));
  const [own, other] = [origin, name].map((one) => parameterAt(one)?.callable);
  return !other || !(nameOf(own) === nameOf(other) || (isConstructor(own) && isConstructor(other)));
}

function isInClassBody(name: Node): boolean {
  return scopeOf(name).type === "class_definition";
}
