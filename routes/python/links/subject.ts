import type { Node } from "web-tree-sitter";
import {
  type Account,
  type Context,
  type Place,
  placeKey,
  type Ruling,
  type Spelling,
} from "../../../core/api/index.ts";
import { classDeclaring, classOfSelf, isVariable, scopeOf } from "../reading/bindings.ts";
import { parameterAt } from "../reading/nodes.ts";
import {
  distinct,
  type Found,
  fileOfNode,
  gather,
  isEmbedded,
  isOutside,
  PythonProgram,
  placeOf,
} from "../reading/program.ts";
import { Values } from "../reading/values.ts";

/** A spelling that is still open. It has no node in a settings file, or in a notebook outside its code. */
export interface OpenSpelling {
  place: Spelling;
  node: Node | undefined;
}

export type MaybeRuling = Ruling | undefined;

export const USE: Ruling = { is: "use" };
export const OTHER: Ruling = { is: "other" };
export const MENTION: Ruling = { is: "mention" };

export function doubt(cause: string): Ruling {
  return { is: "doubt", cause };
}

/** The symbol that is being accounted for, as syntax, with what is known of it so far. */
export class Subject {
  readonly name: string;
  readonly kind: "global" | "member" | "parameter" | "local";
  readonly values: Values;
  /** The names that declare it. */
  declarations: Node[] = [];
  /** Whether a declaration was added, whose references the servers have yet to be asked for. */
  hasGrown = false;
  private readonly own: Set<string>;
  private open: OpenSpelling[] = [];

  private constructor(
    readonly account: Account,
    readonly program: PythonProgram,
    /** The declaration that was asked about. */
    readonly origin: Node,
  ) {
    this.name = account.symbol.name;
    this.kind = kindOf(origin);
    // A module is seldom passed as an argument, and for a read it is enough to call such a use a doubt.
    this.values = new Values(program, fileOfNode(origin), account.forEdit === true || this.kind !== "global");
    this.own = new Set([...account.declarations, ...account.uses].map(placeKey));
  }

  /** Nothing for a module, and for a name whose declaration cannot be read. */
  static async of(account: Account, ctx: Context): Promise<Subject | undefined> {
    const { name, kind, declaration, at } = account.symbol;
    if (kind === "module" || !declaration) return undefined;
    const program = new PythonProgram(ctx);
    const named = (places: Place[]) =>
      gather(places, async (place) => {
        const node = await program.nodeAt(place);
        return node?.type === "identifier" && node.text === name ? [node] : [];
      });
    const [asked] = await named([declaration, at]);
    // A server may take a string in `__slots__` for the declaration.
    const origin =
      asked ?? (await named(account.uses.filter(({ path }) => path === declaration.path))).find(classDeclaring);
    if (!origin) return undefined;
    const subject = new Subject(account, program, origin);
    const spellings = account.open.filter(({ role }) => role !== "comment");
    subject.open = await Promise.all(spellings.map(async (place) => ({ place, node: await program.nodeAt(place) })));
    const mayDeclare = ({ path, line, character }: Place) =>
      subject.kind === "parameter" ||
      (subject.kind === "member" &&
        /(^\s*|def |class |self\.)$/.test(ctx.files.readable(path)?.line(line).slice(0, character) ?? "."));
    const listed = await named(account.uses.filter((use) => !ctx.files.isLibrary(use.path) && mayDeclare(use)));
    const declaring = listed.filter((node) => (subject.kind === "member" ? classDeclaring(node) : parameterAt(node)));
    subject.declarations = distinct([origin, ...(await named(account.declarations)), ...declaring]);
    for (const { place, node } of subject.open)
      if (node && place.definitions.length > 0) program.know(node, place.definitions);
    return subject;
  }

  get sites(): OpenSpelling[] {
    return this.open.filter(({ place }) => !this.own.has(placeKey(place)));
  }

  /** The open spellings that are code. */
  get names(): Node[] {
    return this.sites.flatMap(({ node }) => (node?.type === "identifier" ? node : []));
  }

  /** The classes that declare it. */
  get classes(): Node[] {
    return distinct(this.declarations.flatMap((name) => classDeclaring(name) ?? []));
  }

  owns(found: Found): boolean {
    if (!isOutside(found)) return found.type !== "module" && this.own.has(placeKey(placeOf(found)));
    return found.place !== undefined && this.own.has(placeKey(found.place));
  }

  /** Whether all, some or none of a name's declarations are the symbol's. */
  share(found: Found[]): "all" | "some" | "none" | "unknown" {
    const count = found.filter((one) => this.owns(one)).length;
    return found.length === 0 ? "unknown" : count === found.length ? "all" : count > 0 ? "some" : "none";
  }

  declare(name: Node): void {
    const isKnown = this.owns(name);
    this.declarations = distinct([...this.declarations, name]);
    if (isKnown) return;
    // No server can be asked for references in a notebook or a doctest.
    this.rule(placeOf(name), isEmbedded(name) ? USE : { is: "declaration" });
    this.hasGrown ||= !isEmbedded(name);
  }

  use(name: Node): void {
    if (!this.owns(name)) this.rule(placeOf(name), USE);
  }

  /** Says that a rename may break something at a node, which need not spell the name. */
  risk(node: Node, cause: string): void {
    this.account.rule(placeOf(node), { is: "risk", cause });
  }

  rule(place: Place, ruling: Ruling): void {
    this.account.rule(place, ruling);
    if (ruling.is === "use" || ruling.is === "declaration") this.own.add(placeKey(place));
    else
      this.open = this.open.filter(
        (site) => site.place.line !== place.line || placeKey(site.place) !== placeKey(place),
      );
  }
}

function kindOf(origin: Node): Subject["kind"] {
  if (parameterAt(origin)) return classOfSelf(origin) ? "local" : "parameter";
  if (!isVariable(origin)) return "member";
  const { type } = scopeOf(origin);
  return type === "module" ? "global" : type === "class_definition" ? "member" : "local";
}
