import { existsSync, lstatSync, readlinkSync } from "node:fs";
import path from "node:path";
import type {
  Context,
  FileEdit,
  Move,
  MoveRequest,
  Place,
  Proposal,
  Rewrite,
  Route,
  ServerPlace,
} from "../../core/api/index.ts";
import {
  afterMoves,
  comparePlaces,
  counted,
  groupBy,
  isCode,
  isInside,
  someOf,
  toUri,
  uniqueBy,
} from "../../core/api/index.ts";
import { definitionsAfter, isCodeFile, isEdited, isOnEditedLine, routeOf } from "../edits/planned.ts";
import { addEdits, askForEdits, asProposed, noEdits } from "../edits/server-edits.ts";

const WILL_RENAME = "workspace/willRenameFiles";

const MAX_MOVES = 200;
const MAX_OPENED = 1000;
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

/** Works out the import edits for moves of files and folders, route by route, and tries them. */
export async function moveProposal(ctx: Context, moves: Move[]): Promise<Proposal> {
  if (moves.length > MAX_MOVES)
    throw ctx.error(
      `${moves.length} moves are past the limit of ${MAX_MOVES}. Move their folder, or do it in parts.`,
      "usage",
    );
  const carried = (await ctx.edits.plan({ moves })).map((change) => change.path);
  const checkout = ctx.files.checkout(path.dirname(moves[0]?.from ?? ctx.root));
  const modules = [...moves.map(({ from }) => from), ...carried.filter((file) => isCodeFile(ctx, file))];
  const words = [...new Set(modules.flatMap(ctx.impact.moduleNames))].sort();
  const files = await filesInvolved(ctx, moves, carried, words);

  const proposal = { ...noEdits(), moves };
  const rewrites: Rewrite[] = [];
  for (const [route, own] of groupBy(files, (file) => routeOf(ctx, file))) {
    const rewrite = await ((await route.module()).move ?? askEachMove)(requestFor(ctx, moves, own));
    addEdits(proposal, rewrite.edits);
    for (const file of rewrite.created ?? []) proposal.created.add(file);
    rewrites.push(rewrite);
  }
  const changes = await ctx.edits.plan(asProposed(proposal));
  const broken = [
    ...rewrites.flatMap((rewrite) => rewrite.broken ?? []),
    ...(await strandedImports(ctx, changes, moves, files, words)),
  ];
  await reportBrokenLinks(ctx, checkout, moves);
  const names = [...new Set(rewrites.flatMap((rewrite) => rewrite.spellings ?? []))];
  const [first] = moves;
  return {
    title:
      first && moves.length === 1
        ? `move ${ctx.display(first.from)} to ${ctx.display(first.to)}`
        : `move ${counted(moves.length, "path")}`,
    ...asProposed(proposal),
    check: files,
    keepsMeaning: true,
    watch: words,
    doubts: uniqueBy(broken, lineKey).map((place) => ({
      ...place,
      cause: "an import that cannot be rewritten, and would break",
    })),
    mentions: (await leftBehind(ctx, changes, { checkout, moves }, names, broken)).map((place) => ({
      ...place,
      cause: "text",
    })),
  };
}

/** The source files that move, and those that may import something that does. */
async function filesInvolved(ctx: Context, moves: Move[], carried: string[], words: string[]): Promise<string[]> {
  const sources = carried.filter((file) => isCodeFile(ctx, file) && ctx.files.readable(file));
  const routes = [...new Set(sources.map((file) => routeOf(ctx, file)))];
  // Any language may import a data file.
  const hasData = routes.length === 0 || moves.some(({ from }) => !ctx.files.isFolder(from) && !isCodeFile(ctx, from));
  const inRoute = (route: Route) =>
    hasData ? route.kind !== "data" : routes.some((one) => ctx.files.areRelated(one, route));

  const found = new Set(sources);
  for (const { path: file, ignored } of await ctx.search.files(words, { near: moves[0]?.from, inRoute })) {
    if (!ignored) found.add(file);
  }

  for (const entry of sources.filter(
    (file) => !path.basename(file).startsWith(`${ctx.impact.moduleNames(file)[0]}.`),
  )) {
    const below = await ctx.files.list(path.dirname(entry));
    for (const file of below)
      if (ctx.files.route(file) === routeOf(ctx, entry) && ctx.files.readable(file)) found.add(file);
  }
  return [...found].sort();
}

