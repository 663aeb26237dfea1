import path from "node:path";
import picomatch from "picomatch";
import {
  afterMoves,
  type Context,
  type Doubt,
  type FileEdit,
  isInside,
  type Move,
  type Place,
  placeKey,
  type Rewrite,
  type Role,
  relativeTo,
  remember,
  uniqueBy,
  upwards,
} from "../../core/api/index.ts";
import { isGenerated, isHistory, isProse } from "../edits/file-kinds.ts";
import { isCodeFile, isEdited, replacing } from "../edits/planned.ts";
import { isRelative, pathsOnLine, rewritten, targetOf, type WrittenPath } from "./written-paths.ts";

/** A comment that a compiler reads, such as `//go:embed` or `/// <reference>`. */
const DIRECTIVE = /^\s*(\/\/\w+:|\/\/\/\s*<reference|#\s*shellcheck\s)/;
/** A plain word in a program is taken for a folder only on such a line. */
const BUILDS_PATH = /join|resolve|path|dir|folder|file|root|glob|static|["'`]\s*[+/]|[+/]\s*["'`]/i;
/** A file that leaves the pattern of one of these is no longer tidied, and works as before. */
const STYLE_TOOL = /lint|prettier|format|\bfmt\b|editorconfig|spell/i;
const LINK = /(\]\(<?|^\s*\[[^\]]+\]:\s*|\b(src|href)=["']|\b(include|image|figure|download)::\s*)$/;

/** A written path that a move affects. A `use` is rewritten; the others are listed. */
export type PathUse = Doubt & { is: "use" | "doubt" | "mention" };

type Followed = NonNullable<Rewrite["followed"]>;

interface MoveFacts {
  moves: Move[];
  checkout: string;
  /** The files that move. */
  carried: string[];
  /** How the routes say that strings spell what is moved, as in `shop.cart`. */
  names: NonNullable<Rewrite["spellings"]>;
  /** What the routes have found to be right as it is, and what they have rewritten. */
  followed: Followed;
  changes: FileEdit[];
}

/** Every path to, from and within the moved files, in any kind of file, that leads somewhere now and would not afterwards. */
export async function accountForPaths(ctx: Context, facts: MoveFacts): Promise<PathUse[]> {
  const uses: PathUse[] = [];
  for (const [file, lines] of await linesToRead(ctx, facts)) {
    if (ctx.search.isBuildOutput(file)) continue;
    const written = [...lines]
      .filter((line) => !isGenerated(ctx, { path: file, line, character: 0 }))
      .flatMap((line) => pathsOnLine(ctx.source(file), line));
    const affected = written.flatMap((one) => {
      const effect =
        isEdited(ctx, facts.changes, one, one.fixed.length) || isFollowed(facts.followed, one)
          ? undefined
          : effectOn(ctx, facts, one);
      return effect ? { ...one, ...effect } : [];
    });
    const taken: WrittenPath[] = [];
    for (const one of await ctx.syntax.withRoles(affected)) {
      if (
        taken.some(
          (other) =>
            other.line === one.line &&
            other.character <= one.character &&
            one.character <= other.character + other.fixed.length,
        )
      )
        continue;
      taken.push(one);
      const is = rulingOn(ctx, one);
      const edit = one.text === undefined ? undefined : replacing(one, one.fixed.length, one.text);
      if (is)
        uses.push({
          path: file,
          line: one.line,
          character: one.character,
          is,
          edit,
          cause: is === "mention" ? mentionCause(ctx, file) : one.cause,
        });
    }
  }
  return uniqueBy([...uses, ...(await namesLeft(ctx, facts))], placeKey);
}

/** What goes on spelling a moved module's name, as the routes say that it is written. */
async function namesLeft(ctx: Context, { names, checkout, changes }: MoveFacts): Promise<PathUse[]> {
  const uses: PathUse[] = [];
  for (const name of names) {
    const { from, to } = typeof name === "string" ? { from: name, to: undefined } : name;
    const hits = await ctx.search.everywhere([from], checkout);
    const left = hits.filter((hit) => !isGenerated(ctx, hit) && !isEdited(ctx, changes, hit, from.length));
    for (const { role, ...hit } of await ctx.syntax.withRoles(left)) {
      const before = ctx.source(hit.path).line(hit.line).slice(0, hit.character);
      const isData = !isProse(hit.path) && !isCodeFile(ctx, hit.path) && !/^\s*(#|;|\/\/)/.test(before);
      const isLoaded = isData || (role === "string" && /["']$/.test(before));
      const cause = isLoaded
        ? "it names the module, and the program may load it by that name"
        : mentionCause(ctx, hit.path);
      uses.push({
        ...hit,
        is: isLoaded ? "doubt" : "mention",
        cause,
        edit: to === undefined ? undefined : replacing(hit, from.length, to),
      });
    }
  }
  return uses;
}

export function isFollowed(followed: Followed, { path: file, line, character }: Place): boolean {
  return followed.some(
    (one) =>
      one.path === file && one.line === line && one.character <= character && character <= one.character + one.length,
  );
}

/** All of the moved files, the lines that spell a moved name or its folder's, and the globs in the folders above. */
async function linesToRead(ctx: Context, { moves, checkout, carried }: MoveFacts): Promise<Map<string, Set<number>>> {
  const lines = new Map<string, Set<number>>();
  const add = (file: string, line: number) => remember(lines, file, () => new Set()).add(line);
  const addAll = (file: string, wanted: RegExp) => {
    const source = ctx.files.readable(file);
    for (let line = 0; source && line < source.lineCount; line++) if (wanted.test(source.line(line))) add(file, line);
  };
  const above = new Set(moves.flatMap(({ from }) => [...upwards(path.dirname(from), checkout)]));
  const words = moves.flatMap(({ from }) => [
    path.basename(from),
    path.parse(from).name,
    ...(path.dirname(from) === checkout ? [] : [path.basename(path.dirname(from))]),
  ]);
  for (const file of carried) addAll(file, /[/.]/);
  for (const hit of await ctx.search.everywhere([...new Set(words)], checkout)) add(hit.path, hit.line);
  for (const file of await ctx.files.list(checkout))
    if (above.has(path.dirname(file))) addAll(file, /\*[./*]|\/\*|\/\$?\{/);
  return lines;
}

interface Effect {
  cause: string;
  /** The path that would lead where the old one does, if there is one. */
  text?: string;
  /** Whether it is surely a path, and counted from where HSP counted it. */
  sure?: boolean;
}

/** Nothing if the move leaves the path as good as it was. */
function effectOn(ctx: Context, { moves, checkout, carried }: MoveFacts, one: WrittenPath): Effect | undefined {
  const { fixed, glob, afterBase, whole } = one;
  const isExplicit = isRelative(fixed) && !afterBase;
  const hasSlash = afterBase || `${fixed}/${glob}`.replace(/^\/|\/$/g, "").includes("/");
  const looksLikePath = hasSlash || /\.\p{L}\w*$/u.test(fixed + glob);
  if ((!looksLikePath && !whole) || (!glob && /^[./]*$/.test(fixed))) return undefined;
  const home = path.dirname(one.path);
  const bases = fixed.startsWith("../") ? [home] : [...upwards(home, checkout)];
  // What lies around the checkout differs between machines, so a text that leads there may do so by chance.
  const isOutside = !isInside(checkout, path.resolve(home, fixed));
  const byStem = hasSlash && !glob && !isOutside;
  const [base, target] =
    bases.map((folder) => [folder, targetOf(folder, fixed, byStem)]).find(([, found]) => found) ?? [];
  if (!base || !target) return byNameAlone(moves, one, looksLikePath);
  const newHome = path.dirname(afterMoves(moves, one.path));
  const newBase = base === home && !afterBase ? newHome : afterMoves(moves, base);
  const text = rewritten(fixed, { from: target, to: afterMoves(moves, target) }, newBase);
  const isBareInCode = !looksLikePath && isCodeFile(ctx, one.path);
  if (isBareInCode && !BUILDS_PATH.test(ctx.source(one.path).line(one.line))) return undefined;
  if (path.resolve(newBase, text) !== path.resolve(newBase, fixed)) {
    // A program that moves may count a path from its own folder, or from where it is run, which is often the top.
    const isAmbiguous =
      newBase !== afterMoves(moves, base) && isCodeFile(ctx, one.path) && (!isExplicit || (home === checkout && !glob));
    const sure =
      !afterBase &&
      !isOutside &&
      !isAmbiguous &&
      fixed !== "" &&
      (hasSlash || (looksLikePath && !isCodeFile(ctx, one.path)));
    if (fixed === "" && (isCodeFile(ctx, one.path) || !looksLikePath)) return undefined;
    return {
      cause: isBareInCode ? "a string that is the folder's name" : "a path that may lead to or from what is moved",
      text: fixed === "" ? `${text}/` : text,
      sure,
    };
  }
  if (!ctx.files.isFolder(target) || (!glob && isCodeFile(ctx, one.path)) || (fixed === "" && !looksLikePath))
    return undefined;
  const matches = picomatch(glob || "**", { dot: true });
  const covers = (folder: string, file: string) => isInside(folder, file) && matches(relativeTo(folder, file));
  const leaves = carried.some(
    (file) => covers(target, file) && !covers(afterMoves(moves, target), afterMoves(moves, file)),
  );
  // A pattern with no folder, such as `*.py`, is most often matched against names at any depth.
  return leaves && (fixed !== "" || hasSlash) ? { cause: "a pattern or folder that a moved file leaves" } : undefined;
}

/** A path that leads nowhere from any folder above it may be completed at run time. */
function byNameAlone(moves: Move[], { fixed, glob }: WrittenPath, looksLikePath: boolean): Effect | undefined {
  const ending = path.sep + path.normalize(fixed.replace(/^(\.\.?\/)+/, ""));
  const move = looksLikePath && !glob && moves.find(({ from }) => from.endsWith(ending));
  if (!move) return undefined;
  const base = move.from.slice(0, -ending.length);
  const text = fixed.slice(0, fixed.length - ending.length + 1) + relativeTo(base, move.to);
  return { cause: "it spells the end of a moved path", text };
}

/** Nothing for what is no path after all, such as `config.json` where that is a member of a variable. */
function rulingOn(ctx: Context, one: WrittenPath & Effect & { role: Role }): PathUse["is"] | undefined {
  const text = ctx.source(one.path).line(one.line);
  const before = text.slice(0, one.character);
  const isBare = !/[/.]/.test(one.fixed + one.glob);
  if (isProse(one.path))
    return isBare || one.text === undefined ? undefined : one.sure && LINK.test(before) ? "use" : "mention";
  if (one.text === undefined && STYLE_TOOL.test(`${path.basename(one.path)} ${text}`)) return "mention";
  const hasGrammar = ctx.files.route(one.path)?.grammar !== undefined;
  // A string that began on an earlier line, and has no quote before the path, is a docstring or the like.
  const isDocstring =
    one.role === "string" &&
    !/["']/.test(before.replace(/^\s*r?("""|''')/, "")) &&
    /^\s*\p{L}+,? \p{L}+,? |``$|^\s*r?("""|''')/u.test(before) &&
    !isScript(one.path);
  const isComment = hasGrammar ? one.role === "comment" || isDocstring : /^\s*(#\s|\/\/|\/?\*\s|;|<!--)/.test(before);
  if (isComment) return DIRECTIVE.test(text) ? "doubt" : isBare || one.text === undefined ? undefined : "mention";
  const isShell = isScript(one.path);
  if (hasGrammar && one.role !== "string" && !isShell && !one.fixed.includes("/")) return undefined;
  // Several words in a string of a program are a sentence, or a command line.
  const isSentence =
    isCodeFile(ctx, one.path) && !isShell && one.role === "string" && !one.whole && !/["'`(=]$/.test(before);
  if (isSentence)
    return one.text === undefined ? undefined : one.fixed.includes("/") && /["']/.test(before) ? "doubt" : "mention";
  return one.sure ? "use" : "doubt";
}

function mentionCause(ctx: Context, file: string): string {
  return isHistory(ctx, file) ? "in a changelog" : "the old path; mentions=true rewrites these";
}

function isScript(file: string): boolean {
  return /\.(ba|z)?sh$|^[^.]*$/.test(path.basename(file));
}
