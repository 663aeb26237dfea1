import path from "node:path";
import {
  type Account,
  type Context,
  counted,
  isCode,
  type Place,
  placeKey,
  type Ruling,
  type Spelling,
  samePlace,
} from "../../core/api/index.ts";
import { textAround, withTokens } from "../shared/file-facts.ts";
import { variantOf } from "./conditions.ts";
import { doctestsIn } from "./doctests.ts";
import { askProbes, type Probe } from "./probes.ts";
import { cannotBe } from "./screen.ts";
import { type RustToken, rustToken } from "./tokens.ts";

/** Attribute keys whose strings are paths, in serde and the crates that follow it. */
const PATH_IN_ATTRIBUTE =
  /\b(default|\w*with|skip_serializing_if|getter|from|try_from|into|remote|function)\s*=\s*"([\w:]*::)?$/;

type Candidate = Probe & { token?: RustToken; isText?: boolean };

/** Links the spellings in inactive code, macro bodies, doctests, format strings and attributes. */
export async function linkUnboundCode(account: Account, ctx: Context, doubted: Place[]): Promise<void> {
  const { symbol, declarations, uses, rule } = account;
  const candidates = [...(await inSources(account, ctx)), ...(await inIncludedPages(account, ctx))];
  if (candidates.length === 0) return;
  const related = [...declarations, ...account.open]
    .map((one) => one.path)
    .filter((file) => !ctx.files.isLibrary(file));
  const found = new Map<Candidate, Place[]>();
  for (const opensMacros of [false, true]) {
    const own = candidates.filter(({ token }) => (token?.inside === "macro body") === opensMacros);
    const answers = await askProbes(ctx, own, related, opensMacros);
    for (const [index, candidate] of own.entries()) found.set(candidate, answers[index] ?? []);
  }

  // A call may lead to one implementation of a trait's item. A field's use, though, may declare a variable.
  const hasImplementations = !["field", "variable", "parameter", "name"].includes(symbol.kind);
  const known = new Set([...declarations, ...(hasImplementations ? uses : [])].map(placeKey));
  const start = candidates.find(({ place }) => samePlace(place, symbol.at));
  for (const target of (start && found.get(start)) ?? []) {
    if (ctx.files.isLibrary(target.path)) return rule(symbol.at, { is: "risk", cause: "it belongs to a library" });
    known.add(placeKey(target));
    if (!samePlace(target, symbol.at) && ctx.symbols.nameAt(target) === symbol.name)
      rule(target, { is: "declaration" });
  }
  const isOwn = (one: Candidate) =>
    one === start
      ? Boolean(symbol.declaration ?? found.get(one)?.[0])
      : found.get(one)?.some((target) => known.has(placeKey(target)));
  for (const one of hasImplementations ? candidates.filter(isOwn) : [])
    if (one.token?.declares) known.add(placeKey(one.place));
  for (const [candidate, targets] of found) {
    if (!isOwn(candidate) && doubted.includes(candidate.place)) continue;
    const ruling = isOwn(candidate)
      ? asUse(account, ctx, candidate, targets)
      : asOther(account, ctx, candidate, targets);
    if (ruling) rule(candidate.place, ruling);
  }
  const unchecked = candidates.filter((one) => isOwn(one) && (one.copy?.isDoctest || one.token?.conditions.length));
  if (account.forEdit && unchecked.length > 0)
    ctx.note(
      `doctests and code under an inactive cfg are renamed (${counted(unchecked.length, "place")}), but not checked.`,
    );
}

/** The server for another build lists uses that are inactive for the server of their own file, which will not edit them. */
export async function linkUsesInOtherBuilds(account: Account, ctx: Context): Promise<void> {
  const own = account.forEdit
    ? account.uses.filter((use) => !ctx.files.isLibrary(use.path) && ctx.symbols.nameAt(use) === account.symbol.name)
    : [];
  if (![...new Set(own.map((use) => use.path))].some(variantOf)) return;
  for (const [place, token] of await withTokens(ctx, own, rustToken))
    if (token.conditions.length > 0) account.rule(place, asUse(account, ctx, { place, token }, []));
}

function asUse({ symbol, newName }: Account, ctx: Context, { place, token }: Candidate, targets: Place[]): Ruling {
  const { name, kind } = symbol;
  const [before, after] = textAround(ctx, place, name);
  const isQualified = /(\.|::)\s*$/.test(before);
  // The check for clashes cannot see this code either.
  if (
    newName &&
    !isQualified &&
    kind !== "field" &&
    ctx.search
      .words(place.path)
      .inText(token?.functionText ?? "")
      .includes(newName)
  )
    return { is: "doubt", cause: `inactive code that already spells ${newName}` };
  const isAlone = /(^|[{,]|\b(ref|mut))\s*$/.test(before) && /^\s*([,}]|$)/.test(after);
  const isShorthand = token?.isShorthand || (isAlone && (kind === "field" ? !token?.declares : targets.length > 1));
  if (!isShorthand) return { is: "use", becomes: (text) => text };
  if (/\b(ref|mut)\s*$/.test(before)) return { is: "use", becomes: null };
  return { is: "use", becomes: (text) => (kind === "field" ? `${text}: ${name}` : `${name}: ${text}`) };
}

