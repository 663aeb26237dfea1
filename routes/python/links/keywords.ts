import type { Node } from "web-tree-sitter";
import {
  bindingsOf,
  classAround,
  importOf,
  isBinding,
  isTarget,
  keywordHolder,
  scopeOf,
  spellingsIn,
  variableIn,
} from "../reading/bindings.ts";
import { requesterOf } from "../reading/fixtures.ts";
import {
  above,
  assignmentOf,
  calleeName,
  callTaking,
  childrenOf,
  collectionAround,
  decoratorsOf,
  expressionOf,
  field,
  holder,
  mappingOf,
  nameNode,
  nameOf,
  parameterAt,
  positionals,
  receiverOf,
  stringText,
} from "../reading/nodes.ts";
import { distinct, gather, isOutside, ownNodes } from "../reading/program.ts";
import { isDeclarative, isRecord, libraryBases } from "./class-kinds.ts";
import { type End, KeywordFlow } from "./keyword-flow.ts";
import { callablesOf, isConstructor } from "./parameters.ts";
import { doubt, type MaybeRuling, OTHER, type Subject, USE } from "./subject.ts";

/** These turn an object into a dict or JSON, whose keys are its fields' names. */
const DUMPS = ["asdict", "_asdict", "model_dump", "model_dump_json", "vars", "__dict__"];
const LOADS = ["model_validate", "model_validate_json", "parse_obj", "parse_raw"];

/** Rules on keywords and dict keys, which reach a parameter or a field by its name. */
export class Keywords {
  private readonly flow: KeywordFlow;

  constructor(private readonly subject: Subject) {
    this.flow = new KeywordFlow(subject);
  }

  async ruleOnKeyword(name: Node): Promise<MaybeRuling> {
    const { subject } = this;
    const call = keywordHolder(name);
    if (call?.type === "class_pattern") {
      const classes =
        subject.kind === "member" ? await subject.values.of(call.firstNamedChild ?? undefined) : undefined;
      return classes?.length === 0
        ? doubt("no server bound its class")
        : this.judge(await this.flow.intoFields(classes ?? []), call);
    }
    if (!call || !this.takesKeywords()) return OTHER;
    const bound = await subject.program.definitions(name);
    if (bound.length > 0 && bound.every((one) => isOutside(one) && one.name === subject.name && !subject.owns(one)))
      return OTHER;
    return this.judge(await this.flow.intoCall(call), call);
  }

  /** Nothing for a string that is no key. */
  async ruleOnKey(string: Node): Promise<MaybeRuling> {
    const literal = holder(string, "pair", "key")?.parent;
    const mapping = mappingOf(string);
    if (!literal && !mapping) return undefined;
    if (!this.takesKeywords()) return OTHER;
    const dumped = mapping && this.subject.kind === "member" ? await this.dumpedInto(mapping) : undefined;
    if (dumped)
      return dumped.length > 0
        ? this.judge(await this.flow.intoFields(dumped), string)
        : doubt("a key in an object's fields");
    if (/call_args|\.kwargs$/.test(mapping?.text ?? "") && this.subject.kind === "parameter")
      return doubt("a key in a call's recorded keywords");
    const ends = literal ? await this.flow.ofDict(literal) : await this.flow.ofVariable(mapping);
    return this.judge(ends.length > 0 ? ends : ["kept"], string);
  }

  /** Whether a dict that no rule could follow may be unpacked into the symbol, or be made from it. */
  meetsData(): Promise<boolean> {
    const { subject } = this;
    return subject.program.once("meets data", async () => {
      const isData = async (type: Node) =>
        (await libraryBases(subject.values, type)).some((base) => /^(TypedDict|BaseModel|BaseSettings)$/.test(base)) ||
        (await isDeclarative(subject.values, type));
      if ((await Promise.all(subject.classes.map(isData))).includes(true)) return true;
      return (await this.unpackings()).length + (await this.dumps()).length > 0;
    });
  }

  /** Data from outside the code has the old name as a key, or is expected to. */
  async warnOfData(): Promise<void> {
    const { subject } = this;
    if (!this.takesKeywords()) return;
    for (const data of await this.unpackings()) {
      const isFromTest = data.type === "identifier" && bindingsOf(data).some(requesterOf);
      if (!isFromTest) subject.risk(data, "these keywords come from data, whose keys would have to change");
    }
    for (const dump of await this.dumps()) subject.risk(dump, "the field's name becomes a key of this data");
  }

  private takesKeywords(): boolean {
    const { kind, origin } = this.subject;
    return kind === "member" || parameterAt(origin)?.kind === "named";
  }

