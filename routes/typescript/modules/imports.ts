import type { Node } from "web-tree-sitter";
import type { Import, Named } from "../../shared/modules/model.ts";
import { spanOf } from "../../shared/modules/text.ts";
import { callOf, childrenOf, closest, FUNCTIONS, field, isField, stringOf, wrapped } from "../links/nodes.ts";

/** An import, and where the name that it binds is written. */
export type BoundImport = Import & { localAt?: number };

type Entry = Pick<BoundImport, "kind" | "name" | "local" | "start" | "end" | "localAt"> & Partial<Import>;

const MOCKS = /^(mock|doMock|unstable_mockModule|setMock)$/;
const LOADS = /^(import|require|requireActual|importActual|requireMock|importMock)$/;

/** Every import, re-export, `require` and `import()` in a file, and the modules that it mocks. */
export function importsIn(file: string, root: Node): { imports: BoundImport[]; mocks: Named[] } {
  const imports = childrenOf(root).flatMap((statement) => declared(file, statement));
  const mocks: Named[] = [];
  for (const node of root.descendantsOfType("call_expression")) {
    const { name = "", args: [argument] = [], receiver } = callOf(node) ?? {};
    const specifier = stringOf(argument);
    if (!argument || specifier === undefined) continue;
    if (receiver && MOCKS.test(name)) mocks.push({ name: specifier, ...inQuotes(argument) });
    else if (LOADS.test(name) && (!receiver || /Actual|Mock/.test(name)))
      imports.push(...called(file, node, argument, name));
  }
  return { imports: [...imports, ...inComments(file, root)].sort((a, b) => a.start - b.start), mocks };
}

function declared(file: string, statement: Node): BoundImport[] {
  if (statement.type !== "import_statement" && statement.type !== "export_statement") return [];
  const required = childrenOf(statement).find(({ type }) => type === "import_require_clause");
  const source = field(required ?? statement, "source");
  if (!source) return [];
  const isExport = statement.type === "export_statement";
  const isType = /^\w+\s+type\b(?!\s+from\b)/.test(statement.text);
  const attributes = childrenOf(statement).find(({ type }) => type === "import_attribute");
  const form = required ? "equals" : `${isExport ? "export" : "import"}${isType ? " type" : ""}`;
  const binding = (name: Node, kind: Import["kind"], entry = name): Entry => ({
    kind,
    name: kind === "name" ? "default" : "",
    ...spanOf(entry),
    ...(isExport ? { local: "", exported: name.text } : { local: name.text, localAt: name.startIndex }),
  });
  const parts = childrenOf(statement).flatMap((part) => (part.type === "import_clause" ? childrenOf(part) : part));
  const entries = parts.flatMap((part): Entry[] => {
    if (part.type === "identifier") return [binding(part, "name")];
    if (/^namespace_|require_clause/.test(part.type)) return [binding(part.firstNamedChild ?? part, "module", part)];
    if (part.type !== "named_imports" && part.type !== "export_clause") return [];
    return childrenOf(part).map((entry) => {
      const name = field(entry, "name") ?? entry;
      const isOwnType = isType || entry.firstChild?.type === "type";
      return { ...binding(field(entry, "alias") ?? name, "name", entry), name: name.text, isType: isOwnType };
    });
  });
  const isStar = isExport && statement.text.slice(0, source.startIndex - statement.startIndex).includes("*");
  const whole: Entry = { kind: isStar ? "star" : "effect", name: "", local: "", ...spanOf(statement) };
  const common = { ...at(file, source), statement: spanOf(statement), isType, isLazy: false };
  return (entries.length > 0 ? entries : [whole]).map((entry) => ({
    ...common,
    form: attributes ? `${form}\n${attributes.text}` : form,
    ...entry,
  }));
}

