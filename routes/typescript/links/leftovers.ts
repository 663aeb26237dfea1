import {
  type Account,
  type Context,
  fileMatcher,
  type Place,
  type Ruling,
  remember,
  type Spelling,
  samePlace,
} from "../../../core/api/index.ts";
import { factsOf, isJavaScript } from "./facts.ts";
import type { Identity } from "./identity.ts";
import { ANY_MODULE, ANY_OBJECT, FOREIGN, isOwn, type ObjectId } from "./objects.ts";
import { GLOBAL, type ScriptSite } from "./sites.ts";

export interface LinkFindings {
  identity: Identity;
  account: Account;
  /** The site of the symbol's declaration. */
  own: ScriptSite;
  /** It is a member of a class, a type or an object other than a module. */
  isMember: boolean;
  /** Literals that the compiler has seen assigned to some type that declares the name. */
  typedElsewhere: Set<ScriptSite>;
  /** Spellings that no object with the member can get to. */
  apart: Set<ScriptSite>;
  mayBeAnywhere(): Promise<boolean>;
}

const OTHER: Ruling = { is: "other" };

/** Rules on each spelling that is not known to be the symbol: it is a doubt only if the language could link the two. */
export async function ruleOnLeftovers(findings: LinkFindings, ctx: Context): Promise<void> {
  const { identity, account, isMember } = findings;
  const isOtherTest = otherTests(findings, ctx);
  for (const spelling of account.open.filter(isOtherTest)) account.rule(spelling, OTHER);
  const left = account.open.filter((one) => one.role !== "comment" && !one.ignored && !isOtherTest(one));
  const modules = modulesOf(identity);
  const sites = left.flatMap((place) => identity.siteAt(place) ?? []).filter((site) => !identity.has(site));
  const standsIn = (site: ScriptSite) =>
    !findings.apart.has(site) && mayStandIn(site, identity, findings.typedElsewhere);
  for (const site of account.forEdit && isMember ? sites.filter(standsIn) : [])
    identity.suspects.set(site, "a key of an untyped literal, which may stand for an object that has the member");
  const meansSuspect = identity.joinedTo([...identity.suspects.keys()]);
  const lost = sites.filter((site) => identity.holderOf(site)?.id === ANY_MODULE && modules.length > 0);
  const isLost = identity.joinedTo(lost);
  for (const spelling of left) {
    const site = identity.siteAt(spelling);
    // The general rules have the better explanation for an import that leads nowhere.
    if (site && (identity.has(site) || (isLost(site) && site.form !== "shorthand"))) continue;
    const cause =
      site && meansSuspect(site) && (identity.suspects.get(site) ?? "it means a declaration that is in doubt");
    const ruling = cause
      ? doubt(cause)
      : site
        ? await rulingFor(site, findings, ctx)
        : inSnapshot(spelling, findings, ctx);
    if (ruling?.is === "doubt" && site?.form === "shorthand") {
      const isVariable = meansSuspect(site) && !meansSuspect({ ...site, variable: undefined });
      const { name } = identity;
      account.rule(spelling, {
        ...ruling,
        becomes: (newName) => (isVariable ? `${name}: ${newName}` : `${newName}: ${name}`),
      });
    } else if (ruling) account.rule(spelling, ruling);
  }
}

/** Two test files that export nothing hand each other no object, so what only one of them knows is not the other's. */
function otherTests({ identity, account, own }: LinkFindings, ctx: Context): (place: Place) => boolean {
  const closed = new Map<string, boolean>();
  const isClosedTest = (file: string) =>
    remember(closed, file, () => {
      const isTest = fileMatcher(ctx.files.route(file)?.tests?.files ?? [])(file);
      return isTest && !/\b(exports?|global|globalThis|window|prototype)\b/.test(ctx.source(file).text);
    });
  const known = [...account.uses, ...[...identity.sites.values()].filter((site) => identity.has(site))];
  const isPrivate = isClosedTest(own.path) && known.every(({ path }) => path === own.path);
  return ({ path }) => isPrivate && path !== own.path && isClosedTest(path);
}

/** Tells whether an object of unknown type may have the symbol. An export needs its module to be passed around for that. */
export function anywhereTest(identity: Identity, isMember: boolean, spellings: Place[]): () => Promise<boolean> {
  let escapes: Promise<boolean> | undefined;
  return async () => {
    const modules = modulesOf(identity);
    if (isMember || modules.length === 0) return isMember;
    escapes ??= identity.objects.escapes(modules, [...new Set(spellings.map(({ path }) => path))]);
    return escapes;
  };
}

function modulesOf(identity: Identity): ObjectId[] {
  return identity.declaring.flatMap((site) =>
    identity.holderOf(site)?.isModule ? (identity.holderOf(site)?.providers ?? []) : [],
  );
}

