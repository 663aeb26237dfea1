import type { Node } from "web-tree-sitter";
import { groupBy, type Place } from "../../../core/api/index.ts";
import { bindingsOf, classOfSelf, importOf, isVariable, keywordHolder, scopeOf } from "../reading/bindings.ts";
import { patchesByKeyword } from "../reading/loaded-paths.ts";
import { expressionOf, nameOf, parameterAt, receiverOf } from "../reading/nodes.ts";
import { isConstructor } from "./parameters.ts";
import { OTHER, type Subject } from "./subject.ts";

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

/** After `total = cart.total`, ty lists the uses of that variable as the function's, although it leaves the assignment out. */
export async function ruleOutCopies(subject: Subject): Promise<void> {
  const { account, program, kind, name } = subject;
  const { ctx } = program;
  const isAssigned = ({ path, line, character }: Place) =>
    /^\s*(:.*)?=[^=]/.test(
      ctx
        .source(path)
        .line(line)
        .slice(character + name.length),
    );
  for (const [file, uses] of groupBy(kind === "global" ? account.uses : [], ({ path }) => path)) {
    if (ctx.files.isLibrary(file) || !ctx.search.inFile(file, name).some(isAssigned)) continue;
    for (const use of uses) {
      const node = await program.nodeAt(use);
      const bindings = node?.text === name && isVariable(node) ? bindingsOf(node) : [];
      if (bindings.length > 0 && !bindings.some((one) => importOf(one) || subject.owns(one))) account.rule(use, OTHER);
    }
  }
}

function isInClassBody(name: Node): boolean {
  return scopeOf(name).type === "class_definition";
}
