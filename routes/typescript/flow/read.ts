import type { Node } from "web-tree-sitter";
import { CLASSES, callOf, childrenOf, FUNCTIONS, field, stringOf, unwrapped } from "../links/nodes.ts";
import type { LexicalScopes } from "../links/scopes.ts";
import { readExport, readImport } from "./module-steps.ts";
import {
  EMPTY,
  type FlowStep,
  type FunctionSlots,
  type Key,
  literalKey,
  MODULE,
  OWN_EXPORTS,
  PRIMITIVE,
  type Slot,
  StepList,
  UNTRACKED,
} from "./steps.ts";

export interface FileSteps {
  steps: FlowStep[];
  isEsModule: boolean;
}

/** What `this`, `super` and `return` mean at a place. */
interface Frame {
  self: Slot;
  base?: { type: Slot; members: Slot };
  result?: Slot;
  /** The function that `arguments` belongs to. */
  own?: FunctionSlots;
}

const NO_OBJECT =
  /^(string_fragment|escape_sequence|null|undefined|true|false|number|comment|statement_identifier|hash_bang_line)$/;
const TYPES =
  /^(type_(?!assertion)\w+|\w+_type|\w+_signature|interface_declaration|implements_clause|ambient_declaration)$/;
/** These hand a module on in a way that is not followed. */
const LOADS_MODULE = /^(import|require|(require|import)(Actual|Mock|Fresh)|proxyquire|rewire)$/i;
/** These look at their parts, and pass none on. */
const CONSUMES = /^(program|\w+_(statement|clause|declaration|block)|switch_\w+|(unary|update)_expression)$/;

/** Reads what a script does with its objects. Whatever syntax has no rule here lets its parts escape. */
export function stepsOf(scopes: LexicalScopes): FileSteps {
  const { root } = scopes;
  const list = new StepList(scopes);
  new StepReader(list).value(root, { self: OWN_EXPORTS });
  const isEsModule = childrenOf(root).some(({ type }) => /^(import|export)_statement$/.test(type));
  // A script that is no module shares its variables with any other.
  if (!isEsModule && !/\b(require|exports)\b/.test(root.text)) list.escape(...list.topLevel);
  return { steps: list.steps, isEsModule };
}

class StepReader {
  constructor(private readonly list: StepList) {}

  value(wrapper: Node | undefined, frame: Frame): Slot {
    const { list } = this;
    const node = unwrapped(wrapper);
    const type = node?.type ?? "";
    if (!node || NO_OBJECT.test(type) || TYPES.test(type)) return EMPTY;
    const part = (name: string) => this.value(field(node, name), frame);
    const parts = () => childrenOf(node).map((child) => this.value(child, frame));
    if (FUNCTIONS.includes(type)) return this.named(node, this.function(node, frame));
    if (CLASSES.includes(type)) return this.named(node, this.class(node, frame));
    switch (type) {
      case "string":
      case "template_substitution":
      case "template_string":
        parts();
        return PRIMITIVE;
      case "identifier":
      case "shorthand_property_identifier":
        return list.variable(node) ?? this.global(node.text, frame);
      case "this":
        return frame.self;
      case "super":
        return frame.base?.members ?? UNTRACKED;
      case "regex":
        return list.into((to) => ({ is: "regex", to }));
      case "object":
        return this.literal(
          node,
          frame,
          list.into((to) => ({ is: "object", to })),
        );
      case "array": {
        const slots = parts();
        if (slots.length > 0 && slots.every((one) => one === PRIMITIVE || one === EMPTY))
          return list.shared("constants", (to) => ({ is: "array", elements: PRIMITIVE, to }));
        const elements = list.either(...slots);
        return list.into((to) => ({ is: "array", elements, to }));
      }
      case "spread_element":
        return list.elementsOf(list.either(...parts()));
      case "member_expression":
      case "subscript_expression":
        return list.read(part("object"), this.key(node, frame));
      case "call_expression":
      case "new_expression":
        return this.call(node, frame);
      case "variable_declarator":
        return this.assign(field(node, "name"), part("value"), frame);
      case "assignment_expression":
        return this.assign(field(node, "left"), part("right"), frame);
      case "augmented_assignment_expression":
        return this.assign(field(node, "left"), list.either(part("left"), part("right")), frame);
      case "ternary_expression":
        part("condition");
        return list.either(part("consequence"), part("alternative"));
      case "sequence_expression":
        return parts().at(-1) ?? EMPTY;
      case "binary_expression": {
        const [operator, left, right] = [field(node, "operator")?.text ?? "", part("left"), part("right")];
        if (operator === "in") list.read(right, literalKey(field(node, "left")) ?? {});
        return ["&&", "||", "??"].includes(operator) ? list.either(left, right) : PRIMITIVE;
      }
      case "return_statement":
        for (const from of parts()) list.copy(from, frame.result ?? list.slot());
        return EMPTY;
      case "for_in_statement": {
        const from = part("right");
        const isOverKeys = field(node, "operator")?.text === "in";
        if (isOverKeys) list.add({ is: "enumerate", from });
        this.assign(field(node, "left"), isOverKeys ? PRIMITIVE : list.elementsOf(from), frame);
        return part("body");
      }
      case "catch_clause":
        this.assign(field(node, "parameter"), UNTRACKED, frame);
        return part("body");
      case "import_statement":
      case "export_statement":
        if (type === "import_statement" || field(node, "source")) readImport(node, list);
        else readExport(node, list, (inner) => this.value(inner, frame));
        return EMPTY;
      default: {
        const slots = parts();
        return CONSUMES.test(type) && !/^(throw|with|enum)_/.test(type) ? EMPTY : list.escape(...slots);
      }
    }
  }

