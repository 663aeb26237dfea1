import { dirname } from "node:path";
import type { CodeSymbol, Context, Doubt, Place, Proposal } from "../../core/api/index.ts";
import { routeOf } from "../edits/planned.ts";
import { otherFiles } from "../rename/other-files.ts";
import { assertUnused, hiddenNames, namelessUses, readsCollected, removedFrom, staleComments } from "./bodies.ts";
import { changeOf, type SignatureChange } from "./change.ts";
import { CodeReader, holds } from "./code.ts";
import { constructorFamily } from "./constructors.ts";
import { flagOf } from "./declarations.ts";
import { familyOf, targetOf } from "./family.ts";
import { computedCalls, otherOverloads, unknownNames } from "./rechecks.ts";
import { assertComplete, type SignatureArguments } from "./request.ts";
import { entriesOf, type Revision } from "./revisions.ts";
import { changesList, Rewrites } from "./rewrites.ts";
import { collectsInstead, outcomesOf, type UseOutcome } from "./uses.ts";

/** Works out a change of parameters from the account of the function's name and the syntax at each of its places. */
export async function signatureProposal(ctx: Context, symbol: CodeSymbol, args: SignatureArguments): Promise<Proposal> {
  assertComplete(ctx, args);
  const reader = new CodeReader(ctx);
  const target = await targetOf(reader, symbol);
  await ctx.edits.plan({ edits: { [target.at.path]: [] } });
  const isCalledByType = flagOf(target, "constructor") && target.code.traits.constructors !== "named";
  const name = (isCalledByType && target.owner?.text) || target.name.text;
  const [family, hits] = await Promise.all([
    isCalledByType ? constructorFamily(reader, target) : familyOf(reader, target),
    symbol.within ? [] : ctx.search.everywhere([name], dirname(target.at.path)),
  ]);
  if (ctx.isSyntactic())
    throw ctx.error(
      `No server could tell the calls of ${name} from those of its namesakes, so nothing was staged. Run hsp doctor.`,
      "unavailable",
    );
  const change = await changeOf(reader, target, family, args);
  const { request, revisions } = change;
  const isPassive = [target.at, ...family.uses].every(({ path }) => change.isPassiveIn(path));
  if (family.foreign && !(isPassive && target.code.traits.defaults !== "once" && request.added?.section !== "rest"))
    throw ctx.error(
      `${name} implements a library's method (${ctx.where(family.foreign)}), whose callers cannot be changed. It can only gain an optional parameter.`,
    );

  const outcomes = await outcomesOf(reader, family.uses, change);
  for (const revision of revisions) await assertUnused(ctx, revision, (place) => isDropped(ctx, outcomes, place));
  const declared = revisions.map((revision) => {
    const { code, list } = revision.declaration;
    return { code, list, entries: () => entriesOf(revision, request.added, family.declarations) };
  });
  if (!declared.some(changesList))
    throw ctx.error(`${target.name.text} has its parameters in that order already, so nothing was staged.`, "usage");
  const called = outcomes.flatMap(({ rewriting, cause }) => (rewriting && !cause ? rewriting : []));
  const wrapped = outcomes.flatMap(({ wrapping }) => wrapping ?? []);
  const rewrites = new Rewrites([...declared, ...called], wrapped);
  const changes = await ctx.edits.plan({ edits: rewrites.edits });
  const doubtOf = ({ rewriting, cause, ...place }: UseOutcome): Doubt[] =>
    cause ? [{ ...place, cause, edit: rewriting && rewrites.offer(rewriting) }] : [];

  const route = routeOf(ctx, target.at.path);
  const isRelated = ({ path }: Place) =>
    ctx.files.route(path) !== undefined && ctx.files.areRelated(route, routeOf(ctx, path));
  const others = await otherFiles(ctx, { ...symbol, name }, isPassive ? [] : hits.filter((hit) => !isRelated(hit)));
  const prose = isPassive ? [] : await proseCalls(reader, [...family.mentions, ...others.mentions], name, change);
  const owners = family.declarations.flatMap(({ owner }) =>
    owner && /^[\p{L}\p{N}_]+$/u.test(owner.text) ? owner.text : [],
  );
  // Some calls and implementations spell only the type, as lambdas and implicit constructions do.
  const implicit = target.code.traits.relatives
    ? await ctx.search.files(owners, { near: target.at.path, inRoute: (one) => one === route })
    : [];

  const lambdas = wrapped.map(({ code, start }) => ({ code, list: { start: start - 1 } }));
  const passing = [...called, ...lambdas].filter(({ code }) => request.valueIn(code.source.path));
  const spelling = hits.filter(isRelated).map(({ path }) => path);
  const calls = { areKept: isPassive && !outcomes.some(({ rewriting }) => rewriting), outcomes };
  const title = `change ${target.name.text}: ${summaryOf(args)}`;
  return {
    title,
    heading: `change ${ctx.rows.describe(symbol)}: ${summaryOf(args)}`,
    edits: rewrites.edits,
    doubts: [
      ...outcomes.flatMap(doubtOf),
      ...others.doubts,
      ...(await unknownNames(ctx, declared.filter(changesList), request.added?.default)),
      ...(await unknownNames(ctx, passing, args.value?.trim())),
      ...(await otherOverloads(ctx, changes, family, spelling)),
      ...(isPassive || flagOf(target, "called-by-keyword") ? [] : await computedCalls(reader, family)),
      ...(await Promise.all(revisions.map((revision) => hiddenNames(ctx, revision)))).flat(),
      ...(await Promise.all(revisions.map((revision) => declarationDoubts(ctx, revision, change, calls)))).flat(),
    ],
    mentions: [
      ...prose.flatMap(doubtOf),
      ...(await Promise.all(revisions.map((revision) => staleComments(ctx, revision)))).flat(),
    ],
    check: [...family.uses, ...implicit.filter(({ ignored }) => !ignored)].map(({ path }) => path),
    symbols: [name],
    watch: [...new Set([name, ...family.uses.flatMap((use) => (use.isType && ctx.symbols.nameAt(use)) || [])])],
  };
}

