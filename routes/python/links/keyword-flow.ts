import type { Node } from "web-tree-sitter";
import {
  bindingsIn,
  classAround,
  isBinding,
  isVariable,
  membersIn,
  scopeAround,
  scopeOf,
  variableIn,
} from "../reading/bindings.ts";
import {
  above,
  assignmentOf,
  calleeName,
  callTaking,
  childrenOf,
  definitionNamed,
  field,
  holder,
  keywordValue,
  nameNode,
  nameOf,
  parameterAt,
  parametersOf,
  positionals,
  receiverOf,
} from "../reading/nodes.ts";
import { distinct, type Found, fileOfNode, gather, isOutside, keyOf, ownNodes } from "../reading/program.ts";
import { isDeclarative, isRecord, isTypedDict } from "./class-kinds.ts";
import { callablesOf, shareCalls } from "./parameters.ts";
import type { Subject } from "./subject.ts";

/**
 * Where a keyword or a dict's key of the symbol's name may end up: in the symbol, in something else, in a dict that is
 * kept, or in a callee that nobody knows. An empty list means that nothing takes it.
 */
export type End = "symbol" | "other" | "maybe" | "kept" | "unknown";

/** These pass their keywords on to the function that they are given. */
const FORWARDS = /^(partial|partialmethod|submit|to_thread|addCleanup|callback|assertRaises|raises|invoke)$/;
/** These copy the record that they are given, or are called on, with some fields changed. */
const COPIES = /^(_?replace|evolve|assoc|__replace__)$/;
const VALIDATES = /^(model_validate|parse_obj|model_construct|construct)$/;
const ONLY_READS = /^(get|pop|setdefault|update|clear|keys|values|len|bool|isinstance)$/;

/** Follows keywords through `**kwargs`, `partial` and constructors, and dicts to where they are unpacked. */
export class KeywordFlow {
  constructor(private readonly subject: Subject) {}

  /** `path` holds what is being followed already, and ends recursion. */
  async intoCall(call: Node, path: string[] = []): Promise<End[]> {
    const { values, kind } = this.subject;
    if (call.type === "class_definition") return this.intoSubclassHook(call, path);
    const callee = field(call, "function");
    const [name, given] = [calleeName(call), positionals(call)];
    if (!callee) return [];
    if (callee.text === "dict") return this.ofDict(call, path);
    const found = await values.of(callee);
    const isLibrary = ownNodes(found).length === 0;
    if (isLibrary && name === "update") return this.ofVariable(receiverOf(callee), path);
    if (isLibrary && kind === "member" && (COPIES.test(name) || VALIDATES.test(name))) {
      const owners = ownNodes(
        await values.of(/^(replace|evolve|assoc)$/.test(name) ? (given[0] ?? receiverOf(callee)) : receiverOf(callee)),
      );
      return owners.length > 0 ? this.intoFields(owners) : ["maybe"];
    }
    if (isLibrary && kind === "member" && /Mock$|^(SimpleNamespace|create_autospec|configure_mock)$/.test(name))
      return ["maybe"];
    if (isLibrary && /^assert_(any_call|called|awaited)|^call$/.test(name))
      return [kind === "parameter" ? "unknown" : "other"];
    const ends = await this.intoCallee(callee, found, path);
    if (!isLibrary && !ends.some((end) => end === "unknown" || end === "kept")) return ends;
    // The callee may call what it is given.
    const callbacks = await gather(
      given.filter((one) => nameNode(one)),
      async (one) => {
        const callables = ownNodes(await values.of(one)).filter(
          (value) => nameOf(value) === nameOf(one) || FORWARDS.test(name),
        );
        return gather(callables, (callable) => this.intoCallable(callable, path));
      },
    );
    if (callbacks.includes("symbol")) return FORWARDS.test(name) ? callbacks : ["maybe"];
    return FORWARDS.test(name) && isLibrary && callbacks.length === 0 ? ["unknown"] : ends;
  }