  private global(name: string, { own }: Frame): Slot {
    if (name === "arguments" && own) own.collects = true;
    if (name === "module" || name === "exports") return name === "module" ? MODULE : OWN_EXPORTS;
    return this.list.into((to) => ({ is: "global", name, to }));
  }

  private named(declaration: Node, from: Slot): Slot {
    const name = declaration.type === "method_definition" ? undefined : field(declaration, "name");
    const to = name && this.list.variable(name);
    if (to !== undefined) this.list.copy(from, to);
    return from;
  }

  /** The key of an access, or of an entry of a literal, a pattern or a class. */
  private key(node: Node, frame: Frame): Key {
    const spelling = ["property", "index", "key", "name"].map((name) => field(node, name)).find(Boolean) ?? node;
    const key = literalKey(spelling);
    if (!key) this.value(spelling, frame);
    return key ?? {};
  }

  private assign(wrapper: Node | undefined, from: Slot, frame: Frame): Slot {
    const { list } = this;
    const target = unwrapped(wrapper);
    if (!target) return from;
    const inner = (name: string) => this.value(field(target, name), frame);
    const { type } = target;
    if (type.includes("identifier")) {
      const to = list.variable(target) ?? (target.text === "exports" ? OWN_EXPORTS : undefined);
      if (to === undefined) list.escape(from);
      else list.copy(from, to);
    } else if (/^(member|subscript)_expression$/.test(type))
      list.add({ is: "write", object: inner("object"), key: this.key(target, frame), from });
    else if (type.endsWith("assignment_pattern"))
      this.assign(field(target, "left"), list.either(from, inner("right")), frame);
    else if (type.endsWith("_parameter")) {
      // A parameter that declares a field also gives its value to the instance.
      if (/^(public|private|protected|readonly)\b/.test(target.text)) list.escape(from, frame.self);
      this.assign(field(target, "pattern"), list.either(from, inner("value")), frame);
    } else if (type === "object_pattern")
      for (const entry of childrenOf(target)) {
        const isRest = entry.type === "rest_pattern";
        const value = isRest ? from : list.read(from, this.key(field(entry, "left") ?? entry, frame));
        this.assign(isRest ? childrenOf(entry)[0] : (field(entry, "value") ?? entry), value, frame);
      }
    else if (type === "array_pattern")
      for (const child of childrenOf(target))
        this.assign(child, child.type === "rest_pattern" ? from : list.elementsOf(from), frame);
    else
      for (const child of childrenOf(target))
        this.assign(child, type === "rest_pattern" ? from : list.escape(from), frame);
    return from;
  }

  private literal(node: Node, frame: Frame, object: Slot): Slot {
    const { list } = this;
    for (const entry of childrenOf(node)) {
      const isParent = entry.type === "spread_element" || field(entry, "key")?.text === "__proto__";
      if (isParent) list.add({ is: "inherit", child: object, parent: this.value(childrenOf(entry).at(-1), frame) });
      else this.member(entry, object, frame);
    }
    return object;
  }

  /** An entry of a literal or a class. */
  private member(entry: Node, object: Slot, frame: Frame): void {
    const { list } = this;
    const isMethod = entry.type === "method_definition";
    const value = entry.type.includes("identifier") ? entry : field(entry, "value");
    const from = isMethod ? this.function(entry, frame, object) : this.value(value, frame);
    const isAccessor = isMethod && entry.children.some((child) => child?.type === "get" || child?.type === "set");
    const key = this.key(entry, frame);
    if (isAccessor) list.escape(list.read(object, { name: key.name }));
    list.add({ is: "write", object, key, from: isAccessor ? list.escape(from) : from });
  }

  private function(node: Node, outer: Frame, owner?: Slot): Slot {
    const slots = this.body(node, outer, owner);
    return this.list.into((to) => ({ is: "function", to, instance: this.list.slot(), slots }));
  }

