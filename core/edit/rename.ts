import type { TextEdit } from "vscode-languageserver-protocol";
import { referencesOf } from "../code/references.ts";
import { where } from "../code/rows.ts";
import { type CodeSymbol, definitionsOf } from "../code/symbols.ts";
import { isBuildOutput, isCode, withRoles } from "../code/text-matches.ts";
import { dependentsOf } from "../impact/dependents.ts";
import { HspError } from "../model/errors.ts";
import { counted, uniqueBy } from "../model/lists.ts";
import { comparePlaces, comparePositions, type Place, placeKey } from "../model/place.ts";
import { type Answer, at } from "../session/chain-requests.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { checkoutOf } from "./bounds.ts";
import { checkPlan } from "./check.ts";
import { assertNoCapture, assertRenamable } from "./clashes.ts";
import { type Draft, routesAround, spellings } from "./draft.ts";
import { isEdited, isOnEditedLine, type Plan, planOf } from "./plan.ts";
import { addEdits, askProposals, emptyProposal, type Proposal } from "./proposal.ts";
import { isAfterDot, redeclarationsOf } from "./redeclarations.ts";

export const RENAME = "textDocument/rename";

/** Works out a rename from the servers' edits, holds it against the whole set of references, and tries it. */
export async function draftRename(call: ToolCall, symbol: CodeSymbol, newName: string): Promise<Draft> {
  const { name } = symbol;
  await assertRenamable(call, symbol, newName);
  const checkout = checkoutOf(call, symbol.at.path);
  const [references, oldHits, newHits] = await Promise.all([
    referencesOf(call, symbol, { wholeFamily: true }),
    spellings(call, checkout, [name]),
    spellings(call, checkout, [newName]),
  ]);
  const routes = routesAround(call, [symbol.at.path]);
  const isSource = ({ path }: Place) =>
    routes.includes(call.router.routeOf(path)?.id ?? "") && !isBuildOutput(call, path);
  const isNear = ({ path }: Place) => !symbol.within || path === symbol.at.path;
  const twins = await redeclarationsOf(call, symbol, references.places, oldHits.filter(isSource).filter(isNear));
  // An import brings in another symbol under the same name, and that one is not to be renamed.
  const imported = twins.filter(({ role }) => role === "import");
  const places = [...references.places, ...twins.filter((twin) => !imported.includes(twin))];
  const { proposal, missed } = await gatherEdits(call, symbol, newName, places, references.origins);
  const plan = await planOf(call, checkout, proposal);
  assertOnlyRenames(call, plan, name, newName);
  const namesakes = (await withRoles(call, newHits.filter(isSource).filter(isNear))).filter(isCode);
  await assertNoCapture(call, plan, symbol, newName, namesakes);

  const isLeft = (place: Place) => !isEdited(call, plan, place, name.length);
  const left = oldHits.filter(isNear).filter(isLeft);
  const users = [...left.filter(isSource), ...namesakes].map(({ path }) => path);
  // Two exports of one name collide in a file that passes both on, and that file need not spell either.
  const passers =
    plan.moves.length > 0 || (namesakes.length > 0 && !symbol.within) ? await importersOf(call, plan) : [];
  // What is visible in one function only is never reached through a dot.
  const doubtful = references.unresolved.filter((place) => !symbol.within || !isAfterDot(call, place));
  const unresolved = uniqueBy(
    [...doubtful, ...(await interpolations(call, symbol, references.mentions)), ...missed, ...imported],
    placeKey,
  )
    .filter(isLeft)
    .sort(comparePlaces);
  const elsewhere = symbol.within
    ? []
    : left.filter(({ path }) => !routes.includes(call.router.routeOf(path)?.id ?? ""));
  const kept = references.places.filter((place) => spells(call, place, name) && !unresolved.includes(place));
  const mentions = [...references.mentions, ...kept]
    .filter((place) => isLeft(place) && !unresolved.includes(place))
    .sort(comparePlaces);
  return {
    title: `rename ${name} to ${newName}`,
    recipe: {
      kind: "rename",
      at: { path: symbol.at.path, line: symbol.at.line, character: symbol.at.character },
      newName,
    },
    plan,
    check: await checkPlan(call, plan, { dependents: [...users, ...passers], refactors: true }),
    symbols: [name, newName],
    watch: { words: [name, newName], routes },
    unresolved,
    // Those on edited lines are mostly import paths, and must not crowd out the rest.
    mentions: uniqueBy([...mentions, ...elsewhere], placeKey).sort(
      (a, b) => Number(isOnEditedLine(call, plan, a)) - Number(isOnEditedLine(call, plan, b)),
    ),
  };
}

