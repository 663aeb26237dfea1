import type { Node } from "web-tree-sitter";
import type { Place, Source } from "../../../core/api/index.ts";
import { type KeyContext, keyContext } from "./key-contexts.ts";
import { assignedTo, CLASSES, callOf, closest, field, isField, spellings, stringOf, unwrapped } from "./nodes.ts";
import type { LexicalBinding, LexicalScopes } from "./scopes.ts";
import { type StringContext, stringContext } from "./string-contexts.ts";
import { classSide, EXPORTS, evaluate, moduleOf, sourceOf, UNKNOWN, type Value } from "./values.ts";

/**
 * What syntax says about one spelling of a name. It can name a variable, a member of an object, or both at once, as
 * in `{ total }` and `import { total }`. A module's exports count as the members of an object.
 */
export interface ScriptSite extends Place, KeyContext, StringContext {
  offset: number;
  form:
    | "variable"
    /** `x.name`, `x["name"]`, `{ name: alias } = x`, a JSX attribute, or a string that a call looks up. */
    | "access"
    /** In an object literal. */
    | "key"
    /** In a class, an interface, an object type or an enum. */
    | "member"
    | "shorthand"
    /** In an import or export clause. */
    | "specifier"
    | "string"
    | "label"
    | "text";
  /** Tells the file's variables of this name apart. */
  variable?: string;
  /** The variable only holds what it was given: a part of another object, or all that a module exports. */
  holds?: "copy" | "module";
  /** The objects whose member it names. A re-export has two. */
  objects: Value[];
  /** It gives its last object the member. */
  declares?: boolean;
  /** It declares its variable, which is no parameter. */
  binds?: boolean;
  isCalled?: boolean;
  /** It declares a class's field, as opposed to a method. */
  isField?: boolean;
  /** The offset of the other spelling in `exports.name = name` or `const name = x.name`. */
  partner?: number;
  /** The partner is the name of the function expression that the member holds. */
  namesFunction?: boolean;
  /** The name of the class or interface that declares it. */
  owner?: string;
}

type Facts = Omit<ScriptSite, keyof Place | "offset">;

/** The variable of a name that its file does not declare. */
export const GLOBAL = "global";

export function sitesOf(source: Source, name: string, scopes: LexicalScopes): ScriptSite[] {
  return spellings(source.text, name).flatMap((offset) => {
    const node = scopes.root.descendantForIndex(offset, offset + 1);
    const facts =
      node?.type === "comment" ? inComment(node, offset, name, scopes) : node && classify(node, name, scopes);
    return facts ? { path: source.path, ...source.positionAt(offset), offset, ...facts } : [];
  });
}

/** Nothing where the syntax is broken. */
function classify(node: Node, name: string, scopes: LexicalScopes): Facts | undefined {
  const { parent } = node;
  if (!parent || parent.isError) return undefined;
  if (node.type === "statement_identifier") return { form: "label", objects: [] };
  if (node.type === "string_fragment" && stringOf(parent) === name)
    return asProperty(parent, name, scopes) ?? asString(parent, name, scopes);
  if (!node.type.includes("identifier")) return { form: "text", objects: [], ...stringContext(node, name, scopes) };
  if (/^(import|export)_specifier$|^namespace_export$/.test(parent.type)) return asSpecifier(node, parent, scopes);
  if (node.type === "shorthand_property_identifier")
    return {
      form: "shorthand",
      ...variableOf(node, scopes),
      objects: [evaluate(parent, scopes)],
      declares: true,
      ...keyContext(node, scopes),
    };
  if (node.type === "shorthand_property_identifier_pattern") {
    const pattern = closest(node, ["object_pattern"]) ?? parent;
    return { form: "shorthand", ...variableOf(node, scopes), objects: [sourceOf(pattern, scopes)] };
  }
  if (/^jsx_\w+_element$/.test(parent.type) && /^\p{Ll}/u.test(name)) return { form: "label", objects: [] };
  return asProperty(node, name, scopes) ?? asVariable(node, scopes);
}

function asProperty(node: Node, name: string, scopes: LexicalScopes): Facts | undefined {
  const key = node.parent?.type === "computed_property_name" && node.type !== "identifier" ? node.parent : node;
  const { parent } = key;
  if (!parent) return undefined;
  const access = (object: Node | undefined): Facts => {
    const assigned = parent.parent?.type === "assignment_expression" && isField(parent, "left");
    const declarator = parent.parent?.type === "variable_declarator" ? parent.parent : undefined;
    return {
      form: "access",
      objects: [evaluate(object, scopes)],
      declares: assigned,
      isCalled: isField(parent, "function") || isField(parent, "constructor"),
      owner: field(object, "property")?.text === "prototype" ? field(object, "object")?.text : ownerOfThis(object),
      ...partnerIn(assigned ? field(parent.parent, "right") : field(declarator, "name"), name),
    };
  };
  if (/^(member_expression|nested_identifier)$/.test(parent.type) && isField(key, "property"))
    return access(field(parent, "object"));
  if (parent.type === "nested_type_identifier" && isField(key, "name")) return access(field(parent, "module"));
  if (parent.type === "subscript_expression" && isField(key, "index") && key.type !== "identifier")
    return access(field(parent, "object"));
  if (parent.type === "pair_pattern" && isField(key, "key") && parent.parent)
    return { form: "access", objects: [sourceOf(parent.parent, scopes)], ...partnerIn(field(parent, "value"), name) };
  if (parent.type === "jsx_attribute" && key.type === "property_identifier") {
    const isHtml = /^\p{Ll}[\w-]*$/u.test(field(parent.parent, "name")?.text ?? "");
    return { form: "access", objects: [isHtml ? { is: "builtin" } : UNKNOWN] };
  }
  const isNamed = isField(key, "key") || isField(key, "name") || isField(key, "property");
  if (parent.parent?.type === "object" && isNamed)
    return {
      form: "key",
      objects: [evaluate(parent.parent, scopes)],
      declares: true,
      ...partnerIn(field(parent, "value"), name),
      ...keyContext(parent, scopes),
    };
  if (
    parent.type === "enum_body" ||
    (isNamed && /^(class_body|interface_body|object_type|enum_body)$/.test(parent.parent?.type ?? ""))
  )
    return { form: "member", ...asMember(parent.type === "enum_body" ? key : parent, scopes) };
  return undefined;
}

