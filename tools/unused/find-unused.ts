import { dirname } from "node:path";
import {
  asFailure,
  type Context,
  caveatOf,
  comparePlaces,
  counted,
  declaredAt,
  groupBy,
  now,
  type Place,
  placeKey,
  someOf,
  symbolOf,
  uniqueBy,
} from "../../core/api/index.ts";
import { usageOf } from "../edit/uses.ts";
import { isProse } from "../edits/file-kinds.ts";
import { isCodeFile } from "../edits/planned.ts";
import { reportSkipped } from "../shared/selection.ts";
import { type Candidate, conventionsOf, isMember, isValue, ownersOf } from "./conventions.ts";
import { Exposure } from "./exposure.ts";
import { inheritedRole } from "./inheritance.ts";
import { plainlyUsed } from "./plain-uses.ts";
import { indexSpellings, type SpellingIndex } from "./spellings.ts";

const MAX_FILES = 3000;
/** How long the servers are asked about what the text search leaves open. */
const SERVER_MS = 20_000;
/** Test runners and tools find what these files declare by rules of their own. */
const TEST_FILE =
  /(^|\/)(tests?|specs?|__tests__|__mocks__|testdata|fixtures?|e2e)\/|(^|\/)(test_[^/]*|tests?|conftest)\.\w+$|[._-](test|spec|stories|bench)(-d)?\.\w+$|Tests?\.\w+$/;

/** The generator would bring back what is deleted there. */
const GENERATED = /@generated|DO NOT EDIT|auto-?generated|file (was|is) generated/i;

export interface UnusedSymbol extends Place {
  kind: string;
  scope: string[];
  name: string;
  /** Another project could import it. */
  isExported: boolean;
}

/** The declarations in some files that nothing uses. Whatever might be used is left out. */
export async function findUnused(ctx: Context, files: string[]): Promise<UnusedSymbol[]> {
  const candidates = await candidatesIn(ctx, files);
  const folders = new Set(candidates.map(({ path }) => dirname(path)));
  const checkouts = new Set([...folders].map((folder) => ctx.files.checkout(folder)));
  const index = await indexSpellings(
    ctx,
    [...checkouts],
    candidates.map(({ text }) => text),
  );
  const exposure = new Exposure(ctx, index);
  const hidden: Candidate[] = [];
  for (const one of candidates) if (!isKept(one, index) && !(await isPublic(one, exposure, index))) hidden.push(one);
  const used = await plainlyUsed(ctx, hidden, candidates, index);
  const open = hidden.filter((one) => !used.has(one));
  return confirm(ctx, open, index);
}

async function candidatesIn(ctx: Context, files: string[]): Promise<Candidate[]> {
  const code = files.filter(
    (file) => isCodeFile(ctx, file) && !TEST_FILE.test(ctx.display(file)) && !ctx.files.isLibrary(file),
  );
  if (code.length > MAX_FILES)
    ctx.incomplete({
      kind: "limit",
      done: MAX_FILES,
      total: code.length,
      things: "files were looked at",
      advice: "name a folder or a pattern",
    });
  const [candidates, unknown]: [Candidate[], string[]] = [[], []];
  for (const file of code.slice(0, MAX_FILES)) {
    if (GENERATED.test(ctx.source(file).text.slice(0, 600))) continue;
    const conventions = await conventionsOf(ctx, file);
    if (conventions) candidates.push(...conventions.candidates.map((one) => ({ ...one, conventions })));
    else if (await mayDeclare(ctx, file)) unknown.push(file);
  }
  for (const [language, own] of groupBy(unknown, (file) => ctx.files.route(file)?.language))
    ctx.incomplete(
      `HSP cannot tell the entry points and exports of ${language} from unused code, so it lists nothing in ${counted(own.length, "file")}: ${someOf(own.map(ctx.display), 3)}. lsp_refs answers for one symbol`,
    );
  return uniqueBy(candidates, placeKey).sort(comparePlaces);
}

