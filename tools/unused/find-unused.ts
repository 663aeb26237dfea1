import { dirname } from "node:path";
import type { Context, Place } from "../../core/api/index.ts";
import {
  asFailure,
  caveatOf,
  comparePlaces,
  contains,
  counted,
  declaredAt,
  groupBy,
  isCode,
  now,
  placeKey,
  someOf,
  symbolOf,
  uniqueBy,
} from "../../core/api/index.ts";
import { usageOf } from "../edit/uses.ts";
import { isProse } from "../edits/file-kinds.ts";
import { isCodeFile } from "../edits/planned.ts";
import { reportSkipped } from "../shared/selection.ts";
import { conventionsOf, type FileConventions } from "./conventions.ts";
import { Exposure } from "./exposure.ts";
import { inheritedRole } from "./inheritance.ts";
import { indexSpellings, type SpellingIndex } from "./spellings.ts";

const MAX_FILES = 3000;
/** How long the servers are asked about what the text search leaves open. */
const SERVER_MS = 30_000;
/** Test runners and tools find what these files declare by rules of their own. */
const TEST_FILE =
  /(^|\/)(tests?|specs?|__tests__|__mocks__|testdata|fixtures?|e2e)\/|(^|\/)(test_[^/]*|tests?|conftest)\.\w+$|[._-](test|spec|stories|bench)(-d)?\.\w+$|Tests?\.\w+$/;

type Candidate = FileConventions["candidates"][number] & { conventions: FileConventions };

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
  const byName = groupBy(candidates, ({ text }) => text);
  const open: Candidate[] = [];
  for (const one of candidates) {
    if (isKept(one, index) || (await seemsUsed(ctx, one, byName.get(one.text) ?? [], index))) continue;
    if (!(await isPublic(one, exposure, index))) open.push(one);
  }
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
    const conventions = await conventionsOf(ctx, file);
    if (conventions) candidates.push(...conventions.candidates.map((one) => ({ ...one, conventions })));
    else unknown.push(file);
  }
  for (const [language, own] of groupBy(unknown, (file) => ctx.files.route(file)?.language))
    ctx.incomplete(
      `HSP cannot tell the entry points and exports of ${language} from unused code, so it lists nothing in ${counted(own.length, "file")}: ${someOf(own.map(ctx.display), 3)}. lsp_refs answers for one symbol`,
    );
  return uniqueBy(candidates, placeKey).sort(comparePlaces);
}

function isKept(one: Candidate, index: SpellingIndex): boolean {
  const { conventions } = one;
  return (
    conventions.has("called", one) ||
    conventions.has("kept", one) ||
    conventions.hasEffects(one) ||
    conventions.isLookedUp(one) ||
    index.mayBeComposed(one.text)
  );
}

function isMember({ kind }: Candidate): boolean {
  return kind === "method" || kind === "field";
}

/** Whether code spells the name where it can hardly mean anything else. No server need be asked about those. */
async function seemsUsed(ctx: Context, one: Candidate, namesakes: Candidate[], index: SpellingIndex): Promise<boolean> {
  const modules = ctx.impact.moduleNames(one.path).map((name) => index.filesWith(name));
  const files = [...index.filesWith(one.text)].sort(([a], [b]) => Number(b === one.path) - Number(a === one.path));
  for (const [file, count] of files) {
    const declared = namesakes.filter(({ path }) => path === file);
    const isOwn = file === one.path;
    if (count <= declared.length || !isCodeFile(ctx, file)) continue;
    const isPlain = isOwn
      ? !isMember(one) || declared.length === 1
      : (namesakes.length === 1 && isMember(one)) ||
        (declared.length === 0 && modules.some((spellers) => spellers.has(file)));
    if (!isPlain) continue;
    const source = ctx.source(file);
    const hits = ctx.search.inFile(file, one.text).filter((hit) => {
      const isDotted = /(?<!\.)\.$/.test(source.line(hit.line).slice(0, hit.character));
      return (
        !declared.some(({ whole }) => contains(whole.range, hit)) &&
        (isOwn ? isMember(one) || !isDotted : isDotted || !isMember(one))
      );
    });
    if ((await ctx.syntax.withRoles(hits)).some(isCode)) return true;
  }
  return false;
}

async function isPublic(one: Candidate, exposure: Exposure, index: SpellingIndex): Promise<boolean> {
  const { conventions, path, text } = one;
  if (conventions.has("setting", one) && !(await exposure.isImported(path))) return true;
  if (!conventions.has("exported", one)) return false;
  if ([...index.filesWith(text).keys()].some(isProse)) return true;
  if (!isMember(one)) return exposure.isOpen(path);
  const owner = conventions.candidates.findLast(({ kind, whole }) => kind === "class" && contains(whole.range, one));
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
  const deadline = now() + SERVER_MS;
  const found: UnusedSymbol[] = [];
  const failures: Parameters<typeof reportSkipped>[1] = [];
  let late = 0;
  for (const one of open.toSorted((a, b) => spellings(a) - spellings(b))) {
    const { path, line, character, kind, text: name, conventions } = one;
    const owners = conventions.candidates.filter(
      (other) => other.kind === "class" && other.whole !== one.whole && contains(other.whole.range, one),
    );
    const needsServer = !isAlone(one) || isMember(one) || kind === "class";
    if (needsServer && now() > deadline) late++;
    else
      try {
        if (needsServer && !(await isUnused(ctx, one, isAlone(one)))) continue;
        found.push({
          path,
          line,
          character,
          kind,
          name,
          scope: owners.map(({ text }) => text),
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
  if (role === "overrides" || (role === "exposed" && !one.conventions.has("private", one))) return false;
  if (isAlone) return true;
  const { uses, doubts } = await usageOf(ctx, symbolOf(declared));
  return uses.length + doubts.length === 0;
}
