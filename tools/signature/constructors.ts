import { type CodeSymbol, type Declared, type Place, placeKey, symbolKey, uniqueBy } from "../../core/api/index.ts";
import { directSubtypes } from "../shared/hierarchy.ts";
import { aliasAccounts } from "./aliases.ts";
import { callOf } from "./calls.ts";
import { type Code, type CodeReader, holds, type Mark } from "./code.ts";
import { type Declaration, declarationOf, flagOf } from "./declarations.ts";
import { doubtsOf, type Family, familyOf, symbolFor, type Use } from "./family.ts";

/** A class as it is written. */
interface Body {
  code: Code;
  span: Mark;
}

/**
 * The calls of a constructor that servers do not list as its references: those of its class, of the subclasses that
 * inherit it, and what the classes call from within, such as `super(...)` and `cls(...)`.
 */
export async function constructorFamily(reader: CodeReader, target: Declaration): Promise<Family> {
  const { ctx } = reader;
  const { code, owner = target.name, name } = target;
  const family: Family = { declarations: [], uses: [], mentions: [], foreign: undefined };
  const root = await symbolFor(ctx, { at: code.placeOf(owner), name: owner });
  const types = new Map([[symbolKey(root), root]]);
  const below: Body[] = [];
  /** By type, the calls such as `cls(...)` that it and its ancestors make. */
  const inherited = new Map<CodeSymbol, Use[][]>();
  for (const type of types.values()) {
    const account = await ctx.references(type, { forEdit: true });
    const accounts = [account, ...(await aliasAccounts(reader, type, [type.at, ...account.places]))];
    const places = [type.at, ...accounts.flatMap((one) => one.places)];
    const selfCalls: Use[] = [];
    inherited.set(type, [...(inherited.get(type) ?? []), selfCalls]);
    const own = uniqueBy(places, placeKey).filter(({ path }) => !ctx.files.isLibrary(path) && ctx.files.readable(path));
    family.mentions.push(...account.mentions);
    family.uses.push(...accounts.flatMap(doubtsOf).map((use) => ({ ...use, isType: true })));
    for (const place of own) {
      // Stubs and declaration files declare the class again.
      const body = await bodyAt(reader, place);
      if (!body) family.uses.push({ path: place.path, line: place.line, character: place.character, isType: true });
      else {
        family.declarations.push(...constructorsIn(body, name.text));
        selfCalls.push(...callsIn(body, "call.own"));
      }
    }
    family.uses.push(...selfCalls);
    for (const { symbol, at } of await directSubtypes(ctx, type, account, false)) {
      const body = await bodyAt(reader, at, true);
      if (!body) continue;
      below.push(body);
      if (constructorsIn(body, name.text).length > 0) {
        family.uses.push(...callsIn(body, "call.super"));
        for (const use of inherited.get(type)?.flat() ?? [])
          use.cause = "it may construct a subclass that has a constructor of its own";
      } else if (!types.has(symbolKey(symbol)) && (await inherits(reader, symbol, body, target))) {
        types.set(symbolKey(symbol), symbol);
        inherited.set(symbol, inherited.get(type) ?? []);
      }
    }
  }
  for (const ancestor of root.declared ? await ctx.symbols.ancestors(root.declared) : []) {
    const body = ctx.files.isLibrary(ancestor.path) ? undefined : await bodyAt(reader, ancestor);
    const cause = `it may construct a ${root.name}`;
    family.uses.push(...(body ? callsIn(body, "call.own") : []).map((use) => ({ ...use, cause })));
  }
  if (!flagOf(target, "unspelled")) {
    const spelled = await familyOf(reader, target);
    const isBelow = (use: Use) =>
      below.some((body) => body.code.source.path === use.path && holds(body.span, reader.wordAt(use)));
    family.uses.push(...spelled.uses.filter((use) => !use.cause || isBelow(use)));
  }
  family.declarations = uniqueBy([target, ...family.declarations], ({ at }) => placeKey(at));
  return family;
}

/** With `orAnonymous`, the place may also be where a class without a name starts. */
async function bodyAt(reader: CodeReader, place: Place, orAnonymous = false): Promise<Body | undefined> {
  const code = await reader.file(place.path);
  const word = code && reader.wordAt(place);
  const span = code
    ?.matches("class")
    .find(
      (match) => match["class.name"]?.end === word?.end || (orAnonymous && match.class?.start === word?.start),
    )?.class;
  return code && span && { code, span };
}

function constructorsIn({ code, span }: Body, name: string): Declaration[] {
  return code
    .matches("function")
    .filter((match) => match.name?.text === name && code.around("class", match.name)?.start === span.start)
    .flatMap((match) => declarationOf(code, match) ?? []);
}

function callsIn({ code, span }: Body, capture: string): Use[] {
  return code.matches(capture).flatMap((match) => {
    const callee = match[capture];
    if (!callee || code.around("class", callee)?.start !== span.start) return [];
    return { ...code.placeOf(callee), call: callOf(code, match, callee) };
  });
}

/** Whether the target is the first constructor that a subclass without one of its own comes to. */
async function inherits(reader: CodeReader, type: CodeSymbol, body: Body, target: Declaration): Promise<boolean> {
  const { ctx } = reader;
  if (body.code.all("class.constructed").some(({ start }) => start === body.span.start)) return false;
  if (!type.declared || (await ctx.symbols.bases(type.declared)).length < 2) return true;
  const lineage = async (one: Declared, trail: string[]): Promise<Declared[]> => {
    const bases = (await ctx.symbols.bases(one)).flatMap(({ declared }) => declared ?? []);
    const fresh = bases.filter((base) => !trail.includes(placeKey(base)));
    return [one, ...(await Promise.all(fresh.map((base) => lineage(base, [...trail, placeKey(one)])))).flat()];
  };
  // A base that several others share comes after all of them.
  const order = uniqueBy((await lineage(type.declared, [])).reverse(), placeKey).reverse();
  const first = order.find(({ children }) => children.some(({ name }) => name === target.name.text));
  return !first || (first.path === target.at.path && first.name === target.owner?.text);
}