  private async judge(ends: End[], at: Node): Promise<MaybeRuling> {
    const has = (end: End) => ends.includes(end);
    if (has("symbol") && ends.every((end) => end === "symbol")) return USE;
    if (has("symbol")) return doubt("it reaches the symbol by name, and perhaps something else too");
    if (has("maybe") || (has("unknown") && (await this.mayBeCalled(at))))
      return doubt("a keyword or key that may reach it by name");
    return has("kept") && (await this.meetsData())
      ? doubt("a key of a dict that may be unpacked into it, or made from it")
      : OTHER;
  }

  /** The names by which what takes the keyword is called: its function, or its class and the subclasses. */
  private calledAs(): Promise<string[]> {
    const { subject } = this;
    return subject.program.once("called as", async () => {
      const callables = callablesOf(subject);
      const records = await gather(subject.classes, async (type) =>
        (await isRecord(subject.values, type)) ? [type] : [],
      );
      const made = callables
        .filter((one) => isConstructor(one) || nameOf(one) === "__call__")
        .flatMap((one) => classAround(one) ?? []);
      const classes = await gather([...records, ...made], (type) => subject.values.descendants(type));
      return [...new Set([...callables.filter((one) => !isConstructor(one)), ...classes].map(nameOf))];
    });
  }

  /** Whether a call whose callee is unknown could be of the symbol's function or class. */
  private async mayBeCalled(at: Node): Promise<boolean> {
    const { subject } = this;
    const { program, origin } = subject;
    const names = await this.calledAs();
    const callee = field(at, "function");
    if (names.includes("") || names.includes("__call__") || names.includes(nameOf(callee))) return true;
    if (names.some((one) => /^assert_/.test(nameOf(callee)) && at.tree.rootNode.text.includes(one))) return true;
    if (receiverOf(callee) && (await subject.values.of(receiverOf(callee))).length === 0) {
      const methods = await program.spellings(nameOf(callee), origin);
      const forwarders = methods.flatMap((one) => holder(one, "function_definition", "name") ?? []);
      return (await gather(forwarders, (one) => this.flow.intoCallable(one, []))).includes("symbol");
    }
    return program.once("passed around", async () => {
      const isWrapped = callablesOf(subject)
        .flatMap(decoratorsOf)
        .some((one) => !/method$|^(overload|override|final)$/.test(calleeName(one)));
      const spellings = await gather(names, (one) => program.spellings(one, origin));
      const asValues = spellings.filter(
        (one) => !isBinding(one) && !importOf(one) && !keywordHolder(one) && isValue(expressionOf(one)),
      );
      const found = ownNodes(await gather(asValues, (one) => subject.values.of(expressionOf(one))));
      return isWrapped || (await gather(distinct(found), (one) => this.flow.intoCallable(one, []))).includes("symbol");
    });
  }

  /** The dicts of unknown keys that are unpacked into the symbol's function or class, or validated by it. */
  private unpackings(): Promise<Node[]> {
    const { subject } = this;
    return subject.program.once("unpackings", async () => {
      const names = new Set((await this.calledAs()).filter(Boolean));
      const seen = new Set<Node["tree"]>();
      const found: Node[] = [];
      for (let words = [...names]; words.length > 0; ) {
        const roots = (await subject.program.rootsSpelling(words, subject.origin)).filter(({ text }) =>
          /\*\*|model_validate|parse_/.test(text),
        );
        const isCandidate = (call: Node) =>
          words.includes(calleeName(call)) ||
          (!seen.has(call.tree) &&
            /^(cls|__init__|__new__|__class__|partial|replace|)$|_class$/.test(calleeName(call))) ||
          LOADS.includes(calleeName(call));
        const calls = roots.flatMap((root) => root.descendantsOfType("call")).filter(isCandidate);
        for (const { tree } of roots) seen.add(tree);
        const given = await gather(calls, (call) => this.dataGivenTo(call));
        found.push(...(await gather(given, async (one) => ((await this.hasKnownKeys(one)) ? [] : [one]))));
        const forwarders = given
          .flatMap((one) => (one.type === "identifier" ? bindingsOf(one) : []))
          .flatMap((one) => (parameterAt(one)?.kind === "keywords" ? (parameterAt(one)?.callable ?? []) : []));
        words = [...new Set(forwarders.map((one) => nameOf(isConstructor(one) ? classAround(one) : one)))].filter(
          (one) => one && !names.has(one),
        );
        for (const word of words) names.add(word);
      }
      return distinct(found);
    });
  }

  private async dataGivenTo(call: Node): Promise<Node[]> {
    const { flow, subject } = this;
    if (LOADS.includes(calleeName(call))) {
      const ends = await flow.intoFields(await subject.values.of(receiverOf(field(call, "function"))));
      return ends.includes("symbol") ? positionals(call).slice(0, 1) : [];
    }
    const splats = childrenOf(field(call, "arguments")).flatMap((one) =>
      one.type === "dictionary_splat" ? (one.firstNamedChild ?? []) : [],
    );
    return gather(splats, async (one) => ((await flow.ofDict(one)).includes("symbol") ? [one] : []));
  }

