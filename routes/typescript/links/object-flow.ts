import type { Context } from "../../../core/api/index.ts";
import { type Beyond, FlowObject, type FlowValue } from "../flow/graph.ts";
import { followObjects } from "../flow/program.ts";
import type { Identity } from "./identity.ts";
import { FOREIGN } from "./objects.ts";
import type { ScriptSite } from "./sites.ts";

/** What the flow of objects says about one spelling. */
interface Reach {
  site: ScriptSite;
  /** The objects that get there and have the member. */
  providers: FlowObject[];
  /** Where else its object may come from, and where those objects go. */
  takes: Set<Beyond>;
  gives: Set<Beyond>;
}

/**
 * No compiler checks plain JavaScript, so there objects are followed from where they are made to where they are read.
 * Spellings that meet one object keep one name. Returns those that can meet none that has the symbol.
 */
export async function linkObjectFlow(
  identity: Identity,
  mayBeAnywhere: () => Promise<boolean>,
  ctx: Context,
): Promise<Set<ScriptSite>> {
  const sites = [...identity.sites.values()];
  if (!sites.some((site) => isOpen(site, identity)) || !(await mayBeAnywhere())) return new Set();
  const reaches = await reachesOf(identity, ctx);
  const followed = new Set(reaches.map(({ site }) => site));
  // A type, or a file that was not followed, may let the member come from anywhere.
  if (followed.size === 0 || sites.some((site) => identity.hasMember(site) && !followed.has(site))) return new Set();

  const renamed = new Set(reaches.flatMap(({ site, providers }) => (identity.hasMember(site) ? providers : [])));
  for (const { site } of meeting(reaches, identity, (one) => isCertain(one, renamed))) identity.addMember(site);
  const possible = meeting(reaches, identity, () => true);
  for (const { site } of possible.filter((one) => !identity.hasMember(one.site)))
    identity.suspects.set(site, "an object that has the member may get here, and so may others");
  const mayMeet = ({ takes, gives }: Reach) =>
    possible.some(
      (ours) =>
        comesFrom(ours.gives, takes) ||
        (ours.takes.has("untracked") && comesFrom(gives, new Set(["untracked"]))) ||
        [...gives].some((beyond) => /untracked|inspector/.test(beyond) && ours.gives.has(beyond)),
    );
  const near = new Set(reaches.filter((one) => possible.includes(one) || mayMeet(one)).map(({ site }) => site));
  const isLookedUp = possible.some(({ gives }) => gives.has("untracked"));
  return new Set(
    sites.filter((site) => (followed.has(site) ? !near.has(site) : site.form === "string" && !isLookedUp)),
  );
}

/** In TypeScript, `any` hides that a literal gets to a reader of the member. Joins those of the `keys` that do. */
export async function linkUntypedKeys(identity: Identity, keys: ScriptSite[], ctx: Context): Promise<void> {
  const reaches = keys.length > 0 ? await reachesOf(identity, ctx) : [];
  const readers = meeting(reaches, identity, () => true);
  const isShared = ({ providers }: Reach) =>
    readers.some(
      ({ site, providers: own }) =>
        !site.declares && !identity.hasMember(site) && own.some((one) => providers.includes(one)),
    );
  for (const one of readers) if (keys.includes(one.site) && !isShared(one)) identity.addMember(one.site);
}

async function reachesOf(identity: Identity, ctx: Context): Promise<Reach[]> {
  const [first] = identity.declaring;
  if (!first) return [];
  const files = [...identity.sites.values()].map(({ path }) => path);
  const lookups = await followObjects(identity.name, [first.path, ...files], identity.objects.resolver, ctx);
  return lookups.flatMap(({ path, offset, objects }) => {
    const site = identity.siteAt({ path, ...ctx.source(path).positionAt(offset) });
    return site ? reachOf(site, objects, identity.name) : [];
  });
}

/** Whether neither syntax nor a server has told whose member it is. */
function isOpen(site: ScriptSite, identity: Identity): boolean {
  if (identity.has(site) || site.purpose === "prose") return false;
  if (site.form === "string" || site.body) return site.form === "string" || site.body?.kind === "literal";
  const { id = FOREIGN, providers = [] } = identity.holderOf(site) ?? {};
  const isBound = identity.definitions.get(site)?.some((place) => identity.siteAt(place) !== site);
  return id !== FOREIGN && providers.length === 0 && !isBound;
}

function reachOf(site: ScriptSite, values: Set<FlowValue>, name: string): Reach {
  const objects = [...values].filter((value) => value instanceof FlowObject);
  const providers = objects.filter(({ declared }) => declared.has(name));
  const takes = new Set([...values].filter((value) => typeof value === "string"));
  if (!site.declares && objects.some(({ hasComputedKeys }) => hasComputedKeys)) takes.add("untracked");
  const gives = new Set(providers.flatMap(({ escapes }) => [...escapes]));
  if (providers.some(({ isEnumerated }) => isEnumerated)) gives.add("untracked");
  return { site, providers, takes, gives };
}

function comesFrom(gives: Set<Beyond>, takes: Set<Beyond>): boolean {
  return [...gives].some((beyond) => takes.has(beyond === "carried" ? "untracked" : beyond));
}

/** A plain object's keys may be data to whatever gets hold of it, whereas a class's members are its own. */
function isCertain({ providers, takes }: Reach, renamed: Set<FlowObject>): boolean {
  const isData = (one: FlowObject) => one.kind !== "instance" && (one.isEnumerated || one.escapes.has("untracked"));
  return !takes.has("untracked") && !providers.some((one) => isData(one) && !renamed.has(one));
}

/** The symbol's spellings, and those that share an object with one, at any remove. */
function meeting(reaches: Reach[], identity: Identity, allows: (reach: Reach) => boolean): Reach[] {
  const found = new Set(reaches.filter(({ site }) => identity.hasMember(site)));
  const seen = new Set<FlowObject>();
  for (const { providers } of found)
    for (const object of providers.filter((one) => !seen.has(one))) {
      seen.add(object);
      for (const other of reaches) if (other.providers.includes(object) && allows(other)) found.add(other);
    }
  return [...found];
}