  private body(node: Node | undefined, outer: Frame, owner: Slot | undefined): FunctionSlots {
    const { list } = this;
    const slots: FunctionSlots = {
      parameters: [],
      self: list.slot(),
      result: list.slot(),
      rest: list.slot(),
      collects: false,
    };
    if (!node) return slots;
    const isDeferred = node.children.some((child) => child?.type === "async" || child?.type === "*");
    const result = isDeferred ? list.slot() : slots.result;
    if (isDeferred) list.copy(list.escape(result), slots.result);
    if (owner !== undefined) list.copy(owner, slots.self);
    const frame: Frame =
      node.type === "arrow_function"
        ? { ...outer, result }
        : { self: slots.self, base: outer.base, result, own: slots };
    const single = field(node, "parameter");
    for (const parameter of single ? [single] : childrenOf(field(node, "parameters"))) {
      if (/^this\b/.test(parameter.text)) continue;
      const isRest = parameter.text.startsWith("...");
      const from = isRest ? list.into((to) => ({ is: "array", elements: slots.rest, to })) : list.slot();
      this.assign(parameter, mustBeString(parameter, field(node, "body")) ? PRIMITIVE : from, frame);
      if (!isRest) slots.parameters.push(from);
    }
    list.copy(this.value(field(node, "body"), frame), result);
    return slots;
  }

  private class(node: Node, outer: Frame): Slot {
    const { list } = this;
    const [type, instance] = [list.slot(), list.slot()];
    const heritage = childrenOf(node).find((child) => child.type === "class_heritage")?.firstNamedChild ?? undefined;
    const extended = heritage?.type === "implements_clause" ? undefined : (field(heritage, "value") ?? heritage);
    const parent = this.value(extended, outer);
    const inherited = list.read(parent, { name: "prototype" });
    list.add({ is: "inherit", child: type, parent });
    list.add({ is: "inherit", child: instance, parent: inherited });
    const frameOf = (self: Slot) => ({ self, base: { type: parent, members: self === type ? parent : inherited } });
    const members = childrenOf(field(node, "body"));
    const own = members.find((one) => one.type === "method_definition" && field(one, "name")?.text === "constructor");
    const slots = this.body(own, frameOf(instance), instance);
    list.add({ is: "function", to: type, instance, slots, forwards: own ? undefined : parent });
    if (node.descendantsOfType("decorator").length > 0) list.escape(type);
    for (const member of members.filter((one) => one !== own)) {
      const object = member.children.some((child) => child?.type === "static") ? type : instance;
      if (/_definition$/.test(member.type)) this.member(member, object, frameOf(object));
      else this.value(member, frameOf(object));
    }
    return type;
  }

  private call(node: Node, frame: Frame): Slot {
    const { list } = this;
    const isNew = node.type === "new_expression";
    const target = unwrapped(field(node, isNew ? "constructor" : "function"));
    const given = field(node, "arguments");
    const nodes = given?.type === "template_string" ? [given] : childrenOf(given);
    const load = () => list.into((to) => ({ is: "import", specifier: stringOf(nodes[0]), to }));
    if (target?.text === "require" && list.variable(target) === undefined) return load();
    if (LOADS_MODULE.test(callOf(node)?.name ?? "")) list.escape(load());
    // A tag gets the values in its template.
    if (given?.type === "template_string")
      for (const part of childrenOf(given)) list.escape(this.value(childrenOf(part)[0], frame));
    const values = nodes.map((one, index) => (one === given ? UNTRACKED : this.argument(one, index, target, frame)));
    const spread = nodes.findIndex((one) => one.type === "spread_element" || one === given);
    const args = spread < 0 ? values : [...values.slice(0, spread), list.either(...values.slice(spread))];
    const object = /^(member|subscript)_expression$/.test(target?.type ?? "") ? field(target, "object") : undefined;
    const holder = this.value(object, frame);
    const callee =
      target && object
        ? list.read(holder, this.key(target, frame))
        : target?.type === "super"
          ? (frame.base?.type ?? UNTRACKED)
          : this.value(target, frame);
    const receiver = (object ?? target)?.type === "super" ? frame.self : holder;
    const keys = nodes.map((one) => literalKey(one) ?? {});
    return list.into((to) => ({ is: "call", callee, receiver, args, spreads: spread >= 0, isNew, keys, to }));
  }

  /** The literals that one variable's function gets in one position all go the same way. */
  private argument(node: Node, index: number, callee: Node | undefined, frame: Frame): Slot {
    const isPlain = node.type === "object" && /^[\w$.]+$/.test(callee?.text ?? "");
    const [root] = (isPlain && callee?.descendantsOfType("identifier")) || [];
    const variable = root ? this.list.variable(root) : undefined;
    if (variable === undefined) return this.value(node, frame);
    const object = this.list.shared(`${variable} ${callee?.text} ${index}`, (to) => ({ is: "object", to }));
    return this.literal(node, frame, object);
  }
}

/** Whether a body starts by throwing unless the parameter is a string. */
function mustBeString(parameter: Node, body: Node | undefined): boolean {
  const [first] = childrenOf(body);
  if (first?.type !== "if_statement" || !/^\{?\s*throw\b/.test(field(first, "consequence")?.text ?? "")) return false;
  const alternatives = (node: Node | undefined): (Node | undefined)[] =>
    field(node, "operator")?.text === "||"
      ? ["left", "right"].flatMap((side) => alternatives(field(node, side)))
      : [node];
  return alternatives(unwrapped(field(first, "condition"))).some(
    (one) => /^typeof (\S+) !==? ["']string["']$/.exec(one?.text ?? "")?.[1] === parameter.text,
  );
}
