import path from "node:path";
import {
  afterMoves,
  type Context,
  counted,
  type FileEdit,
  groupBy,
  isInside,
  type Move,
  type MoveRequest,
  type Place,
  type Proposal,
  type Rewrite,
  type Route,
  type RouteModule,
  remember,
  toUri,
  uniqueBy,
  upwards,
} from "../../core/api/index.ts";
import { isHistory } from "../edits/file-kinds.ts";
import { isCodeFile, routeOf } from "../edits/planned.ts";
import { addEdits, askForEdits, asProposed, noEdits } from "../edits/server-edits.ts";
import { accountForPaths, isFollowed, type PathUse } from "./path-account.ts";
import { reportBrokenLinks, strandedImports } from "./stranded.ts";

const WILL_RENAME = "workspace/willRenameFiles";

const MAX_MOVES = 200;
const MAX_OPENED = 1000;
/** Works out the import edits for moves of files and folders, route by route, and accounts for every other path to them. */
export async function moveProposal(ctx: Context, asked: Move[], withMentions: boolean): Promise<Proposal> {
  if (asked.length > MAX_MOVES)
    throw ctx.error(
      `${asked.length} moves are past the limit of ${MAX_MOVES}. Move their folder, or do it in parts.`,
      "usage",
    );
  const companions = await Promise.all(
    asked.map(async (move) => (await ctx.files.route(move.from)?.module())?.companions?.(move) ?? []),
  );
  const moves = uniqueBy(
    [...asked, ...companions.flat().filter(({ from }) => afterMoves(asked, from) === from)],
    ({ from }) => from,
  );
  const carried = (await ctx.edits.plan({ moves })).map((change) => change.path);
  const checkout = ctx.files.checkout(path.dirname(moves[0]?.from ?? ctx.root));
  const modules = [...moves.map(({ from }) => from), ...carried.filter((file) => isCodeFile(ctx, file))];
  const words = [...new Set(modules.flatMap(ctx.impact.moduleNames))].sort();
  const files = await filesInvolved(ctx, moves, carried, words);

  const edits = { ...noEdits(), moves };
  const rewrites: Rewrite[] = [];
  for (const [rewriter, own] of await rewritersOf(ctx, moves, files, carried)) {
    const rewrite = await (typeof rewriter === "function" ? rewriter : askEachMove)(requestFor(ctx, moves, own), ctx);
    addEdits(edits, rewrite.edits);
    for (const file of rewrite.created ?? []) edits.created.add(file);
    rewrites.push(rewrite);
  }
  const imports = await ctx.edits.plan(asProposed(edits));
  const own = rewrites.flatMap((rewrite) => rewrite.doubts ?? []);
  const followed = rewrites.flatMap((rewrite) => rewrite.followed ?? []);
  const names = rewrites.flatMap((rewrite) => rewrite.spellings ?? []);
  const paths = await accountForPaths(ctx, { moves, checkout, carried, names, followed, changes: imports });
  const isSettled = (place: Place) => own.some((doubt) => doubt.path === place.path && doubt.line === place.line);
  const open = paths.filter((one) => !isSettled(one));
  const isRewritten = ({ is, path: file }: PathUse) =>
    is === "use" || (is === "mention" && withMentions && !isHistory(ctx, file));
  const rewritten = new Set(open.filter((one) => one.edit && isRewritten(one)));
  for (const { path: file, edit } of rewritten) addEdits(edits, [[file, edit ? [edit] : []]]);
  const left = (kind: PathUse["is"]) => open.filter((one) => one.is === kind && !rewritten.has(one));

  const changes = rewritten.size > 0 ? await ctx.edits.plan(asProposed(edits)) : imports;
  const broken = [
    ...rewrites.flatMap((rewrite) => rewrite.broken ?? []),
    ...(await strandedImports(ctx, changes, moves, files, words)).filter((place) => !isFollowed(followed, place)),
  ];
  await reportBrokenLinks(ctx, checkout, moves);
  const stranded = broken.map((place) => ({ ...place, cause: "an import that cannot be rewritten, and would break" }));
  const lineOf = ({ path: file, line }: Place) => `${file}:${line}`;
  const listed = new Set([...own, ...left("doubt")].map(lineOf));
  const [first] = asked;
  return {
    title:
      first && asked.length === 1
        ? `move ${ctx.display(first.from)} to ${ctx.display(first.to)}`
        : `move ${counted(asked.length, "path")}`,
    ...asProposed(edits),
    doubts: [...own, ...left("doubt"), ...uniqueBy(stranded, lineOf).filter((place) => !listed.has(lineOf(place)))],
    mentions: left("mention"),
    check: files,
    unchecked: {
      files: [
        ...followed.filter(({ bySetting }) => bySetting).map((one) => one.path),
        ...(await withoutServer(ctx, changes, files)),
      ],
      cause: "no server can be shown the edited paths or settings",
    },
    keepsMeaning: true,
    watch: words,
  };
}

