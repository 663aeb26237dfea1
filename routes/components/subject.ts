import path from "node:path";
import {
  type Account,
  type Context,
  type Place,
  placeKey,
  type Ruling,
  remember,
  samePlace,
  upwards,
} from "../../core/api/index.ts";
import { textOf } from "../shared/project-files.ts";
import { COMPONENT } from "./markup.ts";
import { kebabCase, pascalCase } from "./names.ts";
import type { ComponentSite } from "./site.ts";
import { componentSites } from "./sites.ts";

/** Stands for any new name, and begins no old one. */
const NEW_NAME = "?";

/** The symbol of an account, as components spell it. A shorthand can be the symbol as a variable, as a key, or as both. */
export class ComponentSubject {
  readonly variables = new Set<ComponentSite>();
  readonly keys = new Set<ComponentSite>();
  readonly doubts = new Map<ComponentSite, string>();
  readonly files = new Map<string, ComponentSite[]>();
  /** Whether the symbol is a member, as opposed to a variable. */
  isKey = false;
  own: ComponentSite | undefined;
  private readonly definitions = new Map<ComponentSite, Place[]>();

  private constructor(
    readonly account: Account,
    private readonly scriptRulings: Map<string, Ruling>,
    readonly ctx: Context,
  ) {}

  /** Nothing if no component can be involved. */
  static async of(
    account: Account,
    scriptRulings: Map<string, Ruling>,
    ctx: Context,
  ): Promise<ComponentSubject | undefined> {
    const { symbol, uses, open } = account;
    const isHome = COMPONENT.test(symbol.at.path);
    const spelling = [symbol.at, ...uses, ...open.filter(({ ignored }) => !ignored)].map((one) => one.path);
    const all = new Set([...spelling, ...(await spellingOtherwise(account, ctx))]);
    const files = [...all].filter((file) => !ctx.files.isLibrary(file));
    if (!files.some((file) => COMPONENT.test(file))) return undefined;
    const subject = new ComponentSubject(account, scriptRulings, ctx);
    for (const file of files)
      if (
        isHome ||
        COMPONENT.test(file) ||
        file === symbol.at.path ||
        /\.(vue|svelte|astro)\b/.test(ctx.files.readable(file)?.text ?? "")
      )
        subject.files.set(file, await componentSites(ctx, file, symbol.name));
    const own = subject.siteAt(symbol.at);
    subject.own = own;
    subject.isKey =
      own?.asKey !== undefined &&
      (!own.asVariable || (own.form === "shorthand" && !/variable|constant/.test(symbol.kind)));
    if (own && subject.decides(own.path)) (subject.isKey ? subject.keys : subject.variables).add(own);
    return subject;
  }

  get sites(): ComponentSite[] {
    return [...this.files.values()].flat();
  }

  siteAt(place: Place): ComponentSite | undefined {
    return this.files.get(place.path)?.find((site) => covers(site, place));
  }

  /** Scripts have rules of their own, which know nothing of a symbol that a component declares. */
  decides(file: string): boolean {
    return COMPONENT.test(file) || COMPONENT.test(this.account.symbol.at.path);
  }

  isListed(site: ComponentSite): boolean {
    return site === this.own || this.account.uses.some((use) => covers(site, use));
  }

  /** Asks where the sites lead, if that is not known yet. */
  async bind(sites: ComponentSite[]): Promise<void> {
    const asked = sites.filter((site) => !this.definitionsOf(site));
    const inWord = (site: ComponentSite) => ({
      ...site,
      character: site.character + (site.spelled.startsWith("{") ? 1 : 0),
    });
    for (const [index, answer] of (await this.ctx.definitions(asked.map(inWord))).entries())
      this.definitions.set(asked[index] as ComponentSite, answer.state === "answered" ? answer.value : []);
  }

  definitionsOf(site: ComponentSite): Place[] | undefined {
    return this.definitions.get(site) ?? this.account.open.find((one) => covers(site, one))?.definitions;
  }

  /** Whether no type or component that a server knows gives the key its meaning. */
  bindsToItself(site: ComponentSite): boolean {
    return (this.definitionsOf(site) ?? []).every(
      (place) => this.siteAt(place) === site || this.siteAt(place)?.asVariable,
    );
  }

