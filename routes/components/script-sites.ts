import type { Node } from "web-tree-sitter";
import { argumentsOf, callAround, calleeOf } from "../typescript/move/literals.ts";
import { type ComponentSite, PLAIN } from "./site.ts";

type Reading = Omit<ComponentSite, "path" | "line" | "character" | "spelled">;

const PATTERN = /_pattern$/;
/** By the macro or option that holds a key. */
const PARTS: Record<string, ComponentSite["part"]> = {
  defineProps: "prop",
  withDefaults: "prop",
  props: "prop",
  defineEmits: "event",
  emits: "event",
  createEventDispatcher: "event",
  defineSlots: "slot",
  computed: "option",
  methods: "option",
  data: "option",
  setup: "option",
  inject: "option",
  components: "registered",
  watch: "watched",
};
const BY_CALL: [RegExp, ComponentSite["part"]][] = [
  [/(^|\.)\$?emits?$/, "emitted"],
  [/^useTemplateRef$/, "ref"],
  [/(^|\.)\$watch$/, "watched"],
];

/** What the name at an offset of some code is, going by syntax. */
export function readScriptSite(root: Node, offset: number, name: string): Reading {
  const node = root.descendantForIndex(offset, offset + 1) ?? root;
  const { type, parent } = node;
  if (type === "string_fragment" && parent) return readString(parent, name);
  if (/comment|text|regex/.test(type)) return { form: "prose" };
  if (!node.isNamed && !parent?.isError) return { form: "unrelated" };
  const both = { asVariable: (to: string) => `${name}: ${to}`, asKey: (to: string) => `${to}: ${name}`, asBoth: PLAIN };
  if (type === "shorthand_property_identifier")
    return { form: "shorthand", inObject: true, ...both, ...keyFacts(parent) };
  if (type === "shorthand_property_identifier_pattern") return { form: "pattern", ...both, ...bindingOf(node) };
  if (parent?.type === "jsx_expression" && /^jsx_(opening|self_closing)/.test(parent.parent?.type ?? ""))
    return { form: "attribute", asVariable: PLAIN };
  if (type !== "property_identifier") return { form: "variable", asVariable: PLAIN, ...bindingOf(node) };
  if (parent?.type === "member_expression")
    return { form: "member", asKey: PLAIN, part: /\$refs$/.test(parent.firstChild?.text ?? "") ? "ref" : undefined };
  return {
    form: "key",
    asKey: PLAIN,
    inObject: parent?.parent?.type === "object",
    ...(parent?.type === "pair_pattern" ? { part: bindingOf(parent).part } : keyFacts(parent?.parent)),
  };
}

function readString(literal: Node, name: string): Reading {
  const { parent } = literal;
  const content = literal.text.slice(1, -1);
  const call = callAround(literal);
  if (parent?.childForFieldName("source")?.equals(literal) || /^(import|require)$/.test(calleeOf(call)))
    return { form: "unrelated" };
  const isKey = (parent?.childForFieldName("key") ?? parent?.childForFieldName("name"))?.equals(literal);
  const part = isKey ? keyFacts(parent?.parent).part : stringPart(literal);
  const isName =
    (content === name && (part !== undefined || !isCompared(literal))) ||
    (part === "watched" && content.startsWith(`${name}.`));
  const isUpdate = content === `update:${name}` && (part === "event" || part === "emitted");
  if (isKey && content === name) return { form: "key", asKey: PLAIN, ...keyFacts(parent?.parent) };
  return isName || isUpdate ? { form: "string", asKey: PLAIN, part: isUpdate ? "prop" : part } : { form: "prose" };
}

/** A string that is only compared, or is one value of a type, looks nothing up. */
function isCompared({ parent }: Node): boolean {
  let type = parent?.type === "literal_type" ? parent.parent : undefined;
  while (type?.type === "union_type") type = type.parent;
  if (type) return type.type !== "type_arguments" && type.type !== "lookup_type";
  return parent?.type === "switch_case" || /^[=!]==?$/.test(parent?.childForFieldName("operator")?.text ?? "");
}