/** Most shell scripts, for one, declare no function, and so hide nothing. */
async function mayDeclare(ctx: Context, file: string): Promise<boolean> {
  const matches = await ctx.syntax.captures(file, "declarations");
  return matches?.some((match) => Object.keys(match).some((label) => /^definition\.(?!variable)/.test(label))) ?? true;
}

function isKept(one: Candidate, index: SpellingIndex): boolean {
  const { conventions } = one;
  return (
    conventions.has("called", one) ||
    conventions.has("kept", one) ||
    (isValue(one) && conventions.hasEffects(one.whole.range)) ||
    conventions.isLookedUp(one) ||
    index.mayBeComposed(one.text)
  );
}

async function isPublic(one: Candidate, exposure: Exposure, index: SpellingIndex): Promise<boolean> {
  const { conventions, path, text } = one;
  if (conventions.has("setting", one) && !(await exposure.isImported(path))) return true;
  if (!conventions.has("exported", one)) return false;
  if ([...index.filesWith(text).keys()].some(isProse)) return true;
  if (!isMember(one)) return exposure.isOpen(path);
  const owner = ownersOf(one).at(-1);
  if (!owner || conventions.has("kept", owner) || (await exposure.isPublished(owner.text))) return true;
  return conventions.has("exported", owner) && exposure.isOpen(path);
}

/** Asks the servers about inheritance, and about the other places that spell a name. The rarest names go first. */
async function confirm(ctx: Context, open: Candidate[], index: SpellingIndex): Promise<UnusedSymbol[]> {
  const spellings = ({ text }: Candidate) => [...index.filesWith(text).values()].reduce((sum, count) => sum + count, 0);
  const alone = open.filter((one) => spellings(one) === 1);
  // The index lacks the files that git ignores, and generated code may be the one user.
  const ignored = (await ctx.search.files(alone.map(({ text }) => text))).filter((file) => file.ignored);
  const isAlone = (one: Candidate) =>
    spellings(one) === 1 && !ignored.some(({ path }) => ctx.source(path).text.includes(one.text));
  const needsServer = (one: Candidate) => !isAlone(one) || isMember(one) || one.kind === "class";
  // The time that servers take to start does not count.
  await ctx.symbols.outlines(
    uniqueBy(open.filter(needsServer), ({ path }) => ctx.files.route(path)).map(({ path }) => path),
  );
  const deadline = now() + SERVER_MS;
  const found: UnusedSymbol[] = [];
  const failures: Parameters<typeof reportSkipped>[1] = [];
  let late = 0;
  for (const one of open.toSorted((a, b) => spellings(a) - spellings(b))) {
    const { path, line, character, kind, text: name, conventions } = one;
    if (needsServer(one) && now() > deadline) late++;
    else
      try {
        if (needsServer(one) && !(await isUnused(ctx, one, isAlone(one)))) continue;
        found.push({
          path,
          line,
          character,
          kind,
          name,
          scope: ownersOf(one).map(({ text }) => text),
          isExported: conventions.has("exported", one),
        });
      } catch (error) {
        failures.push({ path, cause: caveatOf(asFailure(error).error) });
      }
  }
  reportSkipped(ctx, failures, "not judged in full");
  if (late > 0)
    ctx.incomplete({
      kind: "limit",
      done: open.length - late,
      total: open.length,
      things: "possibly unused symbols were checked",
      advice: "name a folder or a pattern",
    });
  return found.sort(comparePlaces);
}

async function isUnused(ctx: Context, one: Candidate, isAlone: boolean): Promise<boolean> {
  const declared = declaredAt(await ctx.outline(one.path), one);
  if (!declared) return false;
  const role = await inheritedRole(ctx, declared);
  if (role === "overrides" || (role && !one.conventions.has("private", one))) return false;
  if (isAlone) return true;
  const { uses, doubts } = await usageOf(ctx, symbolOf(declared));
  return uses.length + doubts.length === 0;
}
