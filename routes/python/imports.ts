import path from "node:path";
import type { Node } from "web-tree-sitter";
import { groupBy } from "../../core/api/index.ts";
import { isFolder } from "../shared/folders.ts";
import { fileOf, type Module, type Modules } from "./modules.ts";

interface Change {
  start: number;
  end: number;
  newText: string;
}

/** One name of a `from` import, as it must be after the move. An empty `from` means a plain `import`. */
interface Imported {
  node: Node;
  from: string | undefined;
  text: string;
}

/** Rewrites one file's imports. The names that they bind stay, with `as` where need be, so that other code can stay too. */
export class Imports {
  private readonly changes: Change[] = [];
  /** Offsets of what cannot be rewritten. */
  private readonly broken: number[] = [];
  /** The names that stand for modules, and where the module that each will stand for lies after the move. */
  private readonly bindings = new Map<string, { module: Module; after: string }>();
  /** The first names of the `import a.b` statements, after the move. */
  private readonly tops = new Set<string>();
  /** The `import a.b` statements that will no longer bind `a`. */
  private readonly unbound = new Map<string, Node>();

  constructor(
    private readonly root: Node,
    private readonly modules: Modules,
    private readonly shadowed: Set<string>,
  ) {}

  rewrite(): { changes: Change[]; broken: number[] } {
    for (const statement of this.root.descendantsOfType("import_from_statement")) this.fromImport(statement);
    for (const statement of this.root.descendantsOfType("import_statement"))
      for (const item of statement.childrenForFieldName("name")) this.plainImport(item);
    for (const { text, startIndex } of this.root.hasError ? this.root.descendantsOfType("ERROR") : [])
      if (/\bimport\b/.test(text)) this.broken.push(startIndex);
    if (this.bindings.size > 0) this.qualifiedUses();
    return { changes: this.changes, broken: this.broken };
  }

  private fromImport(statement: Node): void {
    const source = statement.childForFieldName("module_name");
    const written = source ? nameOf(source) : "";
    const module = source && this.modules.find(written);
    if (!module && this.modules.mayBeMoved(written)) this.broken.push(statement.startIndex);
    if (!source || !module) return;
    const own = this.modules.source(this.modules.moved(module.path), module, written);
    const names = statement.childrenForFieldName("name").map((node) => this.imported(node, module, written, own));
    if (names.some(({ from }) => from === undefined) || (names.length === 0 && !own))
      return void this.broken.push(statement.startIndex);
    const groups = groupBy(names, ({ from }) => from ?? "");
    const kept = names.length === 0 ? own : groups.has(written) ? written : [...groups.keys()].find(Boolean);
    const spelled = ([from, group]: [string, Imported[]]) =>
      `${from && `from ${from} `}import ${group.map(({ text }) => text).join(", ")}`;
    const others = [...groups].filter(([from]) => from !== kept).map(spelled);
    if (!kept) return void this.replace(statement, others.join(""));
    for (const line of others) this.insert(statement.startIndex, line + this.separator(statement));
    if (kept !== written) this.replace(source, kept);
    for (const { node, text } of groups.get(kept) ?? []) if (text !== node.text) this.replace(node, text);
    this.changes.push(...removals(names.filter(({ from }) => from !== kept).map(({ node }) => node)));
  }

  private imported(node: Node, module: Module, written: string, own: string | undefined): Imported {
    const name = nameOf(node.childForFieldName("name") ?? node);
    const local = node.childForFieldName("alias")?.text ?? name;
    const inner = this.submodule(module, name);
    if (!inner) return { node, from: own || undefined, text: node.text };
    const after = this.modules.moved(inner.path);
    this.bindings.set(local, { module: inner, after });
    const leaf = path.basename(after);
    const isNamed = this.modules.absolute(after, inner) !== undefined || after === inner.path;
    const from = isNamed ? this.modules.source(path.dirname(after), inner, written) : undefined;
    return { node, from, text: leaf === name ? node.text : leaf === local ? leaf : `${leaf} as ${local}` };
  }

  private plainImport(item: Node): void {
    const node = item.childForFieldName("name") ?? item;
    const alias = item.childForFieldName("alias")?.text;
    const written = nameOf(node);
    const module = this.modules.find(written);
    if (!module && this.modules.mayBeMoved(written)) this.broken.push(item.startIndex);
    if (!module?.root) return;
    const after = this.modules.moved(module.path);
    const name = this.modules.absolute(after, module);
    if (!name) return void this.broken.push(item.startIndex);
    const [top = "", newTop = ""] = [written, name].map((one) => one.split(".")[0]);
    if (alias || top === written) {
      this.bindings.set(alias ?? top, { module, after });
      if (name !== written) this.replace(node, alias ? name : `${name} as ${top}`);
      else if (!alias) this.tops.add(top);
      return;
    }
    const topModule = { path: path.join(module.root, top), root: module.root };
    if (!this.bindings.has(top)) this.bindings.set(top, { module: topModule, after: topModule.path });
    this.tops.add(newTop);
    if (name === written) return;
    this.replace(node, name);
    if (newTop === top) return;
    this.unbound.set(top, item);
    if (this.uses().some((use) => use.text === newTop) && !this.importsTop(newTop)) this.broken.push(item.startIndex);
  }

