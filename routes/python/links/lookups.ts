import type { Node } from "web-tree-sitter";
import {
  above,
  assignedName,
  calleeName,
  callTaking,
  collectionAround,
  field,
  holder,
  mappingOf,
  nameOf,
  positionals,
  receiverOf,
  stringText,
} from "../reading/nodes.ts";
import { gather, isOutside } from "../reading/program.ts";
import { hasSymbol, leadsToSymbol } from "./dotted-paths.ts";
import { doubt, type MaybeRuling, OTHER, type Subject, USE } from "./subject.ts";

/** These take an object, and then the name of one of its attributes. */
const LOOKS_UP = /^(getattr|setattr|hasattr|delattr|__setattr__|__getattribute__|object|spy|getattr_static)$/;
/** These are told the name of the variable that their result is assigned to. */
const NAMES_ITSELF =
  /^(TypeVar|ParamSpec|TypeVarTuple|NewType|NamedTuple|namedtuple|TypedDict|TypeAliasType|(Int|Str)?Enum|(Int)?Flag)$/;

/** A string that is just the name, in a place where Python or a library is known to look it up. */
export async function ruleOnLookup(subject: Subject, string: Node): Promise<MaybeRuling> {
  const { values, kind, name } = subject;
  const list = collectionAround(holder(string, "pair", "key")?.parent ?? string);
  const call = callTaking(list);
  const listName =
    assignedName(list)?.text ??
    (/^(append|extend)$/.test(calleeName(call)) ? receiverOf(field(call, "function"))?.text : "");
  if (listName === "__all__") {
    const has = kind === "global" && (await hasSymbol(subject, [string.tree.rootNode], name));
    return has === undefined ? doubt("an export that its module may supply at run time") : has ? USE : OTHER;
  }
  const [first, second] = call ? positionals(call) : [];
  const target = call && first?.equals(string) && NAMES_ITSELF.test(calleeName(call)) ? assignedName(call) : undefined;
  if (target?.text === name) return subject.owns(target) ? USE : OTHER;
  const isValidator =
    call && above(call, "decorator") && /^(field_)?(validator|serializer)$|^validates$/.test(calleeName(call));
  const isClassList = listName === "__slots__" || listName === "__match_args__";
  const isLookup =
    call &&
    LOOKS_UP.test(calleeName(call)) &&
    (second?.equals(string) || (calleeName(call) === "__setattr__" && first?.equals(string)));
  if ((isValidator || isClassList || isLookup) && (kind === "parameter" || kind === "local")) return OTHER;
  if (isValidator || isClassList) {
    const type = above(string, "class_definition");
    const heirs = type && isClassList ? await values.descendants(type) : [];
    const has = await Promise.all([type ?? [], heirs].flat().map((one) => hasSymbol(subject, [one], name)));
    return has[0] || (has[0] === undefined && has.includes(true)) ? USE : OTHER;
  }
  if (isLookup) {
    const object = first?.equals(string) ? receiverOf(field(call, "function")) : first;
    return ruleOnAttributeOf(subject, object);
  }
  const mapping = mappingOf(string);
  if (kind === "member" && mapping?.type !== "call" && /^_?[A-Z]/.test(nameOf(receiverOf(mapping) ?? mapping))) {
    // `Colour["RED"]`, and the same in `__members__`, `__dict__` or `model_fields`.
    const owner = /^(__\w+__|model_fields)$/.test(nameOf(mapping)) ? receiverOf(mapping) : mapping;
    const classes = (await values.of(owner)).filter((one) => !isOutside(one) && nameOf(one) === nameOf(owner));
    if (classes.length > 0) return (await hasSymbol(subject, classes, name)) ? USE : OTHER;
  }
  const isGlobals = /^(globals|vars|locals)\(\)$/.test(mapping?.text ?? "");
  return isGlobals ? doubt("a lookup among the variables by name") : undefined;
}

/** Rules on the symbol's name where it names an attribute of an object, or of what a dotted path leads to. */
export async function ruleOnAttributeOf(subject: Subject, object: Node | undefined): Promise<MaybeRuling> {
  const path = stringText(object);
  const has =
    object && path
      ? await leadsToSymbol(subject, path, object)
      : await hasSymbol(subject, await subject.values.of(object), subject.name);
  if (has) return USE;
  return has === false && !(await isOfBroadType(subject, object))
    ? OTHER
    : doubt("a lookup by name, on an object that may have the symbol");
}

/** A library's base class or protocol says little about the object that is really there. */
export async function isOfBroadType({ values, classes }: Subject, object: Node | undefined): Promise<boolean> {
  const found = await values.of(object);
  const bases = (await gather(classes, (type) => values.lineage(type))).filter(isOutside).map(({ name }) => name);
  return found.some(
    (one) => isOutside(one) && (bases.includes(one.name) || /^(Base)?Exception$|IO$|^ModuleType$|Mock$/.test(one.name)),
  );
}
