import {
  type CodeSymbol,
  type Context,
  declaredAt,
  isType,
  type Place,
  placeKey,
  type Reason,
  symbolOf,
  uniqueBy,
} from "../../core/api/index.ts";
import { routeOf } from "../edits/planned.ts";
import { type AccountedUses, aliasAccounts } from "./aliases.ts";
import type { Call } from "./calls.ts";
import type { CodeReader } from "./code.ts";
import { type Declaration, declarationOf, declarationsAt, flagOf, isConstructor } from "./declarations.ts";

/** Declarations that lead to further declarations, at most this deep. */
const MAX_ROUNDS = 6;
const RELATIVES = ["textDocument/implementation", "textDocument/declaration"];

/** A place that means the function, or may. */
export interface Use extends Place, Partial<Reason> {
  /** Set if the call does not spell the function. */
  call?: Call;
  /** It spells the type whose constructor the function is. */
  isType?: boolean;
}

/** All the declarations that must change together, and what refers to them. */
export interface Family {
  declarations: Declaration[];
  uses: Use[];
  mentions: Place[];
  /** A library's declaration that one of them implements. */
  foreign: Place | undefined;
}

/** The declaration that a target means. A type stands for its constructor. */
export async function targetOf(reader: CodeReader, symbol: CodeSymbol): Promise<Declaration> {
  const { ctx } = reader;
  const { name, at, declaration } = symbol;
  if (!declaration)
    throw ctx.error(
      `No server can find where ${name} (${ctx.where(at)}) is declared, so its calls cannot be told from others.`,
    );
  if (ctx.files.isLibrary(declaration.path))
    throw ctx.error(
      `${name} belongs to a library (${ctx.where(declaration)}). Change only the workspace's own functions.`,
    );
  const code = await reader.file(declaration.path);
  if (!code) {
    const { id, language } = routeOf(ctx, declaration.path);
    throw ctx.error(
      `signatures cannot be changed in ${language}, since the ${id} route has no signature query. Edit the calls that lsp_refs lists.`,
      "unsupported",
    );
  }
  const word = reader.wordAt(declaration);
  const [own] = declarationsAt(code, word);
  const fixed = own && flagOf(own, "fixed");
  if (fixed) throw ctx.error(`The parameters of ${name} cannot change: ${fixed.properties.cause}.`);
  if (own) return own;
  const type = code.matches("class").find((match) => match["class.name"]?.end === word.end);
  const constructors = code
    .matches("function")
    .flatMap((match) =>
      type?.class && match.function && code.around("class", match.function) === type.class
        ? (declarationOf(code, match) ?? [])
        : [],
    )
    .filter(isConstructor);
  const [first, second] = constructors;
  const areDistinct =
    code.traits.constructors === "named" || constructors.some((one) => one.name.text !== first?.name.text);
  if (first && !(second && areDistinct)) return first;
  if (second)
    throw ctx.error(
      [
        `${name} has ${constructors.length} constructors. Send one as target:`,
        ...constructors.map((one) => `${ctx.where(one.at)} ${ctx.excerpt(one.at)}`),
      ].join("\n"),
      "usage",
    );
  throw ctx.error(
    type || isType(symbol)
      ? `${name} (${ctx.where(declaration)}) has no constructor of its own. Give the one that it inherits, or write one first.`
      : `${ctx.rows.describe(symbol)} is not declared with parameters. Give a function, a method or a constructor.`,
    "usage",
  );
}

