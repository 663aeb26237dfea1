import type { Node } from "web-tree-sitter";
import { contains, type Place } from "../../../core/api/index.ts";
import { bindingsIn, classAround, scopeAround, scopeOf } from "../reading/bindings.ts";
import { isTestFile } from "../reading/fixtures.ts";
import { isLoadedPath } from "../reading/loaded-paths.ts";
import {
  above,
  assignmentOf,
  calleeName,
  callTaking,
  definitionNamed,
  field,
  holder,
  isDocstring,
  nameOf,
  positionals,
  stringText,
} from "../reading/nodes.ts";
import { type Found, fileOfNode, isOutside, offsetIn } from "../reading/program.ts";
import { isText, ruleOnBareString } from "./bare-strings.ts";
import { isRecord } from "./class-kinds.ts";
import { hasSymbol, leadsToSymbol, PATH_BEFORE } from "./dotted-paths.ts";
import type { Keywords } from "./keywords.ts";
import { ruleOnLookup } from "./lookups.ts";
import { namesFixtures } from "./pytest.ts";
import { doubt, type MaybeRuling, MENTION, OTHER, type Subject, USE } from "./subject.ts";

/** Rules on the symbol's name inside a string. */
export async function ruleOnString(
  subject: Subject,
  keywords: Keywords,
  place: Place,
  string: Node,
): Promise<MaybeRuling> {
  const { name, kind, account } = subject;
  const { within, at } = account.symbol;
  const isOutOfReach = within !== undefined && !(place.path === at.path && contains(within, place));
  const prose = isOutOfReach ? OTHER : MENTION;
  const start = offsetIn(string, place) - string.startIndex - (string.firstChild?.text.length ?? 0);
  const text = stringText(string) ?? "";
  const [before, after] = [text.slice(0, start), text.slice(start + name.length)];
  if (isDocstring(string)) return isShownByDoctest(subject, before) ? doubt("a doctest's output may spell it") : prose;
  if (namesFixtures(string)) return OTHER;
  const verdict =
    text === name
      ? ((await ruleOnLookup(subject, string)) ??
        (kind === "global" && isType(string) ? undefined : await ruleOnBareString(subject, keywords, string)))
      : ((await ruleOnPath(subject, string, before, after)) ?? (await ruleOnText(subject, string, before, after)));
  return (
    verdict ?? (kind === "global" && isType(string) ? ruleOnOwners(subject, [string.tree.rootNode], before) : prose)
  );
}

/** A dotted path, as `mock.patch`, entry points and settings take. */
async function ruleOnPath(subject: Subject, string: Node, before: string, after: string): Promise<MaybeRuling> {
  const { kind, name } = subject;
  if ((kind !== "global" && kind !== "member") || !/^([.:][\p{L}\p{N}_]+)*(\(\)| \[.*\])?$/u.test(after))
    return undefined;
  const isLoaded = isLoadedPath(string);
  const [path] = PATH_BEFORE.exec(before) ?? [];
  const lead = before.slice(0, before.length - (path ? path.length + 1 : 0));
  if (before === "{__name__}." || (before === "." && /^__name__\s*\+/.test(string.parent?.text ?? "")))
    return ruleOnOwners(subject, [string.tree.rootNode], "");
  if (
    /^(\{[^{}]*\}|%s)?[.:]([\w]+\.)*$/.test(before) &&
    (lead !== before.slice(-1) || string.parent?.type === "binary_operator")
  )
    return doubt("the end of a dotted path that is put together at run time");
  if (before === "" && /^attrgetter$/.test(calleeName(callTaking(string))))
    return doubt("a lookup by name, on an object that may have the symbol");
  if (!path || !/^([\w.-]+\s*=\s*|\w+:.*:|ext:\/\/|)$/.test(lead) || (kind === "global" && isType(string)))
    return undefined;
  const leads = await leadsToSymbol(subject, path, string);
  if (
    leads === false ||
    (leads === undefined &&
      isLoaded &&
      !(await subject.values.module(path.split(".")[0] ?? "", string)) &&
      !subject.account.symbol.at.path.includes(path.split(".").at(-1) ?? name) &&
      kind === "global")
  )
    return OTHER;
  // Two words with a dot may as well be an event's name or a translation key.
  return leads && (isLoaded || /[.:]/.test(path) || before.endsWith(":") || /^[A-Z]/.test(name))
    ? USE
    : doubt("a dotted path that may lead to it");
}

