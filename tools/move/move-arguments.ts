import { existsSync, lstatSync } from "node:fs";
import path from "node:path";
import type { Context, Move } from "../../core/api/index.ts";
/** A destination that is a folder, or ends in a slash, means the same name inside it. */
export async function resolveMove(ctx: Context, fromText: string, toText: string): Promise<Move> {
  if (/[\0\r\n\p{Surrogate}]/u.test(fromText + toText))
    throw ctx.error("A path holds a line break, a NUL or half a character. Give plain paths.", "usage");
  const named = path.resolve(ctx.root, fromText);
  if (existsSync(named) && lstatSync(named).isSymbolicLink())
    throw ctx.error(
      `${fromText} is a link to ${ctx.display(ctx.files.realPath(named))}. Move that, or move the link with git mv.`,
      "usage",
    );
  const from = await ctx.files.resolve(fromText);
  const to = path.resolve(ctx.root, toText);
  const isInto =
    (ctx.files.isFolder(to) && ctx.files.realPath(to) !== from) || (/[\\/]$/.test(toText) && !ctx.files.isFolder(from));
  const [folder, name] = isInto ? [to, path.basename(from)] : [path.dirname(to), path.basename(to)];
  return { from, to: path.join(ctx.files.realPath(folder), name) };
}

export function pairsOf(ctx: Context, from = "", to = "", batch = ""): [string, string][] {
  if (batch ? from || to : !from || !to)
    throw ctx.error("Give from_path and to_path, or else moves, as in a.py=>lib/a.py,b.py=>lib/b.py.", "usage");
  if (!batch) return [[from, to]];
  const pairs = batch.split(/[,\n]/).filter((pair) => pair.trim());
  return (pairs.length > 0 ? pairs : [batch]).map((pair) => {
    const [source, destination, extra] = pair.split("=>").map((side) => side.trim());
    if (source && destination && extra === undefined) return [source, destination];
    throw ctx.error(
      `"${pair.trim()}" in moves is not of the form from=>to. For a path with a comma, use from_path and to_path.`,
      "usage",
    );
  });
}