function stringPart(literal: Node): ComponentSite["part"] {
  const { parent } = literal;
  const callee = calleeOf(callAround(literal));
  if (callee) return literal.previousNamedSibling ? undefined : BY_CALL.find(([pattern]) => pattern.test(callee))?.[1];
  if (parent?.type === "array") return keyFacts(parent).part;
  // A watcher may name its handler, and a call signature its event.
  if (parent?.type === "pair") {
    const watchers =
      parent.childForFieldName("key")?.text === "handler" ? parent.parent?.parent?.parent : parent.parent;
    return keyFacts(watchers).part === "watched" ? "watched" : undefined;
  }
  let above = parent;
  while (above && /type|parameter|call_signature/.test(above.type) && above.type !== "object_type")
    above = above.parent;
  return keyFacts(above).part === "event" ? "event" : undefined;
}

/** What the object, type or array that holds a key is for. */
function keyFacts(holder: Node | null | undefined): Pick<Reading, "part" | "propsOf"> {
  let above = holder?.parent;
  while (
    above &&
    /^(intersection_type|parenthesized_expression|return_statement|statement_block|arrow_function|function_expression)$/.test(
      above.type,
    )
  )
    above = above.parent;
  if (!holder || !above) return {};
  const call = /arguments$/.test(above.type) ? above.parent : undefined;
  const owner = call
    ? calleeOf(call)
    : ((above.childForFieldName("key") ?? above.childForFieldName("name"))?.text ?? "");
  const outer = above.parent && owner === "props" ? callAround(above.parent) : undefined;
  const renders = outer ?? (call && /^(h|createVNode|createApp|render)$/.test(owner) ? call : undefined);
  const component = renders && (renders.type === "new_expression" ? calleeOf(renders) : argumentsOf(renders)[0]?.text);
  if (component && /^[\w$]+$/.test(component)) return { propsOf: component };
  const isOptions =
    above.parent?.parent?.type === "export_statement" ||
    /^(define\w*Component|Vue\.extend)$/.test(calleeOf(above.parent && callAround(above.parent)));
  const isMacro = call !== undefined && /^(define|with|createEventDispatcher$)/.test(owner);
  if (isMacro || (!call && isOptions)) return { part: Object.hasOwn(PARTS, owner) ? PARTS[owner] : undefined };
  return {
    part: namedTypePart(holder.tree.rootNode, /^(interface|type_alias)_declaration$/.test(above.type) ? owner : ""),
  };
}

/** A type that is declared on its own, and then given to a macro. */
function namedTypePart(root: Node, type: string): ComponentSite["part"] {
  const macro = root
    .descendantsOfType("type_arguments")
    .find(
      (list) =>
        /^(define|createEventDispatcher$)/.test(calleeOf(list.parent)) &&
        list
          .descendantsOfType("type_identifier")
          .some((one) => one.text === type && !/_(annotation|type)$/.test(one.parent?.type ?? "")),
    );
  return macro && PARTS[calleeOf(macro.parent)];
}

/** Whether the name is declared at the top of the script, and how. */
function bindingOf(node: Node): Pick<Reading, "binds" | "source" | "part"> {
  let [inner, above] = [node, node.parent];
  if (above && /^(import_specifier|import_clause|namespace_import)$/.test(above.type)) {
    const isRenamed = above.childForFieldName("alias")?.equals(node) === false;
    while (above && above.type !== "import_statement") above = above.parent;
    return { binds: isRenamed ? undefined : "import", source: above?.childForFieldName("source")?.text.slice(1, -1) };
  }
  while (above && PATTERN.test(above.type) && !above.childForFieldName("right")?.equals(inner))
    [inner, above] = [above, above.parent];
  if (!above?.childForFieldName("name")?.equals(inner) || !/_declarat(or|ion)$/.test(above.type)) return {};
  const statement = above.type === "variable_declarator" ? above.parent : above;
  const value = above.childForFieldName("value");
  if (value && inner !== node && /^\(?(await\s+import|require)\(/.test(value.text)) return { binds: "module" };
  const isExported = statement?.parent?.type === "export_statement";
  if (!isExported && statement?.parent?.type !== "program") return {};
  const isOutermost = inner !== node && [node.parent, node.parent?.parent].some((one) => one?.equals(inner));
  const takesProps = isOutermost && /^(\$props\(|defineProps\b|withDefaults\(|Astro\.props\b)/.test(value?.text ?? "");
  return {
    binds: "local",
    part: takesProps || (isExported && /^(let|var)\b/.test(statement?.text ?? "")) ? "prop" : undefined,
  };
}
