import path from "node:path";
import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser/lib/esm/main.js";
import { isInside, relativeTo, type Span } from "../../../core/api/index.ts";
import { starOf } from "./aliases.ts";
import { stemOf } from "./resolution.ts";
import type { MoveScene, PathFinding } from "./scene.ts";
import { NOT_BUILT, pathFrom } from "./specifiers.ts";

export const SETTINGS_FILE = /^(package|[tj]sconfig(\..+)?)\.json$/;
const ENTRY_POINTS = [
  "main",
  "module",
  "browser",
  "types",
  "typings",
  "bin",
  "svelte",
  "style",
  "source",
  "exports",
  "imports",
  "typesVersions",
];
const OUTPUT_FOLDER = /^(\.\/)?(dist|build|out|lib|esm?|cjs|types)\/((esm?|cjs|types)\/)?/;

/** A package's entry points, and the targets of the compiler's `paths`. */
export function settingsPaths(scene: MoveScene, file: string, text: string): PathFinding[] {
  const tree = parseTree(text);
  if (!tree) return [];
  const folder = path.dirname(file);
  const stringsAt = (...keys: string[]) => stringsIn(findNodeAtLocation(tree, keys));
  if (path.basename(file) === "package.json")
    return [
      ...ENTRY_POINTS.flatMap((key) => stringsAt(key)).flatMap((node) => followTarget(scene, file, node, folder, true)),
      // These keys are the names that importers use, whichever files they stand for.
      ...["exports", "imports", "typesVersions"]
        .flatMap((key) => keysIn(findNodeAtLocation(tree, [key])))
        .map(contentOf),
    ];
  const { baseUrl = folder } = scene.layout.settingsIn(folder).find((one) => one.file === file) ?? {};
  return stringsAt("compilerOptions", "paths").flatMap((node) => followTarget(scene, file, node, baseUrl, false));
}

function stringsIn(node: Node | undefined): Node[] {
  if (node?.type === "string") return [node];
  return (node?.children ?? []).slice(node?.type === "property" ? 1 : 0).flatMap(stringsIn);
}

function keysIn(node: Node | undefined): Node[] {
  const children = node?.children ?? [];
  return [...children.slice(0, node?.type === "property" ? 1 : 0), ...children.flatMap(keysIn)];
}

function contentOf({ offset, length }: Node): Span {
  return { start: offset + 1, end: offset + length - 1 };
}

function followTarget(scene: MoveScene, file: string, node: Node, base: string, isPackage: boolean): PathFinding[] {
  const { layout } = scene;
  const written = String(node.value);
  const span = contentOf(node);
  const named = path.resolve(base, written);
  const found = written.includes("*") ? { named: layout.moved(named) } : layout.relocate(named, "module");
  const newBase = base === path.dirname(file) ? path.dirname(layout.moved(file)) : layout.moved(base);
  const fresh = found?.named && pathFrom(newBase, found.named, written);
  if (found && !fresh) return [{ ...span, cause: NOT_BUILT }];
  if (fresh && fresh !== written) {
    const isLost = isPackage && fresh.startsWith("../");
    return [
      {
        ...span,
        text: JSON.stringify(fresh).slice(1, -1),
        cause: isLost ? "its target leaves the package" : undefined,
      },
    ];
  }
  if (isPackage && mayBeBundled(scene, base, written))
    return [
      {
        ...span,
        cause: "it may name the build output of a moved file, and HSP cannot tell what the build will call that",
      },
    ];
  // Here a `*` spans folders. Importers in the project are judged one by one, but a package has others too.
  const isMatch = (pattern: string, one: string) => starOf(pattern, one) !== undefined;
  const leaves = (one: string) => isMatch(named, one) && !isMatch(layout.moved(named), layout.moved(one));
  if (isPackage && written.includes("*") && scene.carried.some(leaves))
    return [{ ...span, cause: "a pattern that a moved file leaves" }];
  return found ? [span] : [];
}

/** A bundler names its output after its entry files, by rules that only its configuration knows. */
function mayBeBundled({ layout, carried }: MoveScene, folder: string, written: string): boolean {
  if (!OUTPUT_FOLDER.test(written) || layout.isCompiled(path.resolve(folder, written))) return false;
  const name = stemOf(written.replace(OUTPUT_FOLDER, ""));
  const nameIn = (base: string, file: string) => stemOf(relativeTo(base, file)).replace(/^src\/(lib\/)?/, "");
  return carried.some(
    (file) =>
      isInside(folder, file) &&
      nameIn(folder, file) === name &&
      nameIn(layout.moved(folder), layout.moved(file)) !== name,
  );
}
