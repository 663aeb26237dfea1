import type { Node } from "web-tree-sitter";
import type { Named, NameUse } from "../../shared/modules/model.ts";
import { type NameSetting, NameTable, named } from "./name-table.ts";

const COMPREHENSION = /^(\w+_comprehension|generator_expression)$/;
const UNPACKING =
  /^(pattern_list|\w+_pattern|tuple|list|list_splat|parenthesized_expression|as_pattern_target|expression_list)$/;
const BY_ATTRIBUTE_NAME = /(^|\.)(getattr|hasattr|setattr|delattr|patch\.object|spy)$/;
const REPLACES = /(^|\.)(setattr|delattr|patch|patch\.object|spy)$/;
const GENERIC = /(^|\.)([A-Z][a-z]\w*|list|dict|set|frozenset|tuple|type)$/;

/** One walk over a Python file that fills the table of its names. */
export class NameReader extends NameTable {
  constructor(
    file: string,
    root: Node,
    private readonly defersAnnotations: boolean,
  ) {
    super(file, root);
    this.visitAll(root.namedChildren, { scope: this.top, when: "load" });
  }

  private visitAll(nodes: (Node | null)[], setting: NameSetting): void {
    for (const node of nodes) if (node) this.visit(node, setting);
  }

  private visit(node: Node, setting: NameSetting): void {
    const field = (name: string) => node.childForFieldName(name);
    const { scope } = setting;
    switch (node.type) {
      case "identifier":
      case "attribute":
        this.chain(node, setting);
        break;
      case "call":
        this.call(node, setting);
        break;
      case "decorator":
        if (node.firstNamedChild?.type === "call") this.call(node.firstNamedChild, setting);
        else this.chain(node.firstNamedChild, setting, { isCalled: true });
        break;
      case "string":
        this.string(node, setting);
        break;
      case "keyword_argument":
        this.visitAll([field("value")], setting);
        break;
      case "member_type":
        this.visitAll([node.firstNamedChild], setting);
        break;
      case "subscript":
      case "generic_type":
        this.subscript(node, setting);
        break;
      case "function_definition":
      case "lambda":
        this.callable(node, setting);
        break;
      case "class_definition": {
        this.bind(field("name"), setting, node.endIndex);
        this.visitAll([field("superclasses"), field("type_parameters")], setting);
        this.visitAll([field("body")], { ...setting, scope: this.open(node, scope, true) });
        break;
      }
      case "assignment":
      case "augmented_assignment":
      case "for_statement":
      case "for_in_clause":
      case "named_expression": {
        const [target, type] = [field("left") ?? field("name"), field("type")];
        this.assign(target, setting, node.type === "for_statement" ? node.startIndex : node.endIndex);
        this.annotation(type, setting, scope.isClass === true);
        const rest = node.namedChildren.filter((child) => child.id !== target?.id && child.id !== type?.id);
        this.visitAll(rest, { ...setting, inAnnotation: /TypeAlias$/.test(type?.text ?? "") });
        break;
      }
      case "type_alias_statement":
        this.bind(node.firstNamedChild?.descendantsOfType("identifier")[0] ?? null, setting, node.endIndex);
        this.visitAll([node.lastNamedChild], { ...setting, when: "later", inAnnotation: true });
        break;
      case "as_pattern_target":
        this.assign(node, setting, node.startIndex);
        break;
      case "delete_statement":
        this.assign(node.firstNamedChild, setting, node.startIndex);
        break;
      case "dotted_name":
        this.pattern(node, setting);
        break;
      case "keyword_pattern":
        this.visitAll(node.namedChildren.slice(1), setting);
        break;
      case "global_statement":
        for (const name of node.namedChildren) scope.globals.add(name.text);
        this.visitAll(node.namedChildren, setting);
        break;
      case "nonlocal_statement":
        break;
      case "import_statement":
      case "import_from_statement":
      case "future_import_statement":
        this.importStatement(node, setting);
        break;
      case "if_statement": {
        const body = field("consequence");
        const isForTypes = /(^|\.)TYPE_CHECKING$/.test(field("condition")?.text ?? "");
        for (const child of node.namedChildren)
          this.visit(child, isForTypes && child.id === body?.id ? { ...setting, when: "type" } : setting);
        break;
      }
      case "block":
        this.visitAll(node.namedChildren, { ...setting, block: node.startIndex });
        break;
      default:
        this.visitAll(node.namedChildren, COMPREHENSION.test(node.type) ? this.comprehension(node, setting) : setting);
    }
  }

  /** Its first iterable is evaluated outside it. */
  private comprehension(node: Node, setting: NameSetting): NameSetting {
    const first = node.namedChildren.find(({ type }) => type === "for_in_clause");
    this.visitAll([first?.childForFieldName("right") ?? null], setting);
    return { ...setting, scope: this.open(node, setting.scope) };
  }

