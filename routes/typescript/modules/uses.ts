import type { Node } from "web-tree-sitter";
import type { Span } from "../../../core/api/index.ts";
import type { Named, NameUse } from "../../shared/modules/model.ts";
import { spanOf } from "../../shared/modules/text.ts";
import { callOf, FUNCTIONS, field, isField, passedTo, stringOf } from "../links/nodes.ts";
import { LexicalScopes } from "../links/scopes.ts";
import type { BoundImport } from "./imports.ts";

const NAMES = [
  "identifier",
  "type_identifier",
  "shorthand_property_identifier",
  "shorthand_property_identifier_pattern",
];
const TYPES = [
  "type_annotation",
  "type_arguments",
  "type_parameters",
  "type_query",
  "implements_clause",
  "interface_declaration",
  "type_alias_declaration",
];
const CALLS_AT_ONCE = /^(map|flatMap|forEach|filter|reduce|find|some|every|from|sort)$/;
const WHEN = ["load", "later", "type"] as const;

export interface Names {
  uses: NameUse[];
  locals: Named[];
  /** Where top-level code declares a name. */
  declared: Named[];
}

/** Sorts a file's names into declarations, locals and uses. `skipped` are the spans that only import or export. */
export function namesIn(root: Node, text: string, imports: BoundImport[], skipped: Span[], keepsTypes: boolean): Names {
  const scopes = new LexicalScopes(root, text);
  const timing = timingOf(root, text.length, keepsTypes);
  const isSkipped = new Uint8Array(text.length);
  for (const { start, end } of skipped) isSkipped.fill(1, start, end);
  const names: Names = { uses: [], locals: [], declared: [] };
  for (const node of root.descendantsOfType(NAMES)) {
    if (isSkipped[node.startIndex] || isNoVariable(node)) continue;
    const name = node.text;
    const binding = scopes.bindingOf(node);
    const isTop = !binding || binding.scope.id === root.id;
    const via = imports.filter(({ localAt }) => binding && localAt === binding.name.startIndex);
    if (binding?.name.id !== node.id) {
      const when =
        node.type === "type_identifier" && !keepsTypes ? "type" : (WHEN[timing[node.startIndex] ?? 0] ?? "load");
      if (isTop || via.length > 0) names.uses.push({ ...useOf(node), when, via });
    } else if (!isTop) names.locals.push({ name, ...spanOf(binding.scope) });
    else if (via.length === 0) names.declared.push({ name, ...spanOf(node) });
  }
  return names;
}

export function useOf(node: Node): Omit<NameUse, "when" | "via"> {
  const members: NameUse["members"] = [];
  let outer = node;
  for (let next = memberOf(outer); next && outer.parent; next = memberOf(outer)) {
    members.push(next);
    outer = outer.parent;
  }
  const call = passedTo(outer);
  const key =
    call?.index === 0 && /^(spyOn|stub|spy|replaceProperty|method)$/.test(call.name) ? call.args[1] : undefined;
  const spied = stringOf(key);
  if (key && spied) members.push({ name: spied, start: key.startIndex + 1, end: key.endIndex - 1, isQuoted: true });
  const { type = "" } = outer.parent ?? {};
  return {
    name: node.text,
    ...spanOf(node),
    members,
    isCalled: type === "decorator" || (callOf(outer.parent) !== undefined && !isField(outer, "arguments")),
    isAssigned: Boolean(spied) || isTarget(outer),
    isShorthand: node.type.startsWith("shorthand"),
  };
}

function memberOf(node: Node): NameUse["members"][0] | undefined {
  const { parent } = node;
  if (!parent || parent.firstNamedChild?.id !== node.id) return undefined;
  const last = parent.lastNamedChild;
  if (last && /^(member_expression|nested_(type_)?identifier)$/.test(parent.type))
    return { name: last.text, ...spanOf(last) };
  const key = parent.type === "subscript_expression" ? stringOf(last) : undefined;
  return last && key ? { name: key, start: last.startIndex + 1, end: last.endIndex - 1, isQuoted: true } : undefined;
}

function isTarget(node: Node): boolean {
  const type = node.parent?.type ?? "";
  if (type === "update_expression" || /^(array|object|rest)_pattern$/.test(type)) return true;
  return type === "pair_pattern" ? isField(node, "value") : /assignment|^for_in/.test(type) && isField(node, "left");
}

function isNoVariable(node: Node): boolean {
  const type = node.parent?.type ?? "";
  if (type === "nested_type_identifier") return isField(node, "name");
  return /^jsx_\w+_element$/.test(type) && /^[a-z]/.test(node.text);
}

/** For each offset, the index in WHEN of the time at which code there runs. */
function timingOf(root: Node, length: number, keepsTypes: boolean): Uint8Array {
  const timing = new Uint8Array(length);
  for (const node of root.descendantsOfType([...FUNCTIONS, "public_field_definition", "field_definition"])) {
    const isField = node.type.endsWith("field_definition");
    const callee = node.parent?.type === "parenthesized_expression" ? node.parent.parent : undefined;
    const runsAtOnce = isField
      ? node.children.some(({ type }) => type === "static")
      : callee?.type === "call_expression" ||
        callee?.type === "member_expression" ||
        CALLS_AT_ONCE.test(passedTo(node)?.name ?? "");
    const start = isField
      ? field(node, "value")?.startIndex
      : keepsTypes
        ? field(node, "body")?.startIndex
        : (field(node, "parameters") ?? node).startIndex;
    if (!runsAtOnce && start !== undefined) timing.fill(1, start, node.endIndex);
  }
  for (const node of root.descendantsOfType(keepsTypes ? TYPES.slice(1) : TYPES))
    timing.fill(2, node.startIndex, node.endIndex);
  return timing;
}

/** The dotted names in a text that has no syntax tree, such as markup or a JSDoc type, that start with a known name. */
export function usesInText(
  text: string,
  offset: number,
  known: Set<string>,
  imports: BoundImport[],
  when: NameUse["when"],
): NameUse[] {
  return [...text.matchAll(/(?<![\w$]|[^.]\.)[\p{ID_Start}_$][\p{ID_Continue}$.]*/gu)].flatMap((match) => {
    const [head, ...members] = [...match[0].matchAll(/[^.]+/g)].map(({ 0: name, index }) => {
      const start = offset + match.index + index;
      return { name, start, end: start + name.length };
    });
    const via = imports.filter((one) => one.local === head?.name && !one.isLazy);
    return head && known.has(head.name) ? { ...head, members, when, via } : [];
  });
}
