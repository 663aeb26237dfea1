import type { Range } from "vscode-languageserver-protocol";
import type { Node } from "web-tree-sitter";
import {
  type Captures,
  type CodeSymbol,
  type Context,
  contains,
  declaredAt,
  type Place,
  type Source,
  type Span,
  samePlace,
} from "../../core/api/index.ts";
import { commentsAbove, commentsInTree, lineEndAfter } from "./comments.ts";
import { outlineExtent } from "./outline-extent.ts";
import type { Extent } from "./spans.ts";

const BODY = /block|body|statement_list/;

/** The extents of the symbol's declaration and of the overloads beside it, in order. Throws if it has none of its own. */
export async function extentsOf(ctx: Context, symbol: CodeSymbol): Promise<{ own: Extent; group: Extent[] }> {
  const { name, at, declaration } = symbol;
  if (!declaration)
    throw ctx.error(`No server can find where ${name} (${ctx.where(at)}) is declared. Give its declaration as target.`);
  if (ctx.files.isLibrary(declaration.path))
    throw ctx.error(`${name} is declared in a library (${ctx.where(declaration)}), which HSP does not edit.`);
  if (symbol.kind === "parameter") throw ctx.error(`${name} is a parameter. lsp_signature changes those.`, "usage");
  const own = await extentAt(ctx, declaration);
  if (!own)
    throw ctx.error(
      `${name} has no declaration of its own: ${ctx.where(declaration)} ${ctx.excerpt(declaration)}\nChange that code with patch.`,
    );
  const matches = (await ctx.syntax.captures(own.path, "extents")) ?? [];
  if (!matches.some(({ overload }) => overload)) return { own, group: [own] };
  const declared = (await ctx.syntax.captures(own.path, "declarations")) ?? [];
  const namesakes = declared.flatMap((match) => (match.name?.text === name ? match.name : []));
  if (namesakes.length < 2) return { own, group: [own] };
  const all = await Promise.all(namesakes.map((place) => extentAt(ctx, place)));
  const group = [...new Map(all.flatMap((one) => (one?.parent === own.parent ? [[one.head, one]] : []))).values()];
  return { own, group: group.some(({ isOverload }) => isOverload) ? group.sort((a, b) => a.head - b.head) : [own] };
}

/** Where the declaration of the name at a place lies. Nothing if it is only a part of some other statement. */
export async function extentAt(ctx: Context, name: Place): Promise<Extent | undefined> {
  const rules = await ctx.syntax.captures(name.path, "extents");
  if (!rules) {
    const declared = declaredAt(await ctx.outline(name.path), name);
    return declared && outlineExtent(ctx, declared);
  }
  const source = ctx.source(name.path);
  const declarations = (await ctx.syntax.captures(name.path, "declarations")) ?? [];
  const range = definitionOf([...rules, ...declarations], name) ?? (await namelessAt(ctx, name));
  if (!range) return undefined;
  const is = capturedAs(source, rules);
  const filler = rules
    .flatMap(Object.keys)
    .find((label) => label.startsWith("filler."))
    ?.slice("filler.".length);
  return ctx.syntax.parse(name.path, (root) => {
    const node = root.descendantForIndex(source.offsetAt(range.start), source.offsetAt(range.end));
    return node && !is("entangled", node) ? measure(source, node, source.offsetAt(name), is, filler) : undefined;
  });
}

type NodeTest = (capture: string, node: Node | null) => boolean;

function capturedAs(source: Source, matches: Captures[]): NodeTest {
  const keys = new Set(
    matches.flatMap((match) =>
      Object.entries(match).flatMap(([label, one]) =>
        one ? `${label} ${source.offsetAt(one)} ${source.offsetAt(one.range.end)}` : [],
      ),
    ),
  );
  return (capture, node) => node !== null && keys.has(`${capture} ${node.startIndex} ${node.endIndex}`);
}