  /** `shop.cart.total(...)` spells a module's path too. */
  private qualifiedUses(): void {
    for (const use of this.uses()) {
      const binding = this.bindings.get(use.text);
      if (!binding || isShadowed(use)) continue;
      let { module, after: expected } = binding;
      let node = use;
      for (let next = outerAttribute(node); next; next = outerAttribute(node)) {
        const name = next.childForFieldName("attribute")?.text ?? "";
        const inner = this.submodule(module, name);
        if (!inner) break;
        [node, module, expected] = [next, inner, path.join(expected, name)];
      }
      const after = this.modules.moved(module.path);
      const name = after === expected ? undefined : this.modules.absolute(after, module);
      if (after === expected) this.keepBound(use.text);
      else if (name && this.tops.has(name.split(".")[0] ?? "")) this.replace(node, name);
      else this.broken.push(use.startIndex);
    }
  }

  private keepBound(top: string): void {
    const item = this.unbound.get(top);
    if (item && !this.tops.has(top)) this.insert(item.endIndex, `, ${top}`);
    this.unbound.delete(top);
  }

  private importsTop(top: string): boolean {
    const items = this.root.descendantsOfType("import_statement").flatMap((one) => one.childrenForFieldName("name"));
    return items.some((item) => item.type === "dotted_name" && nameOf(item).split(".")[0] === top);
  }

  /** The identifiers that are looked up in a scope, which those after a dot and in imports are not. */
  private uses(): Node[] {
    return this.root.descendantsOfType("identifier").filter((node) => {
      const { parent } = node;
      const field = parent?.type === "attribute" ? "attribute" : parent?.type === "keyword_argument" ? "name" : "";
      if (field) return !parent?.childForFieldName(field)?.equals(node);
      return parent?.type !== "dotted_name" && parent?.type !== "aliased_import";
    });
  }

  private submodule({ path: folder, root }: Module, name: string): Module | undefined {
    const inner = path.join(folder, name);
    return !this.shadowed.has(inner) && (fileOf(inner) || isFolder(inner)) ? { path: inner, root } : undefined;
  }

  /** What goes between a new statement and the one that it is put before. */
  private separator({ startIndex, startPosition }: Node): string {
    const text = " ".repeat(this.root.startIndex) + this.root.text;
    const indent = text.slice(startIndex - startPosition.column, startIndex);
    return indent.trim() ? "; " : `\n${indent}`;
  }

  private replace({ startIndex, endIndex }: Node, newText: string): void {
    this.changes.push({ start: startIndex, end: endIndex, newText });
  }

  private insert(offset: number, newText: string): void {
    this.changes.push({ start: offset, end: offset, newText });
  }
}

function nameOf(node: Node): string {
  return node.text.replace(/[\s\\]/g, "");
}

function outerAttribute(node: Node): Node | undefined {
  const { parent } = node;
  return parent?.type === "attribute" && parent.childForFieldName("object")?.equals(node) ? parent : undefined;
}

/** Whether a function around the name has a parameter or a variable that is spelled like it. */
function isShadowed(use: Node): boolean {
  for (let scope = use.parent; scope; scope = scope.parent) {
    if (!/^(function_definition|lambda|\w+_comprehension|generator_expression)$/.test(scope.type)) continue;
    const parameters = (scope.childForFieldName("parameters")?.namedChildren ?? []).map(
      (parameter) => parameter.descendantsOfType("identifier")[0] ?? parameter,
    );
    const targets = scope
      .descendantsOfType(["assignment", "for_statement", "for_in_clause", "as_pattern"])
      .flatMap((binder) => binder.childForFieldName("left") ?? binder.childForFieldName("alias") ?? [])
      .flatMap((target) => (target.type.includes("pattern") ? target.namedChildren : target));
    if ([...parameters, ...targets].some((node) => node.text === use.text)) return true;
  }
  return false;
}

/** Takes names out of an import list in which at least one stays, each with one comma, and leaves its comments. */
function removals(nodes: Node[]): Change[] {
  const isRemoved = (node: Node) => nodes.some((other) => other.equals(node));
  const spans = nodes.flatMap((node): [number, number][] => {
    const comma = node.nextSibling?.type === "," ? node.nextSibling : undefined;
    const next = comma?.nextSibling;
    if (next?.isNamed && next.type !== "comment" && next.startPosition.row === node.endPosition.row)
      return [[node.startIndex, next.startIndex]];
    const previous = node.previousSibling;
    // What follows on the line must not end up in a comment on the line before.
    const endsLine = (comma ?? node).nextSibling?.startPosition.row !== node.endPosition.row;
    const start = previous && (previous.type !== "comment" || endsLine) ? previous.endIndex : node.startIndex;
    if (comma) return [[start, comma.endIndex]];
    const lastKept = node.parent?.childrenForFieldName("name").findLast((name) => !isRemoved(name))?.nextSibling;
    const sameLine = lastKept?.endPosition.row === node.startPosition.row;
    if (lastKept?.type !== ",") return [[start, node.endIndex]];
    return sameLine
      ? [[lastKept.startIndex, node.endIndex]]
      : [
          [lastKept.startIndex, lastKept.endIndex],
          [start, node.endIndex],
        ];
  });
  const merged: Change[] = [];
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end, newText: "" });
  }
  return merged;
}
