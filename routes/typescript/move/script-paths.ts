import type { Node } from "web-tree-sitter";
import { argumentsOf, callAround, calleeOf, fixedText, openText } from "./literals.ts";
import { ownFolderPaths } from "./own-folder.ts";
import { followGlob, followOpenPath, followPattern } from "./patterns.ts";
import type { Lookup } from "./resolution.ts";
import type { MoveScene, PathFinding } from "./scene.ts";
import { follow } from "./specifiers.ts";

/** Calls whose first argument is a specifier. */
const LOADER =
  /^(import|(module\.)?require(\.resolve)?|import\.meta\.resolve|(jest|vi|vitest)\.(\w*[mM]ock\w*|\w+Actual)|mock\.module|proxyquire|rewire|esmock)$/;
const GLOB = /^(import\.meta\.glob(Eager)?|Astro\.glob)$/;
const IN_JSDOC = /(?<=\bimport\(\s*["']|@import\s[^"'@]*["'])[^"'\s][^"'\n]*(?=["'])/g;
const REFERENCE = /(?<=^\/\/\/\s*<reference\s+(?:path=["']|types=["'](?=\.)))[^"']+/g;

/** The paths in a script, and what the moves do to each. */
export function scriptPaths(scene: MoveScene, file: string, root: Node): PathFinding[] {
  const requires = root
    .descendantsOfType("variable_declarator")
    .filter((one) => /\bcreateRequire$/.test(calleeOf(one.childForFieldName("value"))))
    .map((one) => one.childForFieldName("name")?.text);
  const pathAt = (node: Node | undefined, lookup: Lookup): PathFinding[] => {
    if (node?.type === "ternary_expression") return node.namedChildren.slice(1).flatMap((one) => pathAt(one, lookup));
    const fixed = fixedText(node);
    if (fixed) return follow(scene, file, fixed, lookup);
    const open = node && openText(node);
    return open ? followOpenPath(scene, file, open.head, open.tail) : [];
  };
  const statements = root
    .descendantsOfType("string")
    .filter((one) => one.parent?.childForFieldName("source")?.equals(one) || one.parent?.type === "module");
  const calls = root.descendantsOfType(["call_expression", "new_expression"]).flatMap((call) => {
    const callee = calleeOf(call);
    const [first, second] = argumentsOf(call);
    if (LOADER.test(callee) || requires.includes(callee.replace(/\.resolve$/, ""))) return pathAt(first, "module");
    if (/\bURL$/.test(callee) && second?.text === "import.meta.url") return pathAt(first, "disk");
    const texts = (first?.type === "array" ? first.namedChildren : [first]).flatMap((one) => fixedText(one) ?? []);
    if (GLOB.test(callee))
      return texts.flatMap((one) => followGlob(scene, file, one, callee === "Astro.glob" || hidesKeys(call, root)));
    const matches = (relative: string) => second?.text !== "false" || !relative.includes("/");
    return callee === "require.context"
      ? texts.flatMap((one) => followPattern(scene, file, one, { matches, loadsAll: true }))
      : [];
  });
  const comments = root.descendantsOfType("comment").flatMap(({ text, startIndex }) => {
    const isDoc = text.startsWith("/**");
    return [...text.matchAll(isDoc ? IN_JSDOC : REFERENCE)].flatMap(({ 0: written, index }) =>
      follow(scene, file, { start: startIndex + index, text: written }, isDoc ? "module" : "disk").filter(
        ({ cause }) => !cause,
      ),
    );
  });
  return [
    ...statements.flatMap((one) => pathAt(one, "module")),
    ...calls,
    ...comments,
    ...ownFolderPaths(scene, file, root),
  ];
}

/** Whether a glob's result only ever goes to `Object.values`. */
function hidesKeys(call: Node, root: Node): boolean {
  const isHidden = (node: Node) => calleeOf(callAround(node)) === "Object.values";
  const name = call.parent?.type === "variable_declarator" ? call.parent.childForFieldName("name") : undefined;
  if (!name || call.parent?.parent?.parent?.type === "export_statement")
    return isHidden(call) || call.parent?.type === "expression_statement";
  const uses = root
    .descendantsOfType(["identifier", "shorthand_property_identifier"])
    .filter((one) => one.text === name.text && !one.equals(name));
  return uses.length > 0 && uses.every(isHidden);
}
