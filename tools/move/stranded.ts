import { existsSync, readlinkSync } from "node:fs";
import path from "node:path";
import {
  afterMoves,
  type Context,
  counted,
  type FileEdit,
  isCode,
  type Move,
  type Place,
  type ServerPlace,
  someOf,
} from "../../core/api/index.ts";
import { definitionsAfter, isOnEditedLine, routeOf } from "../edits/planned.ts";
/**
 * Imports that lead to a moved file today, that no edit touches, and that would not lead to its new path. A server
 * need not report these as errors, since a trial can only show it the old file empty.
 */
export async function strandedImports(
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