function requestFor(ctx: Context, moves: Move[], files: string[]): MoveRequest {
  return {
    moves,
    files,
    projectOf: ctx.files.project,
    source: (file) => ctx.source(file),
    parse: (file, read) => ctx.syntax.parse(file, read),
    async ask({ from, to }) {
      const file = files.find((one) => isInside(from, one)) ?? files[0] ?? from;
      const params = { files: [{ oldUri: toUri(from), newUri: toUri(to) }] };
      // A server edits only the projects that it has loaded, and an open file loads its own.
      const [answer] = await askForEdits(ctx, WILL_RENAME, [{ file, params, open: files.slice(0, MAX_OPENED) }]);
      if (answer?.state === "answered") return answer.value.texts;
      if (answer?.error.kind === "unsupported") return new Map();
      throw answer?.error;
    },
  };
}

async function askEachMove({ moves, ask }: MoveRequest): Promise<Rewrite> {
  const proposal = noEdits();
  for (const move of moves) addEdits(proposal, await ask(move));
  return { edits: proposal.texts };
}

/**
 * Imports that lead to a moved file today, that no edit touches, and that would not lead to its new path. A server
 * need not report these as errors, since a trial can only show it the old file empty.
 */
async function strandedImports(
  ctx: Context,
  changes: FileEdit[],
  moves: Move[],
  files: string[],
  words: string[],
): Promise<Place[]> {
  const destination = (file: string) => afterMoves(moves, file);
  const all = files.flatMap((file) => words.flatMap((word) => ctx.search.inFile(file, word)));
  const hits: Place[] = [];
  for (const hit of await ctx.syntax.withRoles(all.filter((place) => !isOnEditedLine(ctx, changes, place)))) {
    const { blindToNewFiles = [] } = await routeOf(ctx, hit.path).module();
    const isComment = !isCode(hit) && !/["'<]/.test(ctx.source(hit.path).line(hit.line));
    // A server that cannot see the new path would make every import look stranded.
    if (blindToNewFiles.length === 0 && !isComment) hits.push(hit);
  }
  const answers = await ctx.servers.locateAll(
    "textDocument/definition",
    hits.map((hit) => ctx.at(hit)),
  );
  const imports = hits.flatMap((hit, index) => {
    const answer = answers[index];
    const found = answer?.state === "answered" ? answer.value : [];
    const isFile = (place: ServerPlace) =>
      place.line + place.character === 0 && (place.end.line > 0 || place.end.character === 0);
    const target = found.find((place) => isFile(place) && destination(place.path) !== place.path);
    return target ? { hit, target: destination(target.path) } : [];
  });
  if (imports.length === 0) return [];
  const places = imports.map(({ hit }) => ({ ...hit, path: destination(hit.path) }));
  const after = await definitionsAfter(ctx, changes, places);
  return imports.flatMap(({ hit, target }, index) => (after[index]?.some((one) => one.path === target) ? [] : hit));
}

/** A folder's bare name is too common a word to look for. */
function oldSpelling(ctx: Context, checkout: string, from: string): string {
  if (!ctx.files.isFolder(from)) return path.basename(from);
  return path.dirname(from) === checkout ? `${path.basename(from)}/` : from.split(path.sep).slice(-2).join("/");
}

/** The lines that go on spelling an old path, such as those of build scripts and documents. */
async function leftBehind(
  ctx: Context,
  changes: FileEdit[],
  { checkout, moves }: { checkout: string; moves: Move[] },
  names: string[],
  known: Place[],
): Promise<Place[]> {
  const listed = new Set(known.map(lineKey));
  const paths = [...new Set(moves.map(({ from }) => oldSpelling(ctx, checkout, from)))];
  // A rewritten import may still end in the file's name.
  const hits = (await ctx.search.everywhere(paths, checkout)).filter((hit) => !isOnEditedLine(ctx, changes, hit));
  for (const name of names)
    hits.push(
      ...(await ctx.search.everywhere([name], checkout)).filter((hit) => !isEdited(ctx, changes, hit, name.length)),
    );
  const left = hits.filter((hit) => !listed.has(lineKey(hit)));
  return uniqueBy(left.sort(comparePlaces), lineKey);
}

function lineKey({ path: file, line }: Place): string {
  return `${file}:${line}`;
}

/** A link breaks when its target moves without it, or when it is relative and moves without its target. */
export async function reportBrokenLinks(ctx: Context, checkout: string, moves: Move[]): Promise<void> {
  const links = await ctx.files.links(checkout);
  const broken = links.filter(existsSync).filter((link) => {
    const targetFrom = (place: string) => {
      const target = path.resolve(path.dirname(place), readlinkSync(link));
      return path.join(ctx.files.realPath(path.dirname(target)), path.basename(target));
    };
    return targetFrom(afterMoves(moves, link)) !== afterMoves(moves, targetFrom(link));
  });
  if (broken.length > 0)
    ctx.incomplete(
      `${counted(broken.length, "symbolic link")} would break: ${someOf(
        broken.map((link) => ctx.display(link)),
        10,
      )}`,
    );
}
