import { extname } from "node:path";
import { type Context, comparePlaces } from "../../core/api/index.ts";
import {
  arePeers,
  type Declaration,
  type Parameter,
  parametersOf,
  type Signature,
  sharedType,
} from "./declarations.ts";
import type { Entry } from "./lists.ts";
import type { Added, ChangeRequest } from "./request.ts";

/** A declaration's parameters before and after the change. */
export interface Revision {
  declaration: Declaration;
  before: Signature;
  after: Signature;
  /** Why it could not be made to follow. */
  obstacle?: string;
}

/** The change, made in the declaration that its names are taken from. Refuses what the language would. */
export function revise(
  ctx: Context,
  declaration: Declaration,
  others: Declaration[],
  request: ChangeRequest,
): Revision {
  const { added, remove, order } = request;
  const { name, receiver, code } = declaration;
  const before = withPeers(
    declaration,
    others.filter((other) => arePeers(other, declaration)),
  );
  const usage = (message: string) => ctx.error(message, "usage");
  const find = (wanted: string, among: Parameter[], key: string) => {
    const found = among.filter((one) => [one.name, one.text].includes(wanted.replace(/^(\*+|\.\.\.)(?=\w)/, "")));
    if (found[0] && !found[1]) return found[0];
    if (wanted === receiver?.mark("parameter.name")?.text)
      throw usage(`${wanted} is the receiver of ${name.text}, and stays first.`);
    const has = among.length > 0 ? `Its parameters are: ${among.map(labelOf).join(", ")}` : "It has none";
    throw usage(
      `${key} names ${wanted}, which is ${found[1] ? "more than one" : "no"} parameter of ${name.text}. ${has}.`,
    );
  };
  const removed = remove.map((one) => find(one, parametersOf(before), "remove"));
  const after = without(before, (one) => removed.includes(one));
  if (added) {
    const taken = [receiver?.mark("parameter.name")?.text, ...parametersOf(after).map((one) => one.name)];
    if (taken.includes(added.name))
      throw usage(`${name.text} has a parameter ${added.name} already. Choose another name.`);
    if (added.section === "rest" || added.section === "keywords") {
      if (after[added.section]) throw usage(`${name.text} has ${after[added.section]?.text} already.`);
      after[added.section] = added;
    } else if (added.section === "named" || (code.traits["named-mark"] && (after.rest || after.named.length > 0)))
      after.named.push(added);
    else {
      // A required one must come before those that any declaration makes optional.
      const signatures = added.isOptional ? [] : [before, ...others.map(({ signature }) => signature)];
      const limit = Math.min(...signatures.map(firstOmissible));
      after.positional.splice(
        after.positional.filter((one) => before.positional.indexOf(one) < limit).length,
        0,
        added,
      );
    }
  }
  const fixed = [receiver?.mark("parameter.name")?.text, before.namedMark?.text, before.positionalMark?.text];
  const ordered = order.flatMap((one) => (fixed.includes(one) ? [] : find(one, parametersOf(after), "order")));
  if (order.length > 0) reorder(after, ordered, (why) => usage(`order ${why}.`));
  const obstacle = whyInvalid(ctx, declaration, before, after);
  if (obstacle) throw usage(`${name.text} cannot take that order: ${obstacle}.`);
  return { declaration, before, after };
}

