import type { Node } from "web-tree-sitter";
import { expected, type KeyContext } from "./key-contexts.ts";
import { type CallSyntax, callOf, childrenOf, closest, field, isField, passedTo, unwrapped } from "./nodes.ts";
import type { LexicalScopes } from "./scopes.ts";
import { evaluate, UNKNOWN, type Value } from "./values.ts";

export interface StringContext {
  purpose?: /** A test's title, a message, a module's path or a directive. The program never looks it up. */
    | "prose"
    /** Part of a snapshot of a value, or of a message that a test expects. */
    | "snapshot"
    /** It stands beside a `.name`. */
    | "name";
  /** The member that it is a value of, as in `{ kind: "error" }` or `x.kind === "error"`, or is in the type of. */
  tag?: { member: string; isType: boolean };
}

interface Lookup extends StringContext, Pick<KeyContext, "subject"> {
  /** The object in which the string is looked up. */
  holder?: Value;
  defines?: boolean;
}

/** Functions whose first argument is an object, and whose later ones are its keys. */
const TAKES_KEYS =
  /^(hasOwn|defineProperty|getOwnPropertyDescriptor|spyOn|replaceProperty|stub|spy|pick|omit|(notP|p)roperty)$/;
const OWN_KEY = /^(hasOwnProperty|propertyIsEnumerable)$/;
const TYPES_OF_KEYS = /Pick|Omit|Optional|Required|Partial|Readonly|Except|^Exclude$|^Extract$/;
const TAKES_PROSE = /^(describe|it|test|suite|context|bench|require|import|debug|deprecate|\w*Error)$/;

/** What a string, or a piece of text, that spells the name is there for. */
export function stringContext(node: Node, name: string, scopes: LexicalScopes): Lookup {
  const isWhole = /^(template_)?string$/.test(node.type);
  const literal = isWhole ? node : (node.parent ?? node);
  const { parent } = literal;
  const call = passedTo(parent?.type === "array" ? parent : literal);
  if (call && /InlineSnapshot$/.test(call.name)) return { purpose: "snapshot" };
  if (isProse(literal, call)) return { purpose: "prose" };
  const gap = literal.startIndex;
  const lookup = (object: Node | undefined): Lookup => ({
    holder: evaluate(object, scopes),
    subject: object && { text: object.text, gap, position: "expression" },
    defines: call?.name === "defineProperty",
  });
  if (isWhole && field(parent, "operator")?.text === "in" && isField(literal, "left"))
    return lookup(field(parent, "right"));
  if (isWhole && call && OWN_KEY.test(call.name)) return lookup(call.receiver);
  if (isWhole && call && call.index > 0 && takesKey(call)) return lookup(call.args[0]);
  const tested =
    isWhole && call?.index === 0 && /^(toHaveProperty|property)$/.test(call.name) && expected(call.receiver);
  if (tested) return { holder: UNKNOWN, subject: { text: tested, gap, position: "expression" } };
  const type = isWhole && parent?.type === "literal_type" && keyedType(parent);
  if (type) return { holder: UNKNOWN, subject: { text: type, gap, position: "type" } };
  const statement = closest(literal, ["expression_statement", "binary_expression", "switch_statement", "pair"]);
  const around = (statement?.type === "switch_statement" ? field(statement, "value") : statement)?.text ?? "";
  return around.length < 400 && /\bname\b/.test(around.replaceAll(name, ""))
    ? { purpose: "name" }
    : { tag: isWhole ? tagOf(literal) : undefined };
}

function tagOf(literal: Node): StringContext["tag"] {
  let node = literal;
  while (node.parent && /^(literal_type|union_type|type_annotation)$/.test(node.parent.type)) node = node.parent;
  const { parent } = node;
  const compared =
    parent?.type === "switch_case"
      ? unwrapped(field(closest(parent, ["switch_statement"]), "value"))
      : /^[=!]==?$/.test(field(parent, "operator")?.text ?? "") && childrenOf(parent).find(({ id }) => id !== node.id);
  const isType = parent?.type === "property_signature";
  const key = compared ? field(compared, "property") : isType ? field(parent, "name") : field(parent, "key");
  return key && { member: key.text, isType };
}

function takesKey({ name, receiver, index }: CallSyntax & { index: number }): boolean {
  if (/^(pick|omit)$/.test(name)) return true;
  const owner = (field(receiver, "property") ?? receiver)?.text ?? "";
  const isKnown =
    owner === "Reflect" ||
    (owner === "_" && /^(get|has|set|unset)$/.test(name)) ||
    (owner === "mock" && name === "method");
  return (
    index === 1 &&
    (isKnown || TAKES_KEYS.test(name) || (name === "call" && (OWN_KEY.test(owner) || owner === "hasOwn")))
  );
}

/** The `T` of `Omit<T, "key">`, `Exclude<keyof T, "key">` or `T["key" | "other"]`. */
function keyedType(literal: Node): string | undefined {
  let key = literal;
  while (key.parent?.type === "union_type") key = key.parent;
  const [first] = childrenOf(key.parent);
  if (!first || first.id === key.id) return undefined;
  if (key.parent?.type === "lookup_type") return first.text;
  const utility = key.parent?.type === "type_arguments" ? field(key.parent.parent, "name")?.text : undefined;
  if (!utility || !TYPES_OF_KEYS.test(utility)) return undefined;
  return first.type === "index_type_query" ? first.firstNamedChild?.text : first.text;
}

function isProse(literal: Node, call: (CallSyntax & { index: number }) | undefined): boolean {
  const { parent } = literal;
  if (
    literal.type === "jsx_element" ||
    /^(import_statement|export_statement|expression_statement|enum_assignment|module)$/.test(parent?.type ?? "")
  )
    return true;
  if (parent?.type === "binary_expression" && childrenOf(parent).some(({ text }) => text.startsWith("typeof ")))
    return true;
  // An error class spells its own name for display.
  if (parent?.type === "assignment_expression" && field(parent, "left")?.text === "this.name") return true;
  if (!call) return false;
  const root = /^\w+/.exec(call.node.text)?.[0] ?? "";
  const isTitle = call.index === 0 && /^(describe|it|test|suite)$/.test(root) && !callOf(call.receiver);
  return root === "console" || (literal.parent?.type !== "array" && (isTitle || TAKES_PROSE.test(call.name)));
}
