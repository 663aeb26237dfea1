import type { Account, ReferenceOptions, References, Ruling, Spelling } from "../api/references.ts";
import type { RouteRules } from "../api/route-module.ts";
import { isCode } from "../api/symbols.ts";
import { sharedModule } from "../config/modules.ts";
import { caveatOf, skippedFiles } from "../model/caveats.ts";
import { groupBy, uniqueBy } from "../model/lists.ts";
import { comparePlaces, contains, type Place, placeKey, type ServerPlace, samePlace } from "../model/place.ts";
import { at } from "../model/query.ts";
import type { CodeSymbol } from "../model/symbols.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { locateAll } from "./locations.ts";
import { PlaceSet } from "./place-set.ts";
import { withRoles } from "./roles.ts";
import { isBuildOutput } from "./text-matches.ts";

const DEFINITION = "textDocument/definition";
/** Text matches that one call asks the servers about, beyond those that they returned by themselves. */
const MAX_BOUND = 5000;

/** A place that spells the name. */
export interface Match extends Place {
  /** Git ignores its file, so it counts only if a server binds it. */
  ignored?: boolean;
  /** Its file is no source of a related route. */
  foreign?: boolean;
}

type Entry = Match & Spelling & ServerPlace;

/** What is known about each place that spells a symbol's name. */
export class SpellingLedger {
  readonly uses: PlaceSet;
  readonly declarations: Place[] = [];
  /** Declarations that rules have added, and whose references no server has been asked for. */
  readonly unasked: Place[] = [];
  private readonly entries = new Map<string, Entry>();
  private readonly rulings = new Map<string, Place & Ruling>();
  private readonly risks: References["unresolved"] = [];

  constructor(
    private readonly call: ToolCall,
    readonly symbol: CodeSymbol,
    returned: ServerPlace[],
  ) {
    this.uses = new PlaceSet(call, returned);
    for (const place of [symbol.at, symbol.declaration ?? symbol.at]) this.declare(place);
  }

  /** The spellings that no server has listed and no rule has settled. */
  get open(): Entry[] {
    return [...this.entries].flatMap(([key, entry]) => (this.rulings.has(key) || this.uses.covers(entry) ? [] : entry));
  }

  account(options: ReferenceOptions): Account {
    const { symbol, declarations, open } = this;
    return {
      ...options,
      symbol,
      declarations: [...declarations],
      uses: this.uses.all,
      open,
      rule: (place, ruling) => this.rule(place, ruling),
    };
  }

  async take(matches: Match[]): Promise<void> {
    const left = matches.filter((match) => !this.uses.covers(match));
    const own = await withRoles(
      this.call,
      left.filter(({ foreign }) => !foreign),
    );
    for (const match of [...own, ...left.flatMap((one) => (one.foreign ? { ...one, role: "string" as const } : []))])
      if (match.role !== "keyword")
        this.entries.set(placeKey(match), { ...match, ...this.extentOf(match), definitions: [] });
  }

  declare(place: Place): void {
    if (!this.isDeclaration(place)) this.declarations.push(place);
  }

  isDeclaration(place: Place): boolean {
    return this.declarations.some((declaration) => samePlace(declaration, place));
  }

  definesSymbol(place: Place): boolean {
    return this.entries.get(placeKey(place))?.definitions.some((found) => this.isDeclaration(found)) === true;
  }

  rule({ path, line, character }: Place, ruling: Ruling): void {
    const place = { path, line, character };
    if (ruling.is === "risk") this.risks.push({ ...place, ...ruling, becomes: null });
    else this.rulings.set(placeKey(place), { ...place, ...ruling });
    if (ruling.is === "use" || ruling.is === "declaration") this.uses.add([this.extentOf(place, ruling.spelled)]);
    if (ruling.is !== "declaration" || this.isDeclaration(place)) return;
    this.declare(place);
    if (this.call.isCode(path) && !this.call.isLibrary(path)) this.unasked.push(place);
  }

  /** Asks where each open spelling in code leads. */
  async bind(): Promise<void> {
    const { call, symbol } = this;
    const all = this.open.filter(isCode);
    const code = all.slice(0, MAX_BOUND);
    if (all.length > code.length)
      call.incomplete({
        kind: "limit",
        done: MAX_BOUND,
        total: all.length,
        things: `further text matches of ${symbol.name} were checked`,
        advice: "there may be more references",
      });
    const ignored = new Set([...this.entries.values()].flatMap((one) => (one.ignored ? one.path : [])));
    const answers = await call.context.definitions(code);
    const failures = code.flatMap((entry, index) => {
      const answer = answers[index];
      const found = answer?.state === "answered" ? answer.value : [];
      entry.definitions = found.filter((one) => this.isDeclaration(one) || !this.isCompiledCopy(one, entry, ignored));
      return answer?.state === "failed" && !entry.ignored
        ? { file: call.display(entry.path), cause: caveatOf(answer.error) }
        : [];
    });
    call.incomplete(...skippedFiles(failures, "with text matches could not be checked"));
  }

