import type { Node } from "web-tree-sitter";
import { remember } from "../../../core/api/index.ts";
import { closest, FUNCTIONS, field, isField, spellings } from "./nodes.ts";

/** One declaration of a variable, function, class, type or import. */
export interface LexicalBinding {
  name: Node;
  /** The declarator, import clause, parameter list or declaration that holds the name or its pattern. */
  holder: Node;
  scope: Node;
}

const PATTERNS = ["object_pattern", "array_pattern", "rest_pattern"];
const PATTERN_FIELDS: Record<string, string> = {
  pair_pattern: "value",
  assignment_pattern: "left",
  object_assignment_pattern: "left",
  required_parameter: "pattern",
  optional_parameter: "pattern",
};
const TYPES_ONLY = [
  "interface_declaration",
  "type_alias_declaration",
  "type_parameter",
  "mapped_type_clause",
  "infer_type",
];
const VALUES_AND_TYPES = /class|enum|module|import/;
const BLOCKS = ["program", "statement_block", "switch_body", "for_statement"];

/** The lexical scopes of one syntax tree. */
export class LexicalScopes {
  private readonly byName = new Map<string, LexicalBinding[]>();

  constructor(
    readonly root: Node,
    private readonly text: string,
  ) {}

  /** Nothing for a global. */
  bindingOf(node: Node, name = node.text): LexicalBinding | undefined {
    const all = remember(this.byName, name, () => this.spellings(name).flatMap((one) => declaredBy(one) ?? []));
    const isVisible = ({ scope, holder }: LexicalBinding) =>
      scope.startIndex <= node.startIndex && node.endIndex <= scope.endIndex && canMean(node, holder);
    const size = ({ scope }: LexicalBinding) => scope.endIndex - scope.startIndex;
    return all.find((one) => one.name.id === node.id) ?? all.filter(isVisible).sort((a, b) => size(a) - size(b))[0];
  }

  /** The identifiers that mean a binding, its own included. */
  usesOf({ name, scope }: LexicalBinding): Node[] {
    return this.spellings(name.text).filter(
      (one) => /^(shorthand_property_)?identifier$/.test(one.type) && this.bindingOf(one)?.scope.id === scope.id,
    );
  }

  spellings(name: string): Node[] {
    return spellings(this.text, name).flatMap((offset) => this.root.descendantForIndex(offset, offset + 1) ?? []);
  }
}

/** Types and values have separate names. */
function canMean(use: Node, holder: Node): boolean {
  if (VALUES_AND_TYPES.test(holder.type) || use.type === "comment") return true;
  if (["export_specifier", "export_statement"].includes(use.parent?.type ?? "")) return true;
  const isType = use.type === "type_identifier" || use.parent?.type === "nested_type_identifier";
  return isType === TYPES_ONLY.includes(holder.type);
}

function declaredBy(name: Node): LexicalBinding | undefined {
  if (!name.type.includes("identifier") || name.type === "shorthand_property_identifier") return undefined;
  let node = name;
  while (node.parent && (PATTERNS.includes(node.parent.type) || isField(node, PATTERN_FIELDS[node.parent.type])))
    node = node.parent;
  const holder = node.parent;
  const scope = holder && scopeOf(node, holder);
  return holder && scope ? { name, holder, scope } : undefined;
}

function scopeOf(node: Node, holder: Node): Node | null | undefined {
  const named = (scope: Node | null | undefined) => (isField(node, "name") ? scope : undefined);
  const hoisted = () => closest(holder, [...FUNCTIONS, "internal_module", "module", "program"]);
  switch (holder.type) {
    case "formal_parameters":
      return holder.parent;
    case "arrow_function":
    case "catch_clause":
      return isField(node, "parameter") ? holder : undefined;
    case "for_in_statement": {
      const kind = isField(node, "left") ? field(holder, "kind")?.text : undefined;
      return kind === "var" ? hoisted() : kind ? holder : undefined;
    }
    case "variable_declarator":
      return named(holder.parent?.type === "variable_declaration" ? hoisted() : closest(holder, BLOCKS));
    case "function_expression":
    case "generator_function":
    case "class":
    case "index_signature":
      return named(holder);
    case "import_specifier":
      return (field(holder, "alias") ?? node).id === node.id ? closest(holder, BLOCKS) : undefined;
    case "import_clause":
    case "namespace_import":
    case "import_require_clause":
    case "import_alias":
      return holder.firstNamedChild?.id === node.id ? closest(holder, BLOCKS) : undefined;
    case "type_parameter":
      return named(holder.parent?.parent);
    case "mapped_type_clause":
      return named(holder.parent);
    case "infer_type":
      return holder.firstNamedChild?.id === node.id ? closest(holder, ["conditional_type"]) : undefined;
    default:
      return /_declaration$|^function_signature$|module$/.test(holder.type)
        ? named(closest(holder, BLOCKS))
        : undefined;
  }
}
