import path from "node:path";
import type { Range } from "vscode-languageserver-protocol";
import type { Node, Tree } from "web-tree-sitter";
import {
  type Context,
  groupBy,
  type Place,
  placeKey,
  positionOf,
  remember,
  Source,
  uniqueBy,
} from "../../../core/api/index.ts";
import { moduleOf } from "../modules.ts";
import { importOf, qualifiedNameOf, spellingsIn } from "./bindings.ts";
import { doctestCode, type Embedded, notebookCode } from "./embedded.ts";
import { above, expressionOf, field, nameNode, nameOf } from "./nodes.ts";

/** Something that is declared outside the workspace. It has no place if its package is not installed. */
export interface Outside {
  outside: true;
  name: string;
  place?: Place;
}

/** A declaration's name or a module, or where a value is meant, a class, a function or a module. */
export type Found = Node | Outside;

interface Parsed {
  source: Source;
  /** For embedded code, the made-up file that servers are shown. */
  shown?: Source;
  offsets?: number[];
}

interface Question {
  method: string;
  node: Node;
  resolve(places: Place[]): void;
  reject(error: unknown): void;
}

/** A tree lives as long as its text is the file's, so that a second call need not parse again. */
const roots = new WeakMap<Source, Map<string, Promise<Node | undefined>>>();
const origins = new WeakMap<Tree, Parsed>();

/** The workspace's Python as syntax trees, and what the servers say about their nodes. It serves one call. */
export class PythonProgram {
  private readonly answers = new Map<string, Promise<unknown>>();
  private waiting: Question[] = [];

  constructor(readonly ctx: Context) {}

  isPython(file: string): boolean {
    return this.ctx.files.route(file)?.grammar?.name === "python" && !isNotebook(file);
  }

  isInLibrary(node: Node): boolean {
    return this.ctx.files.isLibrary(fileOfNode(node));
  }

  /** A module's tree, or that of a notebook's code cells. */
  root(file: string): Promise<Node | undefined> {
    if (isNotebook(file)) return this.parse(file, "cells", notebookCode);
    return this.isPython(file) ? this.parse(file, "module") : Promise.resolve(undefined);
  }

