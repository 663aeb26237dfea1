import {
  type Account,
  type Context,
  isCode,
  type Place,
  type Ruling,
  type Spelling,
  samePlace,
} from "../../core/api/index.ts";
import { textAround } from "../shared/file-facts.ts";

/** Macros that call macros are followed this deep. */
const MAX_DEPTH = 4;

export const AFTER_DOT = /(\.|->)\s*(template\s+)?$/;

interface Macro {
  name: string;
  parameters: string[];
  text: string;
}

/** The `#define` that a place is part of. It is read as text, since a macro's body need not parse. */
export function macroAt(ctx: Context, { path, line }: Place): Macro | undefined {
  const source = ctx.files.readable(path);
  if (!source) return undefined;
  let [first, last] = [line, line];
  while (first > 0 && source.line(first - 1).endsWith("\\")) first--;
  while (source.line(last).endsWith("\\")) last++;
  const text = Array.from({ length: last - first + 1 }, (_, index) => source.line(first + index)).join("\n");
  const [, name, parameters = ""] = /^\s*#\s*define\s+(\w+)(?:\(([^)]*)\))?/.exec(text) ?? [];
  return name ? { name, parameters: parameters.match(/\w+/g) ?? [], text } : undefined;
}

/** clangd lists a macro's call as a reference to what its body names, and edits neither. */
export async function linkMacros(account: Account, ctx: Context): Promise<void> {
  const { symbol, declarations, uses, open, forEdit, rule } = account;
  const { name } = symbol;
  const code = open.filter(isCode);
  if (declarations.some((one) => macroAt(ctx, one)?.name === name)) return linkMacroName(account, ctx, code);
  const bodies = code.filter((one) => macroAt(ctx, one));
  const calls = uses.filter(
    (use) =>
      !ctx.files.isLibrary(use.path) && /^\w/.test(ctx.symbols.nameAt(use) ?? "") && ctx.symbols.nameAt(use) !== name,
  );
  const expansions = bodies.length > 0 || forEdit ? await macrosBehind(ctx, calls) : new Map<Place, Macro[]>();
  const reaching = new Set([...expansions.values()].flat().map((macro) => macro.name));
  const isMember = ["field", "method", "property"].includes(symbol.kind);
  const isStranger = (found: Place) => !uses.some((use) => samePlace(use, found));
  const hasNamesake = code.some((one) => !bodies.includes(one) && one.definitions.some(isStranger));
  const ruling = (place: Spelling, macro: Macro): Ruling => {
    const [before, after] = textAround(ctx, place, name);
    const outsideStrings = before.replace(/"(\\.|[^"\\])*"|'(\\.|[^'\\])'|\/\*.*?\*\//g, "");
    if (/"|\/[/*]/.test(outsideStrings)) return { is: "mention" };
    if (macro.parameters.includes(name) || /##\s*$/.test(before) || /^\s*##/.test(after)) return { is: "other" };
    if (macro.name === name) return { is: "doubt", cause: "a macro of the same name may stand in for it" };
    if (AFTER_DOT.test(before) && !isMember) return { is: "other" };
    const isInSight = !isMember && declarations.some(({ path }) => path === place.path || /\.(h\w*|cuh)$/.test(path));
    return !hasNamesake && (reaching.has(macro.name) || isInSight)
      ? { is: "use" }
      : { is: "doubt", cause: "in a macro's body, where its meaning depends on the call" };
  };
  for (const place of bodies) rule(place, ruling(place, macroAt(ctx, place) as Macro));
  const canPaste = ({ text }: Macro) => text.includes("##");
  const spells = ({ text }: Macro) => ctx.search.words(symbol.at.path).inText(text).includes(name);
  for (const [call, macros] of forEdit ? expansions : []) {
    if (macros.some(canPaste) && !macros.some(spells))
      rule(call, { is: "risk", cause: "this macro pastes the name together" });
    else if (symbol.within && macros.some(spells))
      rule(call, { is: "risk", cause: "this macro's body spells the name" });
  }
}

/** A macro replaces its name wherever that stands, and clangd passes over directives and other macros' bodies. */
function linkMacroName(
  { symbol: { name }, declarations, uses, forEdit, rule }: Account,
  ctx: Context,
  code: Spelling[],
): void {
  const isHome = ({ path }: Place) => declarations.some((one) => one.path === path);
  const definesIt = (place: Place) => /^\s*#\s*define\s+$/.test(textAround(ctx, place, name)[0]);
  const hasNamesake = code.some((one) => definesIt(one) && !isHome(one));
  for (const place of code) {
    const [before] = textAround(ctx, place, name);
    if (definesIt(place)) {
      if (isHome(place)) rule(place, { is: "declaration" });
    } else if (macroAt(ctx, place)?.parameters.includes(name)) rule(place, { is: "other" });
    else if (/^\s*#\s*(if|elif|undef)/.test(before) || macroAt(ctx, place))
      rule(
        place,
        hasNamesake && !isHome(place)
          ? { is: "doubt", cause: "it may mean another macro of this name" }
          : { is: "use" },
      );
  }
  // clangd refuses to rename a macro that another file uses, or that a header defines.
  for (const place of forEdit ? [...declarations, ...uses] : [])
    rule(place, { is: "use", becomes: (newName) => newName });
  for (const place of forEdit ? declarations : []) {
    const isDefault = /^\s*#\s*if(ndef|\s*!\s*defined)\b/.test(ctx.source(place.path).line(place.line - 1));
    const isTested = ctx.search.inFile(place.path, name).some(({ line }) => line === place.line - 1);
    if (isDefault && isTested && textAround(ctx, place, name)[1].trim())
      rule(place, { is: "risk", cause: "a build may set it by this name, with -D" });
  }
}

/** For each call, the macro that it names and those that this one calls. */
async function macrosBehind(ctx: Context, calls: Place[]): Promise<Map<Place, Macro[]>> {
  const answers = await ctx.definitions(calls);
  const found = new Map<Place, Macro[]>();
  for (const [index, call] of calls.entries()) {
    const answer = answers[index];
    const [definition] = answer?.state === "answered" ? answer.value : [];
    const macro = definition && macroAt(ctx, definition);
    if (definition && macro) found.set(call, withCallees(ctx, definition.path, macro, MAX_DEPTH));
  }
  return found;
}

/** Only the macros in the same file are looked at. */
function withCallees(ctx: Context, file: string, macro: Macro, depth: number): Macro[] {
  const source = ctx.source(file);
  const words = new Set(macro.text.match(/\w+/g));
  const callees = [...source.text.matchAll(/^[ \t]*#[ \t]*define[ \t]+(\w+)/gm)]
    .filter(([, name = ""]) => depth > 0 && name !== macro.name && words.has(name))
    .flatMap(({ index }) => macroAt(ctx, { path: file, ...source.positionAt(index) }) ?? []);
  return [macro, ...callees.flatMap((callee) => withCallees(ctx, file, callee, depth - 1))];
}
