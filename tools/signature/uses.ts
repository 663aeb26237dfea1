import { type Place, placeKey, type Reason, type Role, type Span, uniqueBy } from "../../core/api/index.ts";
import { bind, newArguments } from "./arguments.ts";
import { adaptCallback } from "./callbacks.ts";
import { type Argument, type Call, quotedFor, readCall, readConstruction } from "./calls.ts";
import type { SignatureChange } from "./change.ts";
import { type Code, type CodeReader, holds } from "./code.ts";
import { type Declaration, declarationsAt, isConstructor, parametersOf, type Signature } from "./declarations.ts";
import type { Use } from "./family.ts";
import { entriesOf, follow, type Revision } from "./revisions.ts";
import { changesList, type Rewriting, type Wrapping } from "./rewrites.ts";

/** What becomes of a place. With a cause it is a doubt, and its rewriting is only offered. */
export interface UseOutcome extends Place, Partial<Reason> {
  rewriting?: Rewriting;
  wrapping?: Wrapping;
  /** The arguments of a call that stays as it is, since it only hands on what its function collects. */
  forwarded?: Span;
}

/** Rules on each use. Those that need nothing are left out. */
export async function outcomesOf(reader: CodeReader, uses: Use[], change: SignatureChange): Promise<UseOutcome[]> {
  const { ctx } = reader;
  // A place may be both a use and a doubt.
  const sites = await ctx.syntax.withRoles(uniqueBy(uses.toReversed(), placeKey));
  const calls: (Call | undefined)[] = [];
  for (const site of sites) calls.push(site.call ?? (await callAt(reader, site, change)));
  const throughType = await callsThroughTypes(reader, change.revisions[0].declaration.takesObject ? calls : []);
  const outcomes: UseOutcome[] = [];
  for (const [index, site] of sites.entries()) {
    const call = calls[index];
    const skipped = Number(call !== undefined && (call.passesObject || (!site.isType && throughType.has(call))));
    const outcome = call ? ruleOnCall(site, call, skipped, change) : await ruleOnOther(reader, site, change);
    const { path, line, character, brief } = site;
    if (outcome) outcomes.push({ path, line, character, brief, ...outcome });
  }
  return uniqueBy(outcomes, (one) => (one.rewriting ? `${one.path}:${one.rewriting.list.start}` : placeKey(one)));
}

async function callAt(
  reader: CodeReader,
  site: Use & { role: Role },
  { revisions }: SignatureChange,
): Promise<Call | undefined> {
  const { declaration } = revisions[0];
  const [code, word] = [await reader.file(site.path), reader.wordAt(site)];
  const isConstructed = isConstructor(declaration) && declaration.code.traits.constructors === "named";
  const construction = code && isConstructed && readConstruction(code, word);
  if (construction || isInMacro(reader, site, declaration)) return construction || undefined;
  const call = code && readCall(code, word);
  if (call || (code && !code.isOpaque(word) && site.role !== "string" && site.role !== "comment")) return call;
  const piece = await reader.callIn(reader.ctx.source(site.path), word, (code ?? declaration.code).parsed.path);
  return piece && readCall(piece, word);
}

/** Servers list the place where a macro is used, while the call is written in the macro. */
function isInMacro({ ctx }: CodeReader, site: Place, { code, name }: Declaration): boolean {
  return code.traits["other-names"] === "macros" && ctx.symbols.nameAt(site) !== name.text;
}

/** The calls that name a method through its type, and so pass the object first. */
async function callsThroughTypes(reader: CodeReader, calls: (Call | undefined)[]): Promise<Set<Call>> {
  const { ctx } = reader;
  const found = new Set(calls.flatMap((call) => (call?.isThroughType ? call : [])));
  const asked = calls.flatMap((call) => {
    const last = call?.qualifier && call.code.placeOf({ start: call.qualifier.end - 1 });
    const word = last && ctx.search.words(last.path).at(call.code.source, last);
    return word && !found.has(call)
      ? { call, place: { path: last.path, line: word.line, character: word.character } }
      : [];
  });
  const answers = await ctx.definitions(asked.map(({ place }) => place));
  for (const [index, { call }] of asked.entries()) {
    const answer = answers[index];
    for (const place of answer?.state === "answered" ? answer.value : []) {
      const code = await reader.file(place.path);
      if (code?.endingWith("class.name", reader.wordAt(place))) found.add(call);
    }
  }
  return found;
}

