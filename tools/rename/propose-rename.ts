import { dirname } from "node:path";
import type { TextEdit } from "vscode-languageserver-protocol";
import type { Answer, CodeSymbol, Context, FileEdit, HspError, Place, Proposal } from "../../core/api/index.ts";
import { comparePlaces, comparePositions, counted, isCode, placeKey, uniqueBy } from "../../core/api/index.ts";
import { isEdited, replacing, routeOf } from "../edits/planned.ts";
import type { ServerEdits } from "../edits/server-edits.ts";
import { addEdits, askForEdits, asProposed, noEdits } from "../edits/server-edits.ts";
import { assertNoCapture, assertRenamable } from "./clashes.ts";
import { isAfterDot, redeclarationsOf } from "./redeclarations.ts";

export const RENAME = "textDocument/rename";

/** Works out a rename from the servers' edits, holds it against the whole set of references, and tries it. */
export async function renameProposal(ctx: Context, symbol: CodeSymbol, newName: string): Promise<Proposal> {
  const { name } = symbol;
  await assertRenamable(ctx, symbol, newName);
  await ctx.edits.plan({ edits: { [symbol.at.path]: [] } });
  const folder = dirname(symbol.at.path);
  const [references, oldHits, newHits] = await Promise.all([
    ctx.references(symbol, { wholeFamily: true }),
    ctx.search.everywhere([name], folder),
    ctx.search.everywhere([newName], folder),
  ]);
  const routes = (await ctx.registry()).routes
    .filter((route) => ctx.files.areRelated(route, routeOf(ctx, symbol.at.path)))
    .map(({ id }) => id);
  const isSource = ({ path }: Place) =>
    routes.includes(ctx.files.route(path)?.id ?? "") && !ctx.search.isBuildOutput(path);
  const isNear = ({ path }: Place) => !symbol.within || path === symbol.at.path;
  const twins = await redeclarationsOf(ctx, symbol, references.places, oldHits.filter(isSource).filter(isNear));
  // An import brings in another symbol under the same name, and that one is not to be renamed.
  const imported = twins.filter(({ role }) => role === "import");
  const places = [...references.places, ...twins.filter((twin) => !imported.includes(twin))];
  const { proposal, missed } = await gatherEdits(ctx, symbol, newName, places, references.origins);
  const changes = await ctx.edits.plan(asProposed(proposal));
  assertOnlyRenames(ctx, changes, name, newName);
  const namesakes = (await ctx.syntax.withRoles(newHits.filter(isSource).filter(isNear))).filter(isCode);
  await assertNoCapture(ctx, changes, symbol, newName, namesakes);

  const isLeft = (place: Place) => !isEdited(ctx, changes, place, name.length);
  const left = oldHits.filter(isNear).filter(isLeft);
  const users = [...left.filter(isSource), ...namesakes].map(({ path }) => path);
  // Two exports of one name collide in a file that passes both on, and that file need not spell either.
  const passers =
    proposal.moves.length > 0 || (namesakes.length > 0 && !symbol.within)
      ? await ctx.impact.dependents(
          changes.flatMap(({ path, before }) =>
            before && ctx.files.route(path) ? { path, before: before.text, after: before.text } : [],
          ),
        )
      : [];
  // What is visible in one function only is never reached through a dot.
  const doubtful = references.unresolved.filter((place) => !symbol.within || !isAfterDot(ctx, place));
  const unresolved = uniqueBy(
    [...doubtful, ...(await interpolations(ctx, symbol, references.mentions)), ...missed, ...imported],
    placeKey,
  )
    .filter(isLeft)
    .sort(comparePlaces);
  const elsewhere = symbol.within ? [] : left.filter(({ path }) => !routes.includes(ctx.files.route(path)?.id ?? ""));
  const kept = references.places.filter((place) => spells(ctx, place, name) && !unresolved.includes(place));
  const mentions = [...references.mentions, ...kept]
    .filter((place) => isLeft(place) && !unresolved.includes(place))
    .sort(comparePlaces);
  return {
    title: `rename ${name} to ${newName}`,
    heading: `rename ${ctx.rows.describe(symbol)} to ${newName}`,
    ...asProposed(proposal),
    check: [...users, ...passers],
    keepsMeaning: true,
    symbols: [name, newName],
    watch: [name, newName],
    doubts: unresolved.map((place) => ({
      ...place,
      cause: "no server bound it",
      edit: replacing(place, name.length, newName),
    })),
    mentions: [...mentions, ...elsewhere].map((place) => ({
      ...place,
      cause: "text",
      edit: replacing(place, name.length, newName),
    })),
  };
}

