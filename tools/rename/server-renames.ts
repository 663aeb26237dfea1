import type { TextEdit } from "vscode-languageserver-protocol";
import { type CodeSymbol, type Context, comparePositions, type Place, uniqueBy } from "../../core/api/index.ts";
import { routeOf } from "../edits/planned.ts";
import { addEdits, askForEdits, noEdits, type ServerEdits } from "../edits/server-edits.ts";

const RENAME = "textDocument/rename";

/**
 * The servers' edits for a rename. A server stops at aliases, overrides and projects that it has not loaded, so it is
 * asked again at each of the places that it left. `missed` are those that stay without an edit. Where a rule has
 * settled the declaration (`isRuled`), the server need not know the symbol at all.
 */
export async function serverRenames(
  ctx: Context,
  symbol: CodeSymbol,
  newName: string,
  { places, origins, isRuled }: { places: Place[]; origins: Place[]; isRuled: boolean },
): Promise<{ edits: ServerEdits; missed: Place[] }> {
  const edits = noEdits();
  const missed: Place[] = [];
  let waiting = places;
  for (
    let asked = isRuled ? places.slice(0, 1) : [symbol.at];
    asked.length > 0;
    asked = uniqueBy(waiting, ({ path }) => path).slice(0, asked.length * 4)
  ) {
    const queries = asked.map((place) => ({ ...ctx.at(place, { newName }), open: sameRoute(ctx, place, origins) }));
    for (const [index, answer] of (await askForEdits(ctx, RENAME, queries)).entries()) {
      const place = asked[index] as Place;
      if (answer.state === "failed" && (place === symbol.at || answer.error.kind !== "failed")) throw answer.error;
      const more = answer.state === "answered" ? await adjusted(ctx, answer.value, symbol.name, newName) : noEdits();
      // An answer that disagrees with an earlier one is about the other name in a shorthand, which keeps its spelling.
      if (!disagrees(edits, more)) merge(edits, more);
      if (!covers(more, place, symbol.name)) missed.push(place);
      waiting = waiting.filter((other) => other !== place && !covers(more, other, symbol.name));
    }
    if (!isRuled && edits.texts.size + edits.moves.length === 0) {
      const next =
        symbol.kind === "module" ? "It is a module; use lsp_move." : "It may not be a name that can be renamed.";
      throw ctx.error(`The server gave 0 edits for ${symbol.name} at ${ctx.where(symbol.at)}. ${next}`);
    }
  }
  return { edits, missed: missed.filter((place) => !covers(edits, place, symbol.name)) };
}

/** Takes out the edits that touch the name at a place. */
export function dropEditsAt({ texts }: ServerEdits, place: Place, name: string): void {
  const own = texts.get(place.path)?.filter((edit) => !meets(edit, place, name));
  if (own?.length) texts.set(place.path, own);
  else texts.delete(place.path);
}

function meets({ range }: TextEdit, place: Place, name: string): boolean {
  const end = { line: place.line, character: place.character + name.length };
  return comparePositions(range.start, end) <= 0 && comparePositions(place, range.end) <= 0;
}

function sameRoute(ctx: Context, { path }: Place, places: Place[]): string[] {
  const files = [...new Set(places.map((place) => place.path))];
  return files.filter((file) => routeOf(ctx, file) === routeOf(ctx, path));
}

async function adjusted(ctx: Context, edits: ServerEdits, name: string, newName: string): Promise<ServerEdits> {
  for (const [file, own] of edits.texts) {
    const { renamedText } = (await ctx.files.route(file)?.module()) ?? {};
    if (renamedText)
      edits.texts.set(
        file,
        own.map((edit) => ({ ...edit, newText: renamedText(edit.newText, name, newName) })),
      );
  }
  return edits;
}

function merge(edits: ServerEdits, more: ServerEdits): void {
  const known = (file: string) => new Set(edits.texts.get(file)?.map(keyOf));
  for (const [file, own] of more.texts) {
    const seen = known(file);
    addEdits(edits, [[file, own.filter((edit) => !seen.has(keyOf(edit)))]]);
  }
  edits.moves = uniqueBy([...edits.moves, ...more.moves], ({ from, to }) => `${from}\0${to}`);
  for (const file of more.created) edits.created.add(file);
  for (const file of more.deleted) edits.deleted.add(file);
}

function disagrees(edits: ServerEdits, more: ServerEdits): boolean {
  const startOf = ({ range: { start } }: TextEdit) => `${start.line}:${start.character}`;
  return [...more.texts].some(([file, own]) => {
    const known = new Map(edits.texts.get(file)?.map((edit) => [startOf(edit), edit.newText]));
    return own.some((edit) => (known.get(startOf(edit)) ?? edit.newText) !== edit.newText);
  });
}

function keyOf({ range: { start, end }, newText }: TextEdit): string {
  return `${start.line}:${start.character}:${end.line}:${end.character}:${newText}`;
}

export function covers({ texts }: ServerEdits, place: Place, name: string): boolean {
  return texts.get(place.path)?.some((edit) => meets(edit, place, name)) ?? false;
}