/** The account of a function's name, and what servers know of its interfaces and their other implementations. */
export async function familyOf(reader: CodeReader, target: Declaration): Promise<Family> {
  const { ctx } = reader;
  const symbol = await symbolFor(ctx, target);
  if (flagOf(target, "replaced")) return replacedFamily(reader, target, symbol);
  const accounts: AccountedUses[] = [await ctx.references(symbol, { forEdit: true })];
  const places = [target.at, ...(accounts[0]?.places ?? [])];
  let declarations = await declarationsAmong(reader, places, target);
  // A function may have a second name, as in `exports.sum = function total() {}`.
  const otherNames = declarations.flatMap(({ code, list, name }) =>
    code
      .matches("function")
      .flatMap((match) =>
        match.parameters?.start === list.start && match.name?.end !== name.end
          ? (declarationOf(code, match) ?? [])
          : [],
      ),
  );
  const known = new Set(places.map(placeKey));
  for (const other of otherNames.filter(({ at }) => !known.has(placeKey(at))))
    accounts.push(await ctx.references(await symbolFor(ctx, other), { forEdit: true }));
  accounts.push(...(await aliasAccounts(reader, symbol, [target.at, ...accounts.flatMap((one) => one.places)])));
  places.push(...accounts.slice(1).flatMap((account) => account.places));

  const settled = new Set(accounts.flatMap((one) => [...one.unresolved, ...one.ruledOut, ...one.copies]).map(placeKey));
  const asked = new Set<string>();
  for (let round = 0; round < MAX_ROUNDS && target.code.traits.relatives; round++) {
    const members = declarations.filter((one) => one.owner && !isConstructor(one) && !asked.has(placeKey(one.at)));
    if (members.length === 0) break;
    for (const { at } of members) asked.add(placeKey(at));
    const found = await relativesOf(ctx, members, round > 0 || members.length > 1);
    places.push(...found.filter((place) => !settled.has(placeKey(place))));
    declarations = await declarationsAmong(reader, places, target);
  }
  declarations = await declarationsAmong(reader, places, target);
  const isOwn = ({ path }: Place) => !ctx.files.isLibrary(path) && ctx.files.readable(path) !== undefined;
  const declared = new Set([...declarations, ...otherNames].map(({ at }) => placeKey(at)));
  const uses: Use[] = uniqueBy(places, placeKey).filter((place) => isOwn(place) && !declared.has(placeKey(place)));
  return {
    declarations: uniqueBy(
      declarations.filter(({ at }) => isOwn(at)),
      ({ at, list }) => `${at.path}:${list.start}`,
    ),
    uses: [...uses.map(({ path, line, character }) => ({ path, line, character })), ...accounts.flatMap(doubtsOf)],
    mentions: accounts.flatMap(({ mentions }) => mentions),
    foreign: declarations.find(({ at }) => !isOwn(at))?.at ?? (await inheritedFromLibrary(ctx, declarations)),
  };
}

/** A decorator has put something else under the name, such as a fixture's value, so few of its uses reach the function. */
async function replacedFamily(reader: CodeReader, target: Declaration, symbol: CodeSymbol): Promise<Family> {
  const { places, unresolved } = await reader.ctx.references(symbol);
  const uses: Use[] = [];
  for (const { path, line, character } of [...places, ...unresolved]) {
    const place = { path, line, character };
    if ((await reader.file(path))?.endingWith("unwrapped", reader.wordAt(place))) uses.push(place);
  }
  return { declarations: [target], uses, mentions: [], foreign: undefined };
}

export function doubtsOf({ unresolved }: AccountedUses): Use[] {
  return unresolved.map(({ path, line, character, cause, brief }) => ({ path, line, character, cause, brief }));
}

/** The symbol that is declared at a name, and not one that a server would lead to from there. */
export async function symbolFor(ctx: Context, { at, name }: Pick<Declaration, "at" | "name">): Promise<CodeSymbol> {
  const declared = declaredAt(await ctx.symbols.outlineIfAny(at.path), at);
  return declared ? { ...symbolOf(declared), name: name.text } : ctx.symbols.from(at, [at]);
}

async function declarationsAmong(reader: CodeReader, places: Place[], target: Declaration): Promise<Declaration[]> {
  const found: Declaration[] = [];
  for (const place of uniqueBy(places, placeKey)) {
    const code = await reader.file(place.path);
    const own = code ? declarationsAt(code, reader.wordAt(place)) : [];
    // A server may give a constructor of a subtype as the place where it calls this one without saying so.
    found.push(...own.filter((one) => one.name.text === target.name.text));
  }
  return found;
}

async function relativesOf(ctx: Context, members: Declaration[], withUses: boolean): Promise<Place[]> {
  const queries = members.map(({ at }) => ctx.at(at, { context: { includeDeclaration: true } }));
  const methods = [...RELATIVES, ...(withUses ? ["textDocument/references"] : [])];
  const answers = await Promise.all(methods.map((method) => ctx.servers.locateAll(method, queries)));
  return answers.flat().flatMap((answer) => (answer.state === "answered" ? answer.value : []));
}

async function inheritedFromLibrary(ctx: Context, declarations: Declaration[]): Promise<Place | undefined> {
  for (const { at, name } of declarations.filter(
    (one) => one.owner && !isConstructor(one) && !one.code.traits.relatives,
  )) {
    const owner = await ctx.symbols.owner(at);
    const members = owner ? (await ctx.symbols.ancestors(owner)).flatMap(({ children }) => children) : [];
    const inherited = members.find((member) => member.name === name.text && ctx.files.isLibrary(member.path));
    if (inherited) return inherited;
  }
  return undefined;
}
