import type { TextEdit } from "vscode-languageserver-protocol";
import {
  type Context,
  type FileEdit,
  isKind,
  overlayOf,
  type Place,
  type Route,
  touches,
} from "../../core/api/index.ts";

/** Whether the edits change the text of that length at a place, or right beside it. */
export function isEdited(ctx: Context, changes: FileEdit[], place: Place, length: number): boolean {
  const splices = changes.find((change) => change.path === place.path)?.splices;
  const start = splices ? ctx.source(place.path).offsetAt(place) : 0;
  return touches(splices ?? [], start, start + length);
}

export function isOnEditedLine(ctx: Context, changes: FileEdit[], place: Place): boolean {
  return isEdited(ctx, changes, { ...place, character: 0 }, ctx.source(place.path).line(place.line).length);
}

/** Where the names at places in the edited texts would be declared. */
export async function definitionsAfter(ctx: Context, changes: FileEdit[], places: Place[]): Promise<Place[][]> {
  const queries = places.map((place) => ctx.at(place));
  const answers = await ctx.servers.locateAll("textDocument/definition", queries, { overlay: overlayOf(changes) });
  return answers.map((answer) => {
    if (answer.state === "failed" && !isKind(answer.error, "failed", "unsupported")) throw answer.error;
    return answer.state === "answered" ? answer.value : [];
  });
}

/** The route of a file that is known to have one. */
export function routeOf(ctx: Context, file: string): Route {
  const route = ctx.files.route(file);
  if (!route) throw ctx.error(`${ctx.display(file)}: no route is configured for such files.`, "unavailable");
  return route;
}

export function isCodeFile(ctx: Context, file: string): boolean {
  const route = ctx.files.route(file);
  return route !== undefined && route.kind !== "data";
}

/** The edit that puts a text in place of so many characters at a place. */
export function replacing({ line, character }: Place, length: number, newText: string): TextEdit {
  return { range: { start: { line, character }, end: { line, character: character + length } }, newText };
}

/** The arguments of the tools whose previews list doubts and mentions. */
export const LEFTOVERS = {
  mentions: { type: "boolean", description: "Also rewrite comments and docs", default: false },
  offset: { type: "integer", minimum: 0, description: "List unresolved rows from here" },
} as const;