/** A server stops at aliases, overrides and projects that it has not loaded, so it is asked again at each reference that it left. */
async function gatherEdits(
  ctx: Context,
  symbol: CodeSymbol,
  newName: string,
  places: Place[],
  origins: Place[],
): Promise<{ proposal: ServerEdits; missed: Place[] }> {
  const proposal = noEdits();
  const missed: Place[] = [];
  let waiting: Place[] = places.filter((place) => spells(ctx, place, symbol.name) && !ctx.files.isLibrary(place.path));
  for (
    let asked = [symbol.at];
    asked.length > 0;
    asked = uniqueBy(waiting, ({ path }) => path).slice(0, asked.length * 4)
  ) {
    const queries = asked.map((place) => ({ ...ctx.at(place, { newName }), open: sameRoute(ctx, place, origins) }));
    const answers = await askForEdits(ctx, RENAME, queries);
    for (const [index, answer] of answers.entries()) {
      const place = asked[index] as Place;
      if (answer.state === "failed" && (place === symbol.at || answer.error.kind !== "failed")) throw answer.error;
      const more = answer.state === "answered" ? await adjusted(ctx, answer.value, symbol.name, newName) : noEdits();
      // An answer that disagrees with an earlier one is about the other name in a shorthand, which keeps its spelling.
      if (!disagrees(proposal, more)) merge(proposal, more);
      if (!covers(more, place, symbol.name)) missed.push(place);
      waiting = waiting.filter((other) => other !== place && !covers(more, other, symbol.name));
    }
    if (proposal.texts.size + proposal.moves.length === 0) break;
  }
  if (proposal.texts.size + proposal.moves.length === 0) throw nothingToRename(ctx, symbol);
  const rest = missed.filter((place) => !covers(proposal, place, symbol.name));
  for (const { path, line, character } of await plainUses(ctx, proposal, rest, symbol.name)) {
    const range = { start: { line, character }, end: { line, character: character + symbol.name.length } };
    addEdits(proposal, [[path, [{ range, newText: newName }]]]);
  }
  return { proposal, missed: rest };
}

/**
 * Of the references that no server would rename, those where the new name can simply take the old one's place: a
 * string in an export list, and a member after a dot whose declaration is being renamed.
 */
async function plainUses(ctx: Context, proposal: ServerEdits, places: Place[], name: string): Promise<Place[]> {
  const members = places.filter((place) => isAfterDot(ctx, place));
  const answers = await ctx.definitions(members);
  const isRenamed = (answer?: Answer<Place[]>) =>
    answer?.state === "answered" &&
    answer.value.length > 0 &&
    answer.value.every((found) => covers(proposal, found, name));
  const listed = (await ctx.syntax.withRoles(places)).filter(({ role }) => role === "export");
  return [...listed, ...members.filter((_, index) => isRenamed(answers[index]))];
}

async function interpolations(ctx: Context, symbol: CodeSymbol, mentions: Place[]): Promise<Place[]> {
  const { isInterpolated } = await routeOf(ctx, symbol.at.path).module();
  if (!["variable", "parameter", "constant"].includes(symbol.kind)) return [];
  return mentions.filter(({ path, line, character }) => {
    const text = ctx.source(path).line(line);
    return isInterpolated?.(text.slice(0, character), text.slice(character + symbol.name.length));
  });
}