function asMember(member: Node, scopes: LexicalScopes): Omit<Facts, "form"> {
  const body = member.parent;
  const objects = [body?.type === "class_body" ? classSide(member) : UNKNOWN];
  return {
    objects,
    declares: true,
    isField: member.type.includes("field"),
    owner: field(body?.parent, "name")?.text,
    ...keyContext(member, scopes),
  };
}

function ownerOfThis(object: Node | undefined): string | undefined {
  return object?.type === "this"
    ? field(closest(object, [...CLASSES, "function_declaration"]), "name")?.text
    : undefined;
}

function partnerIn(other: Node | undefined, name: string): Pick<ScriptSite, "partner" | "namesFunction"> {
  const node = unwrapped(other);
  if (node?.type === "assignment_expression") return partnerIn(field(node, "right"), name);
  const own = field(node, "name");
  const word = own ?? field(node, "property") ?? node;
  return word?.text === name ? { partner: word.startIndex, namesFunction: own !== undefined } : {};
}

function asString(node: Node, name: string, scopes: LexicalScopes): Facts {
  const { holder, defines, ...context } = stringContext(node, name, scopes);
  return holder
    ? { form: "access", objects: [holder], declares: defines, ...context }
    : { form: "string", objects: [], ...context };
}

function asSpecifier(node: Node, specifier: Node, scopes: LexicalScopes): Facts {
  const [isFirst, isLast] = [isField(node, "name"), !field(specifier, "alias") || isField(node, "alias")];
  const isExport = specifier.type !== "import_specifier";
  const isLocal = isExport && !field(closest(node, ["export_statement"]), "source");
  const objects = [...(isFirst && !isLocal ? [moduleOf(node)] : []), ...(isExport && isLast ? [EXPORTS] : [])];
  const variable = (isExport ? isLocal && isFirst : isLast) ? variableOf(node, scopes) : {};
  return { form: objects.length > 0 ? "specifier" : "variable", objects, declares: isExport && isLast, ...variable };
}

function asVariable(node: Node, scopes: LexicalScopes): Facts {
  const binding = scopes.bindingOf(node);
  const facts: Facts = {
    form: "variable",
    objects: [],
    ...variableOf(node, scopes),
    isCalled: callOf(node.parent) !== undefined,
  };
  if (binding?.name.id !== node.id) return facts;
  const isProperty = node.parent?.children.some((child) =>
    /^(accessibility_modifier|readonly)$/.test(child?.type ?? ""),
  );
  if (isProperty && binding.scope.parent?.type === "class_body")
    return { ...facts, form: "member", ...asMember(binding.scope, scopes) };
  const statement = binding.scope.type === "program" ? closest(node, ["export_statement"]) : undefined;
  const isExported = statement && !statement.children.some((child) => child?.type === "default");
  const binds = /declarat|signature|module/.test(binding.holder.type);
  return isExported ? { ...facts, binds, objects: [EXPORTS], declares: true } : { ...facts, binds };
}

function variableOf(node: Node, scopes: LexicalScopes, name?: string): Pick<ScriptSite, "variable" | "holds"> {
  const binding = scopes.bindingOf(node, name);
  if (!binding) return { variable: GLOBAL };
  // A function expression's name and its parameters have the same extent.
  const { scope, holder } = binding;
  const variable =
    scope.type === "program"
      ? scope.type
      : `${scope.type} ${scope.startIndex} ${scope.id === holder.id && isField(binding.name, "name")}`;
  return { variable, holds: heldBy(binding) };
}

function heldBy({ name, holder }: LexicalBinding): ScriptSite["holds"] {
  if (["import_clause", "import_require_clause"].includes(holder.type)) return "module";
  if (holder.type !== "variable_declarator" && holder.type !== "formal_parameters") return undefined;
  const value = isField(name, "name") ? unwrapped(field(holder, "value")) : name;
  if (callOf(value)?.name === "require") return "module";
  const isCopy = value && /identifier|^(member|call)_expression$/.test(value.type) && assignedTo(value).length === 0;
  return isCopy ? "copy" : undefined;
}

/** A type in JSDoc's braces is code. */
function inComment(comment: Node, offset: number, name: string, scopes: LexicalScopes): Facts {
  const before = comment.text.slice(0, offset - comment.startIndex);
  const after = comment.text.slice(before.length + name.length);
  const [, type] = (before.startsWith("/**") && /@\w+\s*\{([^}]*)$/.exec(before)) || [];
  const [, specifier] = /import\(["']([^"']+)["']\)\.$/.exec(type ?? "") ?? [];
  if (specifier) return { form: "access", objects: [{ is: "module", specifier }] };
  const variable =
    type === undefined || /[."'/]$/.test(type) || /^\??:/.test(after) ? undefined : variableOf(comment, scopes, name);
  return variable?.variable === "program"
    ? { form: "variable", objects: [], ...variable }
    : { form: "text", objects: [] };
}