function called(file: string, call: Node, source: Node, callee: string): BoundImport[] {
  const value = wrapped(call);
  const isAwaited = value.type === "await_expression" || value.text.startsWith("(await");
  const member = value.parent?.type === "member_expression" ? field(value.parent, "property") : undefined;
  const isType =
    closest(call, ["type_annotation", "type_alias_declaration", "type_query", "type_arguments"]) !== undefined;
  const isPromise = callee.startsWith("import") && !isAwaited && !isType;
  const holder = (member && !isPromise ? value.parent : value) ?? value;
  const handler = isPromise && member?.text === "then" ? callOf(value.parent?.parent)?.args[0] : undefined;
  const parameter = field(handler, "parameter") ?? childrenOf(field(handler, "parameters"))[0];
  const declarator =
    !isPromise && holder.parent?.type === "variable_declarator" && isField(holder, "value") ? holder.parent : undefined;
  const pattern = field(declarator, "name") ?? field(parameter, "pattern") ?? parameter;
  const isEffect = value.parent?.type === "expression_statement";
  const statement = isEffect ? value.parent : declarator?.parent;
  const entries = isEffect ? undefined : entriesOf(pattern, isPromise ? undefined : member);
  const isStatement =
    /^(require|import)$/.test(callee) &&
    !isPromise &&
    /^(program|statement_block)$/.test(statement?.parent?.type ?? "") &&
    (isEffect ||
      (entries?.[0]?.local &&
        statement?.namedChildCount === 1 &&
        !field(declarator, "type") &&
        !/\bas\b/.test(value.text.replace(source.text, ""))));
  const block = closest(call, ["statement_block"])?.startIndex;
  const common = {
    ...at(file, source),
    statement: spanOf(isStatement && statement ? statement : call),
    form: callee === "import" ? "await" : member ? "member" : "require",
    block,
    isType,
    isLazy: isPromise || block !== undefined || closest(call, FUNCTIONS) !== undefined,
    isInline: !isStatement,
  };
  const whole: Entry = { kind: isEffect ? "effect" : "module", name: "", local: "", ...spanOf(call) };
  return (entries ?? [whole]).map((entry) => ({ ...common, ...entry }));
}

/** Nothing if the names that are taken from the module cannot be told. */
function entriesOf(pattern: Node | undefined, member: Node | undefined): Entry[] | undefined {
  const bound = (node: Node | undefined) =>
    node && /identifier/.test(node.type) ? { local: node.text, localAt: node.startIndex } : { local: "" };
  if (member) return [{ kind: "name", name: member.text, ...spanOf(member), ...bound(pattern) }];
  if (pattern?.type === "identifier") return [{ kind: "module", name: "", ...spanOf(pattern), ...bound(pattern) }];
  const entries = (pattern?.type === "object_pattern" ? childrenOf(pattern) : []).map((entry): Entry => {
    const name = (field(entry, "key") ?? entry).text;
    return { kind: "name", name, ...spanOf(entry), ...bound(field(entry, "value") ?? entry) };
  });
  return entries.length > 0 && entries.every(({ local }) => local) ? entries : undefined;
}

/** JSDoc's `import("./a").B` and `@import { B } from "./a"`. */
function inComments(file: string, root: Node): BoundImport[] {
  const comments = root
    .descendantsOfType("comment")
    .filter(({ text }) => text.startsWith("/**") && text.includes("import"));
  return comments.flatMap(({ text, startIndex }) => {
    const span = ([start, end]: [number, number] = [0, 0]) => ({ start: startIndex + start, end: startIndex + end });
    const found = [
      ...text.matchAll(/\{[^{}]*?\bimport\(["'](?<from>[^"']+)["']\)\.(?<names>[\w$]+)/dg),
      ...text.matchAll(/@import\s*\{(?<names>[^}]*)\}\s*from\s*["'](?<from>[^"']+)/dg),
    ];
    return found.flatMap(({ 0: whole, groups: { from = "", names = "" } = {}, indices }) =>
      [...names.matchAll(/([\w$]+)(?:\s+as\s+([\w$]+))?/g)].map(([, name = "", alias = name]): BoundImport => {
        const [specifierAt, statement] = [span(indices?.groups?.from), span(indices?.[0])];
        const common = { file, form: "jsdoc", isType: true, isLazy: false, isInline: true, specifierAt, statement };
        return {
          ...common,
          ...span(indices?.groups?.names),
          kind: "name",
          specifier: from,
          name,
          local: whole[0] === "@" ? alias : "",
        };
      }),
    );
  });
}

function at(file: string, source: Node) {
  return { file, specifier: source.text.slice(1, -1), specifierAt: inQuotes(source) };
}

function inQuotes({ startIndex, endIndex }: Node) {
  return { start: startIndex + 1, end: endIndex - 1 };
}
