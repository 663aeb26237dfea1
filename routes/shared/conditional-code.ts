import type { Node } from "web-tree-sitter";
import {
  type Account,
  type Context,
  counted,
  type Place,
  placeKey,
  remember,
  type Source,
  type Spelling,
  samePlace,
} from "../../core/api/index.ts";
import { nodesAround, withTokens } from "./file-facts.ts";

/** Each further set of branches costs the server another parse of the files. */
const MAX_PASSES = 6;

/** One branch of an `#if`: the lines of the group's `#if`, `#elif` and `#else` directives, and which of them starts it. */
interface Branch {
  directives: number[];
  index: number;
}

/**
 * Links spellings under `#if`, where a server binds only the active branches. It is shown each file with the other
 * branches switched on, for which `[on, off]` are the language's conditions.
 */
export async function linkConditionalCode(
  account: Account,
  ctx: Context,
  spellings: Spelling[],
  switches: [string, string],
): Promise<void> {
  const { symbol, declarations, uses, forEdit, rule } = account;
  const found = await definitionsWhenActive(
    ctx,
    spellings.filter((one) => branchesAt(ctx, one).length > 0),
    switches,
  );
  const targets = [...found.values()].flat().filter(({ path }) => !ctx.files.isLibrary(path));
  const start = [...found].find(([place]) => samePlace(place, symbol.at))?.[1] ?? [];
  const added = [...targets.filter((one) => start.includes(one)), ...(await twinsAmong(ctx, declarations, targets))];
  for (const place of added) if (ctx.symbols.nameAt(place) === symbol.name) rule(place, { is: "declaration" });
  const known = new Set([...declarations, ...uses, ...added].map(placeKey));
  const linked = [...found].flatMap(([place, own]) => (own.some((one) => known.has(placeKey(one))) ? place : []));
  for (const [place, own] of found) {
    if (linked.includes(place) || declarations.some((one) => samePlace(one, place)))
      rule(place, { is: "use", becomes: (newName) => newName });
    else rule(place, own.length > 0 ? { is: "other" } : { is: "doubt", cause: "under #if, where no server bound it" });
  }
  if (forEdit && linked.length > 0)
    ctx.note(
      `code under #if is renamed (${counted(linked.length, "place")}), but only the active branches are checked.`,
    );
}

/** The branches around a place, other than an include guard. */
export function branchesAt(ctx: Context, place: Place): Branch[] {
  return branchesIn(ctx.source(place.path), place);
}

function branchesIn(source: Source, { line }: Place): Branch[] {
  return remember(groups, source, () => groupsIn(source)).flatMap(({ directives, end }) => {
    const index = directives.findLastIndex((start) => start < line);
    return index >= 0 && line < end ? { directives, index } : [];
  });
}

const groups = new WeakMap<Source, ReturnType<typeof groupsIn>>();

function groupsIn(source: Source): { directives: number[]; end: number }[] {
  const open: number[][] = [];
  const closed: ReturnType<typeof groupsIn> = [];
  for (const { 1: keyword, index } of source.text.matchAll(/^[ \t]*#[ \t]*(if|el|endif)/gm)) {
    const { line } = source.positionAt(index);
    if (keyword === "if") open.push([line]);
    else if (keyword === "el") open.at(-1)?.push(line);
    else closed.push({ directives: open.pop() ?? [], end: line });
  }
  const isGuard = ([first = 0, second]: number[]) =>
    second === undefined &&
    /^\s*#\s*ifndef\s+(\w+)[^\n]*\n\s*#\s*define\s+\1\b/.test(`${source.line(first)}\n${source.line(first + 1)}`);
  return closed.filter(({ directives }) => !isGuard(directives));
}

async function definitionsWhenActive(
  ctx: Context,
  places: Place[],
  switches: [string, string],
): Promise<Map<Place, Place[]>> {
  const found = new Map<Place, Place[]>(places.map((place) => [place, []]));
  let waiting = places;
  for (let pass = 0; pass < MAX_PASSES && waiting.length > 0; pass++) {
    const { overlay, active: asked } = switchedOn((file) => ctx.source(file), waiting, switches);
    const answers = await ctx.servers.locateAll(
      "textDocument/definition",
      asked.map((place) => ctx.at(place)),
      { overlay },
    );
    for (const [index, place] of asked.entries()) {
      const answer = answers[index];
      found.set(place, answer?.state === "answered" ? answer.value : []);
    }
    waiting = waiting.filter((place) => !asked.includes(place));
  }
  return found;
}

/** Texts of a file in which the branches around these lines are switched on. */
export function withBranchesOn(source: Source, lines: number[], switches: [string, string]): string[] {
  const texts: string[] = [];
  let waiting = lines.map((line) => ({ path: source.path, line, character: 0 }));
  waiting = waiting.filter((place) => branchesIn(source, place).length > 0);
  while (texts.length < MAX_PASSES && waiting.length > 0) {
    const { overlay, active } = switchedOn(() => source, waiting, switches);
    texts.push(...Object.values(overlay));
    waiting = waiting.filter((place) => !active.includes(place));
  }
  return texts;
}

/** Switches on the branches around as many of the places as can be active together. */
function switchedOn(sourceOf: (file: string) => Source, places: Place[], [on, off]: [string, string]) {
  const chosen = new Map<number[], number>();
  const texts = new Map<string, string[]>();
  const active = places.filter((place) => {
    const source = sourceOf(place.path);
    const branches = branchesIn(source, place);
    if (branches.some(({ directives, index }) => (chosen.get(directives) ?? index) !== index)) return false;
    const lines = remember(texts, place.path, () =>
      Array.from({ length: source.lineCount }, (_, line) => source.line(line)),
    );
    for (const { directives, index } of branches) {
      chosen.set(directives, index);
      for (const [own, line] of directives.slice(0, index + 1).entries()) {
        lines[line] = `#${own === 0 ? "if" : "elif"} ${own === index ? on : off}`;
        for (let next = line; source.line(next).endsWith("\\"); next++) lines[next + 1] = "";
      }
    }
    return true;
  });
  return { active, overlay: Object.fromEntries([...texts].map(([file, lines]) => [file, lines.join("\n")])) };
}

/** The declarations in the symbol's own scope that stand in another branch than it does. */
async function twinsAmong(ctx: Context, declarations: Place[], others: Place[]): Promise<Place[]> {
  const conditional = (places: Place[]) =>
    withTokens(
      ctx,
      places.filter((one) => others.some(({ path }) => path === one.path) && branchesAt(ctx, one).length > 0),
      scopeOf,
    );
  const own = await conditional(declarations);
  const branchOf = (place: Place) => JSON.stringify(branchesAt(ctx, place));
  const isTwin = ([other, scope]: [Place, string]) =>
    own.some(([one, ownScope]) => one.path === other.path && scope === ownScope && branchOf(one) !== branchOf(other));
  return own.length > 0 ? (await conditional(others)).filter(isTwin).map(([place]) => place) : [];
}

/** Types and namespaces count by name, since each branch may have its own copy of them. */
function scopeOf(token: Node): string {
  const labels = nodesAround(token).flatMap(({ type, parent, startIndex }) => {
    if (/^(compound_statement|block|parameter_list)$/.test(type)) return startIndex;
    const name = parent?.childForFieldName("name") ?? parent?.parent?.childForFieldName("declarator");
    return /(declaration|enumerator)_list$/.test(type) ? (name?.text ?? []) : [];
  });
  return labels.join();
}