  /** Whether every key of a dict is written out in code that the flow of keywords covers. */
  private async hasKnownKeys(dict: Node | undefined, depth = 0): Promise<boolean> {
    if (!dict || depth > 4) return false;
    const all = async (nodes: (Node | undefined)[]) =>
      (await Promise.all(nodes.map((one) => this.hasKnownKeys(one, depth + 1)))).every(Boolean);
    if (dict.type === "pair") return stringText(field(dict, "key")) !== undefined && !dict.text.startsWith("f");
    if (dict.type === "keyword_argument") return true;
    if (/^(dictionary|dictionary_splat|parenthesized_expression|binary_operator)$/.test(dict.type))
      return all(childrenOf(dict));
    const dumped = this.subject.kind === "member" ? await this.dumpedInto(dict) : undefined;
    if (dumped) return (await this.flow.intoFields(dumped)).includes("symbol");
    if (dict.type === "call")
      return calleeName(dict) === "copy"
        ? all([receiverOf(field(dict, "function"))])
        : calleeName(dict) === "dict" && all(childrenOf(field(dict, "arguments")));
    const name = nameNode(dict);
    const declarations = name ? (name === dict ? bindingsOf(name).filter((one) => !importOf(one)) : []) : [];
    const bindings =
      declarations.length > 0 || !name ? declarations : ownNodes(await this.subject.values.declarations(name));
    if (bindings.length === 0 || bindings.some((one) => expressionOf(one).type === "attribute")) return false;
    const changes = bindings
      .slice(0, 1)
      .flatMap((one) => variableIn(scopeOf(one), one.text))
      .flatMap((one) => {
        const { parent } = one;
        if (parent?.type === "subscript" && isTarget(parent))
          return stringText(field(parent, "subscript")) === undefined ? [undefined] : [];
        return nameOf(parent) === "update" && parent?.type === "attribute"
          ? childrenOf(field(parent.parent, "arguments"))
          : [];
      });
    const values = bindings
      .filter((one) => parameterAt(one)?.kind !== "keywords")
      .map((one) => field(assignmentOf(one), "right"));
    return all([...values.filter((one) => !one?.text.startsWith(`${name?.text}.copy(`)), ...changes]);
  }

  /** For the result of `asdict(x)` or the like, the classes of `x`. Nothing for another expression. */
  private async dumpedInto(dict: Node): Promise<Node[] | undefined> {
    const [only, ...more] = dict.type === "identifier" ? bindingsOf(dict) : [];
    const value = (only && more.length === 0 && field(assignmentOf(only), "right")) || dict;
    const name = calleeName(value);
    if (!DUMPS.includes(name) && !(name === "dict" && receiverOf(field(value, "function")))) return undefined;
    const object = /^(asdict|vars)$/.test(name) ? positionals(value)[0] : receiverOf(field(value, "function") ?? value);
    return ownNodes(await this.subject.values.of(object), "class_definition");
  }

  /** Where the symbol's class is turned into a dict that then leaves the code that the rules can follow. */
  private dumps(): Promise<Node[]> {
    const { subject } = this;
    return subject.program.once("dumps", async () => {
      const isField = subject.kind === "member" && subject.declarations.some((one) => assignmentOf(one));
      const hasFields = (await Promise.all(subject.classes.map((type) => isRecord(subject.values, type)))).includes(
        true,
      );
      if (!isField || (!hasFields && subject.declarations.every((one) => classAround(one)))) return [];
      const roots = await subject.program.rootsSpelling(DUMPS, subject.origin);
      const names = roots
        .flatMap((root) => DUMPS.flatMap((word) => spellingsIn(root, word)))
        .filter((one) => !importOf(one) && !isBinding(one));
      return gather(names, async (name) => {
        const dump = holder(expressionOf(name), "call", "function") ?? expressionOf(name);
        const classes = await this.dumpedInto(dump);
        const isOwn =
          classes?.length === 0
            ? hasFields && !/^(vars|__dict__)$/.test(name.text)
            : (await this.flow.intoFields(classes ?? [])).includes("symbol");
        const isCopied = /\.__dict__\.update$/.test(field(callTaking(dump), "function")?.text ?? "");
        return isOwn && !isCopied && (await this.flow.ofDict(dump)).some((end) => end !== "symbol") ? [dump] : [];
      });
    });
  }
}

/** Whether a function or class is handed to other code here, as against being called or named as a type. */
function isValue(expression: Node): boolean {
  if (holder(expression, "call", "function") || holder(expression, "attribute", "object") || above(expression, "type"))
    return false;
  const isBase = expression.parent?.parent?.type === "class_definition";
  return !isBase && !/^(isinstance|issubclass|cast|super)$/.test(calleeName(callTaking(collectionAround(expression))));
}
