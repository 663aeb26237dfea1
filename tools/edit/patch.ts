import { existsSync } from "node:fs";
import path from "node:path";
import { type Context, type Proposal, Source, someOf } from "../../core/api/index.ts";
import { hunkEdits, linesOf } from "./hunks.ts";
import { type FileDiff, parseDiff, sideOf } from "./parse-diff.ts";
import { textAfter } from "./spans.ts";

const NO_FILE = "/dev/null";
const PLAIN_MODE = "100644";

/** The edit that a unified diff describes. `defaultPath` is the file of hunks that have no file header. */
export async function patchProposal(ctx: Context, patch: string, defaultPath: string | undefined): Promise<Proposal> {
  const diffs = parseDiff(patch);
  if (diffs.length === 0)
    throw ctx.error(
      "The patch holds no change. Send the text of a unified diff: `--- a/path`, `+++ b/path`, then hunks that start with `@@`.",
      "usage",
    );
  const parts: Required<Pick<Proposal, "edits" | "creates" | "moves" | "deletes">> = {
    edits: {},
    creates: {},
    moves: [],
    deletes: [],
  };
  const touched = new Set<string>();
  for (const diff of diffs) {
    const { from, to } = await pathsOf(ctx, diff, defaultPath);
    const shown = ctx.display(from ?? to ?? "");
    touched.add(shown);
    assertTextOnly(ctx, diff, shown);
    // This holds the file to the workspace's bounds before a message can quote it.
    if (from) await ctx.edits.plan({ edits: { [from]: [] } });
    const source = from ? ctx.source(ctx.files.realPath(from)) : new Source(to ?? "", "");
    if (from && !to) {
      const removed = diff.hunks.flatMap(({ lines }) => sideOf(lines, "-"));
      hunkEdits(source, diff.hunks, shown);
      if (diff.hunks.length > 0 && removed.length < linesOf(source).length)
        throw ctx.error(
          `The patch deletes ${shown}, and shows only ${removed.length} of its ${linesOf(source).length} lines. Show all of them, or none. Nothing was staged.`,
        );
      parts.deletes.push(from);
    } else if (to && (!from || diff.isCopy)) {
      if (to in parts.creates) throw ctx.error(`The patch creates ${ctx.display(to)} twice. Keep one.`, "usage");
      parts.creates[to] = textAfter(source, hunkEdits(source, diff.hunks, shown));
    } else if (from && to) {
      parts.edits[from] = [...(parts.edits[from] ?? []), ...hunkEdits(source, diff.hunks, shown)];
      if (from !== to) parts.moves.push({ from, to });
    }
  }
  return { title: `patch ${someOf([...touched], 3)}`, ...parts };
}

function assertTextOnly(ctx: Context, { isBinary, oldMode, newMode }: FileDiff, shown: string): void {
  const refuse = (what: string) =>
    ctx.error(`The patch ${what} ${shown}, which lsp_edit cannot do. Leave that part out, or use git apply.`, "usage");
  if (isBinary) throw refuse("changes the binary file");
  if ([oldMode, newMode].some((mode) => mode && !mode.startsWith("100"))) throw refuse("changes the link or submodule");
  if (oldMode && newMode) throw refuse("changes the mode of");
  if (newMode && newMode !== PLAIN_MODE) ctx.note(`${shown} will not be executable; run chmod +x on it afterwards.`);
}

/** The file before and after. Nothing on the side where it does not exist. */
async function pathsOf(
  ctx: Context,
  diff: FileDiff,
  defaultPath: string | undefined,
): Promise<{ from?: string; to?: string }> {
  if (diff.oldFileName === undefined) {
    if (!defaultPath)
      throw ctx.error("The patch names no file. Put `--- a/path` and `+++ b/path` before its first hunk.", "usage");
    const file = await ctx.files.resolve(defaultPath);
    return { from: file, to: file };
  }
  const [old, fresh] = withoutPrefixes(ctx, diff.oldFileName, diff.newFileName ?? "");
  // Git counts paths from the top of the checkout, even when it runs in a folder below.
  const top = ctx.files.checkout(ctx.root);
  const known = old === NO_FILE || diff.isCreate ? path.dirname(fresh) : old;
  const base = [ctx.root, top].find((folder) => existsSync(path.resolve(folder, known))) ?? ctx.root;
  const [from, to] = [path.resolve(base, old), path.resolve(base, fresh)];
  const onlyAdds = diff.hunks.length > 0 && diff.hunks.every(({ lines }) => sideOf(lines, "-").length === 0);
  if (old === NO_FILE || diff.isCreate || (onlyAdds && !existsSync(from) && !existsSync(to))) return { to };
  // A plain diff compares two files, such as a backup and the file itself. It renames nothing.
  const isPlain = !diff.isGit && !diff.oldFileName.startsWith("a/");
  if (isPlain && fresh !== NO_FILE && existsSync(to)) return { from: to, to };
  const found = existsSync(from) ? from : await ctx.files.resolve(old);
  if (fresh === NO_FILE || diff.isDelete) return { from: found };
  return { from: found, to: old === fresh || isPlain ? found : to };
}

/** Takes off git's `a/` and `b/`, or the two folders that `diff -r` compared. */
function withoutPrefixes(ctx: Context, old: string, fresh: string): [string, string] {
  const rest = (name: string) => (path.isAbsolute(name) ? name : name.replace(/^[^/]+\//, ""));
  const exists = (name: string) => existsSync(path.resolve(ctx.root, name));
  const isPrefixed =
    old === fresh
      ? /^[ab]\//.test(old) && !exists(old)
      : (/^a\/|^\/dev\/null$/.test(old) && /^b\/|^\/dev\/null$/.test(fresh)) ||
        (rest(old) === rest(fresh) && !exists(old) && !exists(fresh));
  return isPrefixed ? [rest(old), rest(fresh)] : [old, fresh];
}
