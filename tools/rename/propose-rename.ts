import { dirname } from "node:path";
import {
  type CodeSymbol,
  type Context,
  type Doubt,
  type FileEdit,
  fileMatcher,
  groupBy,
  isCode,
  type Overlay,
  type Place,
  type Proposal,
  placeKey,
  type Reason,
  type References,
  type Replacement,
  samePlace,
  someOf,
  spliced,
  uniqueBy,
} from "../../core/api/index.ts";
import { isCodeFile, isEdited, replacing, routeOf } from "../edits/planned.ts";
import { addEdits, asProposed } from "../edits/server-edits.ts";
import { assertNoCapture, assertRenamable } from "./clashes.ts";
import { classifyMentions } from "./mentions.ts";
import { otherFiles } from "./other-files.ts";
import { covers, dropEditsAt, serverRenames } from "./server-renames.ts";

/** Works out a rename from the servers' edits, and holds it against the account of every spelling of the name. */
export async function renameProposal(
  ctx: Context,
  symbol: CodeSymbol,
  newName: string,
  withMentions: boolean,
): Promise<Proposal> {
  const { name } = symbol;
  await assertRenamable(ctx, symbol, newName);
  await ctx.edits.plan({ edits: { [symbol.at.path]: [] } });
  const folder = dirname(symbol.at.path);
  const [references, oldHits, newHits] = await Promise.all([
    ctx.references(symbol, { forEdit: true, newName }),
    ctx.search.everywhere([name], folder),
    ctx.search.everywhere([newName], folder),
  ]);
  if (!symbol.declaration && !references.linked.some((place) => samePlace(place, symbol.at)))
    throw ctx.error(
      `No server can find where ${name} (${ctx.where(symbol.at)}) is declared, so its uses cannot be told from others.`,
    );
  const { edits, missed } = await editsFor(ctx, symbol, newName, references);
  const changes = await ctx.edits.plan(asProposed(edits));
  assertOnlyRenames(ctx, changes, name, newName, references.linked);

  const route = routeOf(ctx, symbol.at.path);
  const isRelated = ({ path }: Place) =>
    ctx.files.route(path) !== undefined && ctx.files.areRelated(route, routeOf(ctx, path));
  const edited = new Set(changes.map(({ path }) => path));
  const isNear = (place: Place) =>
    isRelated(place) && !ctx.search.isBuildOutput(place.path) && (!symbol.within || edited.has(place.path));
  const namesakes = (await ctx.syntax.withRoles(newHits.filter(isNear))).filter(isCode);
  await assertNoCapture(ctx, changes, symbol, newName, namesakes);
  // Two exports of one name collide in a file that passes both on, and that file need not spell either.
  const passers =
    edits.moves.length > 0 || (namesakes.length > 0 && !symbol.within) ? await importersOf(ctx, changes) : [];

  const isLeft = (place: Place) => !isEdited(ctx, changes, place, name.length);
  const isLinkedFile = fileMatcher((await route.module()).linkedFiles ?? []);
  const elsewhere = symbol.within
    ? []
    : oldHits.filter((hit) => !isRelated(hit) && !isLinkedFile(hit.path) && isLeft(hit));
  const others = await otherFiles(ctx, symbol, elsewhere);
  const doubts = [...references.unresolved, ...missed, ...others.doubts].map((doubt): Doubt => {
    const { becomes = (text: string) => text, spelled = name } = doubt as Replacement;
    return { ...doubt, edit: becomes ? replacing(doubt, spelled.length, becomes(newName)) : undefined };
  });
  const doubted = new Set(doubts.map(placeKey));
  const prose = await classifyMentions(
    ctx,
    symbol,
    [...references.mentions, ...others.mentions].filter((place) => isLeft(place) && !doubted.has(placeKey(place))),
    edited,
  );
  const mentions = prose.map((mention) => ({ ...mention, edit: replacing(mention, name.length, newName) }));
  const rewritten = new Set(withMentions ? mentions.filter(({ meansSymbol }) => meansSymbol) : []);
  for (const { path, edit } of rewritten) addEdits(edits, [[path, [edit]]]);
  return {
    title: `rename ${name} to ${newName}`,
    heading: `rename ${ctx.rows.describe(symbol)} to ${newName}`,
    ...asProposed(edits),
    doubts,
    mentions: mentions.filter((mention) => !rewritten.has(mention)),
    check: [...[...oldHits.filter(isNear).filter(isLeft), ...namesakes].map(({ path }) => path), ...passers],
    assumes: afterNextBuild(ctx, references.copies, name, newName),
    keepsMeaning: true,
    symbols: [name, newName],
    watch: [name, newName],
  };
}