function asOther(
  { symbol }: Account,
  ctx: Context,
  { place, token, copy, isText }: Candidate,
  targets: Place[],
): Ruling | undefined {
  const [before, after] = textAround(ctx, place, symbol.name);
  if (token?.inside === "macro body" && !isText) {
    const isMacro = after.startsWith("!") && ctx.source(symbol.at.path).line(symbol.at.line).includes("macro_rules!");
    if (isMacro && /(^|[^:]|crate::)$/.test(before)) return { is: "use" };
    const isSettled =
      /(crate(::\w+)*::|\.)$/.test(before) || targets.some((one) => one.path === place.path && one.line <= place.line);
    return targets.length > 0 && (isSettled || ["field", "method"].includes(symbol.kind))
      ? { is: "other" }
      : { is: "doubt", cause: "in a macro's body, where its meaning depends on the call" };
  }
  if (targets.length > 0) return { is: "other" };
  if (copy?.isDoctest && cannotBe(symbol.kind, before, after)) return { is: "other" };
  if (copy?.isDoctest) return { is: "doubt", cause: "in a doctest, where no server bound it" };
  return copy && { is: "doubt", cause: "an attribute may name it" };
}

async function inSources({ symbol, open, rule }: Account, ctx: Context): Promise<Candidate[]> {
  const { name, kind } = symbol;
  const own = open.filter(({ ignored }) => !ignored);
  const unbound = await withTokens(
    ctx,
    own.filter((one) => isCode(one) && one.definitions.length === 0),
    rustToken,
  );
  const candidates: Candidate[] = [];
  for (const [place, token] of unbound)
    if (token.inside === "macro pattern") rule(place, { is: "other" });
    else candidates.push({ place, token });
  for (const [place, token] of await withTokens(
    ctx,
    own.filter(({ role }) => role === "string"),
    rustToken,
  )) {
    const [before, after] = textAround(ctx, place, name);
    const key = PATH_IN_ATTRIBUTE.exec(before);
    const isPlaceholder =
      (/(?<!\{)(\{\{)*\{$/.test(before) && /^[}:]/.test(after)) ||
      (/\{[^{}]*:[^{}]*$/.test(before) && after.startsWith("$"));
    if (token.inside === "attribute" && key && /^[\w:]*"/.test(after))
      candidates.push(inAttribute(place, key[2] ?? "", name + after));
    else if (token.inside === "attribute" && isPlaceholder && kind === "field")
      rule(place, { is: "doubt", cause: "an attribute may format it" });
    else if (token.inside && isPlaceholder && ["variable", "parameter", "constant", "name"].includes(kind))
      candidates.push({ place, token: { ...token, isShorthand: false }, isText: true });
    else if (token.inside !== "attribute" || /\b(feature|rename|alias|doc|name|note|path)\s*=\s*"[^"]*$/.test(before))
      rule(place, { is: "mention" });
  }
  const comments = symbol.within ? [] : own.filter(({ role }) => role === "comment");
  return [...candidates, ...comments.flatMap((place) => inDoctest(ctx, place, place.path, name))];
}

function inAttribute(place: Spelling, qualifier: string, rest: string): Candidate {
  const written = qualifier + rest.slice(0, rest.indexOf('"'));
  // `with` names a module, which is no expression by itself.
  const text = `${" ".repeat(place.character - qualifier.length)}${written};`;
  const lines = [/\bSelf\b|::/.test(written) && !written.startsWith("crate") ? "" : "use", text];
  return { place, copy: { firstLine: place.line - 1, lines, host: place.path, isDoctest: false } };
}

function inDoctest(ctx: Context, place: Place, host: string, name: string): Candidate[] {
  const source = ctx.source(place.path);
  const holds = ({ firstLine, lines }: { firstLine: number; lines: string[] }) =>
    lines[place.line - firstLine] !== undefined;
  const snippet = /```|~~~/.test(source.text) ? doctestsIn(source).find(holds) : undefined;
  if (!snippet) return [];
  const before = snippet.lines[place.line - snippet.firstLine]?.slice(0, place.character) ?? "";
  const isPlaceholder = before.endsWith("{") && /^[}:]/.test(textAround(ctx, place, name)[1]);
  const code = before.replace(/"(\\.|[^"\\])*"/g, "");
  return code.includes("//") || (code.includes('"') && !isPlaceholder)
    ? []
    : [{ place, copy: { ...snippet, host, isDoctest: true } }];
}

/** A README that a crate includes as documentation has doctests too. */
async function inIncludedPages({ symbol, forEdit, uses }: Account, ctx: Context): Promise<Candidate[]> {
  if (!forEdit || symbol.within) return [];
  const hosts = await ctx.search.files(["include_str", "doctest"], {
    near: symbol.at.path,
    inRoute: ({ id }) => id === "rust",
  });
  return hosts.flatMap(({ path: host }) =>
    [...ctx.source(host).text.matchAll(/\b(?:doc\s*=\s*include_str|doctest)!\(\s*"([^"]+)"/g)]
      .map(([, page = ""]) => path.resolve(path.dirname(host), page))
      .flatMap((page) => (ctx.files.readable(page) ? ctx.search.inFile(page, symbol.name) : []))
      .filter((place) => !uses.some((use) => samePlace(use, place)))
      .flatMap((place) => inDoctest(ctx, place, host, symbol.name)),
  );
}
