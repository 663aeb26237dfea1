import type { Node } from "web-tree-sitter";
import { classAround, isBinding, keywordHolder, variableIn } from "../reading/bindings.ts";
import { field, nameOf, parameterAt } from "../reading/nodes.ts";
import { distinct, gather, identityOf, ownNodes } from "../reading/program.ts";
import { areRelated } from "./members.ts";
import type { Subject } from "./subject.ts";

/** A call by keyword may run any overload, twin or override of a function, so they all share the parameter's name. */
export async function linkParameters(subject: Subject): Promise<void> {
  if (subject.kind !== "parameter") return;
  const family = callablesOf(subject);
  const others = subject.names.filter(parameterAt);
  for (const known of family) {
    await gather(others.splice(0), async (name) => {
      const callable = parameterAt(name)?.callable;
      if (callable && (await shareCalls(subject, known, callable))) {
        subject.declare(name);
        family.push(callable);
      } else others.push(name);
      return [];
    });
  }
  for (const callable of family) for (const one of variableIn(callable, subject.name)) subject.use(one);
}

/** The functions whose parameter the symbol is. */
export function callablesOf({ declarations }: Subject): Node[] {
  return distinct(declarations.flatMap((name) => parameterAt(name)?.callable ?? []));
}

export function isConstructor(callable: Node | undefined): boolean {
  return /^__(init|new)__$/.test(nameOf(callable));
}

export async function shareCalls(subject: Subject, one: Node, other: Node): Promise<boolean> {
  if (identityOf(one) === identityOf(other)) return true;
  const [owner, otherOwner] = [one, other].map(classAround);
  if (!owner || !otherOwner) return false;
  if (!isConstructor(one)) return nameOf(one) === nameOf(other) && areRelated(subject.values, owner, otherOwner, true);
  if (!isConstructor(other) || !(await areRelated(subject.values, owner, otherOwner))) return false;
  return nameOf(one) !== nameOf(other) || isMadeDynamically(subject, [owner, otherOwner]);
}

/** Whether the keyword is passed to a variable that holds one of the classes, as `cls` does. It may hold a subclass. */
async function isMadeDynamically(subject: Subject, classes: Node[]): Promise<boolean> {
  const { program, values, name, origin } = subject;
  const lineages = await gather(classes, async (type) => ownNodes(await values.lineage(type)).map(identityOf));
  const callees = (await program.spellings(name, origin)).flatMap((one) =>
    isBinding(one) ? [] : (field(keywordHolder(one), "function") ?? []),
  );
  const made = await gather(callees, async (callee) =>
    ownNodes(await values.of(callee), "class_definition").filter((type) => nameOf(type) !== nameOf(callee)),
  );
  return made.some((type) => lineages.includes(identityOf(type)));
}