  /** Where the entries of a dict go from the expression that gives it. */
  async ofDict(dict: Node, path: string[] = [], nesting = 0): Promise<End[]> {
    const { name, values } = this.subject;
    const { parent } = dict;
    if (!parent) return [];
    if (/^(list|tuple|set)$/.test(parent.type) || holder(dict, "pair", "value"))
      return this.ofDict(parent.type === "pair" ? (parent.parent ?? parent) : parent, path, nesting + 1);
    if (
      /^(parenthesized_expression|binary_operator|boolean_operator|conditional_expression|list_comprehension)$/.test(
        parent.type,
      )
    )
      return this.ofDict(parent, path, nesting + Number(parent.type === "list_comprehension"));
    const target = field(holder(dict, "assignment", "right") ?? holder(dict, "augmented_assignment", "right"), "left");
    if (target) return this.ofVariable(target, path, nesting);
    if (parent.type === "return_statement") {
      const typed = await this.intoTypedDicts(
        await values.annotated(field(above(dict, "function_definition"), "return_type"), nesting),
      );
      return typed ?? ["kept"];
    }
    const call = callTaking(dict);
    if (call) return this.asArgument(dict, call, path, nesting);
    if (nesting > 0) return ["kept"];
    if (parent.type === "dictionary_splat") {
      const outer = parent.parent?.type === "argument_list" ? parent.parent.parent : undefined;
      if (!outer) return this.ofDict(parent.parent ?? parent, path);
      return keywordValue(outer, name) && calleeName(outer) !== "dict" ? ["other"] : this.intoCall(outer, path);
    }
    if (parent.type === "attribute") {
      if (nameOf(parent) === "copy" && parent.parent) return this.ofDict(parent.parent, path);
      return ONLY_READS.test(nameOf(parent)) ? [] : ["kept"];
    }
    const isTest = parent.type === "comparison_operator" && /^(not in|in|is|is not)$/.test(parent.child(1)?.type ?? "");
    return isTest ||
      /^(subscript|not_operator|if_statement|elif_clause|delete_statement|interpolation)$/.test(parent.type)
      ? []
      : ["kept"];
  }

  /** Where the entries go of the dict that a variable holds. */
  async ofVariable(variable: Node | undefined, path: string[] = [], nesting = 0): Promise<End[]> {
    const { values, program } = this.subject;
    const name = nameNode(variable);
    const declarations = name && isVariable(name) ? bindingsIn(scopeOf(name), name.text) : name ? [name] : [];
    const annotations = declarations.flatMap((one) => parameterAt(one)?.type ?? field(assignmentOf(one), "type") ?? []);
    const declared = await gather(annotations, (one) => values.annotated(one, nesting));
    const typed = await this.intoTypedDicts(declared.length > 0 || nesting > 0 ? declared : await values.of(variable));
    if (typed) return typed;
    if (!name || !isVariable(name) || nesting > 0) return ["kept"];
    const scope = scopeOf(name);
    const key = `${keyOf(scope)} ${name.text}`;
    if (path.includes(key)) return [];
    if (scope.type === "class_definition") return ["kept"];
    const all = scope.type === "module" ? await program.spellings(name.text, name) : [];
    const imported = await gather(
      all.filter((one) => one.tree !== name.tree && one.parent?.type !== "dotted_name"),
      async (one) =>
        ownNodes(await values.declarations(one)).some((found) => found.tree === name.tree)
          ? [holder(one, "attribute", "attribute") ?? one]
          : [],
    );
    const reads = [...variableIn(scope, name.text).filter((one) => !isBinding(one)), ...imported];
    return gather(reads, (read) => this.ofDict(read, [...path, key]));
  }

  /** A field of these classes takes it. */
  async intoFields(classes: Found[]): Promise<End[]> {
    const { subject } = this;
    return gather(classes, async (type): Promise<End[]> => {
      const share = subject.share(await subject.values.member(type, subject.name));
      return [share === "all" ? "symbol" : share === "some" ? "maybe" : "other"];
    });
  }

  /** Nothing unless the classes are TypedDicts. */
  private async intoTypedDicts(found: Found[]): Promise<End[] | undefined> {
    const classes = await gather(ownNodes(found, "class_definition"), async (type) =>
      (await isTypedDict(this.subject.values, type)) ? [type] : [],
    );
    return classes.length > 0 && this.subject.kind === "member" ? this.intoFields(classes) : undefined;
  }

