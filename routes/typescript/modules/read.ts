import type { Node } from "web-tree-sitter";
import type { Span } from "../../../core/api/index.ts";
import type { Export, ModuleText, Named, NameUse, TopLevel } from "../../shared/modules/model.ts";
import { FILE_COMMENT, holds, nextLine, spanOf, withComments } from "../../shared/modules/text.ts";
import { childrenOf, closest, field } from "../links/nodes.ts";
import { assignedExport, assignmentIn, exportsIn } from "./exports.ts";
import { type BoundImport, importsIn } from "./imports.ts";
import { namesIn, useOf, usesInText } from "./uses.ts";

export interface ReadOptions {
  /** For a file whose own text does not show whether it is an ES module. */
  isModule: boolean;
  dropsTypeImports: boolean;
  checksScripts: boolean;
  /** Decorated classes record their members' types, and so use them as values. */
  recordsTypes: boolean;
}

const ANCHORED =
  /\b(__dirname|__filename|import\.meta\.(url|dirname|filename|glob|resolve|main)|require\.(resolve|main|context))\b|\b(require|import)\(\s*(`\.[^`]*\$\{|["']\.[^"']*["']\s*\+)/g;

/** `code` is the file's text with all but its scripts blanked, at the same offsets. */
export function readModule(file: string, text: string, code: string, root: Node, options: ReadOptions): ModuleText {
  const nodes = childrenOf(root).filter(({ type }) => type !== "hash_bang_line" && type !== "empty_statement");
  const body = nodes.slice(
    Math.max(
      0,
      nodes.findIndex((node) => !isDirective(node)),
    ) || (nodes.every(isDirective) ? nodes.length : 0),
  );
  const { imports, mocks } = importsIn(file, root);
  const listed = body.flatMap((node) => exportsIn(node, [])).filter(({ place }) => place !== "declaration");
  const plain = imports.filter((one) => !one.isInline && /^(import|export|equals)/.test(one.form));
  const keepsTypes = options.recordsTypes && root.descendantsOfType("decorator").length > 0;
  const { uses, locals, declared } = namesIn(
    root,
    code,
    imports,
    [...listed, ...plain.map((one) => one.statement)],
    keepsTypes,
  );
  const taken = new Set(
    [...declared, ...uses].map(({ name }) => name).concat(imports.map((one) => (one.isLazy ? "" : one.local))),
  );

  const statements: TopLevel[] = [];
  const exports: Export[] = [];
  for (const node of body) {
    const own = statementOf(code, node, declared, taken);
    const made = exportsIn(
      node,
      own.names.map(({ name }) => name),
    ).filter((one) => one.place !== "declaration" || own.names.length > 0);
    exports.push(...made);
    if (!onlyImports(node, own, imports) && !onlyExports(node, made)) statements.push(own);
  }
  const known = new Set([...declared.map(({ name }) => name), ...imports.map(({ local }) => local)]);
  const isJavaScript = /\.[cm]?jsx?$/.test(file);
  // Where no compiler reads the comments, they are no reason to keep importing a library.
  const isNeeded = ({ via }: NameUse) =>
    options.checksScripts || code.includes("@ts-check") || via.every(({ specifier }) => specifier.startsWith("."));
  const replacing = root
    .descendantsOfType("assignment_expression")
    .findLast((node) => field(node, "left")?.text === "module.exports");
  const hasModuleSyntax = body.some(({ type }) => type === "import_statement" || type === "export_statement");
  const isCommonJs =
    !hasModuleSyntax && (!options.isModule || uses.some(({ name }) => /^(require|module|exports)$/.test(name)));
  const ownUses = isCommonJs ? ownExportUses(root, exports) : [];
  const ofModule = isCommonJs ? uses.filter(({ name }) => name === "module" || name === "exports") : [];
  const unexplained = ofModule.filter((use) => ![...ownUses, ...exports].some(({ start }) => start === use.start));
  const firstStart = body[0] ? withComments(code, body[0]).start : code.length;
  const opening = root.namedChildren.filter((node) => node.endIndex <= firstStart);
  const bodyStart = opening.length > 0 ? nextLine(text, opening.at(-1)?.endIndex ?? 0) : 0;
  const lastCode = statements.findLast(
    (one) => !(replacing && holds(one, spanOf(replacing)) && exports.some((entry) => entry.list && holds(one, entry))),
  );
  const lastEnd = Math.max(lastCode?.end ?? 0, ...imports.map((one) => (one.isInline ? 0 : one.statement.end)));
  return {
    file,
    text,
    dialect: isCommonJs ? "CommonJS" : "an ES module",
    isLive: !isCommonJs,
    dropsTypeImports: options.dropsTypeImports && !isJavaScript,
    statements,
    imports,
    exports,
    uses: [
      ...uses.filter((use) => !ofModule.includes(use)),
      ...ownUses,
      ...(isJavaScript ? documentedTypes(root, known, imports).filter(isNeeded) : []),
      ...pragmaUses(root, known, imports),
    ],
    locals,
    strings: [],
    mocks,
    anchored: [...anchoredIn(code), ...unexplained.map((use) => ({ ...use, to: "file" as const }))],
    header: headerOf(code, opening),
    bodyStart,
    bodyEnd: lastEnd > 0 ? nextLine(text, lastEnd) : bodyStart,
    replacesExportsAt: replacing?.startIndex,
    syntaxErrors: nodes.filter((node) => node.hasError).map(spanOf),
  };
}

function anchoredIn(code: string): ModuleText["anchored"] {
  return [...code.matchAll(ANCHORED)].map(({ 0: name, index: start }) => ({
    name,
    start,
    end: start + name.length,
    to: /filename|main/.test(name) ? "file" : "folder",
  }));
}

function statementOf(code: string, node: Node, declared: Named[], taken: Set<string>): TopLevel {
  const span = withComments(code, node);
  const declaration = field(node, "declaration") ?? node;
  const decorators = [...new Set([node, declaration])].flatMap(childrenOf).filter(({ type }) => type === "decorator");
  const names = declared.filter((one) => holds(span, one));
  const start =
    node.children.find(({ type }) => type !== "decorator" && type !== "comment")?.startIndex ?? node.startIndex;
  const member = assignedExport(node);
  // The export has no variable, and gets the name of one that it would not hide.
  const variable = member && (taken.has(member.text) ? `${member.text}Export` : member.text);
  if (member && variable) names.push({ name: variable, ...spanOf(member) });
  const value = node.type === "export_statement" ? field(node, "value") : undefined;
  if (value && value.type !== "identifier") names.push({ name: "default", start, end: start });
  const owner = ownerOf(node);
  const isType = /^(interface|type_alias)_declaration$/.test(declaration.type);
  return {
    ...span,
    code: start,
    names,
    kind: isType ? "type" : /^(generator_)?function_|^ambient/.test(declaration.type) ? "hoisted" : "value",
    owner: member ? undefined : owner,
    effects: names.length > 0 || owner ? decorators.map(spanOf) : [spanOf(node)],
    asVariable: member && { start, end: member.endIndex, text: `const ${variable}` },
  };
}

/** `A` in `A.b = …`, `A.prototype.b = …` and `Object.defineProperty(A, …)`. */
function ownerOf(statement: Node): string | undefined {
  const { left } = assignmentIn(statement);
  const pattern = left
    ? /^([\w$]+)[.[]/
    : /^Object\.(?:assign|defineProperty|defineProperties|setPrototypeOf|freeze)\(\s*([\w$]+)/;
  return pattern.exec((left ?? statement).text)?.[1];
}

function onlyImports(node: Node, { names }: TopLevel, imports: BoundImport[]): boolean {
  const own = imports.filter((one) => !one.isLazy && one.form !== "jsdoc" && holds(spanOf(node), one));
  return (
    own.length > 0 &&
    names.length === 0 &&
    own.every((one) => !one.isInline || one.local) &&
    node.type !== "if_statement"
  );
}

function onlyExports(node: Node, made: Export[]): boolean {
  const [first] = made;
  if (!first) return /^(export|module\.exports\s*=)\s*\{\s*\};?$/.test(node.text);
  return first.place !== "declaration" && made.length === (first.list?.length ?? 1);
}

function isDirective(node: Node): boolean {
  return node.type === "expression_statement" && node.firstNamedChild?.type === "string";
}

/** Directives and licences, but not what describes this one file. */
function headerOf(code: string, opening: Node[]): string {
  const blocks: Span[] = [];
  for (const node of opening.filter(({ type }) => type !== "hash_bang_line")) {
    const last = blocks.at(-1);
    if (last && /^\r?\n$/.test(code.slice(last.end, node.startIndex))) last.end = node.endIndex;
    else blocks.push(spanOf(node));
  }
  const texts = blocks.map(({ start, end }) => code.slice(start, end));
  return texts
    .filter(
      (one) => /^["']/m.test(one) || (FILE_COMMENT.test(one) && !/@(file|module|packageDoc)|reference path/.test(one)),
    )
    .join("\n\n");
}

/** `exports.total`, and `this.total` in a function that is assigned to the exports, use the module's own `total`. */
function ownExportUses(root: Node, exports: Export[]): NameUse[] {
  return root.descendantsOfType("member_expression").flatMap((node): NameUse | [] => {
    const object = field(node, "object")?.text;
    if (object !== "exports" && object !== "module.exports" && object !== "this") return [];
    const entry = exports.find(({ name }) => name === field(node, "property")?.text);
    const around = closest(node, ["function_expression", "function_declaration", "method_definition"]);
    const holder = around?.parent?.parent;
    const isOwn = object !== "this" || (holder && assignedExport(holder));
    if (!entry || !isOwn || node.startIndex === entry.statement.start) return [];
    return {
      ...useOf(node),
      name: entry.local,
      when: around || closest(node, ["arrow_function"]) ? "later" : "load",
      via: [],
    };
  });
}

function documentedTypes(root: Node, known: Set<string>, imports: BoundImport[]): NameUse[] {
  return root.descendantsOfType("comment").flatMap(({ text, startIndex }) =>
    [...text.matchAll(/(?<=@(?!import)\w+\s+)\{.*\}/g)].flatMap(({ 0: type, index }) => {
      const names = type.replace(/(["']).*?\1|[\w$]+\??:/g, (other) => " ".repeat(other.length));
      return usesInText(names, startIndex + index, known, imports, "type");
    }),
  );
}

/** Markup may be compiled to calls of what the file imports as `React` or `h`. */
function pragmaUses(root: Node, known: Set<string>, imports: BoundImport[]): NameUse[] {
  const via = imports.filter(
    ({ local, specifier }) => /^(React|h)$/.test(local) && /react/.test(specifier) && known.has(local),
  );
  const elements = via.length > 0 ? root.descendantsOfType(["jsx_opening_element", "jsx_self_closing_element"]) : [];
  return elements.flatMap(({ startIndex: start }) =>
    via.map((one): NameUse => ({ name: one.local, start, end: start, members: [], when: "later", via: [one] })),
  );
}