async function declarationDoubts(
  ctx: Context,
  revision: Revision,
  { request, revisions: [model] }: SignatureChange,
  calls: { areKept: boolean; outcomes: UseOutcome[] },
): Promise<Doubt[]> {
  const { declaration, obstacle } = revision;
  const { at } = declaration;
  if (obstacle) return [{ ...at, cause: `this declaration is not changed, since ${obstacle}` }];
  // A caller that names each argument minds neither their order nor one more default.
  const changesNames = removedFrom(revision).length > 0 || request.added?.isOptional === false;
  const hidden =
    flagOf(declaration, "called-elsewhere") ?? (changesNames ? flagOf(declaration, "called-by-keyword") : undefined);
  if (calls.areKept && (declaration.code.traits.values === "take-optional" || !hidden)) return [];
  const forwarded = calls.outcomes.flatMap((one) => (one.path === at.path && one.forwarded) || []);
  const isOptional = request.added?.isOptional === true;
  const counts = collectsInstead(revision, model) && (await readsCollected(ctx, revision, isOptional, forwarded));
  const cause =
    hidden?.properties.cause ?? (counts ? "it collects its arguments, and may count on their order" : undefined);
  return [
    ...(cause ? [{ ...at, cause }] : []),
    ...namelessUses(declaration).map((place) => ({ ...place, cause: "it reaches the parameters without their names" })),
  ];
}

/** The calls that comments and documents show, and that would now be written otherwise. */
async function proseCalls(
  reader: CodeReader,
  mentions: Place[],
  name: string,
  change: SignatureChange,
): Promise<UseOutcome[]> {
  const { ctx } = reader;
  const lineOf = ({ path, line }: Place) => ctx.source(path).line(line);
  const shown = mentions.filter((place) => /^\([^)]/.test(lineOf(place).slice(place.character + name.length)));
  const cause = "it shows a call";
  const outcomes = await outcomesOf(
    reader,
    shown.map(({ path, line, character }) => ({ path, line, character, cause })),
    change,
  );
  return outcomes.filter(({ rewriting }) => rewriting).map((outcome) => ({ ...outcome, cause }));
}

/** Whether a place is in an argument that the change takes out, as when an override only passes a parameter on. */
function isDropped(ctx: Context, outcomes: UseOutcome[], place: Place): boolean {
  const start = ctx.source(place.path).offsetAt(place);
  return outcomes.some(({ rewriting, cause, path }) => {
    const item = path === place.path && rewriting?.list.items.find((one) => holds(one, { start, end: start }));
    return item && !cause && !rewriting?.entries(() => "").some(({ from }) => from === item);
  });
}

function summaryOf({ add, remove, order }: SignatureArguments): string {
  const parts = Object.entries({ add, remove, order }).filter(([, text]) => text?.trim());
  return parts.map(([verb, text]) => `${verb} ${text?.trim().replace(/\s+/g, " ")}`).join("; ");
}
