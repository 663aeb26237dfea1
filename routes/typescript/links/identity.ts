import { type Context, groupBy, type Place, placeKey, remember } from "../../../core/api/index.ts";
import { sitesIn } from "./facts.ts";
import { isOwn, type ObjectId, Objects } from "./objects.ts";
import { GLOBAL, type ScriptSite } from "./sites.ts";

/**
 * Which spellings must keep one name. Each variable, each object's member and the member's side of each site is a
 * node of a graph, and the symbol is all that can be reached from its declaration.
 */
export class Identity {
  readonly name: string;
  readonly objects: Objects;
  readonly sites = new Map<string, ScriptSite>();
  /** Where servers bind each site that was asked about. */
  readonly definitions = new Map<ScriptSite, Place[]>();
  /** Sites that may be the symbol, each with the reason. */
  readonly suspects = new Map<ScriptSite, string>();
  /** Each site's first object, and those in its lineage that declare the name. */
  private readonly holders = new Map<ScriptSite, { id: ObjectId; providers: ObjectId[]; isModule: boolean }>();
  private readonly withSubjects = new Set<ScriptSite>();
  private readonly edges = new Map<string, string[]>();
  private readonly reached = new Set<string>();

  constructor(
    private readonly ctx: Context,
    name: string,
    /** The symbol is a function's own variable, so it parts from any export or member that it is copied from or to. */
    private readonly isLocal: boolean,
  ) {
    this.name = name;
    this.objects = new Objects(ctx, name);
  }

  async load(files: Iterable<string>): Promise<void> {
    for (const file of files) {
      const sites = await sitesIn(this.ctx, file, this.name);
      const byOffset = groupBy(sites, ({ offset }) => offset);
      for (const site of sites) {
        this.sites.set(placeKey(site), site);
        await this.connect(site, byOffset.get(site.partner ?? -1)?.[0]);
      }
    }
  }

  siteAt(place: Place): ScriptSite | undefined {
    return this.sites.get(placeKey(place));
  }

  holderOf(site: ScriptSite) {
    return this.holders.get(site);
  }

  /** Joins a site's member to what a server says that it means. */
  bind(site: ScriptSite, definitions: Place[]): void {
    this.definitions.set(site, definitions);
    const holder = this.holders.get(site);
    // Servers look through `exports.a = a`, although the two names are free to differ.
    if (!holder || (holder.isModule && holder.providers.length > 0)) return;
    // From a call of an object's own member, a server may lead to the export that the member holds.
    const isHeld = (other: ScriptSite) => holder.providers.length > 0 && this.holders.get(other)?.isModule;
    const found = definitions.flatMap((place) => this.siteAt(place) ?? []).filter((other) => !isHeld(other));
    const members = found.filter(({ declares, form }) => declares && form !== "variable" && form !== "specifier");
    // For a call, the later definitions are the function that the member holds. In a literal, a shorthand's are its variable's.
    const meant =
      site.form === "shorthand" && site.declares
        ? members.filter(({ form, variable }) => form === "member" && !variable)
        : members.length > 0 || holder.providers.length > 0
          ? members.slice(0, site.isCalled ? 1 : undefined)
          : found.filter(({ variable, binds, form }) => variable && (binds || form === "variable")).slice(0, 1);
    for (const other of meant) this.join(memberNode(site), other.declares ? memberNode(other) : variableNode(other));
  }

  /** Joins a site to the member that its subject has. */
  bindSubject(site: ScriptSite, definitions: Place[]): void {
    if (site.form !== "member") this.definitions.set(site, definitions);
    this.withSubjects.add(site);
    for (const other of definitions.flatMap((place) => this.siteAt(place) ?? []))
      if (other.declares) this.joinMembers(site, other);
  }

  hasSubject(site: ScriptSite): boolean {
    return this.withSubjects.has(site);
  }

  joinMembers(one: ScriptSite, other: ScriptSite): void {
    this.join(memberNode(one), memberNode(other));
  }

  addVariable(site: ScriptSite): void {
    if (site.variable) this.reach(variableNode(site));
  }

  addMember(site: ScriptSite): void {
    if (site.objects.length > 0 || site.form === "string") this.reach(memberNode(site));
  }

  hasVariable(site: ScriptSite): boolean {
    return site.variable !== undefined && this.reached.has(variableNode(site));
  }

  hasMember(site: ScriptSite): boolean {
    return this.reached.has(memberNode(site));
  }

  has(site: ScriptSite): boolean {
    return this.hasVariable(site) || this.hasMember(site);
  }

  /** Tells whether a site must keep one name with the member of any of these. */
  joinedTo(sites: ScriptSite[]): (site: ScriptSite) => boolean {
    const reached = new Set<string>();
    for (const site of sites) this.reach(memberNode(site), reached);
    return (site) => reached.has(memberNode(site)) || (site.variable !== undefined && reached.has(variableNode(site)));
  }

  /** The sites that give an object or a type the symbol as a member. */
  get declaring(): ScriptSite[] {
    return [...this.sites.values()].filter((site) => site.declares && this.hasMember(site));
  }

  private async connect(site: ScriptSite, partner: ScriptSite | undefined): Promise<void> {
    for (const value of site.objects) {
      const id = await this.objects.idOf(site.path, value);
      const isModule = await this.objects.isModule(id);
      const providers = isOwn(id) ? await this.objects.providersOf(id) : [];
      if (!this.holders.has(site)) this.holders.set(site, { id, providers, isModule });
      for (const provider of providers) this.join(memberNode(site), provider);
    }
    const { isModule = false } = this.holders.get(site) ?? {};
    // Only in a shorthand can the two sides part, and they do unless the object is a module.
    if (site.variable && site.objects.length > 0 && (site.form !== "shorthand" || (isModule && !this.isLocal)))
      this.join(memberNode(site), variableNode(site));
    if (!partner || this.isLocal || !(isModule || site.namesFunction)) return;
    if (partner.variable) this.join(memberNode(site), variableNode(partner));
    else if (
      partner.objects[0] &&
      (await this.objects.isModule(await this.objects.idOf(site.path, partner.objects[0])))
    )
      this.join(memberNode(site), memberNode(partner));
  }

  private join(one: string, other: string): void {
    remember(this.edges, one, () => []).push(other);
    remember(this.edges, other, () => []).push(one);
    if (this.reached.has(one)) this.reach(other);
    else if (this.reached.has(other)) this.reach(one);
  }

  private reach(start: string, reached = this.reached): void {
    const waiting = [start];
    for (const node of waiting) {
      if (reached.has(node)) continue;
      reached.add(node);
      for (const next of this.edges.get(node) ?? []) waiting.push(next);
    }
  }
}

function memberNode(site: ScriptSite): string {
  return `member ${placeKey(site)}`;
}

/** Only a server can tell which global a name means, so each such spelling stands alone. */
function variableNode(site: ScriptSite): string {
  return `variable ${site.variable === GLOBAL ? placeKey(site) : `${site.path} ${site.variable}`}`;
}
