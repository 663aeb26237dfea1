import type { DocumentSymbol, Location, Position, SymbolKind } from "vscode-languageserver-protocol";
import { isCode } from "../api/symbols.ts";
import { HspError } from "../model/errors.ts";
import { remember } from "../model/lists.ts";
import { toUri } from "../model/paths.ts";
import type { Place } from "../model/place.ts";
import type { Query } from "../model/query.ts";
import { kindNumber } from "../model/symbols.ts";
import { grammarFor } from "../session/syntax-trees.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { withRoles } from "./roles.ts";
import { declarationsOf, type Parsed, type Span } from "./syntax-declarations.ts";
import { filesSpelling, hitsIn } from "./text-matches.ts";

const MAX_FILES = 2000;

/** Rename is not among them, and must never be: these answers match names, and know nothing of types or imports. */
export const SYNTACTIC_METHODS = ["documentSymbol", "definition", "references", "hover"].map(
  (name) => `textDocument/${name}`,
);

type Declaration = Parsed & { path: string };

/** Answers a batch of requests from syntax trees, in the protocol's shapes. */
export class Syntactic {
  private readonly everywhere = new Map<string, Promise<{ files: string[]; declarations: Declaration[] }>>();

  constructor(private readonly call: ToolCall) {}

  async answer(method: string, { file, params }: Query): Promise<unknown> {
    if (method === "textDocument/documentSymbol") return this.outline(file);
    const { call } = this;
    const word = call.wordsOf(file).at(call.source(file), (params as { position: Position }).position);
    if (!word) return null;
    const place = { path: file, line: word.line, character: word.character };
    const found = await this.definitions(place, word.name);
    if (method === "textDocument/references") return this.references(place, word.name, found);
    const places = found.map(({ path, at }) => ({ path, ...call.source(path).positionAt(at) }));
    if (method === "textDocument/definition") return places.map((one) => locationOf(one, word.name));
    const [first] = places;
    return first ? { contents: { language: "", value: call.source(first.path).line(first.line).trim() } } : null;
  }

  private async outline(file: string): Promise<DocumentSymbol[]> {
    const source = this.call.source(file);
    const range = ({ from, to }: Span) => ({ start: source.positionAt(from), end: source.positionAt(to) });
    const top: DocumentSymbol[] = [];
    const open: { span: Span; children: DocumentSymbol[] }[] = [];
    for (const one of await this.declarationsIn(file)) {
      if (one.kind === "parameter") continue;
      const holds = ({ from, to }: Span) => from <= one.from && one.to <= to && to - from > one.to - one.from;
      while (open.length > 0 && !holds(open.at(-1)?.span ?? one)) open.pop();
      const children: DocumentSymbol[] = [];
      (open.at(-1)?.children ?? top).push({
        name: one.label,
        kind: kindNumber(one.kind) as SymbolKind,
        range: range(one),
        selectionRange: range({ from: one.at, to: one.at + one.name.length }),
        children,
      });
      open.push({ span: one, children });
    }
    return top;
  }

  /** The nearest declaration of the name: in the function, in the file, and then any in the workspace. */
  private async definitions(place: Place, name: string): Promise<Declaration[]> {
    const source = this.call.source(place.path);
    const offset = source.offsetAt(place);
    const here = (await this.declarationsIn(place.path)).filter((one) => one.name === name);
    const itself = here.filter(({ at, isForward }) => at === offset && !isForward);
    if (itself.length > 0) return itself;
    const isAccess = /((?<!\.)\.|->|::)$/.test(source.text.slice(Math.max(0, offset - 2), offset));
    const [local] = here
      .filter(({ scope }) => scope && scope.from <= offset && offset < scope.to)
      .sort((a, b) => (b.scope?.from ?? 0) - (a.scope?.from ?? 0));
    const inFile = local ? [local] : here.filter(({ scope, isMember, isForward }) => !scope && !isMember && !isForward);
    if (!isAccess && inFile.length > 0) return inFile;
    const { declarations } = await this.search(place.path, name);
    const bare = declarations.filter(({ isMember, path }) => !isMember || path === place.path);
    return isAccess || bare.length === 0 ? declarations : bare;
  }

  /** The code that spells the name and could mean one of the same declarations. */
  private async references(place: Place, name: string, wanted: Declaration[]): Promise<Location[]> {
    const files = wanted[0]?.scope ? [place.path] : (await this.search(place.path, name)).files;
    const hits = files.flatMap((file) => hitsIn(this.call, file, name));
    const found: Location[] = [];
    for (const hit of (await withRoles(this.call, hits)).filter(isCode)) {
      const meant = await this.definitions(hit, name);
      const isSame = wanted.length === 0 ? meant.length === 0 : meant.some((one) => wanted.includes(one));
      if (isSame) found.push(locationOf(hit, name));
    }
    return found;
  }

  private search(origin: string, name: string) {
    const { call } = this;
    return remember(this.everywhere, name, async () => {
      const route = call.routeOf(origin);
      const spelling = await filesSpelling(call, [name], {
        near: origin,
        inRoute: (other) => other.id === route.id,
      });
      const files = [...new Set([origin, ...spelling.flatMap(({ path, ignored }) => (ignored ? [] : path))])];
      if (files.length > MAX_FILES)
        throw new HspError(`${files.length} files spell ${name}, past the limit of ${MAX_FILES} without a server.`);
      const declarations: Declaration[] = [];
      for (const file of files)
        declarations.push(
          ...(await this.declarationsIn(file)).filter(
            (one) => one.name === name && !one.scope && one.kind !== "object",
          ),
        );
      const defined = declarations.filter(({ isForward }) => !isForward);
      return { files, declarations: defined.length > 0 ? defined : declarations };
    });
  }

  private declarationsIn(path: string): Promise<Declaration[]> {
    const { call } = this;
    call.signal.throwIfAborted();
    const { grammar, id, languageOf } = call.routeOf(path);
    return remember(call.derived<Promise<Declaration[]>>(path), `declarations ${id}`, async () => {
      if (!grammar) return [];
      const parsed = await call.workspace.syntax.parse(
        call.source(path),
        grammarFor(grammar, languageOf(path)),
        (root) => declarationsOf(root, grammar),
      );
      return parsed.map((one) => ({ ...one, path }));
    });
  }
}

function locationOf({ path, line, character }: Place, name: string): Location {
  return { uri: toUri(path), range: { start: { line, character }, end: { line, character: character + name.length } } };
}