  private callable(node: Node, setting: NameSetting): void {
    const scope = this.open(node, setting.scope);
    const isInspected = node.parent?.type === "decorated_definition";
    this.bind(node.childForFieldName("name"), setting, node.endIndex);
    for (const parameter of node.childForFieldName("parameters")?.namedChildren ?? []) {
      const [name] = parameter.type === "identifier" ? [parameter] : parameter.descendantsOfType("identifier");
      if (name) scope.names.set(name.text, 0);
      this.annotation(parameter.childForFieldName("type"), setting, isInspected);
      this.visitAll([parameter.childForFieldName("value")], setting);
    }
    for (const part of ["return_type", "type_parameters"])
      this.annotation(node.childForFieldName(part), setting, isInspected);
    this.visitAll([node.childForFieldName("body")], { scope, when: setting.when === "type" ? "type" : "later" });
  }

  /** Decorators and model classes may evaluate annotations that Python itself does not. */
  private annotation(node: Node | null, setting: NameSetting, isInspected: boolean): void {
    if (!node) return;
    const isDeferred = this.defersAnnotations || node.firstNamedChild?.type === "string";
    const when = isDeferred && setting.when !== "type" ? (isInspected ? "later" : "type") : setting.when;
    this.visit(node, { ...setting, when, inAnnotation: true });
  }

  private subscript(node: Node, setting: NameSetting): void {
    const [head, ...rest] = node.namedChildren;
    const items = rest.flatMap((one) => (one.type === "type_parameter" ? one.namedChildren : one));
    const name = head?.text ?? "";
    this.visitAll([head ?? null], setting);
    for (const [index, item] of items.entries()) {
      const isValue = /Literal$/.test(name) || (/Annotated$/.test(name) && index > 0);
      this.visit(item, { ...setting, inAnnotation: !isValue && (setting.inAnnotation || GENERIC.test(name)) });
    }
  }

  private call(node: Node, setting: NameSetting): void {
    const callee = node.childForFieldName("function");
    const list = node.childForFieldName("arguments");
    const args = list?.type === "argument_list" ? list.namedChildren : [list];
    const name = callee?.type === "attribute" || callee?.type === "identifier" ? callee.text : "";
    this.chain(callee, setting, { isCalled: true });
    const [first, second] = args;
    const key = BY_ATTRIBUTE_NAME.test(name) && first?.type !== "string" ? contentOf(second) : undefined;
    if (key) this.chain(first, setting, { isAssigned: REPLACES.test(name) }, { ...key, isQuoted: true });
    const path = contentOf(first);
    if (path && REPLACES.test(name)) this.strings.push({ ...path, replaces: true });
    for (const [index, one] of args.entries()) {
      if (index === 0 && (key || (path && REPLACES.test(name)))) continue;
      const isType = (/(^|\.)cast$/.test(name) && index === 0) || (/(^|\.)(TypeVar|NewType)$/.test(name) && index > 0);
      this.visitAll([one], { ...setting, inAnnotation: isType });
    }
  }

  private string(node: Node, setting: NameSetting): void {
    const content = contentOf(node);
    if (!content) this.visitAll(node.namedChildren, { ...setting, inAnnotation: false });
    else if (setting.inAnnotation) this.quotedType(content, setting);
    else if (/^\w+[.:][\w.:]+$/.test(content.name)) this.strings.push({ ...content, replaces: false });
  }

  private chain(
    node: Node | null | undefined,
    setting: NameSetting,
    how: Partial<NameUse> = {},
    last?: NameUse["members"][0],
  ): void {
    const members: NameUse["members"] = last ? [last] : [];
    let head = node;
    for (; head?.type === "attribute"; head = head.childForFieldName("object"))
      members.unshift(named(head.childForFieldName("attribute") ?? head));
    if (head?.type === "identifier")
      this.found.push({ use: { ...named(head), members, when: setting.when, via: [], ...how }, scope: setting.scope });
    else this.visitAll([head ?? null], setting);
  }

  private assign(target: Node | null, setting: NameSetting, from: number): void {
    if (!target) return;
    if (UNPACKING.test(target.type)) for (const part of target.namedChildren) this.assign(part, setting, from);
    else if (target.type === "identifier" && !setting.scope.globals.has(target.text)) this.bind(target, setting, from);
    else this.chain(target, setting, { isAssigned: true });
  }
}

/** What is between the quotes of a string that interpolates nothing. */
export function contentOf(node: Node | null | undefined): Named | undefined {
  const inner = node?.type === "string" && node.namedChildCount === 3 ? node.namedChild(1) : undefined;
  return inner?.type === "string_content" ? named(inner) : undefined;
}