  /** The innermost node at a place. In a doctest, that is a node of the example's own code. */
  async nodeAt(place: Place): Promise<Node | undefined> {
    const source = this.ctx.files.readable(place.path);
    if (!source) return undefined;
    const find = (root: Node | undefined) => {
      const offset = root ? offsetIn(root, place) : -1;
      return (offset >= 0 && root?.descendantForIndex(offset, offset + 1)) || undefined;
    };
    const node = find(await this.root(place.path));
    const isExample = /^\s*(\w?["']{3})?(>>>|\.\.\.) /.test(source.line(place.line)) && !isNotebook(place.path);
    if (!isExample || node?.type !== "string_content") return node;
    return find(await this.withDoctests(place.path)) ?? node;
  }

  /** A module's tree with the examples of its docstrings after its code. Nothing if it has none. */
  withDoctests(file: string): Promise<Node | undefined> {
    return this.isPython(file) ? this.parse(file, "doctests", doctestCode) : Promise.resolve(undefined);
  }

  /** The identifiers that spell a name, in the Python files around one. */
  spellings(name: string, near: Node): Promise<Node[]> {
    return this.once(`spellings ${name}`, async () => {
      const trees = await this.rootsSpelling([name], near);
      return trees.flatMap((root) => spellingsIn(root, name));
    });
  }

  async rootsSpelling(words: string[], near: Node): Promise<Node[]> {
    const files = await this.ctx.search.files(words, {
      near: fileOfNode(near),
      inRoute: (route) => route.grammar?.name === "python",
    });
    const trees = await Promise.all(files.map((file) => (file.ignored ? undefined : this.root(file.path))));
    return trees.filter((root) => root !== undefined);
  }

  /** Where the first server says that a name is declared. An import that it cannot follow counts as nothing. */
  async definitions(name: Node): Promise<Found[]> {
    const found = await this.foundAt(await this.ask("textDocument/definition", name), name.text);
    // For a name that it cannot bind, a server may give `__getattr__`, the method of an operator beside it, or the
    // function in whose arguments it stands.
    const isInCall = expressionOf(name) !== name && above(name, "argument_list", "generator_expression") !== undefined;
    const isStandIn = (text: string) => text !== name.text && (/^__\w+__$/.test(text) || (isInCall && text !== ""));
    return found.filter((one) => (isOutside(one) ? !isStandIn(one.name) : !importOf(one) && !isStandIn(nameOf(one))));
  }

  /** Takes an answer that the server has given already. */
  know(name: Node, definitions: Place[]): void {
    this.answers.set(`textDocument/definition ${keyOf(name)}`, Promise.resolve(definitions));
  }

  async typeDefinitions(name: Node): Promise<Found[]> {
    return this.foundAt(await this.ask("textDocument/typeDefinition", name), "");
  }

  async foundAt(places: Place[], name: string): Promise<Found[]> {
    const { files, symbols } = this.ctx;
    const found = places.map(async (place): Promise<Found | undefined> => {
      const isStart = place.line + place.character === 0;
      if (files.isLibrary(place.path))
        return {
          outside: true,
          name: isStart ? path.basename(moduleOf(place.path)) : (symbols.nameAt(place) ?? ""),
          place,
        };
      const node = await this.nodeAt(place);
      if (isStart && node?.text !== name) return this.root(place.path);
      // For an attribute, some servers give all of `self.name`.
      const attribute = node?.parent?.type === "attribute" ? field(node.parent, "attribute") : undefined;
      return attribute?.text === name ? attribute : nameNode(node?.type === "identifier" ? node : node?.parent);
    });
    return distinct((await Promise.all(found)).filter((one) => one !== undefined));
  }

  /** Works a thing out once in this call. */
  once<T>(key: string, make: () => Promise<T>): Promise<T> {
    return remember(this.answers, key, make) as Promise<T>;
  }

  /** Questions that arise together go to the server together. */
  private ask(method: string, node: Node): Promise<Place[]> {
    return this.once(`${method} ${keyOf(node)}`, () => {
      if (this.waiting.length === 0) setImmediate(() => this.askWaiting());
      return new Promise((resolve, reject) => this.waiting.push({ method, node, resolve, reject }));
    });
  }

  private askWaiting(): void {
    const batches = groupBy(this.waiting, ({ method, node }) => `${method} ${originOf(node).shown?.path}`);
    this.waiting = [];
    for (const batch of batches.values())
      this.askBatch(batch).catch((error: unknown) => {
        for (const { reject } of batch) reject(error);
      });
  }

  private async askBatch(batch: Question[]): Promise<void> {
    const [{ method, node: first }] = batch as [Question];
    const { shown } = originOf(first);
    const queries = batch.map(({ node }) =>
      this.ctx.at(shown ? { path: shown.path, ...shown.positionAt(node.startIndex) } : placeOf(node)),
    );
    const answers = await this.ctx.servers.locateAll(
      method,
      queries,
      shown && { overlay: { [shown.path]: shown.text } },
    );
    const real = (place: Place) => (place.path === shown?.path ? placeOf(first, shown.offsetAt(place)) : place);
    for (const [index, answer] of answers.entries())
      batch[index]?.resolve(answer.state === "answered" ? answer.value.map(real) : []);
  }

  private async parse(
    file: string,
    part: string,
    extract?: (text: string) => Embedded | undefined,
  ): Promise<Node | undefined> {
    const source = this.ctx.files.readable(file);
    if (!source) return undefined;
    return remember(
      remember(roots, source, () => new Map()),
      part,
      async () => {
        const code = extract?.(source.text);
        if (extract && !code) return undefined;
        const madeUp = path.join(path.dirname(file), `_hsp_${path.basename(file).replace(/\W/g, "_")}.py`);
        const shown = code && new Source(madeUp, code.text);
        // The copy outlives the lent tree, and is freed when nothing refers to it.
        const tree = await this.ctx.syntax.parse(shown?.path ?? file, (root) => root.tree.copy(), shown?.text);
        origins.set(tree, { source, shown, offsets: code?.offsets });
        return tree.rootNode;
      },
    );
  }
}

export function isNotebook(file: string): boolean {
  return file.endsWith(".ipynb");
}

export function isOutside(found: Found): found is Outside {
  return "outside" in found;
}

export function ownNodes(found: Found[], ...types: string[]): Node[] {
  return found.filter((one): one is Node => !isOutside(one) && (types.length === 0 || types.includes(one.type)));
}

export function isStandardLibrary({ place }: Outside): boolean {
  return /[\\/](stdlib|python3[\d.]*|Lib)[\\/](?!(site|dist)-packages)/.test(place?.path ?? "");
}

/** Whether the node lies in a notebook or a doctest. */
export function isEmbedded(node: Node): boolean {
  return originOf(node).shown !== undefined;
}

/** The place in the file of a node, or of another offset in its tree. */
export function placeOf(node: Node, offset = node.startIndex): Place {
  const { source, offsets } = originOf(node);
  return { path: source.path, ...source.positionAt(offsets?.[offset] ?? offset) };
}

/** The range in the file of a span of a node's tree. */
export function rangeOf(node: Node, start: number, end: number): Range {
  const { source, offsets } = originOf(node);
  const last = offsets && end > start ? offsets[end - 1] : undefined;
  // In a notebook the last character may be written as an escape.
  const [written = " "] = isNotebook(source.path)
    ? (/^\\(u....|.)/.exec(source.text.slice(last, (last ?? 0) + 6)) ?? [])
    : [];
  const isAfterWord =
    offsets && end === start && /\w/.test(node.tree.rootNode.text[end - 1 - node.tree.rootNode.startIndex] ?? "");
  if (isAfterWord) return { start: rangeOf(node, end - 1, end).end, end: rangeOf(node, end - 1, end).end };
  return {
    start: positionOf(placeOf(node, start)),
    end: last === undefined ? positionOf(placeOf(node, end)) : source.positionAt(last + written.length),
  };
}

/** The offset in a node's tree of a place in its file. -1 if the tree leaves it out. */
export function offsetIn(node: Node, place: Place): number {
  const { source, offsets } = originOf(node);
  return offsets ? offsets.lastIndexOf(source.offsetAt(place)) : source.offsetAt(place);
}

export function fileOfNode(node: Node): string {
  return originOf(node).source.path;
}

/** The same for a module, class or function and for its twins: overloads, other branches' versions, and stubs. */
export function identityOf(definition: Node): string {
  return `${moduleOf(fileOfNode(definition))}:${qualifiedNameOf(definition)}`;
}

export function keyOf(found: Found): string {
  if (isOutside(found)) return found.place ? placeKey(found.place) : found.name;
  return `${fileOfNode(found)} ${isEmbedded(found)} ${found.startIndex} ${found.endIndex} ${found.type}`;
}

export function distinct<F extends Found>(found: F[]): F[] {
  return uniqueBy(found, keyOf);
}

/** `flatMap` for an asynchronous function. */
export async function gather<T, R>(items: T[], each: (item: T) => Promise<R[]> | R[]): Promise<R[]> {
  return (await Promise.all(items.map(each))).flat();
}

function originOf({ tree }: Node): Parsed {
  return origins.get(tree) as Parsed;
}