  private async asArgument(dict: Node, call: Node, path: string[], nesting: number): Promise<End[]> {
    const { values } = this.subject;
    const [callee, name] = [field(call, "function"), calleeName(call)];
    const keyword = nameOf(holder(dict, "keyword_argument", "value"));
    const found = await values.of(callee);
    const functions = ownNodes(found, "function_definition");
    if (ownNodes(found).length === 0 && nesting === 0) {
      if (/^(dict|update)$/.test(name) || VALIDATES.test(name)) return this.intoCall(call, path);
      if (/^(copy|deepcopy)$/.test(name) && !keyword) return this.ofDict(call, path);
      if (keyword === "update" && /^(model_)?copy$/.test(name)) {
        const owners = ownNodes(await values.of(receiverOf(callee)));
        return owners.length > 0 ? this.intoFields(owners) : ["maybe"];
      }
      const target =
        keyword === "kwargs"
          ? (keywordValue(call, "target") ?? positionals(call).find((one) => nameNode(one)))
          : undefined;
      if (target) return this.intoCallee(target, await values.of(target), path);
      if (name === "cast") return (await this.intoTypedDicts(await values.of(positionals(call)[0]))) ?? ["kept"];
      if (/^(len|bool|isinstance)$/.test(name)) return [];
    }
    if (functions.length === 0) return ["kept"];
    const index = positionals(call).findIndex((one) => one.equals(dict));
    return gather(functions, (callable) => {
      const all = parametersOf(callable);
      const skipped = Number(classAround(callable) !== undefined && /^(self|cls)$/.test(all[0]?.name.text ?? ""));
      const parameter = keyword ? all.find((one) => one.name.text === keyword) : all[index + skipped];
      return parameter && /named|positional/.test(parameter.kind)
        ? this.ofVariable(parameter.name, path, nesting)
        : ["kept"];
    });
  }

  private async intoCallee(callee: Node, found: Found[], path: string[]): Promise<End[]> {
    const { values } = this.subject;
    const around = receiverOf(callee)?.text.startsWith("super(") ? above(callee, "class_definition") : undefined;
    if (around && /^__(init|new)__$/.test(nameOf(callee))) return this.intoConstructor(around, path, true);
    const [declaration] = nameNode(callee) ? ownNodes(await values.declarations(nameNode(callee) ?? callee)) : [];
    const made = declaration && field(assignmentOf(declaration), "right");
    const wrapped =
      made && /^partial(method)?$/.test(calleeName(made)) && made.type === "call" ? positionals(made)[0] : undefined;
    if (wrapped && !path.includes(keyOf(wrapped)))
      return this.intoCallee(wrapped, await values.of(wrapped), [...path, keyOf(wrapped)]);
    if (found.length === 0) return ["unknown"];
    const isVariableCallee = declaration !== undefined && !definitionNamed(declaration);
    return gather(found, async (one): Promise<End[]> => {
      if (isOutside(one)) return [isVariableCallee && one.place ? "unknown" : "other"];
      if (!isVariableCallee || one.type !== "class_definition") return this.intoCallable(one, path);
      const [call] = ownNodes(await values.member(one, "__call__"));
      const isClass = /^(cls|klass)$|(_cls|_?[cC]lass(__)?|_type)$|^_?[A-Z]/.test(nameOf(callee));
      const method = call && !isClass ? definitionNamed(call) : undefined;
      if (method)
        return [
          ...(await this.intoCallable(method, path)),
          ...(/Protocol/.test(field(one, "superclasses")?.text ?? "") ? ["unknown" as const] : []),
        ];
      // A variable that holds a class may hold any of its subclasses.
      const ends = await this.intoConstructor(one, path);
      if (ends.includes("symbol") || /^_?[A-Z]/.test(nameOf(callee))) return ends;
      const below = await gather(await values.descendants(one), (heir) => this.intoConstructor(heir, path));
      return below.includes("symbol") ? ["maybe"] : ends;
    });
  }

