import { existsSync } from "node:fs";
import path from "node:path";
import type { TextEdit } from "vscode-languageserver-protocol";
import {
  afterMoves,
  isInside,
  type Move,
  type MoveRequest,
  type Rewrite,
  type RouteModule,
  relativeTo,
} from "../../core/api/index.ts";

export const EDIT_HOOKS: RouteModule = {
  move: rewriteIncludes,
  onlyEdits: (command) => command === "clangd.applyFix" || command === "clangd.applyTweak",
};

/** clangd has no edits for a move. An include is found beside its file, or else in one of the usual include folders. */
async function rewriteIncludes({ moves, files, source, projectOf }: MoveRequest): Promise<Rewrite> {
  const edits = new Map<string, TextEdit[]>();
  for (const file of files) {
    const { root, nearest } = await projectOf(file);
    const searched = [nearest, root].flatMap((top) => ["include", "src", ""].map((name) => path.join(top, name)));
    const text = source(file);
    const own = [...text.text.matchAll(/(?<=^[ \t]*#[ \t]*include[ \t]*(["<]))[^">\r\n]+/gm)].flatMap((match) => {
      const newText = includeAfter(moves, file, match[0], match[1] === '"', searched);
      const range = { start: text.positionAt(match.index), end: text.positionAt(match.index + match[0].length) };
      return newText === match[0] ? [] : { range, newText };
    });
    edits.set(file, own);
  }
  return { edits };
}

function includeAfter(moves: Move[], file: string, name: string, isQuoted: boolean, searched: string[]): string {
  const beside = isQuoted ? [path.dirname(file)] : [];
  const base = [...beside, ...searched].find((folder) => existsSync(path.join(folder, name)));
  if (!base) return name;
  const target = afterMoves(moves, path.join(base, name));
  const folder = path.dirname(afterMoves(moves, file));
  const newBase = beside.includes(base) ? folder : base;
  if (path.join(newBase, name) === target) return name;
  if (isInside(newBase, target)) return relativeTo(newBase, target);
  return isQuoted ? relativeTo(folder, target) : name;
}
