import type { Range, TextEdit } from "vscode-languageserver-protocol";
import {
  type CodeSymbol,
  type Context,
  counted,
  type Doubt,
  groupBy,
  isType,
  type Place,
  type Proposal,
} from "../../core/api/index.ts";
import { routeOf } from "../edits/planned.ts";
import { inFiles, paged, underFile, unresolvedRows } from "../shared/rows.ts";
import { conventionsOf, isValue } from "../unused/conventions.ts";
import { inheritedRole } from "../unused/inheritance.ts";
import { composingPlaces, placesUsingWhole } from "../unused/run-time-names.ts";
import { extentAt } from "./extents.ts";
import { ownSpan, removalEdits } from "./removal.ts";
import { type Extent, editOf } from "./spans.ts";
import { type Usage, usageOf } from "./uses.ts";

const MAX_USE_ROWS = 40;

/** Removes a symbol that nothing uses, with its comments and the imports that only it needed. */
export async function deleteProposal(ctx: Context, target: CodeSymbol, offset = 0): Promise<Proposal> {
  const symbol = await ownVariable(ctx, target);
  const { name } = symbol;
  const usage = await usageOf(ctx, symbol);
  if (ctx.isSyntactic())
    throw ctx.error(
      `Only a language server can tell whether ${name} is used. \`hsp doctor\` says what is missing.`,
      "unavailable",
    );
  if (usage.uses.length + usage.doubts.length > 0) throw ctx.error(refusal(ctx, symbol, usage, offset));

  const edits: Record<string, TextEdit[]> = {};
  for (const [file, extents] of groupBy(usage.extents, ({ path }) => path)) {
    const source = ctx.source(file);
    const ranges = extents.map((extent) => rangeOf(ctx, extent));
    const modules = (await routeOf(ctx, file).module()).modules?.(file, ctx);
    edits[file] = removalEdits(source, extents, (await modules?.orphanedImports(file, ranges)) ?? []);
  }
  return {
    title: `delete ${name}`,
    heading: `delete ${ctx.rows.describe(symbol)}`,
    edits,
    doubts: await unspelledUses(ctx, symbol, usage),
    mentions: usage.mentions.map((place) => ({ ...place, cause: "it spells the name" })),
    check: await importersToCheck(ctx, usage.extents),
    symbols: [name],
    watch: [name],
  };
}

/** From a variable that holds a whole module, servers lead to that module. */
async function ownVariable(ctx: Context, symbol: CodeSymbol): Promise<CodeSymbol> {
  const { at, declaration, name } = symbol;
  const leadsAway = declaration && declaration.path !== at.path && ctx.symbols.nameAt(declaration) !== name;
  return leadsAway && (await extentAt(ctx, at)) ? ctx.symbols.from(at, [at]) : symbol;
}

function refusal(ctx: Context, symbol: CodeSymbol, { uses, doubts }: Usage, offset: number): string {
  const state = uses.length > 0 ? `has ${counted(uses.length, "use")} in ${inFiles(uses)}` : "may still be used";
  const rows = paged(uses, { limit: MAX_USE_ROWS, offset, noun: "uses" }, (use, previous) =>
    underFile(ctx, use, previous, `${ctx.rows.handle(use)} L${use.line + 1} ${ctx.excerpt(use)}`),
  );
  return [
    `${ctx.rows.describe(symbol)} ${state}, so nothing was staged.`,
    ...rows,
    ...unresolvedRows(ctx, doubts),
    "Remove those first, or send a patch that removes the symbol and what else must go.",
  ].join("\n");
}

/** The ways in which a program can rely on a declaration without spelling its name. */
async function unspelledUses(ctx: Context, symbol: CodeSymbol, { extents }: Usage): Promise<Doubt[]> {
  const { name, declared, within } = symbol;
  const { path, line, character } = symbol.declaration ?? symbol.at;
  const place = { path, line, character };
  const conventions = await conventionsOf(ctx, path);
  const role = declared && (await inheritedRole(ctx, declared));
  const isVisible = !within && !conventions?.has("private", place);
  const own = extents.filter((one) => one.path === path).map((one) => rangeOf(ctx, one));
  const causes = [
    conventions?.has("called", place) && "the language or a framework may call it without spelling its name",
    isValue(symbol) &&
      own.some((range) => conventions?.hasEffects(range)) &&
      "computing its value may have effects that the program relies on",
    (conventions?.isLookedUp(place) || role === "looked-up") && "its file or its base looks such names up at run time",
    extents.some((one) => one.isPositional && one.hasNext) &&
      "the members after it are numbered or filled by their places",
    role === "overrides" && "it overrides a member, which would take its place",
    role === "exposed" && !isType(symbol) && isVisible && "a base outside the workspace may use it by its name",
  ];
  const isExport = symbol.scope.length === 0 && conventions?.has("exported", place);
  const doubts = (places: Place[], cause: string) => places.map((one) => ({ ...one, cause }));
  return [
    ...causes.flatMap((cause) => (cause ? { ...place, cause } : [])),
    ...doubts(within ? [] : await composingPlaces(ctx, path, name), "its name may be put together here"),
    ...doubts(isExport ? await placesUsingWhole(ctx, path) : [], "its module is used as a whole here"),
  ];
}

function rangeOf(ctx: Context, extent: Extent): Range {
  return editOf(ctx.source(extent.path), ownSpan(extent), "").range;
}

/** A file that loses its last export may no longer be a module, which breaks importers that never spelled the name. */
async function importersToCheck(ctx: Context, extents: Extent[]): Promise<string[] | undefined> {
  const exported = extents.filter(({ head, afterExport }) => head < afterExport);
  if (exported.length === 0) return undefined;
  return ctx.impact.dependents(
    exported.map(({ path }) => ({ path, before: ctx.source(path).text, after: ctx.source(path).text })),
  );
}
