import path from "node:path";
import type { Node } from "web-tree-sitter";
import { groupBy, isInside } from "../../../core/api/index.ts";
import { isFolder } from "../../shared/folders.ts";
import { fileOf, type Module, type Modules } from "../modules.ts";
import { bindingsIn, bindingsOf, importOf, isVariable, scopeOf, spellingsIn, variableIn } from "../reading/bindings.ts";
import { above, assignedName, collectionAround, field } from "../reading/nodes.ts";
import { fileOfNode, isNotebook, placeOf } from "../reading/program.ts";
import { type NodeEdit, removals } from "./removals.ts";

/** One name of a `from` import, as it must be after the move. An empty `from` means a plain `import`. */
interface Imported {
  node: Node;
  from: string | undefined;
  text: string;
}

/**
 * Rewrites one file's imports. A variable that is named after a module takes the module's new name. It keeps the old
 * one, with `as`, if the new one is taken or other files reach the variable.
 */
export class Imports {
  private readonly changes: NodeEdit[] = [];
  /** Offsets of what cannot be rewritten. */
  private readonly broken: number[] = [];
  /** The names that stand for modules, and where the module that each will stand for lies after the move. */
  private readonly bindings = new Map<string, { module: Module; after: string }>();
  /** The first names of the `import a.b` statements, after the move. */
  private readonly tops = new Set<string>();
  /** The `import a.b` statements that will no longer bind `a`. */
  private readonly unbound = new Map<string, Node>();
  /** The modules that `import a.b` statements load, after the move. */
  private readonly plainImports = new Set<string>();
  /** The new text of each spelling of a variable that is renamed, by its offset. */
  private readonly renamed = new Map<number, NodeEdit>();

  constructor(
    private readonly root: Node,
    private readonly modules: Modules,
    private readonly shadowed: Set<string>,
    /** Whether other files use a variable of this module. */
    private readonly isReached: (name: string) => boolean,
  ) {}

  rewrite(): { changes: NodeEdit[]; broken: number[] } {
    for (const statement of this.root.descendantsOfType("import_from_statement")) this.fromImport(statement);
    for (const statement of this.root.descendantsOfType("import_statement"))
      for (const item of statement.childrenForFieldName("name")) this.plainImport(item);
    for (const { text, startIndex } of this.root.hasError ? this.root.descendantsOfType("ERROR") : [])
      if (/\bimport\b/.test(text)) this.broken.push(startIndex);
    if (this.bindings.size > 0) this.qualifiedUses();
    const isFree = ({ start }: NodeEdit) => !this.changes.some((other) => other.start <= start && start < other.end);
    return { changes: [...this.changes, ...[...this.renamed.values()].filter(isFree)], broken: this.broken };
  }

  private fromImport(statement: Node): void {
    const source = statement.childForFieldName("module_name");
    const written = source ? nameOf(source) : "";
    const module = source && this.modules.find(written);
    if (!module && this.modules.mayBeMoved(written)) this.broken.push(statement.startIndex);
    if (!source || !module) return;
    const taken = statement.childrenForFieldName("name").map((node) => nameOf(node.childForFieldName("name") ?? node));
    if (this.isNamesakeFolder(module, taken)) return;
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
    if (leaf === name) return { node, from, text: node.text };
    const binding = node.childForFieldName("alias") ?? node.firstNamedChild;
    if (local === name && binding && this.renameVariable(binding, leaf))
      return { node, from, text: node.type === "aliased_import" ? `${leaf} as ${leaf}` : leaf };
    return { node, from, text: leaf === local ? leaf : `${leaf} as ${local}` };
  }

