import type { Place, Span } from "../../core/api/index.ts";
import { bySize, type Code, holds, type Mark, type Marks } from "./code.ts";
import { type Item, type List, readList } from "./lists.ts";

/** One place where a function's parameters are written. */
export interface Declaration {
  code: Code;
  name: Mark;
  at: Place;
  /** With its body, if it has one. */
  extent: Span;
  /** The name of the type whose member it is. */
  owner: Mark | undefined;
  list: List;
  /** The parameter for the object, where that is written in the list. */
  receiver: Item | undefined;
  /** A call through the type passes the object first. */
  takesObject: boolean;
  signature: Signature;
}

/** A list of parameters by how calls can fill them. The two marks end the positional-only and start the named ones. */
export interface Signature {
  positional: Parameter[];
  positionalMark?: Parameter;
  rest?: Parameter;
  namedMark?: Parameter;
  named: Parameter[];
  keywords?: Parameter;
}

export interface Parameter {
  /** Empty for a pattern, and in a prototype that gives only types. */
  name: string;
  text: string;
  isOptional: boolean;
  isPositionalOnly: boolean;
  type?: string;
  default?: string;
  /** Nothing for a new one. */
  item?: Item;
}

/** The parameter lists that the name at a place declares. */
export function declarationsAt(code: Code, name: Span): Declaration[] {
  return code
    .matches("function")
    .filter((match) => match.name?.end === name.end)
    .flatMap((match) => declarationOf(code, match) ?? []);
}

/** The innermost function that has a name and holds the span. */
export function declarationAround(code: Code, span: Span): Declaration | undefined {
  const around = code.around("function", span);
  const match = code.matches("function").find((one) => one.function === around);
  return match && declarationOf(code, match);
}

export function declarationOf(code: Code, match: Marks): Declaration | undefined {
  const { function: node, name, parameters = match["parameters.bare"] } = match;
  if (!node || !name || !parameters) return undefined;
  const list = readList(code, parameters, !match.parameters);
  const type = code.matches("class").find((one) => one.class === code.around("class", node));
  const outer = [...code.all("function"), ...code.all("deferred")]
    .filter((other) => holds(other, node) && other.start < node.start)
    .sort(bySize)[0];
  const isMember = type?.class && (!outer || holds(outer, type.class));
  const has = (flag: string) => code.endingWith(`function.${flag}`, name) !== undefined;
  const [first] = list.items;
  const isFirstTheObject = isMember && code.traits.receiver === "first" && !has("static");
  const isReceiver = first?.mark("parameter.receiver") || (isFirstTheObject && !first?.mark("parameter.rest"));
  const receiver = isReceiver ? first : undefined;
  const whole = code.matches("function.whole").find(({ head }) => head && holds(head, name));
  return {
    code,
    name,
    at: code.placeOf(name),
    extent: whole?.["function.whole"] ?? node,
    owner: match.owner ?? (isMember ? (type["class.name"] ?? type.class) : undefined),
    list,
    receiver,
    takesObject: has("method") || (receiver !== undefined && !has("bound")),
    signature: signatureOf(
      code,
      list.items.filter((item) => item !== receiver && !item.mark("parameter.none")),
    ),
  };
}

export function signatureOf(code: Code, items: Item[]): Signature {
  const signature: Signature = { positional: [], named: [] };
  for (const item of items) {
    const fallback = item.mark("parameter.default")?.text;
    const parameter: Parameter = {
      name: item.mark("parameter.name")?.text ?? "",
      text: code.textOf(item),
      isOptional: fallback !== undefined || item.mark("parameter.optional") !== undefined,
      isPositionalOnly: false,
      type: (item.mark("parameter.type") ?? sharedType(code, item))?.text,
      default: fallback,
      item,
    };
    if (item.mark("parameter.positional-mark")) {
      signature.positionalMark = parameter;
      for (const earlier of signature.positional) earlier.isPositionalOnly = true;
    } else if (item.mark("parameter.named-mark")) signature.namedMark = parameter;
    else if (item.mark("parameter.rest")) signature.rest = parameter;
    else if (item.mark("parameter.keywords")) signature.keywords = parameter;
    else (signature.rest || signature.namedMark ? signature.named : signature.positional).push(parameter);
  }
  return signature;
}

/** The one type of several parameters, as in `a, b int`. */
export function sharedType(code: Code, item: Span): Mark | undefined {
  return code.matches("parameter.group").findLast((match) => {
    const group = match["parameter.group"];
    return group && holds(group, item) && match["parameter.type"] && item.start < match["parameter.type"].start;
  })?.["parameter.type"];
}

/** Without the marks. */
export function parametersOf({ positional, rest, named, keywords }: Signature): Parameter[] {
  return [...positional, rest, ...named, keywords].filter((one) => one !== undefined);
}

/** What the query says of a function, by a capture `@function.<flag>` on its name. */
export function flagOf({ code, name }: Declaration, flag: string): Mark | undefined {
  return code.endingWith(`function.${flag}`, name);
}

export function isConstructor(declaration: Declaration): boolean {
  const { name, owner } = declaration;
  const isNamedAsType = declaration.code.traits.constructors === "named" && name.text === owner?.text;
  return isNamedAsType || flagOf(declaration, "constructor") !== undefined;
}

/** Whether two declarations are of one function, as overloads and prototypes are, and not of an override. */
export function arePeers(one: Declaration, other: Declaration): boolean {
  return one.owner?.text === other.owner?.text && one.code.traits.dialect === other.code.traits.dialect;
}
