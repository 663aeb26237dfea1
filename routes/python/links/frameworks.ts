import path from "node:path";
import type { Node } from "web-tree-sitter";
import {
  classAround,
  classDeclaring,
  importOf,
  isBinding,
  membersIn,
  scopeOf,
  spellingsIn,
} from "../reading/bindings.ts";
import { fixtureName, isTest, isTestFile } from "../reading/fixtures.ts";
import {
  above,
  assignmentOf,
  basesOf,
  calleeName,
  callTaking,
  decoratorsOf,
  definitionNamed,
  expressionOf,
  field,
  holder,
  isDocstring,
  keywordValue,
  nameOf,
  parameterAt,
  positionals,
  stringText,
} from "../reading/nodes.ts";
import { distinct, fileOfNode, gather, isOutside, isStandardLibrary, ownNodes } from "../reading/program.ts";
import { isMissing } from "../reading/values.ts";
import { frameworkBases, isDeclarative, isTypedDict, libraryBases } from "./class-kinds.ts";
import { callablesOf } from "./parameters.ts";
import type { Subject } from "./subject.ts";

/** Names that a test runner, a server or a documentation tool looks for in a module or a class. */
const WELL_KNOWN =
  /^(pytest_\w+|pytestmark|collect_ignore\w*|(setup|teardown)(_\w+)?|(setUp|tearDown)\w*|load_tests|urlpatterns|app_name|application|lambda_handler|model_config|Meta|Config)$/;
const SETTINGS_FILE = /(^|[\\/])(settings([\\/]\w+)?|conf|gunicorn\.conf|\w*settings)\.py$/;
/** Methods that the standard library calls on any object that it is given. */
const DUCK_TYPED =
  /^(read|readline|readinto|write|writelines|flush|close|seek|tell|fileno|isatty|readable|writable|seekable|closed|encoding|keys|find_spec|create_module|exec_module|_\w+_)$/;
/** `collections.abc` passes these classes on from other modules, where their members are not always found. */
const ABSTRACT_COLLECTION = /^((Mutable|Abstract)?(Set|Mapping|Sequence)|(Async)?Generator|Coroutine)$/;
const COLLECTION_METHOD =
  /^(add|discard|insert|append|extend|remove|pop|popitem|clear|update|get|keys|items|values|index|count|a?(send|throw|close)|_from_iterable)$/;
/** Prefixes by which libraries' base classes find their subclasses' methods. */
const DISPATCHED =
  /^(visit|depart|leave|do|help|complete|on|clean|validate|get|resolve|handle|action|watch|http|https|repr)_/;
/** Decorators that register a function under its name, unless they are given one. */
const REGISTERS =
  /^(command|group|task|shared_task|tool|session|hookimpl|hookspec|filter|tag|simple_tag|template_filter|template_global|event|action)$/;
/** Decorators that pass arguments by their parameters' names. */
const INJECTS =
  /^(command|group|callback|option|argument|route|get|post|put|patch|delete|websocket|tool|given|hookimpl|hookspec|inject)$/;
const READS_NO_NAME =
  /^(fixture|parametrize|skip|skipif|xfail|usefixtures|filterwarnings|asyncio|patch|object|dict|define|frozen|s|dataclass|\w*validator|\w+_serializer|setter|getter|deleter|register|override|deprecated|route|get|post|put|delete|given|freeze_time|option|argument|pass_\w+)$/;

/** Warns where something reads the symbol's name without spelling it, so that a rename changes what the program does. */
export async function warnOfReaders(subject: Subject): Promise<void> {
  const checks = [byTestRunner, byConvention, byDecorator, byClass, byEnum, byLocals, byCodeUnderTest];
  for (const declaration of subject.declarations.filter((one) => !subject.program.isInLibrary(one))) {
    const causes = await Promise.all(checks.map((check) => check(subject, declaration)));
    const cause = causes.find(Boolean);
    if (cause) subject.risk(declaration, cause);
  }
  const isKey = (await Promise.all(subject.classes.map((type) => isTypedDict(subject.values, type)))).includes(true);
  if ((subject.kind === "member" && !isKey) || subject.kind === "global") await warnOfComputedNames(subject);
}

