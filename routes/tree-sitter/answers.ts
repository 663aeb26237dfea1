import type { DocumentSymbol, Location, Position, SymbolKind } from "vscode-languageserver-protocol";
import {
  type Context,
  comparePositions,
  contains,
  isCode,
  type Place,
  positionOf,
  type Query,
  type Role,
  remember,
  SYMBOL_KINDS,
  samePlace,
  toUri,
} from "../../core/api/index.ts";
import { declarationsBySyntax, type SyntaxDeclaration } from "./declarations.ts";
import { rolesIn } from "./roles.ts";

const MAX_FILES = 2000;

/** Rename is not among them, and must never be: these answers match names, and know nothing of types or imports. */
const METHODS = ["documentSymbol", "definition", "references", "hover"].map((name) => `textDocument/${name}`);

/** Answers a batch of requests from syntax trees, in the protocol's shapes. */
export class SyntaxAnswers {
  private readonly byFile = new Map<string, Promise<{ declarations: SyntaxDeclaration[]; receivers: Set<string> }>>();
  private readonly byName = new Map<string, Promise<{ files: string[]; declarations: SyntaxDeclaration[] }>>();

  constructor(private readonly ctx: Context) {}

  roles(file: string, places: Place[]): Promise<Role[]> {
    return rolesIn(this.ctx, file, places);
  }

  /** Undefined for a method that syntax cannot answer, or a route that does not say what its declarations are. */
  async answer(method: string, { file, params }: Query): Promise<unknown> {
    if (!METHODS.includes(method)) return undefined;
    const isListed = this.ctx.files.route(file)?.grammar?.declarations;
    const { text } = params as { text?: string };
    if (!isListed && !(await this.ctx.syntax.captures(file, "declarations", ""))) return undefined;
    if (method === "textDocument/documentSymbol") return this.outline(file, text);
    const { ctx } = this;
    const word = ctx.search.words(file).at(ctx.source(file), (params as { position: Position }).position);
    if (!word) return null;
    const place = { path: file, ...positionOf(word) };
    const found = await this.definitions(place, word.name);
    if (method === "textDocument/references") return this.references(place, word.name, found);
    if (method === "textDocument/definition") return found.map((one) => locationOf(one, word.name));
    const [first] = found;
    return first ? { contents: { language: "", value: ctx.source(first.path).line(first.line).trim() } } : null;
  }

  private async outline(file: string, other: string | undefined): Promise<DocumentSymbol[]> {
    const top: DocumentSymbol[] = [];
    for (const { text, qualifier, kind, extent, range, scope } of await declarationsBySyntax(this.ctx, file, other)) {
      if (scope && (kind === "parameter" || kind === "variable")) continue;
      const holds = (outer: DocumentSymbol) =>
        contains(outer.range, extent.start) && comparePositions(outer.range.start, extent.start) < 0;
      let siblings = top;
      for (let last = top.at(-1); last?.children && holds(last); last = siblings.at(-1)) siblings = last.children;
      const name = qualifier ? `${qualifier}.${text}` : text;
      siblings.push({
        name,
        kind: (SYMBOL_KINDS.indexOf(kind) + 1) as SymbolKind,
        range: extent,
        selectionRange: range,
        children: [],
      });
    }
    return top;
  }

  /** The nearest declarations of the name: in its function, in its type, in its file, and then any in the workspace. */
  private async definitions(place: Place, name: string): Promise<SyntaxDeclaration[]> {
    const { declarations, receivers } = await this.read(place.path);
    const here = declarations.filter((one) => declares(one, name));
    const itself = here.filter((one) => samePlace(one, place) && !one.isForward);
    if (itself.length > 0) return itself;
    const qualifiers = this.ctx.symbols.qualifiersBefore(place);
    const [local] = here
      .filter(({ scope }) => !qualifiers && scope && contains(scope, place))
      .sort((a, b) => comparePositions(b.scope?.start ?? b, a.scope?.start ?? a));
    if (local) return [local];
    const inFile = here.filter(({ scope, memberOf, isForward }) => !qualifiers && !scope && !memberOf && !isForward);
    if (inFile.length > 0) return inFile;

    const all = (await this.search(place.path, name)).declarations;
    const ownType = declarations.findLast(({ extent, memberOf }) => memberOf && contains(extent, place))?.memberOf;
    const written = qualifiers?.at(-1) ?? "";
    const owner = !qualifiers || receivers.has(written) ? ownType : written;
    const members = all.filter(({ memberOf }) => owner && memberOf === owner);
    const free = all.filter(({ memberOf }) => !qualifiers && !memberOf);
    // Whether a bare name can mean a member depends on the language, so there both kinds count.
    return members.length + free.length > 0 ? [...members, ...free] : all;
  }

  /** The code that spells the name and could mean one of the same declarations. */
  private async references(place: Place, name: string, wanted: SyntaxDeclaration[]): Promise<Location[]> {
    const files = wanted[0]?.scope ? [place.path] : (await this.search(place.path, name)).files;
    const hits = files.flatMap((file) => this.ctx.search.inFile(file, name));
    const found: Location[] = [];
    for (const hit of (await this.ctx.syntax.withRoles(hits)).filter(isCode)) {
      const meant = await this.definitions(hit, name);
      const isSame = wanted.length === 0 ? meant.length === 0 : meant.some((one) => wanted.includes(one));
      if (isSame) found.push(locationOf(hit, name));
    }
    return found;
  }

  private search(origin: string, name: string) {
    const { ctx } = this;
    return remember(this.byName, name, async () => {
      const id = ctx.files.route(origin)?.id;
      const spelling = await ctx.search.files([name], { near: origin, inRoute: (other) => other.id === id });
      const files = [...new Set([origin, ...spelling.flatMap(({ path, ignored }) => (ignored ? [] : path))])];
      if (files.length > MAX_FILES)
        throw ctx.error(`${files.length} files spell ${name}, past the limit of ${MAX_FILES} without a server.`);
      const declarations: SyntaxDeclaration[] = [];
      for (const file of files)
        declarations.push(...(await this.read(file)).declarations.filter((one) => declares(one, name) && !one.scope));
      const defined = declarations.filter(({ isForward }) => !isForward);
      return { files, declarations: defined.length > 0 ? defined : declarations };
    });
  }

  private read(file: string) {
    return remember(this.byFile, file, async () => ({
      declarations: await declarationsBySyntax(this.ctx, file),
      receivers: new Set(
        (await this.ctx.syntax.captures(file, "declarations"))?.flatMap((one) => one.receiver?.text ?? []),
      ),
    }));
  }
}

/** A constructor, or a block that implements a type, bears the type's name without declaring it. */
function declares({ text, kind }: SyntaxDeclaration, name: string): boolean {
  return text === name && kind !== "object" && kind !== "constructor";
}

function locationOf({ path, line, character }: Place, name: string): Location {
  return { uri: toUri(path), range: { start: { line, character }, end: { line, character: character + name.length } } };
}
