import type { DocumentSymbol, Position, SymbolInformation } from "vscode-languageserver-protocol";
import { comparePositions, contains, positionOf } from "../model/place.ts";
import { type Answer, about } from "../model/query.ts";
import { type Declared, isCallable, isNamed, isType, kindName } from "../model/symbols.ts";
import type { ToolCall } from "../session/tool-call.ts";
import { askAll, syntaxAnswerer } from "./requests.ts";

const METHOD = "textDocument/documentSymbol";

/** A file's declarations in source order, parents before their children. Throws when no server can say. */
export async function outlineOf(call: ToolCall, file: string): Promise<Declared[]> {
  const answer = (await outlinesOf(call, [file], true)).get(file);
  if (answer?.state !== "answered") throw answer?.error;
  return answer.value;
}

/** The outline, or nothing declared if there is none to be had. For labels, which are never the answer itself. */
export async function outlineIfAny(call: ToolCall, file: string): Promise<Declared[]> {
  const answer = call.readable(file) && (await outlinesOf(call, [file])).get(file);
  return answer?.state === "answered" ? answer.value : [];
}

/**
 * An outline can depend on other files, as on a header's macros, so each call asks whether it has changed. With `verify`, the
 * empty ones are held against their syntax trees.
 */
export async function outlinesOf(
  call: ToolCall,
  files: string[],
  verify = false,
): Promise<Map<string, Answer<Declared[]>>> {
  const known = call.once("outlines", () => new Map<string, Promise<Answer<Declared[]>>>());
  const unknown = [...new Set(files)].filter((file) => !known.has(file));
  type Kept = Answer<Declared[]> & { state: "answered" };
  const earlier = unknown.map((file) => call.readable(file) && call.derived<Kept>(file).get(METHOD));
  const answers = askAll<DocumentSymbol[] | SymbolInformation[] | null>(
    call,
    METHOD,
    unknown.map((file, index) => ({ ...about(file), known: earlier[index]?.tag })),
  );
  for (const [index, file] of unknown.entries()) {
    const read = async (answer: Answer<DocumentSymbol[] | SymbolInformation[] | null>) => {
      if (answer.state !== "answered") return answer;
      if (answer.tag && answer.tag === earlier[index]?.tag) return earlier[index];
      // The answer already says that the file is in no loaded project. What it declares can still be named.
      const isUnloaded = !answer.value?.length && call.routeOf(file).servers[answer.server]?.unloaded;
      const symbols = (isUnloaded ? await syntaxOutline(call, file) : answer.value) ?? [];
      const outline = { ...answer, value: flatten(call, file, nested(symbols)) };
      if (answer.value?.length) call.derived<Kept>(file).set(METHOD, outline);
      return outline;
    };
    known.set(
      file,
      answers.then((all) => read(all[index] as (typeof all)[number])),
    );
  }
  const all = await Promise.all(
    files.map(async (file) => [file, await known.get(file)] as [string, Answer<Declared[]>]),
  );
  for (const file of verify ? files : []) await holdAgainstSyntax(call, file);
  return new Map(all);
}

/**
 * A server that has not loaded a file lists nothing in it, although every server lists functions and types. If the
 * outline is empty, or lacks `name`, and the syntax tree has such a declaration, the answer is incomplete.
 */
export async function holdAgainstSyntax(call: ToolCall, file: string, name?: string): Promise<void> {
  const answer = (await outlinesOf(call, [file])).get(file);
  const isWanted = (one: Declared) => name === undefined || one.name === name;
  if (answer?.state !== "answered" || answer.value.some(isWanted)) return;
  const missed = (await outlineBySyntax(call, file)).find((one) => isWanted(one) && (isCallable(one) || isType(one)));
  if (!missed) return;
  const message = `${answer.server} does not list ${missed.name}, which ${call.display(file)}:L${missed.line + 1} declares; check that this code is part of a build that loads, as with \`hsp doctor\``;
  call.incomplete({ kind: "message", message });
}

export async function syntaxOutline(call: ToolCall, file: string, text?: string) {
  return (await (await syntaxAnswerer(call))?.answer(METHOD, about(file, { text }))) as DocumentSymbol[] | undefined;
}

/** Empty if the file's route cannot say. */
export async function outlineBySyntax(call: ToolCall, file: string): Promise<Declared[]> {
  return flatten(call, file, (await syntaxOutline(call, file)) ?? []);
}

/** A value has members. It has variables or functions only if it is a function, and then they are its locals. */
function isLocalIn(parent: Declared, kind: string): boolean {
  const inValue = /^(variable|constant|property)$/.test(parent.kind) && /^(variable|constant|function)$/.test(kind);
  return parent.local || isCallable(parent) || inValue;
}

function flatten(call: ToolCall, file: string, symbols: DocumentSymbol[], parent?: Declared): Declared[] {
  return symbols
    .toSorted((a, b) => comparePositions(a.selectionRange.start, b.selectionRange.start))
    .flatMap((symbol) => {
      const kind = kindName(symbol.kind);
      if (kind === "file") return flatten(call, file, symbol.children ?? [], parent);
      const { name, qualifiers, position } = readName(call, file, symbol);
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
      return [declared, ...flatten(call, file, symbol.children ?? [], declared)];
    });
}

/**
 * Servers decorate names, as in `(*Store).save`, `Cart::total`, `int Total(int)` or `impl Show for Cart`, and some
 * select a whole declaration with its decorators. The name is the identifier that both the label and the text hold.
 */
function readName(
  call: ToolCall,
  file: string,
  symbol: DocumentSymbol,
): { name: string; qualifiers: string[]; position: Position } {
  const source = call.source(file);
  const words = call.wordsOf(file);
  const { start, end } = symbol.selectionRange;
  const position = { line: start.line, character: start.character };
  if (/^<|\)\s+\w+$/.test(symbol.name) || call.routeOf(file).kind === "data")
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
