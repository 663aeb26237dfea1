import type { Node } from "web-tree-sitter";
import { callOf, childrenOf, field, isField, passedTo, unwrapped, wrapped } from "./nodes.ts";
import type { LexicalScopes } from "./scopes.ts";
import { keyName } from "./values.ts";

/** What surrounds the declaration of a member in a literal, a type or a class. */
export interface KeyContext {
  body?: {
    kind: "literal" | "type" | "class" | "enum";
    /** Where another member can be inserted. */
    gap: number;
    /** The names of the other members. */
    siblings: string[];
    isStatic: boolean;
    /**
     * How far a literal gets: it stays in its variable, is `passed` to a function or cast, or is `shared` in another way.
     */
    reach: "local" | "passed" | "shared";
  };
  /** The expression whose member it must be, such as the value that a test compares its literal with. */
  subject?: { text: string; gap: number; position: "expression" | "type" | "entry" };
}

const KINDS = { object: "literal", class_body: "class", enum_body: "enum" } as const;
const COMPARES =
  /^(to(Strict)?Equal|toMatchObject|(deep|strict|deepStrict|partialDeepStrict)?Equals?|equal|eql|like|same)$/;

export function keyContext(member: Node, scopes: LexicalScopes): KeyContext {
  const body = member.parent;
  if (!body) return {};
  const kind = KINDS[body.type as keyof typeof KINDS] ?? "type";
  const gap = kind === "literal" ? member.startIndex : body.startIndex + 1;
  const others = childrenOf(body).filter(({ id, type }) => id !== member.id && type !== "spread_element");
  const compared = kind === "literal" ? comparedWith(body) : undefined;
  return {
    body: {
      kind,
      gap,
      siblings: others.slice(0, 100).flatMap((other) => keyName(other) ?? []),
      isStatic: member.children.some((child) => child?.type === "static"),
      reach: kind === "literal" ? reachOf(body, scopes) : "shared",
    },
    subject:
      kind === "class"
        ? copiedInto(body)
        : compared === undefined
          ? undefined
          : { text: compared, gap, position: "entry" },
  };
}

/** The `source` of a constructor's `Object.assign(this, source)`. */
function copiedInto(body: Node): KeyContext["subject"] {
  const calls = body.text.includes("Object.assign(") ? body.descendantsOfType("call_expression").map(callOf) : [];
  const source = calls.find((call) => call?.name === "assign" && call.args[0]?.type === "this")?.args.at(-1);
  return source && { text: source.text, gap: source.startIndex, position: "expression" };
}

/** The value that `expect(value)` starts a chain of matchers for. */
export function expected(chain: Node | undefined): string | undefined {
  const call = callOf(chain);
  if (call) return call.name === "expect" ? call.args[0]?.text : undefined;
  const inner = chain?.type === "member_expression" ? expected(field(chain, "object")) : undefined;
  return inner && field(chain, "property")?.text === "resolves" ? `await (${inner})` : inner;
}

function comparedWith(literal: Node): string | undefined {
  const { parent } = wrapped(literal);
  const outer = parent?.type === "pair" ? parent.parent : parent?.type === "array" ? parent : undefined;
  if (outer && parent) {
    const whole = comparedWith(outer);
    return whole && `(${whole})[${outer.type === "array" ? 0 : JSON.stringify(keyName(parent))}]`;
  }
  const call = passedTo(literal);
  if (call && /^(object|array)Containing$/.test(call.name)) return comparedWith(call.node);
  if (!call || !COMPARES.test(call.name)) return undefined;
  return call.index === 0 ? (expected(call.receiver) ?? call.args[1]?.text) : call.args[0]?.text;
}

function reachOf(expression: Node, scopes: LexicalScopes, depth = 0): NonNullable<KeyContext["body"]>["reach"] {
  const node = wrapped(expression);
  const { parent } = node;
  if (node.type === "as_expression" && !node.text.endsWith("const") && unwrapped(node)?.id === expression.id)
    return "passed";
  if (parent?.type === "arguments") return passedTo(node)?.receiver?.text === "console" ? "local" : "passed";
  if (parent?.type === "member_expression" || parent?.type === "expression_statement")
    return depth > 0 ? "local" : "shared";
  if (
    parent?.type === "array" ||
    parent?.type === "object" ||
    parent?.type === "pair" ||
    parent?.type === "spread_element"
  ) {
    const outer = reachOf(parent, scopes, depth);
    return outer === "local" ? "shared" : outer;
  }
  const name = parent?.type === "variable_declarator" && isField(node, "value") ? field(parent, "name") : undefined;
  if (name?.type === "object_pattern") return "local";
  const binding = name?.type === "identifier" && depth < 2 ? scopes.bindingOf(name) : undefined;
  if (!binding) return "shared";
  if (/\bany\b/.test(field(parent, "type")?.text ?? "")) return "passed";
  const reaches = scopes.usesOf(binding).flatMap((use) => (use.id === name?.id ? [] : reachOf(use, scopes, depth + 1)));
  if (reaches.includes("passed")) return "passed";
  return reaches.includes("shared") || parent?.parent?.parent?.type === "export_statement" ? "shared" : "local";
}
