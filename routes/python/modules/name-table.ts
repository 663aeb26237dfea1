import type { Node } from "web-tree-sitter";
import type { Span } from "../../../core/api/index.ts";
import type { Import, ModuleText, Named, NameUse } from "../../shared/modules/model.ts";
import { spanOf } from "../../shared/modules/text.ts";
import { importsIn } from "./statements.ts";

export interface PythonScope {
  span: Span;
  parent?: PythonScope;
  isClass?: boolean;
  /** Each name with the offset from which a class body sees it as its own. */
  names: Map<string, number>;
  globals: Set<string>;
}

/** The scope that code is in, when it runs, and whether it is only for type checkers. */
export interface NameSetting {
  scope: PythonScope;
  when: NameUse["when"];
  inAnnotation?: boolean;
  /** The block whose imports count as one group. */
  block?: number;
}

/** The names that a Python file binds and uses, matched by the language's scoping rules. */
export class NameTable {
  readonly imports: Import[] = [];
  readonly strings: ModuleText["strings"] = [];
  /** Where top-level code binds a name. */
  readonly bindings: Named[] = [];
  protected readonly found: { use: NameUse; scope: PythonScope }[] = [];
  private readonly scopes: PythonScope[] = [];
  private readonly importScopes = new Map<Import, PythonScope>();
  protected readonly top: PythonScope;

  constructor(
    private readonly file: string,
    root: Node,
  ) {
    this.top = { span: spanOf(root), names: new Map(), globals: new Set() };
  }

  get locals(): Named[] {
    return this.scopes.flatMap(({ span, names, isClass }) =>
      isClass ? [] : [...names.keys()].map((name) => ({ ...span, name })),
    );
  }

  get uses(): NameUse[] {
    return this.found.flatMap(({ use, scope }) => {
      const owner = this.ownerOf(use, scope);
      const all = this.imports.filter((one) => one.local === use.name && this.importScopes.get(one) === owner);
      const written = `${[use, ...use.members].map(({ name }) => name).join(".")}.`;
      const dotted = all.filter((one) => one.binds && written.startsWith(`${one.specifier}.`));
      const plain = all.filter((one) => !one.binds);
      const via = [dotted, plain, all].find((list) => list.length > 0) ?? [];
      return owner === this.top || via.length > 0 ? { ...use, via } : [];
    });
  }

  private ownerOf({ name, start }: Named, first: PythonScope): PythonScope {
    for (let scope = first; scope.parent && !scope.globals.has(name); scope = scope.parent) {
      const from = scope.names.get(name);
      if (from !== undefined && (!scope.isClass || (scope === first && from <= start))) return scope;
    }
    return this.top;
  }

  protected quotedType(content: Named, setting: NameSetting): void {
    const code = content.name.replace(/(["']).*?\1/g, (quoted) => " ".repeat(quoted.length));
    for (const match of code.matchAll(/[\p{ID_Start}_][\p{ID_Continue}.]*/gu)) {
      const [head, ...members] = [...match[0].matchAll(/[^.]+/g)].map(({ 0: name, index }) => {
        const start = content.start + match.index + index;
        return { name, start, end: start + name.length };
      });
      const when = setting.when === "type" ? "type" : "later";
      if (head) this.found.push({ use: { ...head, members, when, via: [] }, scope: setting.scope });
    }
  }

  /** In a `case`, a lone name is bound and a dotted one or a class is looked up. */
  protected pattern(node: Node, setting: NameSetting): void {
    const [head, ...members] = node.namedChildren;
    if (members.length === 0 && node.parent?.type !== "class_pattern")
      this.bind(head ?? null, setting, node.startIndex);
    else if (head)
      this.found.push({
        use: { ...named(head), members: members.map(named), when: setting.when, via: [] },
        scope: setting.scope,
      });
  }

  protected bind(name: Node | null, { scope }: NameSetting, from: number): void {
    if (name && scope === this.top) this.bindings.push(named(name));
    else if (name && !scope.names.has(name.text)) scope.names.set(name.text, from);
  }

  protected importStatement(node: Node, { scope, when, block }: NameSetting): void {
    for (const one of importsIn(this.file, node)) {
      Object.assign(one, { block, isLazy: scope !== this.top, isType: when === "type" });
      this.imports.push(one);
      this.importScopes.set(one, scope.globals.has(one.local) ? this.top : scope);
      if (scope !== this.top) scope.names.set(one.local, 0);
    }
  }

  protected open(node: Node, parent: PythonScope, isClass = false): PythonScope {
    const scope = { span: spanOf(node), parent, isClass, names: new Map(), globals: new Set<string>() };
    this.scopes.push(scope);
    return scope;
  }
}

export function named(node: Node): Named {
  return { ...spanOf(node), name: node.text };
}