function ruleOnCall(
  site: Use,
  call: Call,
  skipped: number,
  change: SignatureChange,
): Omit<UseOutcome, keyof Place> | undefined {
  const { code, list } = call;
  const { request, revisions } = change;
  const [model] = revisions;
  const isLenient = Boolean(model.declaration.code.traits.filler);
  const passed = call.arguments.slice(skipped);
  const isPassive = change.isPassiveIn(site.path);
  if (isPassive && !isLenient && !passed.some(({ keyword }) => keyword === request.added?.name)) return undefined;
  if (call.arguments.slice(0, skipped).some(({ kind }) => kind === "spread"))
    return { cause: "it spreads its arguments" };
  if (!site.cause && revisions.some((one) => collectsInstead(one, model) && forwards(one, call, passed)))
    return { forwarded: list };
  const fitting = revisions.find((one) => !collectsInstead(one, model) && bind(passed, one.before).isExact);
  if (!fitting && !isLenient) {
    // A call that may be of another function, and that this one could not take, is of another.
    const fitsWithObject = revisions.some(({ before }) => bind(passed.slice(1), before).isExact);
    return site.cause && !fitsWithObject
      ? undefined
      : { cause: site.cause ?? "its arguments do not match the parameters" };
  }
  const value = quotedFor(call, request.valueIn(site.path));
  const { entries, doubt } = newArguments(call, skipped, fitting ?? model, value);
  const isPassedOn = revisions.some(
    (one) =>
      collectsInstead(one, model) && one.declaration.at.path === site.path && holds(one.declaration.extent, list),
  );
  if (!entries || (doubt && isPassedOn && passed.some(({ kind }) => kind === "spread"))) return { cause: doubt };
  const rewriting = { code, list, entries };
  if (!changesList(rewriting)) return doubt ? { cause: site.cause ?? doubt } : undefined;
  return { rewriting, cause: site.cause ?? doubt };
}

/** Whether a declaration that does not change hands all its arguments to the call, each at the position where it came. */
function forwards({ declaration, before, after }: Revision, { code, list }: Call, passed: Argument[]): boolean {
  const [old, fresh] = [parametersOf(before), parametersOf(after)];
  const written = passed.map(({ kind, item }) =>
    kind === "positional" ? "" : `${kind} ${code.textOf(item).replace(/^[*.]+/, "")}`,
  );
  const wanted = [
    ...before.positional.map(() => ""),
    `spread ${before.rest?.name}`,
    ...(before.keywords ? [`keywords ${before.keywords.name}`] : []),
  ];
  return (
    declaration.at.path === code.source.path &&
    holds(declaration.extent, list) &&
    old.length === fresh.length &&
    old.every((one, index) => one === fresh[index]) &&
    written.join() === wanted.join()
  );
}

/** Whether a declaration takes in one parameter what the model has several for. */
export function collectsInstead({ before }: Revision, model: Revision): boolean {
  return before.rest !== undefined && !model.before.rest;
}

async function ruleOnOther(
  reader: CodeReader,
  site: Use & { role: Role },
  change: SignatureChange,
): Promise<Omit<UseOutcome, keyof Place> | undefined> {
  const { request, revisions, isPassiveIn } = change;
  const [model] = revisions;
  const { traits } = model.declaration.code;
  const [code, word] = [await reader.file(site.path), reader.wordAt(site)];
  const isPassive = isPassiveIn(site.path);
  if (isInMacro(reader, site, model.declaration))
    return isConstructor(model.declaration) && !isPassive
      ? { cause: "it may construct one without saying so" }
      : undefined;
  const [lookalike] = code && !site.isType ? declarationsAt(code, word) : [];
  if (lookalike && site.cause) {
    const isOwn = revisions.some(({ declaration }) => placeKey(declaration.at) === placeKey(site));
    if (isPassive || isOwn) return isPassive ? undefined : { cause: site.cause };
    if (!traits.filler && !revisions.some(({ before }) => takeSameCount(before, lookalike.signature))) return undefined;
    const revision = follow(reader.ctx, lookalike, model, request.added);
    const family = [...revisions.map(({ declaration }) => declaration), lookalike];
    const entries = () => entriesOf(revision, request.added, family);
    return { cause: site.cause, rewriting: { code: lookalike.code, list: lookalike.list, entries } };
  }
  if (site.role === "comment" || site.role === "export" || (code && isInert(code, word, site))) return undefined;
  // The names that a use passes on have been followed, and those that a doubt passes on have not.
  const passesOn =
    site.role === "import" ||
    ["aliased", "alias", "default-export", "returned-member"].some((one) => code?.endingWith(one, word));
  if (passesOn && !site.cause) return undefined;
  if (isPassive && (traits.values === "take-optional" || site.role === "string")) return undefined;
  if (site.cause) return { cause: site.cause };
  if (site.role === "string") return { cause: "a string names it, so it may be called or replaced out of sight" };
  const adapted = site.isType ? undefined : await adaptCallback(reader, site, change);
  return adapted ?? { cause: "it is used as a value, so its calls are out of sight" };
}

/** Whether some number of arguments suits both. If not, neither can stand in for the other. */
function takeSameCount(one: Signature, other: Signature): boolean {
  const least = ({ positional }: Signature) => positional.filter(({ isOptional }) => !isOptional).length;
  const most = ({ positional, named, rest, keywords }: Signature) =>
    rest || keywords ? Number.POSITIVE_INFINITY : positional.length + named.length;
  return least(one) <= most(other) && least(other) <= most(one);
}

/** Whether the code does something with the name that involves no call. */
function isInert(code: Code, word: Span, { isType }: Use): boolean {
  return (
    ["inert", ...(isType ? ["inert.class"] : [])].some((capture) => code.endingWith(capture, word)) ||
    code.around("inert.within", word) !== undefined ||
    (isType === true && code.around("inert.class.within", word) !== undefined)
  );
}