function sameRoute(ctx: Context, { path }: Place, places: Place[]): string[] {
  const files = [...new Set(places.map((place) => place.path))];
  return files.filter((file) => routeOf(ctx, file) === routeOf(ctx, path));
}

async function adjusted(ctx: Context, proposal: ServerEdits, name: string, newName: string): Promise<ServerEdits> {
  for (const [file, edits] of proposal.texts) {
    const { renamedText } = (await ctx.files.route(file)?.module()) ?? {};
    if (renamedText)
      proposal.texts.set(
        file,
        edits.map((edit) => ({ ...edit, newText: renamedText(edit.newText, name, newName) })),
      );
  }
  return proposal;
}

function merge(proposal: ServerEdits, more: ServerEdits): void {
  const known = (file: string) => new Set(proposal.texts.get(file)?.map(keyOf));
  for (const [file, edits] of more.texts) {
    const seen = known(file);
    addEdits(proposal, [[file, edits.filter((edit) => !seen.has(keyOf(edit)))]]);
  }
  proposal.moves = uniqueBy([...proposal.moves, ...more.moves], ({ from, to }) => `${from}\0${to}`);
  for (const file of more.created) proposal.created.add(file);
  for (const file of more.deleted) proposal.deleted.add(file);
}

function disagrees(proposal: ServerEdits, more: ServerEdits): boolean {
  const startOf = ({ range: { start } }: TextEdit) => `${start.line}:${start.character}`;
  return [...more.texts].some(([file, edits]) => {
    const known = new Map(proposal.texts.get(file)?.map((edit) => [startOf(edit), edit.newText]));
    return edits.some((edit) => (known.get(startOf(edit)) ?? edit.newText) !== edit.newText);
  });
}

function keyOf({ range: { start, end }, newText }: TextEdit): string {
  return `${start.line}:${start.character}:${end.line}:${end.character}:${newText}`;
}

function covers({ texts }: ServerEdits, place: Place, name: string): boolean {
  const end = { line: place.line, character: place.character + name.length };
  const meets = ({ range }: TextEdit) =>
    comparePositions(range.start, end) <= 0 && comparePositions(place, range.end) <= 0;
  return texts.get(place.path)?.some(meets) ?? false;
}

/** A reference through an alias spells another name, which stays. */
function spells(ctx: Context, place: Place, name: string): boolean {
  const source = ctx.files.readable(place.path);
  const word = source && ctx.search.words(place.path).at(source, place);
  return word?.name === name && word.character === place.character;
}

/** An edit from an outdated index, or with its columns counted wrongly, eats into the words around it. */
function assertOnlyRenames(ctx: Context, changes: FileEdit[], name: string, newName: string): void {
  if (changes.length === 0) throw ctx.error(`Renaming ${name} to ${newName} changes nothing, so nothing was staged.`);
  for (const { path, before, splices } of changes) {
    for (const { start, end } of before ? splices : []) {
      const source = ctx.source(path);
      const [first, last] = [source.positionAt(start), source.positionAt(end)];
      const words = ctx.search.words(path).onLine(source, first.line);
      const near = words.filter(
        (word) => word.character <= last.character && first.character <= word.character + word.name.length,
      );
      // Some languages leave off a suffix, as in an attribute's name, or rename a test along with its subject.
      const isRelated = (word: string) => word === newName || word.includes(name) || name.startsWith(word);
      if (first.line !== last.line || near.some((word) => isRelated(word.name))) continue;
      throw ctx.error(
        `The server's edit at ${ctx.where({ path, ...first })} is not on ${name}, so its view of that file is out of date. Nothing was staged. Call lsp_session with action restart, then try again.`,
      );
    }
  }
}

function nothingToRename(ctx: Context, symbol: CodeSymbol): HspError {
  const next = symbol.kind === "module" ? "It is a module; use lsp_move." : "It may not be a name that can be renamed.";
  return ctx.error(`The server gave ${counted(0, "edit")} for ${symbol.name} at ${ctx.where(symbol.at)}. ${next}`);
}