function byTestRunner({ account: { newName } }: Subject, name: Node): string | undefined {
  const definition = definitionNamed(name);
  if (!definition || newName === undefined || fixtureName(definition)) return undefined;
  const isClass = definition.type === "class_definition";
  const prefix = isClass ? "Test" : "test";
  const isCollected = isClass ? isTestFile(fileOfNode(name)) && name.text.startsWith(prefix) : isTest(definition);
  return isCollected && !newName.startsWith(prefix) ? `test runners find it by the prefix ${prefix}` : undefined;
}

function byConvention({ kind }: Subject, name: Node): string | undefined {
  if (kind !== "global" && kind !== "member") return undefined;
  const isOption = /^(Meta|Config)$/.test(nameOf(classAround(name))) && classAround(classAround(name) ?? name);
  const isSetup = /^(setup|teardown)/.test(name.text);
  const isKnown =
    WELL_KNOWN.test(name.text) && (!isSetup || (isTestFile(fileOfNode(name)) && !fixtureName(definitionNamed(name))));
  if (isOption || isKnown) return "a framework looks for this name";
  const isSetting = kind === "global" && assignmentOf(name) && SETTINGS_FILE.test(fileOfNode(name));
  const isRead = isSetting && (path.basename(fileOfNode(name)).includes("conf") || /^[A-Z\d_]+$/.test(name.text));
  return isRead ? "a framework may read this module's settings by name" : undefined;
}

async function byDecorator(subject: Subject, name: Node): Promise<string | undefined> {
  const parameter = parameterAt(name);
  const decorators = decoratorsOf(parameter?.callable ?? definitionNamed(name));
  const reading = await gather(decorators, async (decorator) => {
    const [last, callee] = [calleeName(decorator), field(decorator, "function") ?? decorator];
    if (/\b(mock|mark)\./.test(callee.text) || /^patch\b/.test(callee.text)) return [];
    if (parameter) {
      const isPassedFirst =
        decorators.some((one) => /^pass_/.test(calleeName(one))) &&
        !name.previousNamedSibling &&
        !name.parent?.previousNamedSibling?.type.includes("parameter");
      return INJECTS.test(last) && parameter.kind === "named" && !isPassedFirst ? [callee] : [];
    }
    const isGivenName = stringText(keywordValue(decorator, "name") ?? positionals(decorator)[0]) !== undefined;
    if (REGISTERS.test(last)) return isGivenName ? [] : [callee];
    const found = await subject.values.of(callee);
    const readsName = ownNodes(found).some(({ text }) => /(?<!type\(\w+\)|__class__)\.__(qual)?name__/.test(text));
    const isForeign = found.length === 0 || found.some((one) => isOutside(one) && !isStandardLibrary(one));
    return readsName || (isForeign && !READS_NO_NAME.test(last)) ? [callee] : [];
  });
  if (reading[0])
    return `the decorator ${reading[0].text} may read ${parameter ? "its parameters' names" : "its name"}`;
  return parameter?.kind === "named" ? byInjector(subject) : undefined;
}

/** As in `typer.run(main)` and `Depends(session)`. */
async function byInjector(subject: Subject): Promise<string | undefined> {
  const spellings = await gather(callablesOf(subject), (one) => subject.program.spellings(nameOf(one), one));
  const callees = spellings.flatMap((one) => field(callTaking(expressionOf(one)), "function")?.text ?? []);
  const injector = callees.find((one) =>
    /^typer\.run$|\b(Depends|Fire|add_api_route|add_url_rule|signature)$|^(re_)?path$/.test(one),
  );
  return injector && `${injector} reads its function's parameters by name`;
}

