import type { Position, Range } from "vscode-languageserver-protocol";
import type { Node } from "web-tree-sitter";
import type { Source } from "../../core/api/index.ts";
import { fileFacts } from "../shared/file-facts.ts";

/** A name with dots in it, wherever it stands. */
export interface DottedName {
  qualifier: string;
  name: string;
  qualifierRange: Range;
}

export interface JavaImport {
  /** The type, or the package or type before `.*`. */
  name: string;
  isWildcard: boolean;
  isStatic: boolean;
  range: Range;
}

/** What a move needs to know of one file. */
export interface CompilationUnit {
  packageName: string;
  /** The `package` statement and the name in it. */
  header?: { range: Range; nameRange: Range };
  imports: JavaImport[];
  /** The types at the top of the file. */
  types: { name: string; range: Range; constructors: Range[] }[];
  qualifiedNames: DottedName[];
  /** The packages that a `module-info.java` exports or opens. */
  exported: { name: string; range: Range }[];
  /** Names with no qualifier that may mean a type of another file. */
  simpleNames: Set<string>;
  /** The types and members that only their own package, or a subclass, can use. */
  hidden: { name: string; start: Position; isProtected: boolean }[];
}

const TYPES = ["class", "interface", "enum", "record", "annotation_type"].map((kind) => `${kind}_declaration`);
const MEMBERS = [...TYPES, "method_declaration", "constructor_declaration", "field_declaration"];
const QUALIFIED = ["scoped_identifier", "scoped_type_identifier", "field_access"];
/** A type in a doc comment's tag. */
const LINK = /@(?:link|linkplain|see|throws|exception|value)\s+(?:([\p{L}\d_$.]+)\.)?(\p{Lu}[\p{L}\d_$]*)/dgu;

export const unitOf = fileFacts((root, source): CompilationUnit => {
  const rangeOf = (node: Node) => between(source, node.startIndex, node.endIndex);
  const nameIn = (node: Node) => node.namedChildren.find(({ type }) => type.endsWith("identifier")) ?? node;
  const top = (...types: string[]) => root.namedChildren.filter(({ type }) => types.includes(type));
  const [header] = top("package_declaration");
  const links = root
    .descendantsOfType("block_comment")
    .flatMap((comment) => [...comment.text.matchAll(LINK)].map((match) => ({ match, start: comment.startIndex })));
  const declared = root.descendantsOfType([...TYPES, "type_parameter"]).map((node) => nameIn(node).text);
  const names = root.descendantsOfType(["type_identifier", "identifier"]).filter(mayBeType);
  return {
    packageName: header ? plain(nameIn(header)) : "",
    header: header && { range: rangeOf(header), nameRange: rangeOf(nameIn(header)) },
    imports: top("import_declaration").map((node) => ({
      name: plain(nameIn(node)),
      isWildcard: node.children.some(({ type }) => type === "asterisk"),
      isStatic: node.children.some(({ type }) => type === "static"),
      range: rangeOf(node),
    })),
    types: top(...TYPES).map((node) => ({
      name: nameIn(node).text,
      range: rangeOf(nameIn(node)),
      constructors: node
        .descendantsOfType(["constructor_declaration", "compact_constructor_declaration"])
        .flatMap((one) => (nameIn(one).text === nameIn(node).text ? rangeOf(nameIn(one)) : [])),
    })),
    qualifiedNames: [
      ...root
        .descendantsOfType(QUALIFIED)
        .flatMap(({ firstNamedChild: qualifier, lastNamedChild: name }) =>
          qualifier && name && !qualifier.text.includes("(")
            ? { qualifier: plain(qualifier), name: name.text, qualifierRange: rangeOf(qualifier) }
            : [],
        ),
      ...links.flatMap(({ match, start }) => {
        // In `shop.Cart.Line` the package ends before the first type.
        const [, qualifier, name = ""] = /^(.+?)\.(\p{Lu}[^.]*)/u.exec(`${match[1] ?? ""}.${match[2]}`) ?? [];
        const from = start + (match.indices?.[1]?.[0] ?? 0);
        return qualifier ? { qualifier, name, qualifierRange: between(source, from, from + qualifier.length) } : [];
      }),
    ],
    exported: root
      .descendantsOfType(["exports_module_directive", "opens_module_directive"])
      .map((node) => ({ name: plain(nameIn(node)), range: rangeOf(nameIn(node)) })),
    hidden: root.descendantsOfType(MEMBERS).flatMap((node) => {
      const modifiers =
        node.namedChildren.find(({ type }) => type === "modifiers")?.children.map(({ type }) => type) ?? [];
      const isOpen = /^(interface|annotation_type)_body$/.test(node.parent?.type ?? "");
      if (isOpen || modifiers.includes("public") || modifiers.includes("private")) return [];
      const declarators = node.type === "field_declaration" ? node.childrenForFieldName("declarator") : [node];
      return declarators
        .flatMap((one) => one.childForFieldName("name") ?? [])
        .map((name) => ({ name: name.text, start: rangeOf(name).start, isProtected: modifiers.includes("protected") }));
    }),
    simpleNames: new Set(
      [
        ...names.map(({ text }) => text),
        ...links.map(({ match }) => (match[1] ?? match[2] ?? "").split(".")[0] ?? ""),
      ].filter((name) => !declared.includes(name)),
    ),
  };
});

/** A type's name is written as a type, or leads a member, or is an annotation, a record pattern or a module's service. */
function mayBeType(node: Node): boolean {
  const { parent } = node;
  const isFirst = parent?.firstNamedChild?.id === node.id;
  if (node.type === "type_identifier") return parent?.type !== "scoped_type_identifier" || isFirst;
  if (parent?.type === "method_invocation") return parent.childForFieldName("object")?.id === node.id;
  return (
    isFirst &&
    /^(field_access|method_reference|scoped_identifier|record_pattern)$|annotation$|_module_directive$/.test(
      parent?.type ?? "",
    )
  );
}

function plain(node: Node): string {
  return node.text.replace(/\s/g, "");
}

function between(source: Source, start: number, end: number): Range {
  return { start: source.positionAt(start), end: source.positionAt(end) };
}