/** The node that declares the name. A name that is its own node is a loop's variable, or a part of a pattern. */
function definitionOf(matches: Captures[], name: Place): Range | undefined {
  const nodeOf = (match: Captures) => Object.entries(match).find(([label]) => label.startsWith("definition."))?.[1];
  const own = matches.find((match) => match.name && samePlace(match.name, name));
  if (!own) return undefined;
  const around = matches.flatMap((match) => (match.name ? [] : (nodeOf(match) ?? [])));
  const [innermost] = around.filter(({ range }) => contains(range, name)).sort((a, b) => a.text.length - b.text.length);
  const node = nodeOf(own) ?? innermost;
  return node?.text !== own.name?.text || own["definition.member"] ? node?.range : undefined;
}

/** A function or a class that only the server has a name for, such as a default export. */
async function namelessAt(ctx: Context, name: Place): Promise<Range | undefined> {
  const declared = declaredAt(await ctx.symbols.outlineIfAny(name.path), name);
  return declared && /^(function|method|constructor|class|object)$/.test(declared.kind) ? declared.range : undefined;
}

function measure(
  source: Source,
  node: Node,
  nameOffset: number,
  is: NodeTest,
  filler: string | undefined,
): Extent | undefined {
  const spanOf = ({ startIndex, endIndex }: Node): Span => ({ start: startIndex, end: endIndex });
  const isComment = ({ type }: Node) => type.includes("comment");
  const hasComma = (one: Node) => [one.previousSibling, one.nextSibling].some((next) => next?.type === ",");
  const named = node.children.find((child) => child.startIndex <= nameOffset && nameOffset < child.endIndex);
  let declarator = named && hasComma(named) ? named : undefined;
  let statement = node;
  // Captures are told by their ranges, which a body with one statement shares with that statement.
  while (statement.parent?.parent && is("wrapper", statement.parent) && !BODY.test(statement.parent.type)) {
    if (hasComma(statement)) declarator = statement;
    statement = statement.parent;
  }
  const container = statement.parent;
  if (!container || is("entangled", statement)) return undefined;

  let first = statement;
  for (
    let above = first.previousSibling;
    above && (is("decorator", above) || isComment(above));
    above = above.previousSibling
  )
    if (!isComment(above)) first = above;
  const headOf = (one: Node): Node => {
    const child = one.children.find((next) => !is("decorator", next) && !isComment(next));
    return child ? headOf(child) : one;
  };
  let last = statement;
  for (let below = last.nextSibling; below; below = below.nextSibling) {
    if (below.type === ";" || is("trailer", below)) last = below;
    else if (!isComment(below)) break;
  }
  // Some nodes take in their line's ending.
  const end = source.text.slice(0, last.endIndex).trimEnd().length;
  const others = container.namedChildren.filter((one) => !isComment(one));
  const head = headOf(statement).startIndex;
  const exported = is("export", statement) ? statement.namedChildren.at(-1)?.startIndex : undefined;
  const value = [node.lastNamedChild].find((one) => is("value", one));
  let previous = first.previousSibling;
  while (previous && isComment(previous)) previous = previous.previousSibling;
  const comments = commentsInTree(node.tree.rootNode);
  const start = commentsAbove(source, first.startIndex, comments);
  return {
    path: source.path,
    start,
    lineEnd: lineEndAfter(source, end, comments),
    decorators: first.startIndex,
    head,
    afterExport: Math.max(head, exported ?? 0),
    own: Math.max(head, node.startIndex),
    value: value?.startIndex,
    end,
    codeEnd: is("trailer", last) ? statement.endIndex : undefined,
    commaBefore: previous?.type === "," ? previous.startIndex : undefined,
    declarator: declarator && spanOf(declarator),
    parent: container.startIndex,
    hasPrevious: (container.firstNamedChild?.startIndex ?? 0) < start,
    hasNext: others.some((one) => one.startIndex >= end),
    isListItem: is("list", container) || hasComma(statement),
    isOverload: is("overload", node) || is("overload", statement),
    isPositional: is("positional", node),
    blockGap: is("spaced", container) ? 2 : 1,
    body:
      filler && container.parent && is(`filler.${filler}`, container)
        ? { filler, statements: others.map(({ startIndex }) => startIndex) }
        : undefined,
  };
}