async function byClass(subject: Subject, name: Node): Promise<string | undefined> {
  const { values } = subject;
  const own = definitionNamed(name);
  if (
    own?.type === "class_definition" &&
    (await frameworkBases(values, own)).some((base) => /Model$|^(Base|DeclarativeBase|Command)$/.test(base.name))
  )
    return "its base class may name a table or a command after it";
  const type = subject.kind === "member" ? classAround(name) : undefined;
  if (!type) return undefined;
  const [bases, frameworks] = [await libraryBases(values, type), await frameworkBases(values, type)];
  // The variable of a class inside a function is looked for in that function alone.
  const inherited = ownNodes(await values.lineage(type)).flatMap((one) => membersIn(one, name.text));
  if (subject.account.symbol.within && inherited.some((one) => !subject.owns(one)))
    return "it overrides a base's member, which keeps the name";
  if (COLLECTION_METHOD.test(name.text) && bases.some((base) => ABSTRACT_COLLECTION.test(base)))
    return "its abstract base class requires it, or calls it, by this name";
  if (DUCK_TYPED.test(name.text) && (await isHandedToLibrary(subject, type)))
    return "a library may call it by this name, on an object that it is given";
  if (
    decoratorsOf(type).some((one) => /^(attrs?\.\w+|define|frozen|mutable)\b/.test(one.text)) &&
    name.text.startsWith("_") &&
    !own
  )
    return "attrs derives a constructor keyword from a private field's name";
  if (name.text.startsWith("_") && field(assignmentOf(name), "right")?.type !== "call") return undefined;
  const isField = frameworks.length > 0 || /^(call)?$/.test(field(assignmentOf(name), "right")?.type ?? "");
  if (!own)
    return isField && (await isDeclarative(values, type))
      ? "its class's metaclass or framework may read its fields by name"
      : undefined;
  const missing = frameworks.find(isMissing);
  if (missing) return `it may override a method of ${missing.name}, which is not installed`;
  const dispatches = frameworks.length > 0 || bases.some((base) => /Visitor|Transformer|Cmd|Handler|Repr/.test(base));
  return dispatches && DISPATCHED.test(name.text) ? "a library's base class may find it by its prefix" : undefined;
}

/** Whether an instance may leave the workspace's code: it is made in an argument, or assigned to something. */
async function isHandedToLibrary({ program, values }: Subject, type: Node): Promise<boolean> {
  const made = (await program.spellings(nameOf(type), type)).flatMap(
    (one) => holder(expressionOf(one), "call", "function") ?? [],
  );
  const takers = made.flatMap((call) => {
    const target = field(holder(call, "assignment", "right"), "left");
    const holders = target?.type === "identifier" ? spellingsIn(scopeOf(target), target.text) : [call];
    return [
      ...holders.flatMap((one) => field(callTaking(one), "function") ?? []),
      ...(target?.text.startsWith("sys.") ? [target] : []),
    ];
  });
  const isLibrary = async (callee: Node) =>
    !/^(isinstance|len|repr|str)$/.test(callee.text) && ownNodes(await values.of(callee)).length === 0;
  return (await Promise.all(takers.map(isLibrary))).includes(true);
}

