import type { Node } from "web-tree-sitter";
import { importRoots } from "../import-roots.ts";
import { fileOf, Modules } from "../modules.ts";
import { argumentsFor } from "./arguments.ts";
import { bindingsIn, bindingsOf, classAround, classOfSelf, importOf, isVariable, membersIn } from "./bindings.ts";
import { fixtureParameters, fixturesFor, parametrizedValues, requesterOf } from "./fixtures.ts";
import {
  above,
  assignmentOf,
  basesOf,
  calleeName,
  childrenOf,
  decoratorsOf,
  definitionNamed,
  expressionOf,
  field,
  nameNode,
  nameOf,
  parameterAt,
  positionals,
  receiverOf,
  resultsOf,
  stringText,
} from "./nodes.ts";
import { distinct, type Found, fileOfNode, gather, isOutside, keyOf, ownNodes, type PythonProgram } from "./program.ts";
import { classNamedBy, demandedBy, iteratedBy, typeComment } from "./written-types.ts";

/** Inference gives up after so many steps, which also ends its cycles. */
const MAX_DEPTH = 12;
/** Each step to a function's callers multiplies the work. */
const MAX_CALLER_DEPTH = 4;
/** What servers answer when they do not know a type, or take the code for unreachable. */
const NO_TYPE =
  /^(Unknown|Any|Never|NoReturn|object|Self|Callable|TypeVar|type|Todo|Divergent|FunctionType|MethodType|function|)$/;
/** Annotations that only wrap the type in their brackets. */
const WRAPPER = /^(Optional|Union|[Tt]ype|ClassVar|Final|Annotated|Unpack|Required|NotRequired|ReadOnly)$/;
/** Methods that records inherit from libraries, and that give a record of the same class. */
const RETURNS_SELF = /^(model_(validate|validate_json|copy|construct)|parse_obj|_replace|_make)$/;
/** Frameworks' stand-ins for the application's own objects. */
const PROXY = /^(current_\w+|g|request|settings)$/;

/**
 * What names and expressions stand for. The server is asked first. Where it has no answer, as in unreachable code and
 * for fixtures, scopes, imports and assignments are followed. An empty result means "unknown". A class stands for its
 * instances too.
 */
export class Values {
  constructor(
    readonly program: PythonProgram,
    /** A file of the project in question, which other projects in the workspace may import as if it were installed. */
    private readonly home: string,
    /** Whether a parameter is followed to its function's callers, which takes a search for each. */
    private readonly followsCallers: boolean,
  ) {}

  /** The declarations of a name. */
  async declarations(name: Node, depth = 0): Promise<Found[]> {
    const found = await this.program.definitions(name);
    if (found.length > 0 || depth > MAX_DEPTH) return found;
    if (importOf(name)) return this.imported(name, depth + 1);
    if (isVariable(name)) return this.followed(bindingsOf(name), depth + 1);
    const receiver = receiverOf(expressionOf(name));
    const owners = await this.of(receiver, depth + 1);
    const members = await gather(owners, (owner) => this.member(owner, name.text, depth + 1));
    // The receiver may also be a library's module or object, whose members are not read.
    const foreign = owners.filter(isOutside).filter(({ place }) => place && members.length > 0);
    return [...members, ...foreign.map((owner) => ({ ...owner, name: `${owner.name}.${name.text}` }))];
  }

  /** The classes, functions and modules that an expression may be, or be an instance of. */
  async of(expression: Node | undefined, depth = 0): Promise<Found[]> {
    if (!expression || depth > MAX_DEPTH) return [];
    const { type } = expression;
    if (/^(parenthesized_expression|await)$/.test(type)) return this.of(childrenOf(expression)[0], depth);
    if (type === "call") return this.result(expression, depth + 1);
    if (type === "lambda") return [expression];
    if (type === "boolean_operator" || type === "conditional_expression") {
      const operands = childrenOf(expression);
      return this.ofAll([operands[0], operands.at(-1)], depth + 1);
    }
    if (type === "subscript") {
      const owners = await this.of(field(expression, "value"), depth + 1);
      const isGeneric = (one: Found) => !isOutside(one) && nameOf(one) === nameOf(field(expression, "value"));
      const same = owners.filter((one) => isGeneric(one) || isMissing(one));
      return same.length > 0 ? same : this.items(field(expression, "value"), depth + 1);
    }
    const name = nameNode(expression);
    if (!name) return [];
    if (name.text === "__class__") return this.of(receiverOf(expression), depth + 1);
    if (expression.text === "request.param") return this.ofAll(fixtureParameters(expression), depth + 1);
    const self = classOfSelf(expression);
    if (self) return [self];
    const found = await this.declarations(name, depth);
    const isOwnValue = (one: Found) => isOutside(one) || one.type === "module" || isPlainDefinition(one);
    if (found.length > 0 && found.every(isOwnValue)) return found.map(valueOfDeclaration);
    const typed = (await this.program.typeDefinitions(name)).flatMap((one) =>
      isOutside(one)
        ? NO_TYPE.test(one.name) || one.name === "NoneType"
          ? []
          : one
        : (definitionNamed(one) ?? (one.type === "module" ? one : [])),
    );
    if (typed.length > 0) return typed;
    return distinct(await gather(found, (one) => this.assigned(one, depth + 1)));
  }