/** A server stops at aliases, overrides and projects that it has not loaded, so it is asked again at each reference that it left. */
async function gatherEdits(
  call: ToolCall,
  symbol: CodeSymbol,
  newName: string,
  places: Place[],
  origins: Place[],
): Promise<{ proposal: Proposal; missed: Place[] }> {
  const proposal = emptyProposal();
  const missed: Place[] = [];
  let waiting: Place[] = places.filter((place) => spells(call, place, symbol.name) && !call.isLibrary(place.path));
  for (
    let asked = [symbol.at];
    asked.length > 0;
    asked = uniqueBy(waiting, ({ path }) => path).slice(0, asked.length * 4)
  ) {
    const queries = asked.map((place) => ({ ...at(place, { newName }), open: sameRoute(call, place, origins) }));
    const answers = await askProposals(call, RENAME, queries);
    for (const [index, answer] of answers.entries()) {
      const place = asked[index] as Place;
      if (answer.state === "failed" && (place === symbol.at || answer.error.kind !== "failed")) throw answer.error;
      const more =
        answer.state === "answered" ? await adjusted(call, answer.value, symbol.name, newName) : emptyProposal();
      // An answer that disagrees with an earlier one is about the other name in a shorthand, which keeps its spelling.
      if (!disagrees(proposal, more)) merge(proposal, more);
      if (!covers(more, place, symbol.name)) missed.push(place);
      waiting = waiting.filter((other) => other !== place && !covers(more, other, symbol.name));
    }
    if (proposal.texts.size + proposal.moves.length === 0) break;
  }
  if (proposal.texts.size + proposal.moves.length === 0) throw nothingToRename(call, symbol);
  const rest = missed.filter((place) => !covers(proposal, place, symbol.name));
  for (const { path, line, character } of await plainUses(call, proposal, rest, symbol.name)) {
    const range = { start: { line, character }, end: { line, character: character + symbol.name.length } };
    addEdits(proposal, [[path, [{ range, newText: newName }]]]);
  }
  return { proposal, missed: rest };
}

/**
 * Of the references that no server would rename, those where the new name can simply take the old one's place: a
 * string in an export list, and a member after a dot whose declaration is being renamed.
 */
async function plainUses(call: ToolCall, proposal: Proposal, places: Place[], name: string): Promise<Place[]> {
  const members = places.filter((place) => isAfterDot(call, place));
  const answers = await definitionsOf(call, members);
  const isRenamed = (answer?: Answer<Place[]>) =>
    answer?.state === "answered" &&
    answer.value.length > 0 &&
    answer.value.every((found) => covers(proposal, found, name));
  const listed = (await withRoles(call, places)).filter(({ role }) => role === "export");
  return [...listed, ...members.filter((_, index) => isRenamed(answers[index]))];
}

async function interpolations(call: ToolCall, symbol: CodeSymbol, mentions: Place[]): Promise<Place[]> {
  const { isInterpolated } = await call.routeOf(symbol.at.path).module();
  if (!["variable", "parameter", "constant"].includes(symbol.kind)) return [];
  return mentions.filter(({ path, line, character }) => {
    const text = call.source(path).line(line);
    return isInterpolated?.(text.slice(0, character), text.slice(character + symbol.name.length));
  });
}

function sameRoute(call: ToolCall, { path }: Place, places: Place[]): string[] {
  const files = [...new Set(places.map((place) => place.path))];
  return files.filter((file) => call.routeOf(file) === call.routeOf(path));
}