/** An enum member's name is data, once the enum is searched or listed, or a member's `name` is read. */
async function byEnum({ values, program, kind }: Subject, name: Node): Promise<string | undefined> {
  const type = kind === "member" && assignmentOf(name) ? classAround(name) : undefined;
  const bases = type ? await libraryBases(values, type) : [];
  if (!type || !bases.some((base) => /(Enum|Flag)$/.test(base))) return undefined;
  if (bases.includes("StrEnum") && /auto\(/.test(assignmentOf(name)?.text ?? ""))
    return "auto() makes its value from its name";
  const uses = (await program.spellings(nameOf(type), type))
    .filter((one) => !isBinding(one) && !importOf(one) && !above(one, "type"))
    .map(expressionOf);
  const isSearched = uses.some((use) => {
    const key = field(holder(use, "subscript", "value"), "subscript");
    return key
      ? stringText(key) === undefined
      : nameOf(use.parent) === "__members__" ||
          (callTaking(use) && !/^(isinstance|list|len|set|tuple)$/.test(calleeName(callTaking(use))));
  });
  const reads = (await program.rootsSpelling([nameOf(type)], type))
    .flatMap((root) => spellingsIn(root, "name"))
    .flatMap((one) => field(holder(one, "attribute", "attribute"), "object") ?? []);
  const isOwn = async (object: Node) => {
    const found = await values.of(object);
    return (
      found.length === 0 || ownNodes(found).some((one) => nameOf(one) === nameOf(type) || nameOf(one) === name.text)
    );
  };
  return isSearched || (await Promise.all(reads.map(isOwn))).includes(true)
    ? "the program reads or looks up the enum's members by name"
    : undefined;
}

/** A test's own class may stand in for any other, a library's too, in the code that it is handed to. */
async function byCodeUnderTest(subject: Subject, name: Node): Promise<string | undefined> {
  const { program, kind, declarations } = subject;
  const type = kind === "member" ? classDeclaring(name) : undefined;
  const isInTest = (node: Node) =>
    isTestFile(fileOfNode(node)) || /(^|\/)tests?\//.test(program.ctx.display(fileOfNode(node)));
  if (!type || basesOf(type).length > 0 || nameOf(type).startsWith("Test") || !declarations.every(isInTest))
    return undefined;
  const reads = (await program.spellings(name.text, name)).filter((one) => !isBinding(one) && !classDeclaring(one));
  const isRead = reads.some((one) => subject.owns(one));
  const isReadElsewhere = reads.some((one) => !isInTest(one) && holder(one, "attribute", "attribute"));
  const isMade = (await program.spellings(nameOf(type), type)).some((one) => !isBinding(one));
  return isMade && (isReadElsewhere || !isRead)
    ? "the code under test may use this class in place of another, by the same names"
    : undefined;
}

function byLocals({ kind }: Subject, name: Node): string | undefined {
  if (kind !== "local" && kind !== "parameter") return undefined;
  const calls = spellingsIn(scopeOf(name), "locals").flatMap((one) => holder(one, "call", "function") ?? []);
  const isFormatted = (call: Node) => /^\w?["']/.test(above(call, "call", "binary_operator")?.text ?? "");
  return calls.some((call) => !isFormatted(call))
    ? "its function hands out locals(), where the name is a key"
    : undefined;
}

/** As in `getattr(self, "visit_" + kind)`, and a lookup by any name on the symbol's own class or module. */
async function warnOfComputedNames(subject: Subject): Promise<void> {
  const { name, program, origin, account } = subject;
  const cuts = [...name.matchAll(/(?<=[^_])_(?=[^_])/g)].map(({ index }) => index);
  const affixes = [...cuts.map((at) => name.slice(0, at + 1)), ...cuts.map((at) => name.slice(at))];
  const roots = affixes.length > 0 ? await program.rootsSpelling(affixes, origin) : [];
  // An underscore alone fits every private name, so it counts in the symbol's own file, if a string spells the rest.
  const rest = name.replace(/^_/, "");
  const spellsRest = ({ text }: Node) => text.includes(`"${rest}"`) || text.includes(`'${rest}'`);
  const isAliased = rest !== name && rest !== "" && (await program.rootsSpelling([rest], origin)).some(spellsRest);
  for (const root of distinct(isAliased ? [...roots, origin.tree.rootNode] : roots)) {
    if (!/getattr|hasattr|globals\(|dir\(|getmembers|__dict__|vars\(/.test(root.text)) continue;
    for (const content of root.descendantsOfType("string_content")) {
      const affix = content.text.replace(/^(%s|\{\w*\})|(%s|\{\w*\})$/g, "");
      const isUnderscore =
        isAliased &&
        affix === "_" &&
        root.tree === origin.tree &&
        /getattr|globals|__dict__|vars/.test(above(content, "call", "subscript")?.text ?? "");
      if (!(isUnderscore || affixes.includes(affix)) || isDocstring(content.parent ?? content)) continue;
      const isKept = affix.endsWith("_") ? account.newName?.startsWith(affix) : account.newName?.endsWith(affix);
      const isFilter = /^(starts|ends)with$/.test(calleeName(callTaking(content.parent ?? content)));
      const isJoined =
        content.parent?.text.length !== affix.length + 2 ||
        /^(binary_operator|assignment)$/.test(content.parent?.parent?.type ?? "");
      if (isFilter ? !isKept : isJoined)
        subject.risk(content, "a name that is put together at run time may be this one");
    }
  }
}
