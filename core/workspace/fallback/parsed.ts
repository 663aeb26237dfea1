import type { Node } from "web-tree-sitter";
import { groupBy, uniqueBy } from "../../model/lists.ts";

const FUNCTION = /function|method|lambda|closure|constructor|func_literal/;
const HOLDERS = ["class", "struct", "interface", "enum", "object"];
const NAME_FIELDS = ["name", "declarator", "left", "pattern"];
const MAX_SYNTAX_ERRORS = 20;

/** Offsets in a text. */
export interface Span {
  from: number;
  to: number;
}

/** A declaration, going by syntax alone. */
export interface Parsed extends Span {
  name: string;
  /** With the type that it belongs to, where that is written beside it rather than around it. */
  label: string;
  kind: string;
  at: number;
  /** The function outside which its name means nothing. */
  scope: Span | undefined;
  isMember: boolean;
}

/** The declarations in a tree, outer ones first. `kinds` is a grammar's `declarations`. */
export function declarationsOf(root: Node, kinds: Record<string, string>): Parsed[] {
  const kindOf = (node: Node) => kinds[`${node.parent?.type}>${node.type}`] ?? kinds[node.type];
  const types = Object.keys(kinds).map((key) => key.split(">").at(-1) ?? key);
  const all = (types.length > 0 ? root.descendantsOfType(types) : []).flatMap((node) => {
    const kind = node.isNamed && kindOf(node);
    return kind ? declared(node, kind, kindOf) : [];
  });
  // Of several assignments to one variable, the first declares it.
  return uniqueBy(
    uniqueBy(all, ({ at }) => at),
    ({ kind, name, label, scope, at, isMember }) =>
      kind === "variable" && !isMember ? `${scope?.from} ${name} ${label}` : at,
  );
}

/** Where the parser gave up or had to make something up, one place for each line. */
export function syntaxErrorsOf(root: Node): (Span & { message: string })[] {
  const found: Node[] = [];
  const pending = [root];
  for (let node = pending.pop(); node && found.length < MAX_SYNTAX_ERRORS; node = pending.pop()) {
    const inner = node.children.filter((child) => child.hasError);
    if (node.hasError && inner.length === 0) found.push(node);
    pending.push(...inner.reverse());
  }
  return [...groupBy(found, (node) => node.startPosition.row).values()].flatMap(([node]) => {
    if (!node) return [];
    const near = node.text.trim().split(/\r?\n/, 1)[0]?.slice(0, 40);
    const message = node.isMissing ? `Syntax error: missing \`${node.type}\`` : `Syntax error near \`${near}\``;
    return { from: node.startIndex, to: node.endIndex, message };
  });
}

function declared(node: Node, kind: string, kindOf: (node: Node) => string | undefined): Parsed[] {
  // A type that is only named, as in `struct item *next`, has a place for a body and none in it.
  if (/_specifier$/.test(node.type) && !node.childForFieldName("body")) return [];
  let around = node.parent;
  while (around && !isFunction(around) && !HOLDERS.includes(kindOf(around) ?? "")) around = around.parent;
  const inFunction = around !== null && isFunction(around);
  const holder = inFunction ? around : kind === "parameter" ? node.parent : null;
  const value = node.childForFieldName("value");
  const isCode = kind === "function" || (value !== null && isFunction(value));
  const names = kind === "object" ? namesOf(node.childForFieldName("type") ?? node, true) : namesOf(node, true);
  return names.map((name) => {
    const owner = ownerOf(node, name);
    const isOwnField = isThroughSelf(name.parent);
    const isMember = isOwnField || owner !== undefined || (around !== null && !inFunction && kind !== "parameter");
    const asMember = isCode ? "method" : kind === "variable" ? "field" : kind;
    return {
      name: name.text,
      label: owner ? `${owner}.${name.text}` : name.text,
      kind: isMember ? asMember : isCode ? "function" : kind,
      at: name.startIndex,
      from: node.startIndex,
      to: node.endIndex,
      scope: holder && !isMember ? { from: holder.startIndex, to: holder.endIndex } : undefined,
      isMember,
    };
  });
}

/** Grammars share a few field names that lead from a declaration down to the names that it declares. */
function namesOf(node: Node, isDeclaration = false): Node[] {
  if (node.namedChildCount === 0) return /identifier|name|word|constant/.test(node.type) ? [node] : [];
  if (isThroughSelf(node)) return node.namedChildren.slice(-1);
  const [named] = NAME_FIELDS.map((field) => node.childrenForFieldName(field)).filter((nodes) => nodes.length > 0);
  if (named) return named.flatMap((child) => (child.isNamed ? namesOf(child) : []));
  if (/pattern|_list$/.test(node.type)) return node.namedChildren.flatMap((child) => namesOf(child));
  const wraps = isDeclaration || /declarator|_name$|generic_type/.test(node.type);
  return wraps ? (node.namedChildren.map((child) => namesOf(child)).find((names) => names.length > 0) ?? []) : [];
}

function ownerOf(node: Node, name: Node): string | undefined {
  const receiver = node.childForFieldName("receiver")?.descendantsOfType("type_identifier")[0];
  return (receiver ?? name.parent?.childForFieldName("scope"))?.text;
}

function isFunction(node: Node): boolean {
  return FUNCTION.test(node.type) && node.childForFieldName("body") !== null;
}

function isThroughSelf(node: Node | null): boolean {
  return /^(self|this)$/.test(node?.childForFieldName("object")?.text ?? "");
}
