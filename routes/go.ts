import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import type { TextEdit } from "vscode-languageserver-protocol";
import { afterMoves, defineRoute, isInside, type MoveRequest, type Rewrite, relativeTo } from "../core/api/index.ts";
import { configure } from "./go/environment.ts";

export default defineRoute({
  configure,
  move: rewriteImportPaths,
  // Its other commands run the go tool, which downloads modules and writes files.
  onlyEdits: (command) =>
    /^gopls\.(apply_fix|add_import|change_signature|extract_to_new_file|modify_tags)$/.test(command),
});

/** gopls has no edits for a move. A package is a folder, so only a folder's move changes an import path. */
async function rewriteImportPaths({ moves, files, projectOf, source, parse }: MoveRequest): Promise<Rewrite> {
  const modules = new Map<string, string>();
  for (const file of files) {
    const manifest = path.join((await projectOf(file)).nearest, "go.mod");
    if (modules.has(path.dirname(manifest)) || !existsSync(manifest)) continue;
    modules.set(path.dirname(manifest), /^\s*module\s+"?([^\s"]+)/m.exec(readFileSync(manifest, "utf8"))?.[1] ?? "");
  }
  const pathAfter = (imported: string) => {
    const owners = [...modules].filter(([, name]) => `${imported}/`.startsWith(`${name}/`));
    const [top, name] = owners.sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
    if (!top || !name) return imported;
    const [newTop, folder] = [afterMoves(moves, top), afterMoves(moves, path.join(top, imported.slice(name.length)))];
    return isInside(newTop, folder) ? path.posix.join(name, relativeTo(newTop, folder)) : imported;
  };
  const edits = new Map<string, TextEdit[]>();
  for (const file of files) {
    const text = source(file);
    const own = await parse(file, (root) =>
      root.descendantsOfType("import_spec").flatMap((spec) => {
        const literal = spec.childForFieldName("path");
        const imported = literal?.text.slice(1, -1) ?? "";
        if (!literal || pathAfter(imported) === imported) return [];
        const range = { start: text.positionAt(literal.startIndex + 1), end: text.positionAt(literal.endIndex - 1) };
        return { range, newText: pathAfter(imported) };
      }),
    );
    edits.set(file, own);
  }
  return { edits };
}
