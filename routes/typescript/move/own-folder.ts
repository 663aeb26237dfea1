import path from "node:path";
import type { Node } from "web-tree-sitter";
import { argumentsOf, callAround, calleeOf, fixedText } from "./literals.ts";
import { changeAmong } from "./patterns.ts";
import type { MoveScene, PathFinding, PathText } from "./scene.ts";
import { follow } from "./specifiers.ts";

const OWN_FOLDER =
  /^(__dirname|import\.meta\.dirname|(\w+\.)?dirname\((__filename|import\.meta\.filename|(\w+\.)?fileURLToPath\(import\.meta\.url\)|newURL\(import\.meta\.url\)\.pathname),?\))$/;
const JOINS = /(^|\.)(join|resolve)$/;
const LISTS = /(^|\.)(readdir|opendir)(Sync)?$/;

/** The paths that a script counts from its own folder, as in `path.join(__dirname, "data")`. */
export function ownFolderPaths(scene: MoveScene, file: string, root: Node): PathFinding[] {
  if (!root.text.includes("dirname")) return [];
  const isFolder = ({ text }: Node) => text.length < 100 && OWN_FOLDER.test(text.replace(/\s/g, ""));
  const nodes = root.descendantsOfType([
    "identifier",
    "shorthand_property_identifier",
    "member_expression",
    "call_expression",
  ]);
  const holderOf = ({ parent }: Node) => (parent?.type === "variable_declarator" ? parent : undefined);
  const names = nodes.filter(isFolder).flatMap((one) => holderOf(one)?.childForFieldName("name")?.text ?? []);
  const isKept = (node: Node) => holderOf(node) && holderOf(node)?.parent?.parent?.type !== "export_statement";
  return nodes
    .filter((one) => (isFolder(one) || (one.childCount === 0 && names.includes(one.text))) && !isKept(one))
    .flatMap((folder) => joined(scene, file, folder) ?? appended(scene, file, folder) ?? alone(scene, file, folder));
}

function joined(scene: MoveScene, file: string, folder: Node): PathFinding[] | undefined {
  const call = callAround(folder);
  const [first, ...rest] = call && JOINS.test(calleeOf(call)) ? argumentsOf(call) : [];
  if (!call || !first?.equals(folder)) return undefined;
  const open = rest.findIndex((one) => !fixedText(one));
  const parts = (open < 0 ? rest : rest.slice(0, open)).flatMap((one) => fixedText(one) ?? []);
  const [head, last] = [parts[0], parts.at(-1)];
  if (!head || !last) return undefined;
  const written = parts.map(({ text }) => text).join("/");
  const quote = rest[0]?.text[0];
  const isOpen = open >= 0 || LISTS.test(calleeOf(callAround(call)));
  return followFromFolder(scene, file, { start: head.start, text: written }, isOpen).map((one) => ({
    ...one,
    end: one.end > one.start ? last.start + last.text.length : one.end,
    text: parts.length > 1 ? one.text?.replace(/\/(?!$)/g, `${quote}, ${quote}`) : one.text,
  }));
}

/** As in `__dirname + "/data"`, or the same in a template. */
function appended(scene: MoveScene, file: string, folder: Node): PathFinding[] | undefined {
  const { parent } = folder;
  const inTemplate = parent?.type === "template_substitution";
  const next = inTemplate ? parent.nextSibling : undefined;
  const isSum = parent?.childForFieldName("operator")?.text === "+";
  const rest = next
    ? { start: next.startIndex, text: next.text }
    : isSum
      ? fixedText(parent?.childForFieldName("right"))
      : undefined;
  if (!rest?.text.startsWith("/")) return undefined;
  const isOpen = inTemplate ? next?.nextSibling?.text !== "`" : parent?.parent?.type === "binary_expression";
  const text = isOpen ? rest.text.slice(0, rest.text.lastIndexOf("/") + 1) : rest.text;
  return followFromFolder(scene, file, { start: rest.start, text }, isOpen);
}

function alone(scene: MoveScene, file: string, folder: Node): PathFinding[] {
  const { layout } = scene;
  const call = callAround(folder);
  const isOpen = call !== undefined && [JOINS, LISTS].some((one) => one.test(calleeOf(call)));
  const cause =
    path.dirname(layout.moved(file)) !== layout.moved(path.dirname(file))
      ? "it means the file's own folder, which changes"
      : isOpen && changeIn(scene, file, ".");
  return cause ? [{ start: folder.startIndex, end: folder.endIndex, cause }] : [];
}

/** A leading slash here only joins the path to the folder. */
function followFromFolder(scene: MoveScene, file: string, { start, text }: PathText, isOpen: boolean): PathFinding[] {
  const bare = text.replace(/^\.?\//, "");
  const lead = text.slice(0, text.length - bare.length);
  const restyled = (fresh: string) => (lead === "./" ? fresh : lead + fresh.replace(/^\.\/(?=.)/, ""));
  const findings = follow(scene, file, { start, text: `./${bare}` }, "disk").map((one) => ({
    ...one,
    end: start + text.length,
    text: one.text && restyled(one.text),
  }));
  const cause = isOpen && changeIn(scene, file, bare);
  return cause ? [...findings, { start, end: start, cause }] : findings;
}

function changeIn(scene: MoveScene, file: string, written: string): string | undefined {
  const matches = (relative: string) => !relative.replace(/\/index\.\w+$/, "").includes("/");
  return changeAmong(scene, file, path.resolve(path.dirname(file), written), { matches, loadsAll: true });
}
