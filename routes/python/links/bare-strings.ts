import type { Node } from "web-tree-sitter";
import { isBinding, scopeAround, scopeOf, spellingsIn, variableIn } from "../reading/bindings.ts";
import {
  above,
  calleeName,
  callTaking,
  collectionAround,
  decoratorsOf,
  definitionNamed,
  encloses,
  expressionOf,
  field,
  holder,
  mappingOf,
  nameOf,
  parameterAt,
  receiverOf,
} from "../reading/nodes.ts";
import { gather, isOutside, ownNodes } from "../reading/program.ts";
import { isDeclarative } from "./class-kinds.ts";
import type { Keywords } from "./keywords.ts";
import { isModulePassedAround } from "./module-values.ts";
import { isSuppliedByPytest } from "./pytest.ts";
import { isLookedUpByComputedName } from "./reflection.ts";
import { doubt, type MaybeRuling, OTHER, type Subject } from "./subject.ts";

/** Code that looks attributes or variables up by computed names, and so may use any string that it gets. */
const REFLECTS =
  /\b(get|set|has|del)attr\([^,]+,\s*[^"'\s]|\b(vars|globals|locals|dir|attrgetter|methodcaller|getmembers)\(|__dict__|__[gs]etattr__|__name__\s*[=!]=(?!.*__main__)/;

/** Calls and keywords that take text for people to read. */
const TAKES_TEXT =
  /^(print|join|split|startswith|endswith|write|echo|debug|info|warning|error|open|fail|skip|xfail|warn|\w*(Error|Exception))$/;
const TEXT_KEYWORD = /^(ids?|help|reason|label|title|description|msg|message|prompt|metavar|encoding|mode)$/;

const LOOKED_UP = doubt("a string that is just the name, which the program may look up");

/** Rules on a string that is just the name, where nothing is known to look it up. It is a doubt if something may. */
export async function ruleOnBareString(subject: Subject, keywords: Keywords, string: Node): Promise<MaybeRuling> {
  const { kind, origin } = subject;
  if (kind === "local" && !definitionNamed(origin)) return undefined;
  // A fixture is reached by a computed name only through pytest.
  if (isSuppliedByPytest(subject))
    return /getfixturevalue\(\s*[^"'\s]|fixturenames|metafunc/.test(string.tree.rootNode.text) ? LOOKED_UP : OTHER;
  const key = kind === "member" || kind === "parameter" ? await keywords.ruleOnKey(string) : undefined;
  if (key && key.is !== "other") return key;
  const mayReach =
    kind === "parameter"
      ? isReadFromSignature(subject, string) || (!key && !isText(string) && (await keywords.meetsData()))
      : !isText(string) &&
        (await (kind === "member" ? mayNameMember(subject, string) : mayNameVariable(subject, string)));
  return mayReach ? LOOKED_UP : OTHER;
}

/** Whether a string is a message or a label. */
export function isText(string: Node): boolean {
  const whole = collectionAround(string.parent?.type === "concatenated_string" ? string.parent : string);
  const keyword = nameOf(holder(whole, "keyword_argument", "value"));
  const isAssertMessage = whole.parent?.type === "assert_statement" && whole.previousNamedSibling !== null;
  const isRepr =
    whole.parent?.type === "return_statement" && /^__(repr|str)__$/.test(nameOf(above(whole, "function_definition")));
  return (
    isAssertMessage || isRepr || (keyword ? TEXT_KEYWORD.test(keyword) : TAKES_TEXT.test(calleeName(callTaking(whole))))
  );
}

function isReadFromSignature({ origin }: Subject, string: Node): boolean {
  const decorators = string.tree === origin.tree ? decoratorsOf(parameterAt(origin)?.callable) : [];
  const inspects = /\b(signature|getfullargspec|get_type_hints)\(|co_varnames|__annotations__/;
  return decorators.some((one) => encloses(one, string)) || inspects.test(scopeAround(string).text);
}

async function mayNameMember(subject: Subject, string: Node): Promise<boolean> {
  const { classes, values } = subject;
  if (string.parent?.type === "binary_operator") return false;
  const isFrameworks = (await Promise.all(classes.map((type) => isDeclarative(values, type)))).includes(true);
  if (!isFrameworks && (await staysInWorkspace(subject, string)) && !(await isLookedUpByComputedName(subject)))
    return false;
  const scope = above(string, "function_definition") ?? string.tree.rootNode;
  if (REFLECTS.test(scope.text)) return true;
  const comparison = collectionAround(string).parent;
  const isCompared =
    comparison?.type === "comparison_operator" &&
    !/name|field|attr|key/i.test(comparison.text.replace(string.text, ""));
  if (isCompared || holder(string, "pair", "key") || mappingOf(string))
    return classes.some(({ text }) => REFLECTS.test(text));
  // An argument of the workspace's own code is looked up only if that code looks things up.
  const callees = await values.of(field(callTaking(string), "function"));
  const code = await gather(ownNodes(callees), async (one) =>
    one.type === "class_definition" ? ownNodes(await values.lineage(one)) : [one],
  );
  return code.length === 0 || code.some(({ tree }) => REFLECTS.test(tree.rootNode.text));
}

/** Whether a string is compared, is a key, or is given to the workspace's own code or to a test, perhaps through a local variable. */
async function staysInWorkspace(subject: Subject, string: Node): Promise<boolean> {
  const whole = collectionAround(string);
  const variable = string.type === "string" ? field(holder(whole, "assignment", "right"), "left") : undefined;
  if (variable?.type === "identifier" && scopeOf(variable).type === "function_definition") {
    const reads = variableIn(scopeOf(variable), variable.text).filter((one) => !isBinding(one));
    return (await Promise.all(reads.map((one) => staysInWorkspace(subject, one)))).every(Boolean);
  }
  if (whole.parent?.type === "comparison_operator" || holder(string, "pair", "key") || mappingOf(string)) return true;
  const call = callTaking(whole);
  if (/^(parametrize|param)$/.test(calleeName(call))) return true;
  const callees = await subject.values.of(field(call, "function"));
  return callees.length > 0 && !callees.some(isOutside);
}

/** A variable is found by name through its module, and a function or a class by its `__name__` too. */
async function mayNameVariable(subject: Subject, string: Node): Promise<boolean> {
  const { origin, account, program } = subject;
  const definition = definitionNamed(origin);
  if (decoratorsOf(definition).length > 0) return true;
  const { text } = string.tree.rootNode;
  const isRenamed = account.newName !== undefined;
  if (definition?.type === "class_definition") {
    if (isRenamed || (await mayBeRegistered(subject, definition))) return true;
  } else if (definition && isRenamed && (await readsNameOfFunction(subject, string.tree.rootNode))) return true;
  if (subject.kind === "local") return false;
  const isListed = scopeAround(string).type === "module" && !collectionAround(string).equals(string);
  if ((isListed && text.includes("__all__")) || /^def __getattr__|\blazy/m.test(text)) return true;
  const holders = [...new Set(account.uses.map(({ path }) => path))].map(
    (file) => program.ctx.files.readable(file)?.text ?? "",
  );
  return (
    holders.some((one) => /\b((globals|locals|vars)\(\)|eval\()|sys\.modules\[|^def __getattr__/m.test(one)) ||
    isModulePassedAround(subject, string)
  );
}

/** Whether a base may keep the class under its name, so that a string alone can lead to it. */
async function mayBeRegistered({ values, program }: Subject, type: Node): Promise<boolean> {
  const lineage = ownNodes(await values.lineage(type));
  if ((await isDeclarative(values, type)) || lineage.some(({ text }) => text.includes("__init_subclass__")))
    return true;
  return lineage.length > 1 && (await program.spellings("__subclasses__", type)).length > 0;
}

/** Whether a module reads the `__name__` of something that may be a function. */
async function readsNameOfFunction({ values }: Subject, root: Node): Promise<boolean> {
  const objects = ["__name__", "__qualname__"]
    .flatMap((word) => spellingsIn(root, word))
    .flatMap((one) => receiverOf(expressionOf(one)) ?? [])
    .filter(({ text }) => !/^type\(.*\)$|\.__class__$/.test(text));
  const found = await Promise.all(objects.map((one) => values.of(one)));
  return found.some((own) => own.length === 0 || ownNodes(own, "class_definition", "module").length < own.length);
}
