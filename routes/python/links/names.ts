import path from "node:path";
import type { Node } from "web-tree-sitter";
import { moduleOf } from "../modules.ts";
import { classDeclaring, classOfSelf, importOf, isBinding, isVariable } from "../reading/bindings.ts";
import { above, calleeName, callTaking, expressionOf, receiverOf } from "../reading/nodes.ts";
import { type Found, fileOfNode, gather, isEmbedded, isOutside, ownNodes } from "../reading/program.ts";
import { isMissing } from "../reading/values.ts";
import { areRelated } from "./members.ts";
import { doubt, OTHER, type Subject, USE, type Verdict } from "./subject.ts";

/** Objects that answer to any attribute, and stand in for others. */
const STAND_IN = /Mock$|^SimpleNamespace$|Proxy/;
/** These take a module without keeping it. */
const INSPECTS = /^(object|[gs]etattr|hasattr|delattr|reload|multiple|spy|testmod|DocTestSuite|dir|print)$/;

/** Rules on a variable or an attribute that the server did not list. Nothing if it stays unknown. */
export async function ruleOnName(subject: Subject, name: Node): Promise<Verdict> {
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
    const isUnknown = owners.length === 0 || owners.some((one) => isOutside(one) && /Mock$|ModuleType/.test(one.name));
    if (ownNodes(owners, "module").length > 0) return doubt("its module may supply it at run time");
    return isUnknown && (await isModulePassedAround(subject, receiver))
      ? doubt("its receiver may be the module")
      : OTHER;
  }
  return ruleOnMember(subject, receiver, owners);
}

async function ruleOnMember(subject: Subject, receiver: Node | undefined, owners: Found[]): Promise<Verdict> {
  const { values, classes } = subject;
  if (owners.length === 0) {
    return (await isOnlyPrivateMember(subject)) ? USE : undefined;
  }
  const types = ownNodes(owners, "class_definition");
  const related = await gather(types, (type) =>
    gather(classes, async (own) => [await areRelated(values, type, own, true)]),
  );
  // A mixin or a base class uses what its subclasses declare.
  if (related.includes(true))
    return classOfSelf(receiver) || types.length === owners.length ? USE : doubt("it may also mean another symbol");
  const lineage = [...owners, ...(await gather(types, (type) => values.lineage(type)))];
  const answersAll = (one: Found) =>
    isOutside(one)
      ? STAND_IN.test(one.name)
      : one.type === "class_definition" && /def __getattr(ibute)?__\(/.test(one.text);
  return lineage.some(answersAll) ? doubt("its receiver answers to any name, and may stand in for this class") : OTHER;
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

function moduleNames({ account }: Subject): string[] {
  const passers = account.uses.filter(({ path: file }) => file.endsWith("__init__.py"));
  return [...new Set([...account.declarations, ...passers].map((one) => path.basename(moduleOf(one.path))))];
}

/** An import may count from a folder that is put on the path at run time. */
function mayBeOwnModule(subject: Subject, found: Found): boolean {
  return isOutside(found) && isMissing(found) && moduleNames(subject).includes(found.name.split(".").at(-2) ?? "");
}

/** Whether a variable of unknown type could hold a module that has the symbol: one is used as a value, or loaded by name. */
async function isModulePassedAround(subject: Subject, receiver: Node | undefined): Promise<boolean> {
  const { program, values, origin } = subject;
  const names = moduleNames(subject);
  if (
    receiver &&
    /\b(import_module|__import__|importorskip|module_from_spec|sys\.modules)\b/.test(
      above(receiver, "module")?.text ?? "",
    )
  )
    return true;
  return program.once("module passed around", async () => {
    const roots = await program.rootsSpelling(names, origin);
    const loads = /\b(import_module|__import__|importorskip|module_from_spec)\(/;
    if (
      roots.some(({ text }) =>
        text.split("\n").some((line) => loads.test(line) && names.some((one) => line.includes(one))),
      )
    )
      return true;
    const spellings = await gather(names, (one) => program.spellings(one, origin));
    const aliases = spellings.flatMap((one) =>
      one.parent?.parent?.type === "aliased_import" ? (one.parent.nextNamedSibling?.text ?? []) : [],
    );
    const all = [...spellings, ...(await gather([...new Set(aliases)], (one) => program.spellings(one, origin)))];
    const asValues = all
      .filter((one) => !importOf(one) && !isBinding(one))
      .map(expressionOf)
      .filter((one) => {
        const isReceiver = receiverOf(one.parent ?? undefined)?.equals(one) || one.parent?.type === "call";
        return !isReceiver && !INSPECTS.test(calleeName(callTaking(one)));
      });
    const modules = ownNodes(await gather(asValues, (one) => values.of(one)), "module");
    return modules.some((module) => names.includes(path.basename(moduleOf(fileOfNode(module)))));
  });
}