/** Nothing leaves it to the rules that hold in any language. */
async function rulingFor(site: ScriptSite, findings: LinkFindings, ctx: Context): Promise<Ruling | undefined> {
  const { identity, own, apart, mayBeAnywhere } = findings;
  if (site.form === "label") return OTHER;
  if (site.form === "text" || site.form === "string") {
    if (site.purpose === "snapshot" && isShownInSnapshots(findings)) return doubt("a snapshot may show it");
    if (site.form === "text" || site.purpose === "prose" || isTag(site, identity)) return { is: "mention" };
    if (isNameRead(site, findings, ctx)) return doubt("a string that may be compared with its `name`");
    return !apart.has(site) && (await mayBeAnywhere()) ? undefined : { is: "mention" };
  }
  if (apart.has(site)) return OTHER;
  const { id = ANY_OBJECT, providers = [] } = identity.holderOf(site) ?? {};
  const definitions = identity.definitions.get(site) ?? [];
  if (site.objects.length === 0)
    return site.variable === GLOBAL && own.variable === "program" && identity.declaring.length === 0
      ? undefined
      : OTHER;
  const isBound = definitions.some((place) => identity.siteAt(place) !== site);
  if (site.body || site.form === "variable" || isBound) return OTHER;
  if (id === FOREIGN || providers.length > 0) return OTHER;
  if (id === ANY_MODULE)
    return identity.declaring.length > 0 && !findings.isMember
      ? doubt("it comes from a module that could not be found")
      : OTHER;
  if (site.form === "specifier") return OTHER;
  if (!(await mayBeAnywhere()))
    return !isOwn(id) && identity.declaring.length > 0 && (await loadsAnyModule(site.path, ctx))
      ? doubt("its object is unknown, and its file loads modules by a computed path")
      : OTHER;
  // An ES module has only what it declares, whereas other objects can be given members from afar.
  if (isOwn(id) && id.endsWith("\0exports") && findings.isMember) return OTHER;
  return doubt(
    findings.isMember
      ? "the type of its object is unknown"
      : "its object is unknown, and the module is passed around as a value",
  );
}

async function loadsAnyModule(file: string, ctx: Context): Promise<boolean> {
  if (/\b(import\.meta\.glob|require\.context)\b/.test(ctx.source(file).text)) return true;
  return (
    (await factsOf(ctx, file))?.escaping.some((value) => value.is === "module" && value.specifier === undefined) ===
    true
  );
}

/** A string that a member's type lists is the compiler's to follow, should it ever be used as a key. */
function isTag({ tag, path }: ScriptSite, identity: Identity): boolean {
  if (!tag || isJavaScript(path)) return false;
  return [...identity.sites.values()].some(
    (site) => site.tag?.isType && site.tag.member === tag.member && !identity.has(site),
  );
}

function doubt(cause: string): Ruling {
  return { is: "doubt", cause };
}

/** The compiler sees no assignment through `any` or in unchecked JavaScript, so there a literal is judged by its keys. */
export function mayStandIn(site: ScriptSite, identity: Identity, typedElsewhere: Set<ScriptSite>): boolean {
  const { kind, reach, siblings = [] } = site.body ?? {};
  if (kind !== "literal" || reach === "local" || typedElsewhere.has(site) || identity.holderOf(site)?.isModule)
    return false;
  // A shorthand's definitions include its variable's.
  const isType = (place: Place) =>
    site.form === "shorthand" && !identity.hasSubject(site)
      ? identity.siteAt(place)?.form === "member" || isLibraryType(place.path)
      : !samePlace(place, site);
  if (identity.definitions.get(site)?.some(isType)) return false;
  const known = identity.declaring.flatMap(({ body }) => body?.siblings ?? []);
  if (siblings.some((key) => known.includes(key))) return true;
  const isUnchecked = isJavaScript(site.path) || reach === "passed";
  return isUnchecked && (siblings.length === 0 || identity.declaring.every(({ body }) => !body));
}

function isLibraryType(file: string): boolean {
  return /[\\/]node_modules[\\/].*\.d\.[cm]?ts$/.test(file);
}

function isShownInSnapshots({ isMember, identity, account }: LinkFindings): boolean {
  return isMember || identity.declaring.length > 0 || ["class", "function"].includes(account.symbol.kind);
}

/** A class or a function knows its own name, and a rename changes that. */
function isNameRead(site: ScriptSite, { account: { symbol, uses }, own }: LinkFindings, ctx: Context): boolean {
  if (symbol.kind === "class") return true;
  const isFunction =
    symbol.kind === "function" || /=>|\bfunction\b/.test(ctx.source(own.path).line(own.line).slice(own.character));
  const isRead = uses.some(({ path, line, character }) =>
    ctx.files
      .readable(path)
      ?.line(line)
      .startsWith(".name", character + symbol.name.length),
  );
  return isFunction && (isRead || site.purpose === "name");
}

function inSnapshot({ path, line, character }: Spelling, findings: LinkFindings, ctx: Context): Ruling | undefined {
  if (!path.endsWith(".snap")) return undefined;
  const text = ctx.source(path).line(line);
  const isTitle = text.startsWith("exports[") && character < text.indexOf("`] = ");
  return !isTitle && isShownInSnapshots(findings) ? doubt("a snapshot may show it") : { is: "mention" };
}