  /** The classes that an annotation names, or with `nesting` those of the items of so many containers. */
  async annotated(annotation: Node | undefined, nesting = 0, depth = 0): Promise<Found[]> {
    if (!annotation || annotation.type === "none") return [];
    const parts = childrenOf(annotation);
    const each = (nodes: Node[], level: number) => gather(nodes, (one) => this.annotated(one, level, depth));
    if (/^(type|union_type|binary_operator)$/.test(annotation.type)) return each(parts, nesting);
    if (annotation.type === "subscript" || annotation.type === "generic_type") {
      const [outer, ...rest] = parts;
      const inner = annotation.type === "subscript" ? rest : childrenOf(rest[0]);
      if (WRAPPER.test(nameOf(outer))) return each(nameOf(outer) === "Union" ? inner : inner.slice(0, 1), nesting);
      const items = inner.filter(({ text }) => text !== "...");
      return nesting > 0 ? each(items.slice(-1), nesting - 1) : this.annotated(outer, 0, depth);
    }
    const quoted = stringText(annotation);
    if (quoted) return this.written(quoted, annotation, nesting, depth);
    return nesting > 0 ? [] : (await this.of(annotation, depth + 1)).filter(isClass);
  }

  /** The declarations of a module's or a class's member. */
  async member(owner: Found, name: string, depth = 0): Promise<Found[]> {
    if (isOutside(owner)) return owner.place ? [] : [{ outside: true, name: `${owner.name}.${name}` }];
    if (owner.type === "class_definition") {
      // Finding a base may lead back here, so this cannot wait for a lineage that is being worked out.
      const declared = ownNodes(await this.findLineage(owner)).map((type) => membersIn(type, name));
      return declared.find((names) => names.length > 0) ?? [];
    }
    if (owner.type !== "module" || depth > MAX_DEPTH) return [];
    const own = await this.followed(bindingsIn(owner, name), depth + 1);
    if (own.length > 0) return own;
    const inner = /__init__\.pyi?$/.test(fileOfNode(owner)) ? await this.module(`.${name}`, owner) : undefined;
    if (inner) return [inner];
    const stars = owner.text.includes("import *") ? owner.descendantsOfType("wildcard_import") : [];
    return gather(stars, async ({ parent }) => {
      const module = await this.module(field(parent, "module_name")?.text ?? "", owner);
      return module ? this.member(module, name, depth + 2) : [];
    });
  }

  /** A class and all that it inherits from, nearest first. A library's class ends its line. */
  lineage(type: Node): Promise<Found[]> {
    return this.program.once(`lineage ${keyOf(type)}`, () => this.findLineage(type));
  }

  /** A class and the workspace's classes that inherit from it. */
  descendants(type: Node): Promise<Node[]> {
    return this.program.once(`descendants ${keyOf(type)}`, () => this.findDescendants(type));
  }

  private async findLineage(type: Node): Promise<Found[]> {
    const all = new Map<string, Found>([[keyOf(type), type]]);
    for (const next of all.values())
      for (const base of isOutside(next) ? [] : await this.bases(next)) all.set(keyOf(base), base);
    return [...all.values()];
  }

  private async findDescendants(type: Node): Promise<Node[]> {
    const all = new Map([[keyOf(type), type]]);
    for (const next of all.values()) {
      const headers = (await this.program.spellings(nameOf(next), next)).flatMap((name) => {
        const heir = above(name, "argument_list")?.parent;
        return heir?.type === "class_definition" ? heir : [];
      });
      await gather(headers, async (heir) => {
        if ((await this.bases(heir)).some((base) => keyOf(base) === keyOf(next))) all.set(keyOf(heir), heir);
        return [];
      });
    }
    return [...all.values()];
  }

  /** The workspace's module that an import in a file would find by this name. */
  async module(dotted: string, from: Node | string): Promise<Node | undefined> {
    const file = typeof from === "string" ? from : fileOfNode(from);
    const roots = await gather([file, this.home], (one) =>
      this.program.once(`roots ${one}`, () => importRoots(this.program.ctx, one)),
    );
    const found = new Modules(file, [], roots, () => false).find(dotted);
    const source = found && fileOf(found.path);
    return source ? this.program.root(source) : undefined;
  }

