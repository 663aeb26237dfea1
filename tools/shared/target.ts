import path from "node:path";
import { type Context, isKind, type TargetArguments } from "../../core/api/index.ts";

/** The arguments of every tool that acts on a symbol. They are repeated in the tool list, so their words are few. */
export const TARGET = {
  target: { type: "string", description: "Name (Cart.total), handle ([3]) or file:L12" },
  file_path: { type: "string" },
  symbol: { type: "string" },
  line: { type: "integer", minimum: 1 },
} as const;

/** The file that the arguments name, if they name no symbol or line. `Query.sql` is a member unless there is such a file. */
export async function fileTarget(ctx: Context, args: TargetArguments): Promise<string | undefined> {
  const [target, file] = [args.target?.trim(), args.file_path?.trim()];
  const text = target || file;
  if (!text || (target && file) || args.symbol?.trim() || args.line !== undefined) return undefined;
  if (target && /:[LC]?\d+$/i.test(target)) return undefined;
  const isPath = !target || /[\\/]\.*[\p{L}\p{N}_[]/u.test(text);
  if (!isPath && !(text.includes(".") && ctx.files.route(path.resolve(ctx.root, text)))) return undefined;
  const found = await ctx.files.resolve(text).catch((error: unknown) => {
    if (isPath || !isKind(error, "failed")) throw error;
  });
  if (found && ctx.files.isFolder(found)) throw ctx.error(`${text} is a folder. Name a file or a symbol.`, "usage");
  return found || undefined;
}
