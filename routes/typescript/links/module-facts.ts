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
  wrapped,
} from "./nodes.ts";
import type { LexicalScopes } from "./scopes.ts";
import { EXPORTS, evaluate, keyName, MIXES_IN, moduleOf, type Value } from "./values.ts";

/** How one file puts its objects together. */
export interface ModuleFacts {
  /** What `module.exports` is set to. */
  exported: Value | undefined;
  members: { object: Value; name: string; value: Value }[];
  /** The child has the parent's members: by inheritance, a mixin, a spread or `export *`. */
  parents: { child: Value; parent: Value }[];
  /** Modules that are handed on as a whole, or indexed with a computed key. Any name may then hold one. */
  escaping: Value[];
  /** The words that stand for all that another module exports, or for its default export. */
  imported: { offset: number; value: Value }[];
}

export function moduleFacts(scopes: LexicalScopes): ModuleFacts {
  const facts: ModuleFacts = { exported: undefined, members: [], parents: [], escaping: [], imported: [] };
  const all = (...types: string[]) => scopes.root.descendantsOfType(types).filter((node) => node !== null);
  const value = (node: Node | null | undefined) => evaluate(node, scopes);
  const exported: Node[] = [];
  for (const node of all("assignment_expression")) {
    const [left, right] = [field(node, "left"), field(node, "right")];
    if (left?.type !== "member_expression" || !right) continue;
    const name = field(left, "property")?.text ?? "";
    if (left.text === "module.exports") exported.push(right);
    else if (name === "prototype") facts.parents.push({ child: value(left), parent: value(right) });
    else if (right.type === "new_expression" || !closest(node, FUNCTIONS))
      facts.members.push({ object: value(field(left, "object")), name, value: value(right) });
  }
  for (const statement of childrenOf(scopes.root).filter(({ type }) => type === "export_statement")) {
    const assigned = statement.children.some((child) => child?.type === "=") && childrenOf(statement)[0];
    if (assigned) exported.push(assigned);
    else readExport(statement, scopes, facts);
  }
  facts.exported = exported.map(value).findLast((one) => one.is !== "exports");
  for (const literal of all("object").filter((node) => !closest(node, FUNCTIONS)))
    for (const entry of childrenOf(literal)) {
      if (entry.type === "spread_element")
        facts.parents.push({ child: value(literal), parent: value(entry.firstNamedChild) });
      else
        facts.members.push({
          object: value(literal),
          name: keyName(entry) ?? "",
          value: value(field(entry, "value") ?? entry),
        });
    }
  for (const node of all("class_heritage")) {
    const base = field(node.firstNamedChild, "value") ?? node.firstNamedChild;
    const [child, parent] = [value(closest(node, CLASSES)), value(base)];
    if (base?.type !== "implements_clause")
      facts.parents.push(
        { child, parent },
        { child: { is: "instance", of: child }, parent: { is: "instance", of: parent } },
      );
  }
  const calls = all("call_expression");
  facts.parents.push(...calls.flatMap((node) => inheritance(node, value)));
  const selves = scopes.spellings("exports").length > 0 ? all("this") : [];
  // In a plain function that CommonJS exports, `this` is the module.
  if (selves.some((node) => value(node).is === "unknown")) facts.escaping.push(EXPORTS);
  const modules = [
    ...calls.filter((node) => /^(require|import)/.test(callOf(node)?.name ?? "")),
    ...all("namespace_import", "import_clause", "import_require_clause").flatMap((node) =>
      usesOf(node.firstNamedChild, scopes),
    ),
    ...scopes.spellings("exports").map((node) => (node.parent?.text === "module.exports" ? node.parent : node)),
    ...exported.flatMap((node) => usesOf(node, scopes)),
    ...selves,
  ];
  facts.escaping.push(...modules.filter((node) => escapes(node, scopes)).map(value));
  const names = [
    ...all("import_clause", "import_require_clause").map((node) => node.firstNamedChild),
    ...calls.map(requiredAs),
  ];
  for (const node of names.flatMap((name) =>
    name?.type === "identifier" ? [name, ...usesOf(name, scopes)] : (name ?? []),
  ))
    facts.imported.push({ offset: node.startIndex, value: value(node) });
  for (const word of scopes.spellings("default").filter(({ type }) => type === "property_identifier")) {
    const alias = word.parent?.type === "pair_pattern" ? field(word.parent, "value") : undefined;
    for (const node of [word, ...usesOf(alias, scopes)])
      facts.imported.push({ offset: node.startIndex, value: value(alias ?? word.parent) });
  }
  return facts;
}