  async intoCallable(callable: Node, path: string[]): Promise<End[]> {
    if (callable.type === "class_definition") return this.intoConstructor(callable, path);
    const { subject } = this;
    const ends = await gather(await this.versionsOf(callable), async (version): Promise<End[]> => {
      const all = parametersOf(version);
      const own = all.find(({ name, kind }) => name.text === subject.name && kind === "named");
      if (own) return [subject.owns(own.name) ? "symbol" : "other"];
      const rest = all.find(({ kind }) => kind === "keywords");
      return rest ? this.ofVariable(rest.name, path) : [];
    });
    if (ends.length > 0) return ends;
    // A method that ignores its keywords may have an override that takes this one.
    const overrides = await Promise.all(callablesOf(subject).map((own) => shareCalls(subject, own, callable)));
    return overrides.includes(true) ? ["maybe"] : [];
  }

  /** A function's overloads and twins, and for a stub its implementation. */
  private async versionsOf(callable: Node): Promise<Node[]> {
    const file = fileOfNode(callable);
    const implementation = file.endsWith(".pyi") ? await this.subject.program.root(file.slice(0, -1)) : undefined;
    const owner = nameOf(classAround(callable));
    const outer =
      implementation && owner
        ? bindingsIn(implementation, owner).flatMap((one) => definitionNamed(one) ?? [])
        : [implementation ?? []].flat();
    const versions = [scopeAround(callable), ...outer].flatMap((scope) => bindingsIn(scope, nameOf(callable)));
    return distinct([callable, ...versions.flatMap((one) => definitionNamed(one) ?? [])]);
  }

  /** With `isSuper`, the class's own constructor is passed over. */
  private async intoConstructor(type: Node, path: string[], isSuper = false): Promise<End[]> {
    const { values, name, kind } = this.subject;
    const lineage = ownNodes(await values.lineage(type));
    const hasFields = await isRecord(values, type);
    for (const next of lineage) {
      const own =
        isSuper && keyOf(next) === keyOf(type)
          ? []
          : ["__init__", "__new__"].flatMap((one) => membersIn(next, one).slice(0, 1));
      const constructors = own.flatMap((one) => definitionNamed(one) ?? []);
      if (constructors.length > 0) {
        const ends = await gather(constructors, (one) => this.intoCallable(one, path));
        // A constructor that keeps its keywords may set them as attributes.
        const sets = kind === "member" && ends.includes("kept") && (await this.intoFields([type]))[0] === "symbol";
        return sets ? ["maybe"] : ends;
      }
      const fields = hasFields ? membersIn(next, name).filter(isVariable) : [];
      if (fields.length > 0) return [this.subject.share(fields) === "all" ? "symbol" : "other"];
    }
    if (isSuper) {
      // In a mixin, `super()` is whichever class comes next in a subclass.
      const heirs = (await values.descendants(type)).filter(
        (heir) => childrenOf(field(heir, "superclasses")).length > 1,
      );
      const mixed = ownNodes(await gather(heirs, (heir) => values.lineage(heir)));
      const owners = [
        ...this.subject.classes,
        ...callablesOf(this.subject).flatMap((one) => classAround(one) ?? []),
      ].map(keyOf);
      if (mixed.some((one) => owners.includes(keyOf(one)) && keyOf(one) !== keyOf(type))) return ["symbol"];
    }
    const isOwn = kind === "member" && (await this.intoFields([type]))[0] === "symbol";
    return isOwn && (await isDeclarative(values, type)) ? ["maybe"] : ["other"];
  }

  /** A keyword in a class statement goes to a base's `__init_subclass__`. */
  private async intoSubclassHook(type: Node, path: string[]): Promise<End[]> {
    const [, ...bases] = ownNodes(await this.subject.values.lineage(type));
    const [hook] = bases
      .flatMap((base) => membersIn(base, "__init_subclass__"))
      .flatMap((one) => definitionNamed(one) ?? []);
    return hook ? this.intoCallable(hook, path) : ["unknown"];
  }
}