  /** Whether a site leads to a key, or to an export, that takes the new name. */
  leadsToKey(site: ComponentSite): boolean {
    return (this.definitionsOf(site) ?? []).some((place) => {
      const target = this.siteAt(place);
      return target !== site && target?.form !== "pattern" && this.renamesKey(place);
    });
  }

  renamesKey(place: Place): boolean {
    const site = this.siteAt(place);
    const text = this.scriptText(place);
    if (text !== undefined) return text.startsWith(NEW_NAME);
    return (
      (site && (site === this.own || this.keys.has(site))) ||
      this.account.declarations.some((one) => samePlace(one, place))
    );
  }

  /** Whether a shorthand has the symbol as its value, and goes on under the old name. */
  keepsKey(site: ComponentSite): boolean {
    return this.decides(site.path)
      ? this.variables.has(site)
      : this.scriptText(site)?.startsWith(site.spelled) === true;
  }

  /** Whether a shorthand's variable may be the symbol's own value: taken from it by a pattern, or a prop in a template. */
  mayHoldCopy(site: ComponentSite): boolean {
    return this.variables.has(site) || this.files.get(site.path)?.some(({ form }) => form === "pattern") === true;
  }

  /** Gives the account a ruling for each site that it would otherwise get wrong. */
  settle(): void {
    const { account } = this;
    const listed = new Map<ComponentSite | undefined, Place[]>();
    for (const place of [...account.uses, ...account.open]) remember(listed, this.siteAt(place), () => []).push(place);
    for (const site of this.sites) {
      const ruling = this.rulingOn(site);
      if (!ruling) continue;
      // The account knows a site by its word, which may start later.
      for (const place of listed.get(site) ?? [])
        account.rule(place, ruling.is === "mention" ? ruling : { is: "other" });
      if (ruling.is !== "other" && ruling.is !== "mention") account.rule(site, ruling);
    }
  }

  private rulingOn(site: ComponentSite): Ruling | undefined {
    const { spelled, form, asKey, asVariable, asBoth } = site;
    const [isVariable, isKey] = [this.variables.has(site), this.keys.has(site)];
    const becomes = isVariable && isKey ? (asBoth ?? asVariable) : isVariable ? asVariable : isKey ? asKey : undefined;
    if (becomes) return { is: "use", spelled, becomes };
    const proposed = { spelled, becomes: (this.isKey ? (asKey ?? asVariable) : (asVariable ?? asKey)) ?? null };
    const cause = this.doubts.get(site);
    if (cause) return { is: "doubt", cause, ...proposed };
    if (!this.decides(site.path) || form === "unread") return undefined;
    if (form === "prose" || form === "string") return { is: this.account.symbol.within ? "other" : "mention" };
    return COMPONENT.test(site.path) || this.isListed(site) || !this.isKey ? { is: "other" } : undefined;
  }

  /** What the rules of scripts put at a place. */
  private scriptText(place: Place): string | undefined {
    const ruling = this.scriptRulings.get(placeKey(place));
    if (!ruling || this.decides(place.path)) return undefined;
    return ruling.is === "use" || ruling.is === "declaration" ? (ruling.becomes?.(NEW_NAME) ?? NEW_NAME) : "";
  }
}

function covers(site: ComponentSite, { path: file, line, character }: Place): boolean {
  const start = site.character - (site.form === "variable" && site.path.endsWith(".svelte") ? 1 : 0);
  return (
    file === site.path && line === site.line && start <= character && character < site.character + site.spelled.length
  );
}

/** The files that may spell a prop or an event of a Vue component in another case, and so not spell the name. */
async function spellingOtherwise({ symbol }: Account, ctx: Context): Promise<string[]> {
  const { name, kind, at } = symbol;
  const isHome = at.path.endsWith(".vue");
  if (!isHome && (!/property|field/.test(kind) || !usesVue(ctx, at.path))) return [];
  const words = [name, kebabCase(name), `on${pascalCase(name)}`, ...(name === "modelValue" ? ["v-model"] : [])];
  const found = await ctx.search.files([...new Set(words)], { near: at.path });
  return found.flatMap(({ path: file, ignored }) => (ignored || !/\.(vue|[cm]?[jt]sx?)$/.test(file) ? [] : file));
}

function usesVue(ctx: Context, file: string): boolean {
  const folders = [...upwards(path.dirname(file), ctx.files.checkout(path.dirname(file)))];
  return folders.some((folder) => /"(vue|nuxt)"/.test(textOf(path.join(folder, "package.json"))));
}