/** The same change in an override, an overload or a prototype, whose parameters correspond by position. */
export function follow(ctx: Context, declaration: Declaration, model: Revision, added: Added | undefined): Revision {
  const before = declaration.signature;
  const gone = parametersOf(model.before).filter((one) => !parametersOf(model.after).includes(one));
  const counterpart = (one: Parameter) =>
    one === model.before.rest
      ? before.rest
      : one === model.before.keywords
        ? before.keywords
        : (before.positional[model.before.positional.indexOf(one)] ??
          parametersOf(before).find(({ name }) => name && name === one.name));
  const after = without(before, (own) => gone.some((one) => counterpart(one) === own));
  const shared = before.positional.slice(0, model.before.positional.length);
  const head = model.after.positional.map((one) =>
    one === added ? one : shared[model.before.positional.indexOf(one)],
  );
  const gap = head.includes(undefined) ? head.indexOf(undefined) : head.length;
  if (head.slice(gap).some((one) => one && one !== added))
    return { declaration, before, after: before, obstacle: "it leaves out parameters that would now come first" };
  const isCollected =
    before.rest !== undefined && (before.positional.length < model.before.positional.length || !model.before.rest);
  const kept = head.slice(0, gap).filter((one, index) => one !== added || !isCollected || index < gap - 1);
  after.positional = [...kept.flatMap((one) => one ?? []), ...after.positional.filter((one) => !shared.includes(one))];
  if (added?.section === "rest" || added?.section === "keywords") after[added.section] ??= added;
  else if (added && !kept.includes(added) && declaration.code.traits["named-mark"]) {
    const takesItAnyway = isCollected && (before.keywords !== undefined || !added.isOptional);
    if (!takesItAnyway) after.named.push(added);
  }
  const rank = (own: Parameter) => model.after.named.findIndex(({ name }) => name === own.name);
  const ranked = after.named.filter((own) => rank(own) >= 0).sort((a, b) => rank(a) - rank(b));
  if (model.after.named.some((one, index) => one !== model.before.named[index]))
    after.named = after.named.map((own) => (rank(own) >= 0 ? (ranked.shift() ?? own) : own));
  const isTaken = parametersOf(after).some((own) => own !== added && own.name === added?.name);
  const obstacle = isTaken ? `it has a parameter ${added?.name} already` : whyInvalid(ctx, declaration, before, after);
  return { declaration, before, after: obstacle ? before : after, obstacle };
}

/** The items of a declaration's new list. */
export function entriesOf({ declaration, after }: Revision, added: Added | undefined, family: Declaration[]): Entry[] {
  const { code, receiver, list } = declaration;
  const marked = after.positional.findLastIndex((one) => one.isPositionalOnly) + 1;
  const namedMark = after.namedMark ?? { text: code.traits["named-mark"] ?? "", item: undefined };
  const parameters = [
    ...after.positional.slice(0, marked),
    marked > 0 ? after.positionalMark : undefined,
    ...after.positional.slice(marked),
    after.rest ?? (after.named.length > 0 ? namedMark : undefined),
    ...after.named,
    after.keywords,
  ].filter((one) => one !== undefined);
  const entries = parameters.map((one, index): Entry => {
    if (added && one === added) return { text: spelled(added, declaration, family) };
    const [type, next] = [one.item && sharedType(code, one.item), parameters[index + 1]?.item];
    if (!type || !("name" in one)) return { text: one.text, from: one.item };
    const isShared = next && sharedType(code, next)?.start === type.start;
    return {
      text: isShared ? one.name : one.text === one.name ? `${one.name} ${type.text}` : one.text,
      from: one.item,
    };
  });
  if (receiver) return [{ text: code.textOf(receiver), from: receiver }, ...entries];
  const empty = family.map(({ at }) => code.traits[`empty${extname(at.path)}`]).find(Boolean);
  return entries.length === 0 && empty ? [{ text: empty, from: list.items[0] }] : entries;
}

/** The new parameter as one declaration must write it, which may be without its default, its type or its name. */
function spelled(added: Added, declaration: Declaration, family: Declaration[]): string {
  const { code, signature } = declaration;
  const { traits } = code;
  if (traits.unnamed && parametersOf(signature).some(({ name }) => !name))
    return added.text.slice(added.name.length).trim();
  const isAbstract = code.endingWith("parameters.no-defaults", declaration.list) !== undefined;
  const [first] = family
    .filter((other) => arePeers(other, declaration))
    .sort((a, b) => rankOf(a) - rankOf(b) || comparePlaces(a.at, b.at));
  if (added.default !== undefined && traits.defaults === "once" && first !== declaration)
    return added.text.slice(0, -added.default.length).replace(/\s*=\s*$/, "");
  if (added.dialect === (traits.dialect ?? undefined) && !(isAbstract && added.default !== undefined))
    return added.text;
  const form = added.section === "rest" ? "rest" : added.isOptional ? "optional" : "required";
  const template = added.default !== undefined && !isAbstract ? traits.defaulted : traits[form];
  const parts = {
    name: added.name,
    default: added.default,
    type: added.type ?? added.literalType ?? traits["any-type"],
  };
  return (
    template?.replace(/\{(name|default|type)\}/g, (_, part: keyof typeof parts) => parts[part] ?? "") ?? added.text
  );
}

