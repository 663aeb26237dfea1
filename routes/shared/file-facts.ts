import type { Node } from "web-tree-sitter";
import { type Context, groupBy, type Place, remember, type Source } from "../../core/api/index.ts";

/** Makes a reader of plain facts from a file's syntax tree, which parses each version of a file once. */
export function fileFacts<T>(read: (root: Node, source: Source) => T): (ctx: Context, file: string) => Promise<T> {
  const known = new WeakMap<Source, Promise<T>>();
  return (ctx, file) => {
    const source = ctx.source(file);
    return remember(known, source, () => ctx.syntax.parse(file, (root) => read(root, source)));
  };
}

/** Each place with what `read` makes of the token there. */
export async function withTokens<P extends Place, T>(
  ctx: Context,
  places: P[],
  read: (token: Node, source: Source) => T,
): Promise<[P, T][]> {
  const found: [P, T][] = [];
  for (const [file, own] of groupBy(places, ({ path }) => path)) {
    const source = ctx.source(file);
    await ctx.syntax.parse(file, (root) => {
      for (const place of own) {
        const offset = source.offsetAt(place);
        found.push([place, read(root.descendantForIndex(offset, offset + 1) ?? root, source)]);
      }
    });
  }
  return found;
}

/** The nodes around a node, innermost first. */
export function nodesAround(node: Node): Node[] {
  return node.parent ? [node.parent, ...nodesAround(node.parent)] : [];
}

export function startOf(source: Source, node: Node): Place {
  return { path: source.path, ...source.positionAt(node.startIndex) };
}

/** The text of a name's line on either side of it. */
export function textAround(ctx: Context, place: Place, name: string): [string, string] {
  const text = ctx.source(place.path).line(place.line);
  return [text.slice(0, place.character), text.slice(place.character + name.length)];
}
