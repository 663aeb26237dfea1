import type { Node } from "web-tree-sitter";
import { type Context, type Place, samePlace } from "../../core/api/index.ts";
import { fileFacts, startOf } from "../shared/file-facts.ts";

/** A name that a package, a struct or an interface declares. */
export interface GoDeclaration extends Place {
  kind: "function" | "type" | "value" | "method" | "field";
  package: string;
  /** The type of a member. Empty for an unnamed type's member, and at the top level. */
  owner: string;
  /** A member of an interface, and of one with type parameters. */
  isAbstract: boolean;
  isGeneric: boolean;
  /** How many parameters and results a function has, as in `1:2`. */
  arity: string;
  /** A field's own tag, and whether any field of its struct has one. */
  tag: string;
  amongTags: boolean;
}

export async function goDeclarationAt(ctx: Context, place: Place): Promise<GoDeclaration | undefined> {
  if (!place.path.endsWith(".go") || !ctx.files.readable(place.path)) return undefined;
  return (await declarationsIn(ctx, place.path)).find((one) => samePlace(one, place));
}

export function isMember(declaration: GoDeclaration | undefined): boolean {
  return declaration?.kind === "method" || declaration?.kind === "field";
}

export function isExported(name: string): boolean {
  return /^\p{Lu}/u.test(name);
}

const KINDS: Record<string, GoDeclaration["kind"]> = {
  function_declaration: "function",
  type_spec: "type",
  type_alias: "type",
  const_spec: "value",
  var_spec: "value",
  method_declaration: "method",
  method_elem: "method",
  field_declaration: "field",
};

const declarationsIn = fileFacts((root, source): GoDeclaration[] => {
  const packageName = root.descendantsOfType("package_clause")[0]?.lastNamedChild?.text ?? "";
  return root.descendantsOfType(Object.keys(KINDS)).flatMap((node) => {
    const kind = KINDS[node.type] ?? "value";
    const list = node.parent?.type === "var_spec_list" ? node.parent : node;
    if ((kind === "type" || kind === "value") && list.parent?.parent?.type !== "source_file") return [];
    const names = node.childrenForFieldName("name").filter((name) => name.isNamed);
    return names.map((name) => ({
      ...startOf(source, name),
      kind,
      package: packageName,
      owner: ownerOf(node),
      isAbstract: node.type === "method_elem",
      isGeneric: node.type === "method_elem" && Boolean(node.parent?.parent?.childForFieldName("type_parameters")),
      arity: ["parameters", "result"].map((field) => countOf(node.childForFieldName(field))).join(":"),
      tag: node.childForFieldName("tag")?.text ?? "",
      amongTags: kind === "field" && node.parent?.namedChildren.some((one) => one.childForFieldName("tag")) === true,
    }));
  });
});

function ownerOf(node: Node): string {
  const receiver = node.childForFieldName("receiver");
  if (receiver) return receiver.descendantsOfType("type_identifier")[0]?.text ?? "";
  const type =
    node.type === "method_elem" ? node.parent : node.type === "field_declaration" ? node.parent?.parent : null;
  return type?.parent?.type.startsWith("type_") ? (type.parent.childForFieldName("name")?.text ?? "") : "";
}

function countOf(list: Node | null): number {
  if (list?.type !== "parameter_list") return list ? 1 : 0;
  const parameters = list.namedChildren.filter(({ type }) => type !== "comment");
  return parameters.reduce((sum, one) => sum + Math.max(1, one.childrenForFieldName("name").length), 0);
}
