import type { Node } from "web-tree-sitter";
import { classAround, classDeclaring, isBinding, membersIn } from "../reading/bindings.ts";
import {
  assignmentOf,
  basesOf,
  childrenOf,
  decoratorsOf,
  expressionOf,
  field,
  nameOf,
  parameterAt,
  receiverOf,
} from "../reading/nodes.ts";
import { gather, keyOf, ownNodes, placeOf } from "../reading/program.ts";
import { isDeclarative } from "./class-kinds.ts";
import { callablesOf, isConstructor } from "./parameters.ts";
import { doubt, type Subject } from "./subject.ts";

/**
 * Classes that share no base may still be used in each other's place. Nothing in the code proves that, so a namesake in
 * such a class is a doubt.
 */
export async function doubtLookalikes(subject: Subject): Promise<void> {
  const { kind, names } = subject;
  const isMethodParameter = kind === "parameter" && !callablesOf(subject).some(isConstructor);
  if ((kind !== "member" && !isMethodParameter) || /^__\w+__$/.test(subject.name)) return;
  const classOf = (name: Node) => {
    if (kind === "member") return classDeclaring(name);
    const parameter = parameterAt(name);
    return parameter?.kind === "named" ? classAround(parameter.callable) : undefined;
  };
  const own = subject.declarations.flatMap((name) => classOf(name) ?? []);
  await gather(names, async (name) => {
    const other = classOf(name);
    const causes = other ? await Promise.all(own.map((type) => likeness(subject, type, other, name))) : [];
    const cause = causes.find((one) => one !== undefined);
    // Another function's parameter cannot be renamed by one edit.
    if (cause) subject.rule(placeOf(name), kind === "member" ? doubt(cause) : { is: "doubt", cause, becomes: null });
    return [];
  });
}

async function likeness(subject: Subject, own: Node, other: Node, namesake: Node): Promise<string | undefined> {
  if (isProtocol(own) && (await hasAllOf(subject, other, own))) return "its class has all the members of the protocol";
  if (isProtocol(other) && (await hasAllOf(subject, own, other))) return "a protocol that the symbol's class satisfies";
  if (isProtocol(own) || isProtocol(other) || !subject.account.forEdit) return undefined;
  const isField = field(assignmentOf(namesake), "right")?.type === "call" && classAround(namesake);
  if (
    isField &&
    /Schema|Serializer|Form|Factory/.test(nameOf(other)) &&
    (await isDeclarative(subject.values, other)) &&
    !(await isDeclarative(subject.values, own))
  )
    return "a schema's field, which may read the attribute of the same name";
  if (await standsIn(subject, other, own)) return "its class may stand in for the symbol's, as a test's fake does";
  return (await standsIn(subject, own, other)) ? "the symbol's class may stand in for this one" : undefined;
}

/** By its name, as `FakeStore` for `Store`, or by having only the other's members, of which this one is never used. */
async function standsIn(subject: Subject, fake: Node, real: Node): Promise<boolean> {
  const rest = nameOf(fake).replace(/^_?(Fake|Mock|Stub|Dummy|Spy|Null|InMemory)|(Fake|Mock|Stub|Spy)$/, "");
  if (rest !== nameOf(fake) && nameOf(real).endsWith(rest)) return true;
  const hasOwnRole = basesOf(fake).length > 0 || decoratorsOf(fake).length > 0;
  if (subject.kind !== "member" || hasOwnRole || !(await hasAllOf(subject, real, fake))) return false;
  const isMade = (await subject.program.spellings(nameOf(fake), fake)).some((one) => !isBinding(one));
  return isMade && !(await isUsed(subject, fake)) && isUsed(subject, real);
}

/** Whether any code is bound to the class's member of the symbol's name. */
async function isUsed({ program, name }: Subject, type: Node): Promise<boolean> {
  const members = membersIn(type, name).map(keyOf);
  const uses = (await program.spellings(name, type)).filter(
    (one) => receiverOf(expressionOf(one)) && !classDeclaring(one),
  );
  return (await gather(uses, (one) => program.definitions(one))).some((one) => members.includes(keyOf(one)));
}

function isProtocol(type: Node): boolean {
  return basesOf(type).some((base) => nameOf(base) === "Protocol");
}

/** Whether a class has each public method and declared field of another. */
async function hasAllOf({ values, name, kind }: Subject, type: Node, model: Node): Promise<boolean> {
  const statements = childrenOf(field(model, "body"));
  const declared = statements.map((one) =>
    nameOf(field(one, "definition") ?? field(one.firstNamedChild, "left") ?? one),
  );
  const wanted = declared.filter((one) => /^[^_]/.test(one));
  const lineage = ownNodes(await values.lineage(type));
  const has = (member: string) => lineage.some((one) => membersIn(one, member).length > 0);
  return (kind !== "member" || isProtocol(model) || wanted.includes(name)) && wanted.every(has);
}
