import type { Node } from "web-tree-sitter";
import { classAround, importOf, variableIn } from "../reading/bindings.ts";
import { fixtureName, fixturesFor, marksOn, namesArgument, namesIn, requesterOf } from "../reading/fixtures.ts";
import {
  above,
  calleeName,
  callTaking,
  collectionAround,
  decoratorsOf,
  definitionNamed,
  encloses,
  keywordValue,
  nameNode,
} from "../reading/nodes.ts";
import { fileOfNode, gather, keyOf, offsetIn, placeOf } from "../reading/program.ts";
import { type Subject, USE } from "./subject.ts";

const TAKES_FIXTURE_NAME = /^(usefixtures|getfixturevalue|lazy_fixture|lfc?|fixture_ref)$/;

/** A spelling, and the fixtures and `parametrize` marks that it declares or asks for. */
interface Request {
  node: Node;
  sources: Node[];
  add(): void;
}

/** pytest fills a test's parameters by name, from fixtures and from `parametrize`. */
export async function linkPytest(subject: Subject): Promise<void> {
  if (!isSuppliedByPytest(subject)) return;
  const { declarations, name, sites } = subject;
  const known = await gather(declarations, (one) => requestAt(subject, one, () => {}));
  const open = await gather(sites, ({ place, node }) => {
    if (!node) return [];
    const add = () => (node.type === "identifier" ? declare(subject, node) : subject.rule(place, USE));
    return requestAt(subject, node, add, offsetIn(node, place));
  });
  const linked = new Set(known.flatMap(({ sources }) => sources.map(keyOf)));
  for (let count = -1; count < linked.size; ) {
    count = linked.size;
    for (const { sources } of open)
      if (sources.some((one) => linked.has(keyOf(one)))) for (const one of sources) linked.add(keyOf(one));
  }
  const isLinked = ({ sources }: Request) => sources.some((one) => linked.has(keyOf(one)));
  for (const request of open.filter(isLinked)) request.add();
  for (const { node } of known) declare(subject, node);

  const [first] = known;
  const isPatched = decoratorsOf(first && requesterOf(first.node)).some((one) => /\b(patch|given)\b/.test(one.text));
  if (first && linked.size === 0 && !isPatched && subject.account.forEdit)
    subject.risk(
      first.node,
      `pytest passes it by name, and no fixture or parametrize in the workspace declares ${name}`,
    );
}

export function isSuppliedByPytest({ origin }: Subject): boolean {
  return requesterOf(origin) !== undefined || fixtureName(definitionNamed(origin))?.equals(origin) === true;
}

/** Whether a string is one in which pytest takes names of fixtures or parameters. */
export function namesFixtures(string: Node): boolean {
  return parametrizeNamedBy(string) !== undefined || TAKES_FIXTURE_NAME.test(calleeName(callTaking(string)));
}

function declare(subject: Subject, name: Node): void {
  const requester = requesterOf(name);
  // A parameter's uses are all in its function, so no server need be asked.
  if (requester) for (const one of variableIn(requester, name.text)) subject.use(one);
  else if (importOf(name)) subject.rule(placeOf(name), USE);
  else subject.declare(name);
}

async function requestAt(subject: Subject, node: Node, add: () => void, offset = node.startIndex): Promise<Request[]> {
  const { program, name } = subject;
  const string = node.type === "identifier" ? undefined : above(node, "string");
  const spelling = string ?? node;
  const declared =
    definitionNamed(node) ?? nameNode(above(node, "decorator")?.parent?.lastNamedChild)?.parent ?? undefined;
  if (declared && fixtureName(declared)?.equals(spelling))
    return [{ node, add, sources: [declared, ...(await fixturesFor(program, declared, name))] }];
  const requester = requesterOf(node);
  if (!requester && !(string && namesFixtures(string) && isListed(string, offset, name))) return [];
  const marks = requester
    ? marksOn(requester).filter((mark) => namesIn(mark).includes(name))
    : [parametrizeNamedBy(spelling) ?? []].flat();
  const fixtures = await fixturesFor(program, node, name);
  // A shared fixture may ask for one that only the tests below it declare, and a base class for its subclasses'.
  const isShared =
    requester && (fixtureName(requester) || classAround(requester)) && marks.length + fixtures.length === 0;
  return [{ node, add, sources: [...marks, ...fixtures, ...(isShared ? await declaredBelow(subject, node) : [])] }];
}

async function declaredBelow({ program, values, name }: Subject, request: Node): Promise<Node[]> {
  const type = above(request, "class_definition");
  const file = fileOfNode(request);
  const isBelow = (root: Node) => fileOfNode(root).startsWith(file.replace(/conftest\.py$/, ""));
  const below = type
    ? (await values.descendants(type)).map((heir) =>
        heir.parent?.type === "decorated_definition" ? heir.parent : heir,
      )
    : (await program.rootsSpelling([name], request)).filter(isBelow);
  return below.flatMap((root) => [
    ...root
      .descendantsOfType("function_definition")
      .filter((one) => fixtureName(one)?.text.replace(/["']/g, "") === name),
    ...root.descendantsOfType("call").filter((one) => namesIn(one).includes(name)),
  ]);
}

function parametrizeNamedBy(string: Node): Node | undefined {
  const call = callTaking(collectionAround(string));
  if (!call || calleeName(call) !== "parametrize") return undefined;
  return [namesArgument(call), keywordValue(call, "indirect")].some((one) => encloses(one, string)) ? call : undefined;
}

function isListed(string: Node, offset: number, name: string): boolean {
  const start = offset - string.startIndex;
  return /["',\s]$/.test(string.text.slice(0, start)) && /^["',\s]/.test(string.text.slice(start + name.length));
}