/** The name that a `require` is bound to, or else the call itself. */
function requiredAs(call: Node): Node | undefined {
  if (callOf(call)?.name !== "require") return undefined;
  const outer = field(call.parent, "property")?.text === "default" ? call.parent : call;
  const name = outer?.parent?.type === "variable_declarator" ? field(outer.parent, "name") : call;
  return name?.type === "object_pattern" ? undefined : name;
}

function readExport(statement: Node, scopes: LexicalScopes, { members, parents, escaping }: ModuleFacts): void {
  const add = (name: string | undefined, value: Value) => members.push({ object: EXPORTS, name: name ?? "", value });
  const [first] = childrenOf(statement);
  const declaration = field(statement, "declaration");
  const source: Value | undefined = field(statement, "source") && moduleOf(first ?? statement);
  if (statement.children.some((child) => child?.type === "default"))
    add("default", evaluate(declaration ?? field(statement, "value"), scopes));
  else if (declaration)
    for (const node of [declaration, ...childrenOf(declaration).filter(({ type }) => type === "variable_declarator")])
      add(field(node, "name")?.text, evaluate(field(node, "name"), scopes));
  else if (first?.type === "export_clause")
    for (const specifier of childrenOf(first)) {
      const name = field(specifier, "name");
      add(
        (field(specifier, "alias") ?? name)?.text,
        source ? { is: "member", of: source, name: name?.text ?? "" } : evaluate(name, scopes),
      );
    }
  else if (source && first?.type === "namespace_export") {
    add(first.firstNamedChild?.text, source);
    escaping.push(source);
  } else if (source) parents.push({ child: EXPORTS, parent: source });
}

function inheritance(node: Node, value: (node: Node | undefined) => Value): ModuleFacts["parents"] {
  const { name = "", args: [first, ...rest] = [] } = callOf(node) ?? {};
  if (name === "create" && first && value(node).is === "object")
    return first.type === "null" ? [] : [{ child: value(node), parent: value(first) }];
  if (name === "inherits")
    return [{ child: { is: "instance", of: value(first) }, parent: { is: "instance", of: value(rest[0]) } }];
  if (name !== "setPrototypeOf" && !MIXES_IN.test(name)) return [];
  return rest.map((parent) => ({ child: value(first), parent: value(parent) }));
}

function usesOf(name: Node | null | undefined, scopes: LexicalScopes): Node[] {
  const binding = name?.type === "identifier" ? scopes.bindingOf(name) : undefined;
  return binding ? scopes.usesOf(binding).filter(({ id }) => id !== binding.name.id) : [];
}

function escapes(expression: Node, scopes: LexicalScopes, depth = 0): boolean {
  const node = wrapped(expression);
  const { parent } = node;
  const through = (target: Node | undefined): boolean => {
    if (target?.type === "required_parameter") return through(field(target, "pattern"));
    if (target?.type === "object_pattern") return childrenOf(target).some(({ type }) => type === "rest_pattern");
    if (target?.text === "module.exports" || target?.text === "exports") return false;
    if (target?.type !== "identifier" || evaluate(target, scopes).is === "unknown" || depth > 3) return true;
    const isExported = target.parent?.parent?.parent?.type === "export_statement";
    return isExported || usesOf(target, scopes).some((use) => escapes(use, scopes, depth + 1));
  };
  switch (parent?.type) {
    case "member_expression": {
      const then = callOf(node)?.name === "import" ? callOf(parent.parent)?.args[0] : undefined;
      const parameter = field(then, "parameter") ?? childrenOf(field(then, "parameters"))[0];
      return then !== undefined && (!FUNCTIONS.includes(then.type) || (parameter !== undefined && through(parameter)));
    }
    case "subscript_expression":
      return stringOf(field(parent, "index")) === undefined;
    case "variable_declarator":
      return isField(node, "value") && through(field(parent, "name"));
    case "assignment_expression":
      return isField(node, "right") && (through(field(parent, "left")) || escapes(parent, scopes, depth));
    case "spread_element":
      return !parent.parent || !assignedTo(parent.parent).some(({ text }) => text === "module.exports");
    case "arguments": {
      const call = passedTo(node);
      const isFilled = call?.index === 0 && /^(assign|defineProperty|freeze|mock|mocked)$/.test(call.name);
      return !isFilled && !(call?.index === 0 && /^(spyOn|stub|spy)$/.test(call.name) && stringOf(call.args[1]));
    }
    default:
      return !/^(expression_statement|call_expression|new_expression|type_query|nested_\w+|jsx_\w+_element)$/.test(
        parent?.type ?? "",
      );
  }
}