  /** Starting a server can take seconds, so a read asks only one that is running. */
  async bindByNextServer({ forEdit }: ReferenceOptions): Promise<void> {
    const { call } = this;
    const unbound = this.open.filter(
      (one) => isCode(one) && !one.ignored && one.role !== "export" && one.definitions.length === 0,
    );
    const chains = await Promise.all(unbound.map(async (entry) => ({ entry, chain: await call.chainOf(entry.path) })));
    for (const [chain, group] of groupBy(chains, ({ chain }) => chain)) {
      const [, next] = chain.orderFor(DEFINITION).flatMap((server) => chain.launchesOf(server).specs[0] ?? []);
      if (!next || !(forEdit || (await call.broker("pool/has", { key: next.key })))) continue;
      const answers = await locateAll(
        call,
        DEFINITION,
        group.map(({ entry }) => at(entry)),
        { server: next.name },
      );
      for (const [index, { entry }] of group.entries()) {
        const answer = answers[index];
        // For what it cannot bind, a server may give the import itself, or the function of a call around the name.
        const spells = ({ path, line, character }: Place) =>
          call.readable(path)?.line(line).startsWith(this.symbol.name, character);
        const found = await withRoles(call, answer?.state === "answered" ? answer.value.filter(spells) : []);
        entry.definitions = found.filter(({ role }) => role !== "import");
        const own = entry.definitions.filter((one) => this.uses.covers(one));
        if (own.length > 0)
          this.rule(
            entry,
            own.length === found.length ? { is: "use" } : { is: "doubt", cause: "it may also mean another symbol" },
          );
      }
    }
  }

  /** Settles what is still open by the rules that hold in any language. */
  async close(rules: RouteRules): Promise<Omit<References, "origins" | "overrides">> {
    const ruled = (is: Ruling["is"]) => [...this.rulings.values()].filter((ruling) => ruling.is === is);
    const [ruledOut, copies] = [ruled("other"), ruled("copy")];
    for (const entry of this.open) this.rule(entry, this.defaultRuling(entry, rules));
    const isUnbound = (entry: Entry) => isCode(entry) && !entry.ignored && entry.definitions.length === 0;
    const unbound = ruled("doubt").filter((doubt) => [this.entries.get(placeKey(doubt)) ?? []].flat().some(isUnbound));
    const checkers = await sharedModule("checkers");
    // What a check of these files has to say about itself takes nothing from the references.
    const { places, reason } = await checkers.explainedByMissingPackages(this.call.later().context, unbound);
    for (const doubt of places) Object.assign(doubt, reason);
    const rulings = [...this.rulings]
      .flatMap(([key, ruling]) => (this.entries.get(key)?.ignored && ruling.is !== "use" ? [] : ruling))
      .sort(comparePlaces);
    const refuted = [...this.rulings.values()].filter(({ is }) => is !== "use" && is !== "declaration");
    const byLine = groupBy(refuted, ({ line }) => line);
    const isUse = (place: Place) => !byLine.get(place.line)?.some((other) => samePlace(other, place));
    return {
      places: this.uses.sorted.filter(isUse),
      declarations: this.declarations,
      linked: rulings.flatMap((one) => (one.is === "use" || one.is === "declaration" ? one : [])),
      unresolved: [...rulings.flatMap((one) => (one.is === "doubt" ? one : [])), ...uniqueBy(this.risks, placeKey)],
      mentions: rulings.filter(({ is }) => is === "mention"),
      ruledOut,
      copies,
    };
  }

  private defaultRuling(entry: Entry, { isInterpolated }: RouteRules): Ruling {
    const { name, kind, within } = this.symbol;
    const text = this.call.source(entry.path).line(entry.line);
    const [before, after] = [
      text.slice(Math.max(0, entry.character - 200), entry.character),
      text.slice(entry.character + name.length).slice(0, 200),
    ];
    const isOutside = within && !(entry.path === this.symbol.at.path && contains(within, entry));
    if (entry.ignored || (isOutside && entry.role === "comment")) return { is: "other" };
    if (entry.role === "comment") return { is: "mention" };
    if (entry.role === "string" || entry.role === "export") {
      if (["variable", "parameter", "constant"].includes(kind) && isInterpolated?.(before, after))
        return { is: "doubt", cause: "a string that may be formatted with it" };
      const quote = /(["'`])(?:[\p{L}\p{N}_]+[.:]+)*$/u.exec(before)?.[1];
      const isName = quote !== undefined && new RegExp(`^(?:[.:]+[\\p{L}\\p{N}_]+)*${quote}`, "u").test(after);
      if (isName && (!within || kind === "parameter"))
        return { is: "doubt", cause: "a string that is just the name, which the program may look up" };
      return { is: isOutside ? "other" : "mention" };
    }
    if (this.definesSymbol(entry))
      return { is: "doubt", cause: "the server leads from it to the symbol, and does not list it" };
    if (entry.definitions.some((found) => this.rulings.get(placeKey(found))?.is === "doubt"))
      return { is: "doubt", cause: "it means a declaration that is in doubt" };
    // What is visible in one function only is never reached through a dot.
    return entry.definitions.length > 0 || (within && /(?<!\.)\.$/.test(before))
      ? { is: "other" }
      : { is: "doubt", cause: "no server bound it" };
  }

  /** A definition in a compiled copy may well be this symbol, so it does not rule the match out. */
  private isCompiledCopy({ path }: Place, match: Match, ignored: Set<string>): boolean {
    const { call } = this;
    if (path === match.path || call.isLibrary(path) || !call.readable(path)) return false;
    const folders = call.router.routeOf(path)?.conventions?.buildFolders ?? [];
    const isBuilt =
      ignored.has(path) &&
      !match.ignored &&
      call
        .display(path)
        .split("/")
        .some((name) => folders.includes(name));
    return isBuilt || isBuildOutput(call, path);
  }

  private extentOf({ path, line, character }: Place, text = this.symbol.name): ServerPlace {
    return { path, line, character, end: { line, character: character + text.length } };
  }
}
