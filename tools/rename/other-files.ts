import {
  type CodeSymbol,
  type Context,
  isText,
  type Place,
  placeKey,
  type Reason,
  type Role,
} from "../../core/api/index.ts";
import { isGenerated, isProse } from "../edits/file-kinds.ts";
import { isCodeFile } from "../edits/planned.ts";

/** Expressions in the common template languages. */
const IN_TEMPLATE = /(\{\{|\{%|<%|\$\{|#\{)[^}%]*$/;
const RAZOR_FILE = /\.((cs|vb)html|razor)$/;
/** These describe the project to its tools, which know nothing of its symbols. */
const TOOL_SETTINGS =
  /(^|\/)(\.[^/]+(\/.*)?|package\.json|[tj]sconfig[^/]*\.json|Cargo\.toml|go\.mod|[^/]*\.(cs|fs|vb)proj|[^/]*\.slnx?)$/;

/** Rules on the spellings in files that are no source of the symbol's language: templates, settings, scripts, docs. */
export async function otherFiles(
  ctx: Context,
  symbol: CodeSymbol,
  hits: Place[],
): Promise<{ doubts: (Place & Reason)[]; mentions: Place[] }> {
  const result: Awaited<ReturnType<typeof otherFiles>> = { doubts: [], mentions: [] };
  const written = hits.filter((hit) => !isGenerated(ctx, hit));
  // Another language's own names are its own. Only its strings can name this symbol.
  const foreignCode = await ctx.syntax.withRoles(
    written.filter(({ path }) => isCodeFile(ctx, path) && ctx.files.route(path)?.grammar),
  );
  const roles = new Map(foreignCode.map((hit) => [placeKey(hit), hit.role]));
  for (const hit of written) {
    const role = roles.get(placeKey(hit));
    const cause = isProse(hit.path) || role === "comment" ? undefined : whyInDoubt(ctx, symbol, hit, role);
    if (cause) result.doubts.push({ ...hit, cause });
    else if (!role || isText({ role })) result.mentions.push(hit);
  }
  return result;
}

function whyInDoubt(
  ctx: Context,
  { name, kind, scope, at }: CodeSymbol,
  hit: Place,
  role: Role | undefined,
): string | undefined {
  const text = ctx.source(hit.path).line(hit.line);
  const [before, after] = [text.slice(0, hit.character), text.slice(hit.character + name.length)];
  if ((role && role !== "string") || /^\s*(#|\/\/|;|<!--)/.test(before)) return undefined;
  const isSettings = TOOL_SETTINGS.test(ctx.display(hit.path));
  const isInTemplate = IN_TEMPLATE.test(before) || (RAZOR_FILE.test(hit.path) && before.includes("@"));
  if (!role && !isSettings && isInTemplate) return "a template may use it";
  const [, qualifier = ""] = /([\p{L}\p{N}_-]+)(?:\.|::?|#)$/u.exec(before) ?? [];
  if ([...scope.slice(-1), ...ctx.impact.moduleNames(at.path)].includes(qualifier))
    return "another kind of file names it by its path";
  if (role || isSettings) return undefined;

  const isData = ctx.files.route(hit.path)?.kind === "data" && !/\.html?$/.test(hit.path);
  if (!isData && !isCodeFile(ctx, hit.path) && /^\(/.test(after)) return "a file that no server reads may call it";
  const isKey = /(^|[{,])\s*(- )?["']?$/.test(before) && /^["']?\s*[:=]/.test(after);
  const isMember = scope.length > 0 && !["variable", "constant", "function"].includes(kind);
  return isKey && isMember && isData && !/\.(s?css|less|sass)$/.test(hit.path)
    ? "a key in data that may be read into it"
    : undefined;
}