  private async bases(type: Node): Promise<Found[]> {
    return gather(basesOf(type), async (base): Promise<Found[]> => {
      const name = nameNode(base);
      const declared = name ? await this.declarations(name, MAX_DEPTH - 5) : [];
      const found = await gather(declared, (one) =>
        isOutside(one) || definitionNamed(one)
          ? [valueOfDeclaration(one)]
          : this.program.typeDefinitions(one).then((types) => types.map(valueOfDeclaration)),
      );
      const classes = found.filter((one) => isOutside(one) || one.type === "class_definition");
      return classes.length > 0 ? classes : [{ outside: true, name: calleeName(base) }];
    });
  }

  private async ofAll(expressions: (Node | undefined)[], depth: number): Promise<Found[]> {
    const each = await Promise.all(expressions.filter((one) => one?.type !== "none").map((one) => this.of(one, depth)));
    return each.every((found) => found.length > 0) ? distinct(each.flat()) : [];
  }

  private async result(call: Node, depth: number): Promise<Found[]> {
    const callee = field(call, "function");
    const given = positionals(call);
    if (
      callee?.text === "type" ||
      /^(copy|deepcopy|replace|evolve|partial)$/.test(
        callee?.text.replace(/^(copy|dataclasses|attrs?|functools)\./, "") ?? "",
      )
    )
      return this.of(given[0], depth);
    if (RETURNS_SELF.test(nameOf(callee))) return this.of(receiverOf(callee), depth);
    const around = callee?.text === "super" ? above(call, "class_definition") : undefined;
    if (around) return this.bases(around);
    return gather(await this.of(callee, depth), async (one): Promise<Found[]> => {
      if (isOutside(one)) {
        if (one.place) return /^[A-Z]/.test(one.name) ? [one] : [];
        // A library may hand back what it was given.
        const values = childrenOf(field(call, "arguments")).map((argument) => field(argument, "value") ?? argument);
        return (await Promise.all(values.map((value) => this.isPlain(value, depth)))).every(Boolean) ? [one] : [];
      }
      if (one.type === "class_definition") return nameOf(callee) === "self" ? [] : [one];
      return this.returned(one, depth);
    });
  }

