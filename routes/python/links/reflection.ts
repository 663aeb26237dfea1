import type { Node } from "web-tree-sitter";
import { bindingsOf, importOf, isBinding, spellingsIn } from "../reading/bindings.ts";
import { fixtureName, isTestFile } from "../reading/fixtures.ts";
import {
  above,
  calleeName,
  callTaking,
  collectionAround,
  definitionNamed,
  expressionOf,
  holder,
  isDocstring,
  nameOf,
  parameterAt,
  positionals,
  receiverOf,
  stringText,
} from "../reading/nodes.ts";
import { gather, ownNodes } from "../reading/program.ts";
import { isUnknown } from "../reading/values.ts";
import { hasSymbol } from "./dotted-paths.ts";
import { isOfBroadType } from "./lookups.ts";
import { shareMember } from "./members.ts";
import { moduleNames } from "./module-values.ts";
import type { Subject } from "./subject.ts";

/** These take an object and an attribute's name. */
const LOOKUPS = ["getattr", "setattr", "hasattr", "delattr", "getattr_static"];
/** These give all the names of an object. */
const LISTINGS = ["vars", "dir", "getmembers", "asdict", "__dict__"];
/** These are given a name, and later any object. */
const GETTERS = ["attrgetter", "methodcaller", "eval", "exec", "__getattribute__"];
const ONLY_TESTS_TYPE = /^(isinstance|issubclass|raises|warns|cast|super|assert\w+)$/;

/** Whether any code in the workspace looks up attributes by computed names, on an object that may have the member. */
export function isLookedUpByComputedName(subject: Subject): Promise<boolean> {
  const { program, origin, name } = subject;
  return program.once("looked up by computed name", async () => {
    const words = [...LOOKUPS, ...LISTINGS, ...GETTERS, "__setattr__", "patch"];
    const roots = await program.rootsSpelling(words, origin);
    const uses = roots
      .flatMap((root) => words.flatMap((word) => spellingsIn(root, word)))
      .filter((one) => !importOf(one) && !isBinding(one));
    const mayBeName = (key: Node | undefined) =>
      key !== undefined &&
      (key.type === "string" ? key.text.includes(name) || /[{%]/.test(key.text) : !isAskedByPython(key));
    const verdicts = await gather(uses, async (use) => {
      const own = expressionOf(use);
      const callee = use.text === "patch" && nameOf(own.parent) === "object" ? (own.parent ?? own) : own;
      const call = holder(callee, "call", "function");
      const [first, second] = call ? positionals(call) : [];
      if (use.text === "__dict__") return [await mayHave(subject, receiverOf(own))];
      if (!call) return [use.text !== "patch" && use.text !== "vars" && use.text !== "dir"];
      if (GETTERS.includes(use.text) || use.text === "__setattr__") return [positionals(call).some(mayBeName)];
      if (LISTINGS.includes(use.text)) return [first !== undefined && (await mayHave(subject, first))];
      // With two arguments, pytest's `setattr` takes a dotted path and a value.
      const isPath = callee === own && (use.text === "patch" || stringText(first) !== undefined);
      return [!isPath && mayBeName(second) && (await mayHave(subject, first))];
    });
    return verdicts.includes(true);
  });
}

/** Code that lists a module's names may match them with others, as a test of its exports does. */
export async function warnOfListings(subject: Subject): Promise<void> {
  const { account, program, values, origin, name, kind } = subject;
  if (account.newName === undefined || kind !== "global" || name.startsWith("_")) return;
  const roots = await program.rootsSpelling(LISTINGS, origin);
  const names = moduleNames(subject);
  for (const use of roots.flatMap((root) => LISTINGS.flatMap((word) => spellingsIn(root, word)))) {
    const call = holder(expressionOf(use), "call", "function");
    const listed = use.text === "__dict__" ? receiverOf(expressionOf(use)) : call && positionals(call)[0];
    const modules = names.includes(nameOf(listed)) ? ownNodes(await values.of(listed), "module") : [];
    if (await hasSymbol(subject, modules, name)) subject.risk(use, "it lists the names in the symbol's module");
  }
}

/** A program may make a label of `__name__`. So a test that uses a class or a function may expect `ORDER_ITEM` for `OrderItem`. */
export async function warnOfDerivedNames(subject: Subject): Promise<void> {
  const { account, program, origin, name } = subject;
  const definition = definitionNamed(origin);
  if (account.newName === undefined || !definition || fixtureName(definition) || subject.kind === "member") return;
  const parts = name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{N}]+/gu) ?? [];
  const spelled = new RegExp(`(?<![\\p{L}\\p{N}_])${parts.join("[_-]?")}(?![\\p{L}\\p{N}_])`, "giu");
  const uses = await gather(account.uses, async (use) => (isTestFile(use.path) ? [await program.nodeAt(use)] : []));
  for (const use of uses.filter((one) => one !== undefined)) {
    const own = expressionOf(use);
    const isValue = /^(tuple|list|argument_list|keyword_argument)$/.test(own.parent?.type ?? "");
    const isHandedOver = isValue && !ONLY_TESTS_TYPE.test(calleeName(callTaking(collectionAround(own))));
    // A single word in lower case is too common to mean the class.
    const isDerived = (text: string) =>
      text !== name && (isHandedOver || (parts.length > 1 ? /[_-]/.test(text) : text === name.toUpperCase()));
    const test = above(use, "decorated_definition") ?? above(use, "function_definition");
    for (const string of test?.descendantsOfType("string") ?? [])
      if (!isDocstring(string) && (stringText(string)?.match(spelled) ?? []).some(isDerived))
        subject.risk(string, "a test may expect a label that is made of the name");
  }
}

async function mayHave(subject: Subject, object: Node | undefined): Promise<boolean> {
  const { values, classes } = subject;
  const found = await values.of(object);
  if (isUnknown(found) || (await isOfBroadType(subject, object))) return true;
  const verdicts = await gather(ownNodes(found, "class_definition"), async (type) => [
    ...ownNodes(await values.lineage(type)).map(({ text }) => /def __getattr|\bProtocol\b/.test(text)),
    ...(await Promise.all(classes.map((own) => shareMember(subject, type, own, true)))),
  ]);
  return verdicts.includes(true);
}

/** A proxy's `__getattr__` only passes on the name that some other code has spelled or computed. */
function isAskedByPython(key: Node): boolean {
  const [only, ...more] = key.type === "identifier" ? bindingsOf(key) : [];
  return only !== undefined && more.length === 0 && /^__(get|set|del)attr__$/.test(nameOf(parameterAt(only)?.callable));
}
