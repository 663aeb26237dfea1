import type { Node } from "web-tree-sitter";
import {
  classDeclaring,
  classOfSelf,
  importOf,
  isBinding,
  isVariable,
  scopeAround,
  spellingsIn,
} from "../reading/bindings.ts";
import { expressionOf, holder, nameOf, positionals, receiverOf } from "../reading/nodes.ts";
import { type Found, gather, isEmbedded, isOutside, ownNodes } from "../reading/program.ts";
import { isMissing, isUnknown } from "../reading/values.ts";
import { hasSymbol } from "./dotted-paths.ts";
import { isOfBroadType } from "./lookups.ts";
import { shareMember } from "./members.ts";
import { isModulePassedAround, moduleNames } from "./module-values.ts";
import { doubt, type MaybeRuling, OTHER, type Subject, USE } from "./subject.ts";

/** Objects that answer to any attribute, and stand in for others. */
const STAND_IN = /Mock$|^SimpleNamespace$|Proxy/;
const MOCK_ATTRIBUTE = /^(return_value|side_effect|called|call_(count|args\w*)|assert_\w+|await_\w+)$/;

/** Rules on a variable or an attribute that the server did not list. Nothing if it stays unknown. */
export async function ruleOnName(subject: Subject, name: Node): Promise<MaybeRuling> {
  const { kind, values, program } = subject;
  if (kind === "parameter") return OTHER;
  const found = await values.declarations(name);
  const spelled = found.filter((one) => isOutside(one) || one.text === subject.name);
  const share = subject.share(spelled);
  if (share === "all") return USE;
  if (share === "some") return doubt("it may also mean another symbol");
  if (found.length > 0) {
    if (kind === "global" && found.some((one) => mayBeOwnModule(subject, one)))
      return doubt("it is imported from a module that cannot be found, and that may be this one");
    // What the server has bound is settled by the general rules, which pass a declaration's doubt on to its uses.
    return (await program.definitions(name)).length > 0 && !isEmbedded(name) ? undefined : OTHER;
  }
  if (isVariable(name) || importOf(name)) {
    const mayBeStarred = !isBinding(name) && name.tree.rootNode.text.includes("import *");
    if (kind !== "global" || !(mayBeStarred || importOf(name) || isEmbedded(name))) return OTHER;
    const starred = mayBeStarred ? await values.member(name.tree.rootNode, name.text) : [];
    return subject.share(starred) === "all" ? USE : doubt("no server bound it");
  }
  const receiver = receiverOf(expressionOf(name));
  const owners = await values.of(receiver);
  if (kind === "global") {
    const mayBeModule =
      owners.length === 0 || owners.some((one) => isOutside(one) && /Mock$|ModuleType/.test(one.name));
    if (MOCK_ATTRIBUTE.test(nameOf(expressionOf(name).parent)))
      return doubt("its receiver may be a mock of the module");
    if (ownNodes(owners, "module").length > 0) return doubt("its module may supply it at run time");
    return mayBeModule && (await isModulePassedAround(subject, name)) ? doubt("its receiver may be the module") : OTHER;
  }
  return ruleOnMember(subject, receiver, owners);
}

async function ruleOnMember(subject: Subject, receiver: Node | undefined, owners: Found[]): Promise<MaybeRuling> {
  const { values, classes } = subject;
  if (isUnknown(owners)) {
    return (await isOnlyPrivateMember(subject)) ? USE : undefined;
  }
  const types = ownNodes(owners, "class_definition");
  const related = await gather(types, (type) =>
    gather(classes, async (own) => [await shareMember(subject, type, own, true)]),
  );
  // A mixin or a base class uses what its subclasses declare.
  if (related.includes(true))
    return classOfSelf(receiver) || types.length === owners.length ? USE : doubt("it may also mean another symbol");
  // A library's base class is declared, and the code knows better.
  if (receiver && (await isOfBroadType(subject, receiver)))
    return (await isNarrowedToOwn(subject, receiver)) ? USE : doubt("its receiver may be of a subclass that has it");
  const lineage = [...owners, ...(await gather(types, (type) => values.lineage(type)))];
  const answersAll = (one: Found) =>
    isOutside(one)
      ? STAND_IN.test(one.name)
      : one.type === "class_definition" && /def __getattr(ibute)?__\(/.test(one.text);
  return lineage.some(answersAll) ? doubt("its receiver answers to any name, and may stand in for this class") : OTHER;
}

/** Whether its function has asserted, with `isinstance`, that an expression is of a class with the symbol. */
async function isNarrowedToOwn(subject: Subject, receiver: Node): Promise<boolean> {
  const classes = spellingsIn(scopeAround(receiver), "isinstance").flatMap((one) => {
    const call = holder(one, "call", "function");
    const [tested, type] = call?.parent?.type === "assert_statement" ? positionals(call) : [];
    return type && tested?.text === receiver.text ? type : [];
  });
  const has = await gather(classes, async (type) => [
    await hasSymbol(subject, await subject.values.of(type), subject.name),
  ]);
  return has.length > 0 && has.every(Boolean);
}

/** No library's `_name` is meant to be used, so a private name that one class alone declares is that class's. */
function isOnlyPrivateMember(subject: Subject): Promise<boolean> {
  return subject.program.once("only private member", async () => {
    if (!/^_(?!.*__$)/.test(subject.name)) return false;
    const all = await subject.program.spellings(subject.name, subject.origin);
    const bound = await gather(subject.names, (one) => subject.program.definitions(one));
    const declared = all.filter((one) => classDeclaring(one) || isBinding(one));
    return [...declared, ...bound].every((one) => subject.owns(one));
  });
}

/** An import may count from a folder that is put on the path at run time. */
function mayBeOwnModule(subject: Subject, found: Found): boolean {
  return isOutside(found) && isMissing(found) && moduleNames(subject).includes(found.name.split(".").at(-2) ?? "");
}