  private async returned(callable: Node, depth: number): Promise<Found[]> {
    const annotation = field(callable, "return_type");
    if (/^["']?(\w+\.)?Self["']?$/.test(annotation?.text ?? "")) return [classAround(callable) ?? []].flat();
    const isYielded = /^(\w+\.)*(Async)?(Iterator|Generator|Iterable)\[/.test(annotation?.text ?? "");
    return annotation && !isYielded ? this.annotated(annotation, 0, depth) : this.ofAll(resultsOf(callable), depth);
  }

  /** The classes of a container's items, by its annotation. */
  private async items(container: Node | null | undefined, depth: number): Promise<Found[]> {
    const name = nameNode(container);
    const declarations = name ? ownNodes(await this.declarations(name, depth), "identifier") : [];
    return gather(declarations, (one) => this.declaredType(one, 1, depth));
  }

  /** What a variable's annotation or type comment says. */
  private declaredType(name: Node, nesting: number, depth: number): Promise<Found[]> {
    const annotation = parameterAt(name)?.type ?? field(assignmentOf(name), "type");
    const comment = annotation ? undefined : typeComment(name);
    return comment ? this.written(comment, name, nesting, depth) : this.annotated(annotation, nesting, depth);
  }

  /** The class in a type that is written as text. */
  private async written(text: string, at: Node, nesting: number, depth: number): Promise<Found[]> {
    const parts = classNamedBy(text, nesting)?.split(".") ?? [];
    let found: Found[] = parts.length > 0 ? [at.tree.rootNode] : [];
    for (const part of parts)
      found = (await gather(found, (owner) => this.member(owner, part, depth + 1))).map(valueOfDeclaration);
    return found.filter(isClass);
  }

  /** What a loop's variable holds: a class's ancestors, an annotated dict's values, or what is written out. */
  private async iterated(source: Node, depth: number): Promise<Found[]> {
    const last = calleeName(source);
    const receiver = receiverOf(field(source, "function") ?? source);
    if (last === "__mro__" || last === "mro") return this.of(receiver, depth);
    if (last === "values" && source.type === "call") return this.items(receiver, depth);
    return /^(list|tuple)$/.test(source.type) ? this.ofAll(childrenOf(source), depth) : [];
  }

  /** The type that the decorator which is applied first demands of a parameter. */
  private async demanded(name: Node, callable: Node, depth: number): Promise<Found[]> {
    const decorator = nameNode(decoratorsOf(callable).at(-1));
    return gather(decorator ? await this.program.definitions(decorator) : [], async (one) => {
      const declared = isOutside(one) ? one.place && (await this.program.nodeAt(one.place)) : one;
      const definition = declared && definitionNamed(declared);
      return this.annotated(definition && demandedBy(definition, name), 0, depth);
    });
  }

  /** Whether a value is known to hold nothing of the workspace's. */
  private async isPlain(value: Node, depth: number): Promise<boolean> {
    if (/^(string|integer|float|true|false|none|unary_operator|concatenated_string)$/.test(value.type)) return true;
    if (/^(list|tuple|set|dictionary|pair)$/.test(value.type))
      return (await Promise.all(childrenOf(value).map((item) => this.isPlain(item, depth)))).every(Boolean);
    const found = await this.of(value, depth + 1);
    const isScalar = (one: Found) => isOutside(one) && /^(str|bytes|int|float|bool|Path)$/.test(one.name);
    return found.length > 0 && found.every((one) => isMissing(one) || isScalar(one));
  }

  /** The values that a declaration gives its name. */
  private async assigned(name: Found, depth: number): Promise<Found[]> {
    if (isOutside(name) || name.type === "module" || isPlainDefinition(name)) return [valueOfDeclaration(name)];
    const property = definitionNamed(name);
    if (property) return this.returned(property, depth);
    const [parameter, assignment] = [parameterAt(name), assignmentOf(name)];
    if (parameter && /rest|keywords/.test(parameter.kind)) return [];
    const typed = await this.declaredType(name, 0, depth);
    if (typed.length > 0) return typed;
    const demanded = parameter ? await this.demanded(name, parameter.callable, depth) : [];
    if (demanded.length > 0) return demanded;
    const source = iteratedBy(name);
    if (source) return this.iterated(source, depth);
    const requester = requesterOf(name);
    const given = requester
      ? parametrizedValues(requester, name.text)
      : parameter && !parameter.type && this.followsCallers && depth <= MAX_CALLER_DEPTH
        ? await argumentsFor(this.program, name)
        : [];
    if (given.length > 0) return this.ofAll(given, depth);
    if (requester)
      return gather(await fixturesFor(this.program, name, name.text), (fixture) => this.returned(fixture, depth));
    const managed = name.parent?.type === "as_pattern_target" ? name.parent.parent?.firstNamedChild : undefined;
    if (managed) return (await this.of(managed, depth)).filter(isMissing);
    return this.of(field(assignment, "right"), depth);
  }

  private followed(bindings: Node[], depth: number): Promise<Found[]> {
    return gather(bindings, (binding) => (importOf(binding) ? this.declarations(binding, depth) : [binding]));
  }

  private async imported(name: Node, depth: number): Promise<Found[]> {
    const statement = importOf(name);
    const isAlias = name.parent?.type === "aliased_import";
    const dotted = isAlias ? field(name.parent, "name") : name.parent;
    const source = field(statement, "module_name");
    const isMember = source !== undefined && source.endIndex <= name.startIndex;
    const start = source && !isMember ? source : dotted;
    const written =
      (isMember ? source.text : isAlias ? dotted?.text : start?.text.slice(0, name.endIndex - start.startIndex)) ?? "";
    const module = await this.module(written, name);
    if (module) return isMember ? this.member(module, nameOf(dotted), depth) : [module];
    if (written.startsWith(".") || (isMember && PROXY.test(nameOf(dotted)))) return [];
    return [{ outside: true, name: isMember ? `${written}.${nameOf(dotted)}` : written }];
  }
}

/** Whether it comes from a package that is not installed. */
export function isMissing(found: Found): boolean {
  return isOutside(found) && !found.place;
}

/** Whether nothing tells which attributes a value has. A decorator may put any object under a function's name. */
export function isUnknown(found: Found[]): boolean {
  return found.length === 0 || ownNodes(found, "function_definition").some((one) => decoratorsOf(one).length > 0);
}

function isClass(found: Found): boolean {
  return isOutside(found) ? !NO_TYPE.test(found.name) : found.type === "class_definition";
}

function isPlainDefinition(name: Node): boolean {
  const definition = definitionNamed(name);
  return definition !== undefined && !decoratorsOf(definition).some((one) => /property$|^[sg]etter$/.test(nameOf(one)));
}

function valueOfDeclaration(found: Found): Found {
  return isOutside(found) ? found : (definitionNamed(found) ?? found);
}