/** The files by who rewrites their imports: a function that routes may share, or else the route's server. */
async function rewritersOf(ctx: Context, moves: Move[], files: string[], carried: string[]) {
  const rewriters = new Map<NonNullable<RouteModule["move"]> | Route, string[]>();
  for (const [route, own] of groupBy(files, (file) => routeOf(ctx, file)))
    remember(rewriters, (await route.module()).move ?? route, () => []).push(...own);
  // Code may reach a moved asset through a pattern that names only a folder above it.
  const foldersAbove = (file: string) =>
    [...upwards(path.dirname(file), ctx.root)].slice(0, -1).map((one) => path.basename(one));
  const folders = carried.some((file) => !isCodeFile(ctx, file))
    ? moves.flatMap(({ from, to }) => [from, to].flatMap(foldersAbove))
    : [];
  const readers = await ctx.search.files([...new Set(folders)], { near: moves[0]?.from, optional: true });
  for (const route of new Set([...carried, ...readers.map((one) => one.path)].map(ctx.files.route))) {
    const { move } = (await route?.module()) ?? {};
    if (move) remember(rewriters, move, () => []);
  }
  return rewriters;
}

/** Files in which only paths have changed, and whose own language is not the one that moves, need no server. */
async function withoutServer(ctx: Context, changes: FileEdit[], involved: string[]): Promise<string[]> {
  const files = [...new Set([...changes.map((change) => change.path), ...involved])].filter((file) =>
    isCodeFile(ctx, file),
  );
  const unserved: string[] = [];
  for (const file of files) {
    const route = routeOf(ctx, file);
    const isFollowedByRoute = !route.grammar && (await route.module()).move;
    if ((isFollowedByRoute || !involved.includes(file)) && (await ctx.servers.of(file)).chain.length === 0)
      unserved.push(file);
  }
  return unserved;
}

/** The source files that move, and those that may import something that does. */
async function filesInvolved(ctx: Context, moves: Move[], carried: string[], words: string[]): Promise<string[]> {
  const sources = carried.filter((file) => isCodeFile(ctx, file) && ctx.files.readable(file));
  const routes = [...new Set(sources.map((file) => routeOf(ctx, file)))];
  // Any language whose route rewrites imports may import a data file.
  const hasData = routes.length === 0 || moves.some(({ from }) => !ctx.files.isFolder(from) && !isCodeFile(ctx, from));
  const importers = new Set<Route>();
  for (const route of hasData ? (await ctx.registry()).routes : [])
    if ((await route.module()).move) importers.add(route);
  const inRoute = (route: Route) =>
    route.kind !== "data" && (importers.has(route) || routes.some((one) => ctx.files.areRelated(one, route)));

  const found = new Set(sources);
  for (const { path: file, ignored } of await ctx.search.files(words, { near: moves[0]?.from, inRoute }))
    if (!ignored) found.add(file);
  // A package's entry file is imported from inside its folder by no name at all.
  const isEntry = (file: string) => !path.basename(file).startsWith(`${ctx.impact.moduleNames(file)[0]}.`);
  for (const entry of sources.filter(isEntry)) {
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
