import { existsSync } from "node:fs";
import path from "node:path";
import type { Node } from "web-tree-sitter";
import { afterMoves, isInside, type Move, type MoveRequest, type Rewrite, upwards } from "../../core/api/index.ts";
import { isFolder } from "../shared/folders.ts";
import { Imports } from "./imports.ts";
import { dotted, isPackage, Modules, moduleOf, rootAbove } from "./modules.ts";

/** Rewrites the absolute and relative imports that a move affects, the moved files' own too, from syntax and the folders. */
export async function rewriteImports(request: MoveRequest): Promise<Rewrite> {
  const { moves, files, source, parse } = request;
  const moved = files.filter((file) => afterMoves(moves, file) !== file);
  const packageRoots = moved.flatMap((file) => {
    const outermost = [...upwards(path.dirname(file))].slice(0, 2).findLast(isPackage);
    return outermost ? rootAbove(outermost, isPackage) : [];
  });
  const movedRoots = [...(await Promise.all(moved.map((file) => projectRoots(request, file)))).flat(), ...packageRoots];
  const created = newPackageFiles(moves, moved, movedRoots);
  const back = moves.map(({ from, to }) => ({ from: to, to: from }));
  const willBePackage = (folder: string) => {
    const marker = path.join(folder, "__init__.py");
    const origin = afterMoves(back, marker);
    return created.includes(marker) || (existsSync(origin) && afterMoves(moves, origin) === marker);
  };
  const shadowed = await shadowedModules(request, moved);

  const rewrite = { edits: new Map(), broken: [] } satisfies Rewrite as Required<Pick<Rewrite, "edits" | "broken">>;
  for (const file of files) {
    const roots = [...new Set([...(await projectRoots(request, file)), ...movedRoots])];
    const modules = new Modules(file, moves, roots, willBePackage);
    const { changes, broken } = await parse(file, (root) => new Imports(root, modules, shadowed).rewrite());
    const text = source(file);
    const range = (start: number, end: number) => ({ start: text.positionAt(start), end: text.positionAt(end) });
    rewrite.edits.set(
      file,
      changes.map(({ start, end, newText }) => ({ range: range(start, end), newText })),
    );
    rewrite.broken.push(...broken.map((offset) => ({ path: file, ...text.positionAt(offset) })));
  }
  const renamed = moves.filter(({ from, to }) => moduleOf(from) !== moduleOf(to));
  const spellings = renamed.flatMap(({ from }) =>
    movedRoots.filter((root) => isInside(root, from)).flatMap((root) => dotted(root, moduleOf(from)) ?? []),
  );
  return { ...rewrite, created, spellings: spellings.filter((name) => name.includes(".")) };
}

async function projectRoots({ projectOf }: MoveRequest, file: string): Promise<string[]> {
  const { nearest, root } = await projectOf(file);
  const tops = [nearest, root].map((top) => rootAbove(top, isPackage));
  return tops.flatMap((top) => [path.join(top, "src"), top]).filter((folder) => isFolder(folder) && !isPackage(folder));
}

/** A new folder becomes a package if what moves into it came from one. */
function newPackageFiles(moves: Move[], moved: string[], roots: string[]): string[] {
  const fromPackage = ({ from }: Move) => moved.some((file) => isInside(from, file)) && isPackage(path.dirname(from));
  const isNew = (folder: string) =>
    !existsSync(folder) && !roots.includes(path.join(folder)) && !isSourceFolder(folder);
  const isSourceFolder = (folder: string) => path.basename(folder) === "src" && roots.includes(path.dirname(folder));
  const markers = moves
    .filter(fromPackage)
    .flatMap(({ to }) => [...upwards(path.dirname(to))].filter(isNew))
    .map((folder) => path.join(folder, "__init__.py"));
  return [...new Set(markers)].filter((marker) => !moves.some(({ to }) => to === marker));
}

/** Moved modules whose package binds their name to something else, as `from .main import main` does. */
async function shadowedModules({ parse, moves }: MoveRequest, moved: string[]): Promise<Set<string>> {
  const shadowed = new Set<string>();
  const modules = new Set([...moved.map(moduleOf), ...moves.map(({ from }) => moduleOf(from))]);
  for (const folder of new Set([...modules].map((module) => path.dirname(module)).filter(isPackage))) {
    const names = await parse(path.join(folder, "__init__.py"), (root) => boundNames(root, path.basename(folder)));
    for (const name of names) shadowed.add(path.join(folder, name));
  }
  return shadowed;
}

function boundNames(root: Node, packageName: string): string[] {
  const imported = root.descendantsOfType("import_from_statement").flatMap((statement) => {
    const from = statement.childForFieldName("module_name")?.text ?? "";
    if (from === "." || from.split(".").at(-1) === packageName) return [];
    return statement.childrenForFieldName("name").map((name) => (name.childForFieldName("alias") ?? name).text);
  });
  const defined = root.namedChildren.flatMap((child) => {
    const statement = child.childForFieldName("definition") ?? child;
    if (/^(function|class)_definition$/.test(statement.type)) return statement.childForFieldName("name")?.text ?? [];
    return statement.firstNamedChild?.childForFieldName("left")?.text ?? [];
  });
  return [...imported, ...defined];
}