/** Which of a function's declarations carries its defaults: the one that has some, else a prototype. */
function rankOf(declaration: Declaration): number {
  if (parametersOf(declaration.signature).some((one) => one.isOptional)) return 0;
  return declaration.code.matches("function.whole").some((match) => match["function.whole"] === declaration.extent)
    ? 2
    : 1;
}

/** Where defaults are written only once, they hold for each declaration. */
function withPeers({ signature, code }: Declaration, peers: Declaration[]): Signature {
  if (code.traits.defaults !== "once") return signature;
  const positional = signature.positional.map((own, index) => {
    const other = peers.map((peer) => peer.signature.positional[index]).find((one) => one?.isOptional);
    return other ? { ...own, isOptional: true, default: other.default } : own;
  });
  return { ...signature, positional };
}

function without(signature: Signature, isGone: (parameter: Parameter) => boolean): Signature {
  const { positional, rest, named, keywords } = signature;
  return {
    ...signature,
    positional: positional.filter((one) => !isGone(one)),
    named: named.filter((one) => !isGone(one)),
    rest: rest && isGone(rest) ? undefined : rest,
    keywords: keywords && isGone(keywords) ? undefined : keywords,
  };
}

function reorder(signature: Signature, ordered: Parameter[], error: (why: string) => Error): void {
  const twice = ordered.find((one, index) => ordered.indexOf(one) < index);
  if (twice) throw error(`names ${labelOf(twice)} twice`);
  const sections = [signature.positional, [signature.rest], signature.named, [signature.keywords]];
  const sectionOf = (one: Parameter) => sections.findIndex((section) => section.includes(one));
  const early = ordered.find((one, index) => ordered.slice(index).some((later) => sectionOf(later) < sectionOf(one)));
  if (early) throw error(`cannot put ${early.text} before the parameters that calls pass by position`);
  for (const section of ["positional", "named"] as const) {
    const own = ordered.filter((one) => signature[section].includes(one));
    const missing = signature[section].filter((one) => one.name && !own.includes(one));
    if (own.length > 0 && missing.length > 0)
      throw error(`leaves out ${missing.map(labelOf).join(", ")}. Name every parameter`);
    // A pattern has no name to list, and keeps its place.
    signature[section] = signature[section].map((one) => (ordered.includes(one) && own.shift()) || one);
  }
}

function whyInvalid(ctx: Context, { code, at }: Declaration, before: Signature, after: Signature): string | undefined {
  // Where calls can skip a parameter by passing a filler, one with a default may stand anywhere.
  const misplaced = ({ positional }: Signature) =>
    positional.find(
      (one, index) =>
        one.isOptional && !(code.traits.filler && one.default) && positional.slice(index).some(isRequired),
    );
  const optional = misplaced(before) ? undefined : misplaced(after);
  if (optional) return `${labelOf(optional)} is optional, and must follow the parameters that are not`;
  const marked = after.positional.findLastIndex((one) => one.isPositionalOnly);
  const free = after.positional.find((one, index) => index < marked && one.item && !one.isPositionalOnly);
  if (free) return `${labelOf(free)} would become positional-only`;
  const words = ctx.search.words(at.path);
  const needs = (one: Parameter, other: Parameter) =>
    one !== other && code.traits.defaults === "in-scope" && words.inText(one.default ?? "").includes(other.name);
  for (const [index, one] of after.positional.entries()) {
    const later = after.positional.slice(index).find((other) => needs(one, other));
    if (later) return `the default of ${labelOf(one)} uses ${later.name}, which would come after it`;
  }
  return undefined;
}

function firstOmissible({ positional }: Signature): number {
  const index = positional.findLastIndex(isRequired) + 1;
  return index < positional.length ? index : Number.POSITIVE_INFINITY;
}

function isRequired({ isOptional }: Parameter): boolean {
  return !isOptional;
}

function labelOf({ name, text }: Parameter): string {
  return name || text;
}
