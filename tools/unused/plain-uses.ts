import {
  type Context,
  contains,
  groupBy,
  isCode,
  type Place,
  reachable,
  remember,
  samePlace,
} from "../../core/api/index.ts";
import { isCodeFile } from "../edits/planned.ts";
import { type Candidate, isMember, ownersOf } from "./conventions.ts";
import type { SpellingIndex } from "./spellings.ts";

/** The files and the places in each that are looked at for one name. What those leave open goes to a server. */
const MAX_FILES = 3;
const MAX_PLACES = 20;

/** Those of the candidates whose name is spelled in code where it can hardly mean anything else, and overrides. */
export async function plainlyUsed(
  ctx: Context,
  candidates: Candidate[],
  all: Candidate[],
  index: SpellingIndex,
): Promise<Set<Candidate>> {
  const byName = groupBy(all, ({ text }) => text);
  const used = new Set<Candidate>();
  // Each round parses a file once, for all the names in it. Most names are settled in their own file.
  for (const inOwnFile of [true, false]) {
    const hits = candidates.flatMap((one) => {
      const namesakes = byName.get(one.text) ?? [];
      const files = used.has(one) ? [] : inOwnFile ? [one.path] : likelyUsers(ctx, one, namesakes, index);
      return files.flatMap((file) => plainPlaces(ctx, one, namesakes, file).map((hit) => ({ ...hit, one })));
    });
    for (const hit of await ctx.syntax.withRoles(hits))
      if (isCode(hit) || (hit.role === "string" && isWholeString(ctx, hit, hit.one.text))) used.add(hit.one);
  }
  const members = candidates.filter((one) => isMember(one) && !used.has(one));
  for (const one of await inOverrides(ctx, members, byName)) used.add(one);
  return used;
}

/** The members that have a namesake in an ancestor or a descendant of their class, going by the names of the bases. */
async function inOverrides(ctx: Context, members: Candidate[], byName: Map<string, Candidate[]>): Promise<Candidate[]> {
  const ownerName = (one: Candidate) => ownersOf(one).at(-1)?.text ?? "";
  const basesOf = async (type: string) => {
    const names: string[] = [];
    for (const one of byName.get(type)?.filter(({ kind }) => kind === "class") ?? []) {
      const list = (await ctx.symbols.baseLists(one.path))?.find(({ name }) => name && samePlace(name, one));
      names.push(...(list?.bases.flatMap((base) => ctx.symbols.nameAt(base) ?? []) ?? []));
    }
    return names;
  };
  const lineages = new Map<string, Promise<string[]>>();
  const inherits = async (type: string, from: string) =>
    (await remember(lineages, type, () => reachable(type, String, basesOf))).includes(from);
  const found: Candidate[] = [];
  for (const one of members) {
    const own = ownerName(one);
    for (const other of byName
      .get(one.text)
      ?.filter((twin) => twin !== one && isMember(twin))
      .map(ownerName) ?? []) {
      if (!(await inherits(own, other)) && !(await inherits(other, own))) continue;
      found.push(one);
      break;
    }
  }
  return found;
}

/** The other files that spell the name, and also its module or its class. A member with no namesake needs neither. */
function likelyUsers(ctx: Context, one: Candidate, namesakes: Candidate[], index: SpellingIndex): string[] {
  const homes = isMember(one) ? ownersOf(one).map(({ text }) => text) : ctx.impact.moduleNames(one.path);
  const isNear = (file: string) =>
    (namesakes.length === 1 && isMember(one)) || homes.some((home) => index.filesWith(home).has(file));
  const declares = (file: string) => !isMember(one) && namesakes.some(({ path }) => path === file);
  const route = ctx.files.route(one.path);
  const isRelated = (file: string) => {
    const other = ctx.files.route(file);
    return route && other && isCodeFile(ctx, file) && ctx.files.areRelated(route, other);
  };
  return [...index.filesWith(one.text).keys()]
    .filter((file) => file !== one.path && isRelated(file) && isNear(file) && !declares(file))
    .slice(0, MAX_FILES);
}

function plainPlaces(ctx: Context, one: Candidate, namesakes: Candidate[], file: string): Place[] {
  const source = ctx.source(file);
  const declared = namesakes.filter(({ path }) => path === file);
  const owner = ownersOf(one).at(-1);
  const isPlain = (hit: Place) => {
    const isDotted = /(?<!\.)\.$/.test(source.line(hit.line).slice(0, hit.character));
    if (declared.some(({ whole }) => contains(whole.range, hit))) return false;
    if (!isMember(one)) return file !== one.path || !isDotted;
    if (file !== one.path) return isDotted;
    return declared.length === 1 || (isDotted && (!owner || contains(owner.whole.range, hit)));
  };
  return ctx.search.inFile(file, one.text).filter(isPlain).slice(0, MAX_PLACES);
}

/** The program may look such a name up. */
function isWholeString(ctx: Context, { path, line, character }: Place, name: string): boolean {
  const text = ctx.source(path).line(line);
  return /["']/.test(text[character - 1] ?? "") && text[character - 1] === text[character + name.length];
}
