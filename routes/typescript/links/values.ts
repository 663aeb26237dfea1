import type { Node } from "web-tree-sitter";
import {
  assignedTo,
  CLASSES,
  callOf,
  childrenOf,
  closest,
  FUNCTIONS,
  field,
  isField,
  passedTo,
  stringOf,
  unwrapped,
  wrapped,
} from "./nodes.ts";
import type { LexicalBinding, LexicalScopes } from "./scopes.ts";

/** Which object an expression holds, as far as the syntax of its own file tells. */
export type Value =
  /** The file's own exports. */
  | { is: "exports" }
  /** A computed specifier is missing. */
  | { is: "module"; specifier: string | undefined }
  /** The literal, function or class that starts at an offset. */
  | { is: "object"; offset: number }
  | { is: "member"; of: Value; name: string }
  /** A constructor's prototype and its instances count as one object. */
  | { is: "instance"; of: Value }
  /** What a call returns that is given nothing but constants. */
  | { is: "result"; of: Value }
  | { is: "builtin" }
  | { is: "unknown" };

export const EXPORTS: Value = { is: "exports" };
export const UNKNOWN: Value = { is: "unknown" };
/** Functions that copy the members of their later arguments to their first. */
export const MIXES_IN = /^(assign|mixin|extend|merge)$/;

const LOADS_MODULE = /^(require|import|(require|import)(Actual|Mock))$/;
const MOCKS_MODULE = /^(mock|doMock|unstable_mockModule)$/;
const BUILTINS =
  /^(Array|Buffer|Date|JSON|Map|Math|Number|Object|Promise|Reflect|RegExp|Set|String|Symbol|URL|WeakMap|console|document|process)$/;
const CONSTANTS = ["string", "template_string", "number", "regex", "true", "false"];
const MAX_DEPTH = 12;

export function evaluate(expression: Node | null | undefined, scopes: LexicalScopes, depth = 0): Value {
  const node = unwrapped(expression);
  if (!node || depth > MAX_DEPTH) return UNKNOWN;
  const inner = (part: Node | undefined) => evaluate(part, scopes, depth + 1);
  if (CONSTANTS.includes(node.type) || node.type === "array") return { is: "builtin" };
  if ([...FUNCTIONS, ...CLASSES].includes(node.type)) return { is: "object", offset: node.startIndex };
  switch (node.type) {
    case "identifier":
    case "type_identifier":
    case "shorthand_property_identifier": {
      const binding = scopes.bindingOf(node);
      if (binding) return boundValue(binding, scopes, depth + 1);
      return node.text === "exports" ? EXPORTS : BUILTINS.test(node.text) ? { is: "builtin" } : UNKNOWN;
    }
    case "this":
      return thisValue(node, inner);
    case "object":
      return literalValue(node, inner);
    case "assignment_expression":
      return inner(field(node, "right"));
    case "member_expression":
      if (node.text === "module.exports") return EXPORTS;
      return memberOf(inner(field(node, "object")), field(node, "property")?.text);
    case "new_expression":
      return { is: "instance", of: inner(field(node, "constructor")) };
    case "call_expression":
      return callValue(node, inner);
    default:
      return UNKNOWN;
  }
}

/** The object that a pattern or a declared name takes its value from. */
export function sourceOf(target: Node, scopes: LexicalScopes, depth = 0): Value {
  const { parent } = target;
  const inner = (part: Node | undefined) => evaluate(part, scopes, depth + 1);
  const from = (pattern: Node | null | undefined, key: string | undefined) =>
    pattern ? memberOf(sourceOf(pattern, scopes, depth + 1), key) : UNKNOWN;
  switch (parent?.type) {
    case "variable_declarator":
      return inner(field(parent, "value"));
    case "assignment_expression":
      return inner(field(parent, "right"));
    case "object_pattern":
      return from(parent, target.text);
    case "pair_pattern":
      return from(parent.parent, field(parent, "key")?.text);
    case "required_parameter":
      return sourceOf(parent, scopes, depth);
    case "formal_parameters":
    case "arrow_function": {
      const callback = parent.type === "arrow_function" ? parent : parent.parent;
      const call = callback ? passedTo(callback) : undefined;
      return call?.name === "then" && call.index === 0 && callOf(call.receiver)?.name === "import"
        ? inner(call.receiver)
        : UNKNOWN;
    }
    default:
      return UNKNOWN;
  }
}

/** The module that an import or export statement names. */
export function moduleOf(node: Node): Value {
  const statement = closest(node, ["import_require_clause", "import_statement", "export_statement"]);
  return { is: "module", specifier: stringOf(field(statement, "source")) };
}

