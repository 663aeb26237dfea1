import type { DocumentSymbol, Position, SymbolInformation } from "vscode-languageserver-protocol";
import {
  type Context,
  comparePositions,
  contains,
  type Declared,
  isCallable,
  isNamed,
  kindName,
  positionOf,
  type SharedModules,
} from "../core/api/index.ts";

/** Reads the outline that any route's server gives, however it labels and nests the declarations. */
export default {
  read: (ctx, file, symbols) => flatten(ctx, file, nested(symbols)),
} satisfies SharedModules["outlines"];

/** A value has members. It has variables or functions only if it is a function, and then they are its locals. */
function isLocalIn(parent: Declared, kind: string): boolean {
  const inValue = /^(variable|constant|property)$/.test(parent.kind) && /^(variable|constant|function)$/.test(kind);
  return parent.local || isCallable(parent) || inValue;
}

function flatten(ctx: Context, file: string, symbols: DocumentSymbol[], parent?: Declared): Declared[] {
  return symbols
    .toSorted((a, b) => comparePositions(a.selectionRange.start, b.selectionRange.start))
    .flatMap((symbol) => {
      const kind = kindName(symbol.kind);
      if (kind === "file") return flatten(ctx, file, symbol.children ?? [], parent);
      const { name, qualifiers, position } = readName(ctx, file, symbol);
      const outer = parent ? [...parent.scope, ...(isNamed(parent) ? [parent.name] : [])] : [];
      const local = parent !== undefined && isLocalIn(parent, kind);
      const declared: Declared = {
        path: file,
        ...position,
        name,
        kind,
        scope: [...outer, ...qualifiers],
        range: symbol.range,
        local,
        parent,
        children: [],
      };
      parent?.children.push(declared);
      return [declared, ...flatten(ctx, file, symbol.children ?? [], declared)];
    });
}

/**
 * Servers decorate names, as in `(*Store).save`, `Cart::total`, `int Total(int)` or `impl Show for Cart`, and some
 * select a whole declaration with its decorators. The name is the identifier that both the label and the text hold.
 */
function readName(
  ctx: Context,
  file: string,
  symbol: DocumentSymbol,
): { name: string; qualifiers: string[]; position: Position } {
  const source = ctx.source(file);
  const words = ctx.search.words(file);
  const { start, end } = symbol.selectionRange;
  const position = { line: start.line, character: start.character };
  if (/^<|\)\s+\w+$/.test(symbol.name) || ctx.files.route(file)?.kind === "data")
    return { name: symbol.name, qualifiers: [], position };
  const label = symbol.name
    .replace(/(?<=[\w\x80-\uffff>\]])\(.*$/, "")
    .replace(/(?<=[\w\x80-\uffff])(<.*?>+|\[.*?\])/g, "");
  const parts = words.inText(label.split(/\s+/).at(-1) ?? "");
  const name = parts.at(-1);
  if (!name) return { name: symbol.name, qualifiers: [], position };
  const [, quote, quoted] = /^(["'])(.+)\1$/.exec(symbol.name) ?? [];
  if (quoted && parts.length > 1) {
    const character = start.character + Number(source.line(start.line)[start.character] === quote);
    return { name: quoted, qualifiers: [], position: { ...position, character } };
  }
  for (let line = start.line; line <= Math.min(end.line, start.line + 20); line++) {
    const word = words
      .onLine(source, line)
      .find((word) => word.name === name && comparePositions(word, start) >= 0 && comparePositions(word, end) <= 0);
    if (word) return { name, qualifiers: parts.slice(0, -1), position: { line, character: word.character } };
  }
  // Some select a function's body, below its name and parameters.
  for (
    let line = start.line;
    source.line(start.line)[start.character] === "{" && line >= Math.max(0, start.line - 20);
    line--
  ) {
    const word = words.onLine(source, line).find((word) => word.name === name && comparePositions(word, start) < 0);
    if (word) return { name, qualifiers: [], position: positionOf(word) };
  }
  // An anonymous function is labelled after what it is assigned to, as in `exports.total = function () {}`.
  const before = source.text.slice(0, source.offsetAt(start)).trimEnd();
  const holder = words.at(source, source.positionAt(before.slice(0, -1).trimEnd().length));
  if (holder?.name === name) return { name, qualifiers: [], position: positionOf(holder) };
  const selected = words.at(source, start);
  const isWhole = selected && start.line === end.line && end.character === start.character + selected.name.length;
  return {
    name: isWhole && selected.character === start.character ? selected.name : symbol.name,
    qualifiers: [],
    position,
  };
}

/** Older servers give a flat list, whose nesting follows from its ranges. */
function nested(symbols: DocumentSymbol[] | SymbolInformation[]): DocumentSymbol[] {
  if (symbols.every((symbol) => "selectionRange" in symbol)) return symbols as DocumentSymbol[];
  const top: DocumentSymbol[] = [];
  const flat = (symbols as SymbolInformation[]).map(({ name, kind, location: { range } }) => ({
    name,
    kind,
    range,
    selectionRange: range,
    children: [],
  }));
  for (const symbol of flat.sort(
    (a, b) => comparePositions(a.range.start, b.range.start) || comparePositions(b.range.end, a.range.end),
  )) {
    let siblings = top;
    for (let last = siblings.at(-1); last && contains(last.range, symbol.range.start); last = siblings.at(-1))
      siblings = last.children ?? [];
    siblings.push(symbol);
  }
  return top;
}
