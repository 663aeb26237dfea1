import { existsSync } from "node:fs";
import path from "node:path";
import type { TextEdit } from "vscode-languageserver-protocol";
import {
  afterMoves,
  type Context,
  isInside,
  type Move,
  type MoveRequest,
  type Place,
  type Rewrite,
  type RouteModule,
  relativeTo,
} from "../../core/api/index.ts";
import { link, screen, sharesName } from "./links.ts";

const INCLUDED =
  /(?<=(?:^[ \t]*#[ \t]*(?:include|include_next|import|embed)|\b__has_include[ \t]*\()[ \t]*(["<]))[^">\r\n]+/gm;

export const EDIT_HOOKS: RouteModule = {
  screen,
  link,
  sharesName,
  move: rewriteIncludes,
  onlyEdits: (command) => command === "clangd.applyFix" || command === "clangd.applyTweak",
};

/** clangd has no edits for a move. An include is found beside its file, in a usual include folder, or where clangd finds it. */
async function rewriteIncludes({ moves, files, source, projectOf }: MoveRequest, ctx: Context): Promise<Rewrite> {
  const edits = new Map<string, TextEdit[]>();
  const broken: Place[] = [];
  for (const file of files) {
    const { root, nearest } = await projectOf(file);
    const searched = [nearest, root].flatMap((top) => ["include", "src", ""].map((name) => path.join(top, name)));
    const text = source(file);
    const own: TextEdit[] = [];
    for (const { 0: name, 1: quote, index } of text.text.matchAll(INCLUDED)) {
      const place = { path: file, ...text.positionAt(index) };
      const base =
        [...(quote === '"' ? [path.dirname(file)] : []), ...searched].find((one) => existsSync(path.join(one, name))) ??
        (await folderByServer(ctx, moves, place, name));
      const newText = base ? includeAfter(moves, file, name, base, quote === '"', searched) : name;
      if (newText === undefined) broken.push(place);
      else if (newText !== name)
        own.push({ range: { start: text.positionAt(index), end: text.positionAt(index + name.length) }, newText });
    }
    edits.set(file, own);
  }
  // A Makefile names a source file by its object file.
  const units = moves.filter(({ from }) => /\.(c|cc|cpp|cxx|cu|m|mm)$/.test(from));
  return { edits, broken, spellings: units.map(({ from }) => `${path.parse(from).name}.o`) };
}

/** The include folder through which a moved file is reached. Asking costs a parse, so only likely includes are asked about. */
async function folderByServer(ctx: Context, moves: Move[], place: Place, name: string): Promise<string | undefined> {
  const parts = name.split("/");
  if (!moves.some(({ from }) => parts.includes(path.basename(from)))) return undefined;
  const [answer] = await ctx.servers.locateAll("textDocument/definition", [ctx.at(place)]);
  const [found] = answer?.state === "answered" ? answer.value : [];
  const ending = path.sep + path.normalize(name);
  return found?.path.endsWith(ending) ? found.path.slice(0, -ending.length) : undefined;
}

/** Nothing if no include of the same form reaches the file any more. */
function includeAfter(
  moves: Move[],
  file: string,
  name: string,
  base: string,
  isQuoted: boolean,
  searched: string[],
): string | undefined {
  const target = afterMoves(moves, path.join(base, name));
  const folder = path.dirname(afterMoves(moves, file));
  const newBase = isQuoted && base === path.dirname(file) ? folder : base;
  if (path.join(newBase, name) === target) return name;
  if (isInside(newBase, target)) return relativeTo(newBase, target);
  // A whole include folder that moves is named by the build's flags, which are accounted for as paths.
  if (!searched.includes(base) && path.join(afterMoves(moves, base), name) === target) return name;
  return isQuoted ? relativeTo(folder, target) : undefined;
}