  /** Renames the uses of the variable that an import binds, if it can. */
  private renameVariable(binding: Node, newName: string): boolean {
    const { text: name } = binding;
    const scope = scopeOf(binding);
    const sourceOf = (one: Node) =>
      importOf(one) && (field(importOf(one), "module_name")?.text ?? one.parent?.parent?.type);
    const hasOtherValues = bindingsIn(scope, name).some((one) => sourceOf(one) !== sourceOf(binding));
    const isTaken =
      spellingsIn(scope, newName).some(isVariable) ||
      [...this.renamed.values()].some(
        ({ newText, start, end }) => newText === newName && this.textAt(start, end) !== name,
      );
    const isModule = scope.type === "module";
    if (hasOtherValues || isTaken || scope.type === "class_definition" || (isModule && this.isReached(name)))
      return false;
    const mayNameIt = (content: Node) =>
      (isModule && content.text === name && isExport(content)) ||
      (above(content, "type") && content.text.includes(`${name}.`));
    const inStrings = scope
      .descendantsOfType("string_content")
      .filter(mayNameIt)
      .flatMap(({ text, startIndex }) =>
        [...text.matchAll(/[\p{L}\p{N}_.]+/gu)].flatMap(({ 0: word, index }) =>
          word.split(".")[0] === name ? startIndex + index : [],
        ),
      );
    const uses = variableIn(scope, name).filter((one) => !importOf(one));
    for (const start of [...uses.map(({ startIndex }) => startIndex), ...inStrings])
      this.renamed.set(start, { start, end: start + name.length, newText: newName });
    return true;
  }

  private plainImport(item: Node): void {
    const node = item.childForFieldName("name") ?? item;
    const alias = item.childForFieldName("alias")?.text;
    const written = nameOf(node);
    const module = this.modules.find(written);
    if (!module && this.modules.mayBeMoved(written)) this.broken.push(item.startIndex);
    const members = spellingsIn(this.root, alias ?? written).map((use) => use.nextNamedSibling?.text ?? "");
    if (!module?.root || (!written.includes(".") && this.isNamesakeFolder(module, members))) return;
    const after = this.modules.moved(module.path);
    const name = this.modules.absolute(after, module);
    if (!name) return void this.broken.push(item.startIndex);
    const [top = "", newTop = ""] = [written, name].map((one) => one.split(".")[0]);
    if (alias || top === written) {
      this.bindings.set(alias ?? top, { module, after });
      if (name === written) {
        if (!alias) this.tops.add(top);
      } else if (alias) this.replace(node, name);
      else {
        const leaf = path.basename(after);
        const local = leaf !== top && this.renameVariable(node.firstNamedChild ?? node, leaf) ? leaf : top;
        this.replace(node, name === local ? name : `${name} as ${local}`);
      }
      return;
    }
    const topModule = { path: path.join(module.root, top), root: module.root };
    if (!this.bindings.has(top)) this.bindings.set(top, { module: topModule, after: topModule.path });
    this.tops.add(newTop);
    this.plainImports.add(name);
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
      if (!binding || !bindingsOf(use).some(importOf)) continue;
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
      else if (name && this.tops.has(name.split(".")[0] ?? "")) {
        this.replace(node, name);
        if (path.dirname(after) !== path.dirname(expected)) this.importExplicitly(name, binding.module);
      } else this.broken.push(use.startIndex);
    }
  }

  /** A folder with no `__init__.py` loses to any library of its name, so it counts only where its modules are named. */
  private isNamesakeFolder(module: Module, members: string[]): boolean {
    return (
      module.root !== undefined && !fileOf(module.path) && !members.some((name) => name && this.submodule(module, name))
    );
  }

  /** A submodule that comes to lie deeper is no longer loaded as its package's attribute, as far as checkers can tell. */
  private importExplicitly(name: string, top: Module): void {
    const items = this.root.descendantsOfType("import_statement").flatMap((one) => one.childrenForFieldName("name"));
    const item = items.find(
      ({ text, parent }) => text === path.basename(top.path) && parent?.parent?.type === "module",
    );

    if (item && !this.plainImports.has(name) && !isInside(top.path, fileOfNode(item))) {
      this.plainImports.add(name);
      this.insert(item.endIndex, `, ${name}`);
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
  private separator(statement: Node): string {
    const { startIndex, startPosition } = statement;
    const indent = this.textAt(startIndex - startPosition.column, startIndex);
    // A notebook's JSON and a doctest's prompts have their own ways to begin a line.
    const isEmbedded = isNotebook(fileOfNode(statement)) || placeOf(statement).character !== startPosition.column;
    return indent.trim() || isEmbedded ? "; " : `\n${indent}`;
  }

  private textAt(start: number, end: number): string {
    return (" ".repeat(this.root.startIndex) + this.root.text).slice(start, end);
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

/** Whether a string is an item of `__all__`. */
export function isExport(content: Node): boolean {
  return content.parent !== null && assignedName(collectionAround(content.parent))?.text === "__all__";
}