function memberOf(of: Value, name: string | undefined): Value {
  if (of.is === "unknown" || name === undefined) return UNKNOWN;
  return name === "prototype" ? { is: "instance", of } : { is: "member", of, name };
}

function boundValue(binding: LexicalBinding, scopes: LexicalScopes, depth: number): Value {
  const { name, holder } = binding;
  if (holder.type === "import_specifier") return memberOf(moduleOf(name), field(holder, "name")?.text);
  if (holder.type === "import_clause") return memberOf(moduleOf(name), "default");
  if (["namespace_import", "import_require_clause"].includes(holder.type)) return moduleOf(name);
  if (isField(name, "name") && holder.type !== "variable_declarator") return evaluate(holder, scopes, depth);
  const isConstant = holder.parent?.firstChild?.type === "const";
  const writes = isConstant
    ? []
    : scopes.usesOf(binding).filter((use) => use.parent?.type === "assignment_expression" && isField(use, "left"));
  const isEmpty = holder.type === "variable_declarator" && !field(holder, "value");
  const [only, another] = isEmpty ? writes : [name, ...writes];
  return only && !another ? sourceOf(only, scopes, depth) : UNKNOWN;
}

function callValue(node: Node, inner: (part: Node | undefined) => Value): Value {
  const { name = "", receiver, args = [] } = callOf(node) ?? {};
  if (LOADS_MODULE.test(name) && (!receiver || /^(jest|vi)$/.test(receiver.text)))
    return { is: "module", specifier: stringOf(args[0]) };
  if (receiver?.text === "Object" && name === "create") return { is: "object", offset: node.startIndex };
  if (receiver?.text === "Object" && /^(assign|freeze|seal)$/.test(name)) return inner(args[0]);
  if (receiver?.text === "vi" && name === "mocked") return inner(args[0]);
  const of = args.every(({ type }) => CONSTANTS.includes(type)) ? inner(field(node, "function")) : UNKNOWN;
  // Built-in collections and parsers hand back objects of any kind.
  return of.is === "unknown" || isBuiltin(of) ? UNKNOWN : { is: "result", of };
}

function isBuiltin(value: Value): boolean {
  return "of" in value ? isBuiltin(value.of) : value.is === "builtin";
}

/** A literal that fills a prototype, is mixed into an object or stands in for a module counts as that object. */
function literalValue(node: Node, inner: (part: Node | undefined) => Value): Value {
  const prototype = assignedTo(node).find((target) => field(target, "property")?.text === "prototype");
  if (prototype) return inner(prototype);
  const call = passedTo(node);
  const isMixed = call?.receiver?.text === "Object" && /^(assign|defineProperties)$/.test(call.name) && call.index > 0;
  if (isMixed) return inner(call.args[0]);
  const outer = wrapped(node);
  const factory = outer.parent?.type === "return_statement" ? closest(outer, FUNCTIONS) : outer.parent;
  const mock = factory && FUNCTIONS.includes(factory.type) ? passedTo(factory) : undefined;
  if (mock && MOCKS_MODULE.test(mock.name) && mock.index === 1)
    return { is: "module", specifier: stringOf(callOf(mock.args[0])?.args[0] ?? mock.args[0]) };
  return { is: "object", offset: node.startIndex };
}

function thisValue(node: Node, inner: (part: Node | undefined) => Value): Value {
  const owners = [
    ...FUNCTIONS.filter((type) => type !== "arrow_function"),
    "field_definition",
    "public_field_definition",
    "class_static_block",
  ];
  const owner = closest(node, owners);
  const { parent } = owner ?? {};
  if (!owner || !parent) return UNKNOWN;
  if (parent.type === "class_body") return classSide(owner);
  const literal = parent.type === "pair" ? parent.parent : parent;
  if (literal?.type === "object") {
    const call = passedTo(literal);
    return inner(call?.name === "defineProperty" ? call.args[0] : literal);
  }
  const [target] = assignedTo(owner);
  const name = field(owner, "name") ?? field(target, "property") ?? target ?? field(parent, "name");
  if (/^\p{Lu}/u.test(name?.text ?? "") || target?.text === "module.exports")
    return { is: "instance", of: inner(owner) };
  return inner(field(target, "object"));
}

/** The class itself for a static member, and else its instances. */
export function classSide(member: Node): Value {
  const of: Value = { is: "object", offset: closest(member, CLASSES)?.startIndex ?? 0 };
  const isStatic = member.children.some((child) => child?.type === "static");
  return isStatic ? of : { is: "instance", of };
}

export function keyName(entry: Node): string | undefined {
  const key = field(entry, "key") ?? field(entry, "name") ?? childrenOf(entry)[0] ?? entry;
  return stringOf(key) ?? key.text;
}