/** The servers' edits, with those of the route's own rules. Where a rule has spoken, it outweighs the server. */
async function editsFor(
  ctx: Context,
  symbol: CodeSymbol,
  newName: string,
  { places, linked, unresolved, ruledOut, copies, origins }: References,
) {
  const { name } = symbol;
  const isOwn = (place: Place) => !ctx.files.isLibrary(place.path) && spells(ctx, place, name);
  const ruled = new Set(linked.map(placeKey));
  const listed = places.filter((place) => isOwn(place) && !ruled.has(placeKey(place)));
  const isRuled = linked.some((place) => samePlace(place, symbol.at) && place.becomes);
  const { edits, missed } = await serverRenames(ctx, symbol, newName, { places: listed, origins, isRuled });
  const replace = (place: Place & Replacement, text: string) =>
    addEdits(edits, [[place.path, [replacing(place, (place.spelled ?? name).length, text)]]]);
  const known = new Set(places.map(placeKey));
  for (const place of [...unresolved, ...ruledOut, ...copies])
    if (!known.has(placeKey(place))) dropEditsAt(edits, place, name);
  const doubts: (Place & Reason & Replacement)[] = [];
  for (const place of linked.filter(({ path }) => !ctx.files.isLibrary(path))) {
    if (place.along) addEdits(edits, [[place.path, [place.along]]]);
    const isSpelled = ctx
      .source(place.path)
      .line(place.line)
      .startsWith(place.spelled ?? name, place.character);
    if (!isSpelled || (place.becomes === undefined && covers(edits, place, name))) continue;
    dropEditsAt(edits, place, place.spelled ?? name);
    if (place.becomes === null) doubts.push({ ...place, cause: "a use that HSP cannot rewrite" });
    else replace(place, place.becomes?.(newName) ?? newName);
  }
  // A member after a dot that a server lists needs nothing but its new name, unless it leads to one that keeps the old.
  const answers = await ctx.definitions(missed);
  for (const [index, place] of missed.entries()) {
    const found = answers[index]?.state === "answered" ? answers[index].value : [];
    const isMember = /(?<!\.)\.$/.test(ctx.source(place.path).line(place.line).slice(0, place.character));
    if (isMember && found.every((one) => covers(edits, one, name))) replace(place, newName);
    else doubts.push({ ...place, cause: "a reference that no server would rename" });
  }
  return { edits, missed: doubts };
}

/** The built files as the next build will leave them, so that their importers show no false errors. */
function afterNextBuild(ctx: Context, copies: Place[], name: string, newName: string): Overlay {
  const files = [...groupBy(uniqueBy(copies, placeKey), ({ path }) => path)];
  const folders = [...new Set(files.map(([file]) => ctx.display(dirname(file))))];
  if (folders.length > 0)
    ctx.note(`${someOf(folders)}: built from the changed source. Importers show errors until it is built again.`);
  const texts = files.map(([file, own]) => {
    const source = ctx.source(file);
    const starts = own.map((place) => source.offsetAt(place)).sort((a, b) => a - b);
    return [
      file,
      spliced(
        source.text,
        starts.map((start) => ({ start, end: start + name.length, text: newName })),
      ),
    ];
  });
  return Object.fromEntries(texts);
}

function importersOf(ctx: Context, changes: FileEdit[]): Promise<string[]> {
  const sources = changes.filter(({ path }) => isCodeFile(ctx, path));
  return ctx.impact.dependents(
    sources.flatMap(({ path, before }) => (before ? { path, before: before.text, after: before.text } : [])),
  );
}

/** A reference through an alias spells another name, which stays. */
function spells(ctx: Context, place: Place, name: string): boolean {
  const source = ctx.files.readable(place.path);
  const word = source && ctx.search.words(place.path).at(source, place);
  return word?.name === name && word.character === place.character;
}

/** An edit from an outdated index, or with its columns counted wrongly, eats into the words around it. */
function assertOnlyRenames(ctx: Context, changes: FileEdit[], name: string, newName: string, ruled: Place[]): void {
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
      const isRuled = ruled.some((place) => place.path === path && place.line === first.line);
      if (isRuled || first.line !== last.line || near.some((word) => isRelated(word.name))) continue;
      throw ctx.error(
        `The server's edit at ${ctx.where({ path, ...first })} is not on ${name}, so its view of that file is out of date. Nothing was staged. Call lsp_session with action restart, then try again.`,
      );
    }
  }
}
