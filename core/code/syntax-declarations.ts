import type { Node } from "web-tree-sitter";
import type { Grammar } from "../api/route.ts";
import { groupBy, uniqueBy } from "../model/lists.ts";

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
  /** A function's prototype, which stands for a definition elsewhere. */
  isForward: boolean;
  /** The same for assignments to one variable or field, of which the first declares it. */
  identity: string;
}

/** The declarations in a tree, outer ones first. */
export function declarationsOf(root: Node, { declarations: kinds = {}, imports = [] }: Grammar): Parsed[] {
  const kindOf = (node: Node) => kinds[`${node.parent?.type}>${node.type}`] ?? kinds[node.type];
  const types = Object.keys(kinds).map((key) => key.split(">").at(-1) ?? key);
  const all = (types.length > 0 ? root.descendantsOfType(types) : []).flatMap((node) => {
    const kind = node.isNamed && kindOf(node);
    if (!kind) return [];
    const isImport = imports.includes(node.childForFieldName("name")?.type ?? "");
    return declared(node, kind, kindOf).filter(({ scope }) => scope || !isImport);
  });
  return uniqueBy(all, ({ identity }) => identity);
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
  // `struct item *next` only mentions a type, and `struct { … }` names none.
  if (/_specifier$/.test(node.type) && !["name", "body"].every((field) => node.childForFieldName(field))) return [];
  const isHolder = (above: Node) => HOLDERS.includes(kindOf(above) ?? "");
  const around = closest(node, (above) => isFunction(above) || isHolder(above));
  const inFunction = around !== null && isFunction(around);
  const scope = inFunction ? around : kind === "parameter" ? node.parent : null;
  const value = node.childForFieldName("value");
  return namesOf((kind === "object" && node.childForFieldName("type")) || node, true).map((name) => {
    const owner = ownerOf(node, name);
    const isMember = isThroughSelf(name.parent) || owner !== undefined || (around !== null && !scope);
    const isForward = /function_declarator/.test(name.parent?.type ?? "") && /variable|field/.test(kind);
    const isCode = kind === "function" || isForward || (value !== null && isFunction(value));
    const home = isMember ? closest(node, isHolder) : scope;
    return {
      name: name.text,
      label: owner ? `${owner}.${name.text}` : name.text,
      kind: isCode ? (isMember ? "method" : "function") : isMember && kind === "variable" ? "field" : kind,
      at: name.startIndex,
      from: node.startIndex,
      to: node.endIndex,
      scope: scope && !isMember ? { from: scope.startIndex, to: scope.endIndex } : undefined,
      isMember,
      isForward,
      identity:
        /variable|parameter|property/.test(kind) && !isCode ? `${home?.id} ${name.text}` : String(name.startIndex),
    };
  });
}

function closest(node: Node, matches: (above: Node) => boolean): Node | null {
  let above = node.parent;
  while (above && !matches(above)) above = above.parent;
  return above;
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