async function adjusted(call: ToolCall, proposal: Proposal, name: string, newName: string): Promise<Proposal> {
  for (const [file, edits] of proposal.texts) {
    const { renamedText } = (await call.router.routeOf(file)?.module()) ?? {};
    if (renamedText)
      proposal.texts.set(
        file,
        edits.map((edit) => ({ ...edit, newText: renamedText(edit.newText, name, newName) })),
      );
  }
  return proposal;
}

function merge(proposal: Proposal, more: Proposal): void {
  const known = (file: string) => new Set(proposal.texts.get(file)?.map(keyOf));
  for (const [file, edits] of more.texts) {
    const seen = known(file);
    addEdits(proposal, [[file, edits.filter((edit) => !seen.has(keyOf(edit)))]]);
  }
  proposal.moves = uniqueBy([...proposal.moves, ...more.moves], ({ from, to }) => `${from}\0${to}`);
  for (const file of more.created) proposal.created.add(file);
  for (const file of more.deleted) proposal.deleted.add(file);
}

function disagrees(proposal: Proposal, more: Proposal): boolean {
  const startOf = ({ range: { start } }: TextEdit) => `${start.line}:${start.character}`;
  return [...more.texts].some(([file, edits]) => {
    const known = new Map(proposal.texts.get(file)?.map((edit) => [startOf(edit), edit.newText]));
    return edits.some((edit) => (known.get(startOf(edit)) ?? edit.newText) !== edit.newText);
  });
}

function keyOf({ range: { start, end }, newText }: TextEdit): string {
  return `${start.line}:${start.character}:${end.line}:${end.character}:${newText}`;
}

function covers({ texts }: Proposal, place: Place, name: string): boolean {
  const end = { line: place.line, character: place.character + name.length };
  const meets = ({ range }: TextEdit) =>
    comparePositions(range.start, end) <= 0 && comparePositions(place, range.end) <= 0;
  return texts.get(place.path)?.some(meets) ?? false;
}

/** A reference through an alias spells another name, which stays. */
function spells(call: ToolCall, place: Place, name: string): boolean {
  const source = call.readable(place.path);
  const word = source && call.wordsOf(place.path).at(source, place);
  return word?.name === name && word.character === place.character;
}

/** An edit from an outdated index, or with its columns counted wrongly, eats into the words around it. */
function assertOnlyRenames(call: ToolCall, { changes, steps }: Plan, name: string, newName: string): void {
  if (steps.length === 0) throw new HspError(`Renaming ${name} to ${newName} changes nothing, so nothing was staged.`);
  for (const { path, before, splices } of changes) {
    for (const { start, end } of before ? splices : []) {
      const source = call.source(path);
      const [first, last] = [source.positionAt(start), source.positionAt(end)];
      const words = call.wordsOf(path).onLine(source, first.line);
      const near = words.filter(
        (word) => word.character <= last.character && first.character <= word.character + word.name.length,
      );
      // Some languages leave off a suffix, as in an attribute's name, or rename a test along with its subject.
      const isRelated = (word: string) => word === newName || word.includes(name) || name.startsWith(word);
      if (first.line !== last.line || near.some((word) => isRelated(word.name))) continue;
      throw new HspError(
        `The server's edit at ${where(call, { path, ...first })} is not on ${name}, so its view of that file is out of date. Nothing was staged. Call lsp_session with action restart, then try again.`,
      );
    }
  }
}

function nothingToRename(call: ToolCall, symbol: CodeSymbol): HspError {
  const next = symbol.kind === "module" ? "It is a module; use lsp_move." : "It may not be a name that can be renamed.";
  return new HspError(`The server gave ${counted(0, "edit")} for ${symbol.name} at ${where(call, symbol.at)}. ${next}`);
}

/** The files that spell the name of a module which the plan touches. */
export function importersOf(call: ToolCall, { changes }: Plan): Promise<string[]> {
  const sources = changes.filter(({ path, before }) => before && call.router.routeOf(path));
  return dependentsOf(
    call,
    sources.map(({ path, before }) => ({ path, before: before?.text, after: before?.text })),
  );
}