/** The name among other text: a format's field, or what a test expects a repr or a message to be. */
async function ruleOnText(subject: Subject, string: Node, before: string, after: string): Promise<MaybeRuling> {
  const { kind, origin, name, values, account } = subject;
  const isField =
    (/(^|[^{])(\{\{)*\{$/.test(before) && /^[}!:.[]/.test(after)) ||
    (before.endsWith("%(") && after.startsWith(")")) ||
    /\$\{?$/.test(before);
  if (isField && kind !== "member") {
    const user = string.parent?.type === "attribute" ? string.parent.parent : string.parent;
    const source = kind === "global" ? /\b(globals|locals|vars)\(\)/ : /\b(locals|vars)\(\)/;
    const isOwn = bindingsIn(kind === "global" ? string.tree.rootNode : scopeAround(string), name).some((one) =>
      subject.owns(one),
    );
    if (isOwn && /^(call|binary_operator)$/.test(user?.type ?? "") && source.test(user?.text ?? "")) return USE;
    if (source.test(scopeOf(origin).text)) return doubt("a string that may be formatted with it");
  }
  if (kind === "member" && /\{\w*(\.\w+)*\.$/.test(before) && /^[}!:.[]/.test(after))
    return doubt("a format that reads an attribute of this name");
  if (kind === "member" && isField && /vars\(|__dict__|asdict/.test(scopeAround(string).text))
    return doubt("a string that may be formatted with it");
  const isSplit =
    nameOf(string.parent) === "split" ||
    /^(namedtuple|make_dataclass|(Int)?(Enum|Flag))$/.test(calleeName(callTaking(string)));
  if (isSplit && (kind === "member" || kind === "global") && /^[\w\s,]*$/.test(before + after))
    return doubt("a list of names in one string");
  if (/^(eval|exec|timeit|Timer)$/.test(calleeName(callTaking(string)))) return doubt("code in a string may use it");
  if (!account.forEdit || !isExpectation(string) || isOtherTests(subject, string)) return undefined;
  // Only a rename changes a repr. What follows a dot may be code that the test runs.
  if (account.newName === undefined && !before.endsWith(".")) return undefined;
  const isInRepr =
    kind === "member" &&
    assignmentOf(origin) &&
    (after.startsWith("=") || after.startsWith(":") || before.endsWith("."));
  const isRecordField =
    isInRepr && (await Promise.all(subject.classes.map((type) => isRecord(values, type)))).includes(true);
  const isEnumMember = isInRepr && before.endsWith(`${nameOf(classAround(origin))}.`);
  const definition = definitionNamed(origin)?.type;
  const isQuoted = /['"]$/.test(before) && /^\\?['"]/.test(after) && /argument|attribute/.test(before + after);
  const isNamed =
    definition === "class_definition" ||
    (definition && (/^\\*\(\\*\)/.test(after) || /(function |[.<'])$/.test(before)));
  return isRecordField || isEnumMember || isNamed || isQuoted
    ? doubt("a test may expect the name in a repr or a message")
    : undefined;
}

async function ruleOnOwners(subject: Subject, owners: Found[], before: string): Promise<MaybeRuling> {
  const [path] = PATH_BEFORE.exec(before) ?? [];
  const [root] = owners;
  const leads =
    path && root && !isOutside(root)
      ? await leadsToSymbol(subject, path, root)
      : await hasSymbol(subject, owners, subject.name);
  return leads ? USE : leads === false ? OTHER : doubt("a string that may name it as a type");
}

/** Whether the string is a forward reference. */
function isType(string: Node): boolean {
  const subscript = above(string, "subscript", "generic_type");
  const outer = nameOf(subscript?.firstNamedChild);
  if (outer === "Literal" || (outer === "Annotated" && string.previousNamedSibling?.previousNamedSibling !== null))
    return false;
  const call = callTaking(string);
  const isCast = call !== undefined && calleeName(call) === "cast" && positionals(call)[0]?.equals(string) === true;
  const isGeneric =
    /^(Optional|Union|[Ll]ist|[Dd]ict|[Ss]et|[Tt]uple|[Tt]ype|Callable|Sequence|Mapping|Iterable|Iterator)$/.test(
      outer,
    );
  const isAlias = /TypeAlias$/.test(field(holder(string, "assignment", "right"), "type")?.text ?? "");
  return (
    (above(string, "type") !== undefined && !call) ||
    isCast ||
    isGeneric ||
    isAlias ||
    (calleeName(call) === "TypeVar" && string.previousNamedSibling !== null)
  );
}

function isExpectation(string: Node): boolean {
  return (
    (isTestFile(fileOfNode(string)) || above(string, "assert_statement") !== undefined) &&
    (!isText(string) || /with$/.test(calleeName(callTaking(string))))
  );
}

/** What one test file declares and alone uses does not show in the output of another's tests. */
function isOtherTests({ account, origin }: Subject, string: Node): boolean {
  const [own, other] = [fileOfNode(origin), fileOfNode(string)];
  const isPrivate = isTestFile(own) && account.uses.every(({ path }) => path === own);
  return isPrivate && !own.endsWith("conftest.py") && other !== own && isTestFile(other);
}

/** Whether the name follows an example in a docstring, with no empty line between, and is one that a repr shows. */
function isShownByDoctest({ origin, kind, account }: Subject, before: string): boolean {
  const isShown =
    definitionNamed(origin)?.type === "class_definition" ||
    (kind === "member" && classAround(origin) !== undefined && assignmentOf(origin) !== undefined);
  return isShown && account.forEdit === true && /^\s*>>> /m.test(before.split(/\n\s*\n/).at(-1) ?? "");
}
