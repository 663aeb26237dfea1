import path from "node:path";
import {
  type Context,
  type Doubt,
  isText,
  type Place,
  type Proposal,
  placeKey,
  type SymbolMove,
  uniqueBy,
} from "../../core/api/index.ts";
import { isGenerated, isHistory, isProse } from "../edits/file-kinds.ts";
import { isCodeFile, isOnEditedLine, replacing } from "../edits/planned.ts";

/** These name entry points and plugins by their dotted paths. */
const PACKAGING = /^(pyproject\.toml|setup\.(cfg|py)|tox\.ini|pytest\.ini)$/;

/** Holds the planned edits against the servers' references and a text search, and lists what they leave open. */
export async function accountForNames(
  ctx: Context,
  from: string,
  planned: SymbolMove,
  withMentions: boolean,
): Promise<Pick<Proposal, "edits" | "doubts" | "mentions">> {
  const changes = await ctx.edits.plan(planned);
  const edits = { ...planned.edits };
  const doubts = [...(planned.doubts ?? [])];
  const mentions: Doubt[] = [];
  const isListed = (place: Place) =>
    [...doubts, ...mentions].some((one) => one.path === place.path && one.line === place.line);
  const stems = ctx.impact.moduleNames(from);
  const names = planned.declarations.flatMap((place) => ctx.symbols.nameAt(place) ?? []);
  const hits = names.length > 0 ? await ctx.search.everywhere(names, path.dirname(from)) : [];
  const open = hits.filter(
    (hit) =>
      !isGenerated(ctx, hit) &&
      !isHistory(ctx, hit.path) &&
      !planned.isSettled(hit) &&
      !isOnEditedLine(ctx, changes, hit),
  );
  const written = new Set<string>();
  const spellsSource = (text: string) => text.split(/[^\p{L}\p{N}_$-]+/u).some((word) => stems.includes(word));

  for (const { role, ...hit } of await ctx.syntax.withRoles(
    open.filter((one) => spellsSource(ctx.source(one.path).line(one.line))),
  )) {
    const line = ctx.source(hit.path).line(hit.line);
    const edit = respelled(ctx, hit, planned.spellings);
    const isCode = isCodeFile(ctx, hit.path);
    const isDoctest = /^\s*>>>/.test(line);
    const isDocumentation =
      isProse(hit.path) ||
      role === "comment" ||
      (isCode && isText({ role }) && !/["']/.test(line.slice(0, hit.character).replace(/"""|'''/, "")));
    if (isCode && !isText({ role })) continue;
    if (edit && (PACKAGING.test(path.basename(hit.path)) || isDoctest || (isDocumentation && withMentions))) {
      edits[hit.path] = [...(edits[hit.path] ?? []), edit];
      written.add(placeKey(hit));
    } else if (isDocumentation && !isDoctest)
      mentions.push({
        ...hit,
        edit,
        cause: edit ? "names the old place; mentions=true rewrites these" : "may name the old place",
      });
    else if (
      edit ||
      isDoctest ||
      ((!isCode || planned.spellings.length > 0) && /\b(import|require)\b/.test(line)) ||
      (!isCode && stems.some((stem) => line.slice(0, hit.character).endsWith(`${stem}.`)))
    )
      doubts.push({ ...hit, edit, cause: "a string or another kind of file names the old place" });
  }

  const isOpen = (place: Place) =>
    !ctx.files.isLibrary(place.path) &&
    !planned.isSettled(place) &&
    !isListed(place) &&
    !written.has(placeKey(place)) &&
    !isOnEditedLine(ctx, changes, place);
  // Where syntax has explained every spelling in code, the servers have nothing to add.
  const unexplained = (await ctx.syntax.withRoles(open.filter((one) => isCodeFile(ctx, one.path)))).filter(
    (one) => one.role !== "comment" && isOpen(one),
  );
  for (const declaration of planned.declarations) {
    const name = ctx.symbols.nameAt(declaration);
    if (!unexplained.some((one) => ctx.symbols.nameAt(one) === name)) continue;
    const { places, unresolved } = await ctx.references(await ctx.symbolAt(declaration), { forEdit: true });
    // A name that nothing binds can only lead to the source in a file that names the source.
    const unbound = unresolved.filter((one) => one.path !== from && spellsSource(ctx.source(one.path).text));
    const bound = places.map((one) => ({
      ...one,
      cause: "a use that does not go through an import that can be rewritten",
    }));
    for (const { path: file, line, character, cause, role } of await ctx.syntax.withRoles(
      [...bound, ...unbound].filter(isOpen),
    )) {
      const endsBuiltPath = /["'}]\.$/.test(ctx.source(file).line(line).slice(0, character));
      if (role !== "comment" && (role !== "string" || endsBuiltPath))
        doubts.push({ path: file, line, character, cause });
    }
  }
  return { edits, doubts: uniqueBy(doubts, placeKey), mentions };
}

/** The edit for a whole spelling that ends with the name at a place. */
function respelled(ctx: Context, hit: Place, spellings: SymbolMove["spellings"]) {
  const line = ctx.source(hit.path).line(hit.line);
  const end = hit.character + (/^[\p{L}\p{N}_$]*/u.exec(line.slice(hit.character))?.[0].length ?? 0);
  const [before, after] = spellings.find(([old]) => line.slice(0, end).endsWith(old)) ?? [];
  if (!before || !after || /[\w.]$/.test(line.slice(0, end - before.length))) return undefined;
  // The other names of an import stay where they are.
  if (before.includes(" ") && /^\s*,|^\s+as\s+\w+\s*,/.test(line.slice(end))) return undefined;
  return replacing({ ...hit, character: end - before.length }, before.length, after);
}
