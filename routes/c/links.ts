import path from "node:path";
import {
  type Account,
  type Context,
  type Declared,
  isCode,
  isType,
  type Place,
  samePlace,
} from "../../core/api/index.ts";
import { branchesAt, linkConditionalCode } from "../shared/conditional-code.ts";
import { textAround } from "../shared/file-facts.ts";
import { linkOverrides } from "./classes.ts";
import { AFTER_DOT, linkMacros, macroAt } from "./macros.ts";

/** Rules out what cannot be the symbol. Only functions and global variables can be looked up by a string. */
export function screen({ symbol, open, rule }: Account, ctx: Context): void {
  const { name, kind, within } = symbol;
  const isLinked = !within && ["function", "variable"].includes(kind);
  for (const place of open) {
    const [before] = textAround(ctx, place, name);
    if (/^\s*#\s*(include|import)/.test(before)) rule(place, { is: "other" });
    else if (place.role === "string" && !isLinked) rule(place, { is: "mention" });
    else if (/^\s*#\s*(error|warning)\b|^\s*#.*\/\//.test(before)) rule(place, { is: "mention" });
    else if (isCode(place) && (within || kind === "function") && AFTER_DOT.test(before) && !before.endsWith("..."))
      rule(place, { is: "other" });
  }
}

/** What clangd does not link: inactive branches, macros, overrides in other files, and explicit instantiations. */
export async function link(account: Account, ctx: Context): Promise<void> {
  const { symbol, uses, open, forEdit, rule } = account;
  const isOwn = (found: Place) => uses.some((use) => samePlace(use, found));
  const isDirective = (place: Place) => /^\s*#/.test(ctx.source(place.path).line(place.line));
  const code = open.filter((one) => isCode(one) && !one.ignored && !macroAt(ctx, one) && !isDirective(one));
  // In an inactive branch clangd guesses from the spelling, so an edit checks even what seems to be something else.
  const unsure = code.filter(({ definitions }) => forEdit || definitions.length === 0 || definitions.some(isOwn));
  await linkConditionalCode(account, ctx, unsure, ["1", "0"]);
  await linkMacros(account, ctx);
  await linkOverrides(account, ctx);
  if (isType(symbol) && code.every(({ definitions }) => definitions.every(isOwn)))
    for (const place of code)
      if (/^\s*(extern\s+)?template\s+[^<\s]/.test(textAround(ctx, place, symbol.name)[0])) rule(place, { is: "use" });
  if (!forEdit) return;
  if (symbol.name === "main" && symbol.kind === "function")
    rule(symbol.at, { is: "risk", cause: "the program starts at main" });
  await doubtTwinHeaders(account, ctx);
}

/** Headers that are included under `#if` may each declare the name for one platform. */
async function doubtTwinHeaders({ symbol, declarations, open, rule }: Account, ctx: Context): Promise<void> {
  const namesakes = open.filter((one) => !symbol.within && one.definitions.some((found) => samePlace(found, one)));
  if (namesakes.length === 0) return;
  const choosers = async (file: string) => {
    const hits = await ctx.search.everywhere([path.basename(file)], path.dirname(file));
    const isChoice = (hit: Place) =>
      /^\s*#\s*include/.test(ctx.source(hit.path).line(hit.line)) && branchesAt(ctx, hit).length > 0;
    return hits.filter(isChoice).map((hit) => hit.path);
  };
  const own = (await Promise.all(declarations.map((one) => choosers(one.path)))).flat();
  for (const place of own.length > 0 ? namesakes : []) {
    const isElsewhere = declarations.every((one) => one.path !== place.path);
    if (isElsewhere && (await choosers(place.path)).some((file) => own.includes(file)))
      rule(place, { is: "doubt", cause: "its header is included in place of the symbol's, under another #if" });
  }
}

/** A struct, union or enum tag is no ordinary name, though a typedef is. */
export function sharesName(one: Declared, other: Declared, ctx: Context): boolean {
  const isTag = (declared: Declared) => /\b(struct|union|enum)\s+$/.test(textAround(ctx, declared, declared.name)[0]);
  return isTag(one) !== isTag(other);
}
