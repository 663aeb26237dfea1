import path from "node:path";
import type { Node } from "web-tree-sitter";
import { type Context, groupBy, type ModuleSystem, type Splice, uniqueBy } from "../../../core/api/index.ts";
import type { Import, ImportModel, ModuleText, NameUse, NewImport, TopLevel } from "../../shared/modules/model.ts";
import { moduleSystem } from "../../shared/modules/system.ts";
import {
  cut,
  inserted,
  lineStart,
  nextLine,
  replaced,
  spanOf,
  textAt,
  withComments,
} from "../../shared/modules/text.ts";

const PLATFORM =
  /(_(aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows))?(_(386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm))?(_test)?\.go$/;

/** The files of a package share one scope, so a move between them changes only their own imports. */
export function goModules(_near: string, ctx: Context): ModuleSystem {
  const model: ImportModel = {
    sharesScope: true,
    gap: "\n",
    editImports,
    read: async (file, text) =>
      file.endsWith(".go") ? ctx.syntax.parse(file, (root) => readFile(file, text, root), text) : undefined,
    resolve: async () => undefined,
    specifier: async () => undefined,
    relocated: async ({ specifier }) => specifier,
    implied: ({ imports }, code) =>
      imports.filter((one) => one.specifier === "embed" && !one.local && code.includes("//go:embed")),
    refuses(source, destination) {
      if (path.dirname(source.file) !== path.dirname(destination.file) || source.dialect !== destination.dialect)
        return "Go declarations can only move within their package";
      if (/^[._]/.test(path.basename(destination.file))) return "Go ignores a file of that name";
      if (source.imports.some(({ specifier }) => specifier === "C"))
        return "code that uses cgo depends on its file's C preamble";
      const [from, to] = [source, destination].map(
        ({ file, header }) => `${PLATFORM.exec(file)?.[0]} ${/^\/\/go:build.*/m.exec(header)}`,
      );
      return from === to ? undefined : "its name or its build constraint puts it in other builds";
    },
  };
  return moduleSystem(ctx, model);
}

function readFile(file: string, text: string, root: Node): ModuleText {
  const clause = root.namedChildren.find(({ type }) => type === "package_clause");
  const imports = root.descendantsOfType("import_spec").map((spec) => importOf(file, spec));
  const heads = root
    .descendantsOfType(["selector_expression", "qualified_type"])
    .flatMap((node) => node.firstNamedChild ?? []);
  const uses = heads.flatMap((node): NameUse | [] => {
    const via = /identifier$/.test(node.type) ? imports.filter(({ local }) => local === node.text) : [];
    return via.length > 0 && !isLocal(node)
      ? { name: node.text, ...spanOf(node), members: [], when: "later", via }
      : [];
  });
  const nodes = root.namedChildren.filter(({ type }) => !/^(comment|package_clause|import_declaration)$/.test(type));
  // The comment right above the package clause documents the package, and only one file should have it.
  const opening = text
    .slice(0, clause?.startIndex)
    .split(/(?<=\n\r?\n)/)
    .filter((block) => /\n\r?\n$/.test(block));
  return {
    file,
    text,
    dialect: clause?.lastNamedChild?.text ?? "",
    isLive: true,
    statements: nodes.map((node) => statementOf(text, node)),
    imports,
    exports: [],
    uses,
    locals: [],
    strings: [],
    anchored: [],
    header: opening.join("") + (clause?.text ?? ""),
    bodyStart: nextLine(text, clause?.endIndex ?? 0),
    bodyEnd: text.length,
    syntaxErrors: nodes.filter((node) => node.hasError).map(spanOf),
  };
}

function statementOf(text: string, node: Node): TopLevel {
  const owner = node.childForFieldName("receiver")?.descendantsOfType("type_identifier")[0]?.text;
  const specs = [
    node,
    ...node.namedChildren.flatMap((child) => (child.type.endsWith("_list") ? child.namedChildren : child)),
  ];
  const names = (node.childForFieldName("name") ? [node] : specs)
    .flatMap((spec) => spec.childrenForFieldName("name"))
    .filter((name) => name.isNamed && name.text !== "_")
    .map((name) => ({ ...spanOf(name), name: owner ? `${owner}.${name.text}` : name.text }));
  return { ...withComments(text, node), code: node.startIndex, names, kind: "hoisted", owner, effects: [] };
}

/** A package's name is taken to follow from its path, as goimports first assumes. */
function importOf(file: string, spec: Node): Import {
  const literal = spec.childForFieldName("path") ?? spec;
  const specifier = literal.text.slice(1, -1);
  const alias = spec.childForFieldName("name")?.text ?? "";
  const guessed = /^\w*/.exec(path.posix.basename(specifier.replace(/\/v\d+$/, "")).replace(/^go-/, ""))?.[0] ?? "";
  const kind = alias === "_" ? "effect" : alias === "." ? "star" : "module";
  const statement = spanOf(
    spec.parent?.type === "import_spec_list" ? (spec.parent.parent ?? spec) : (spec.parent ?? spec),
  );
  const local = kind === "module" ? alias || guessed : "";
  return {
    file,
    ...spanOf(spec),
    statement,
    specifierAt: spanOf(literal),
    specifier,
    kind,
    name: "",
    local,
    form: alias,
    isType: false,
    isLazy: false,
  };
}

/** Whether a parameter or an earlier variable of a block around the name hides the package. */
function isLocal(name: Node): boolean {
  const declares = (node: Node) =>
    node.endIndex <= name.startIndex &&
    /^(short_var_declaration|range_clause|var_declaration|parameter_list|for_clause)$/.test(node.type) &&
    (
      node.childForFieldName("left")?.namedChildren ??
      node.namedChildren.flatMap((one) => one.childrenForFieldName("name"))
    ).some(({ text }) => text === name.text);
  for (let outer = name.parent; outer?.parent && name.type === "identifier"; outer = outer.parent)
    if (outer.namedChildren.some(declares)) return true;
  return false;
}

/** Keeps gofmt's order, with the standard library in a group of its own. */
function editImports({ text, imports, bodyStart }: ModuleText, removed: Set<Import>, wanted: NewImport[]): Splice[] {
  const specOf = ({ form, specifier }: NewImport) => `${form && `${form} `}"${specifier}"`;
  const isStandard = ({ specifier }: NewImport) => !specifier.split("/")[0]?.includes(".");
  const kept = imports.filter((one) => !removed.has(one));
  const sorted = (all: NewImport[]) => uniqueBy(all, specOf).sort((a, b) => (a.specifier < b.specifier ? -1 : 1));
  const added = sorted(wanted.filter((one) => !kept.some((old) => specOf(old) === specOf(one))));
  const groupsOf = (all: NewImport[]) =>
    [all.filter(isStandard), all.filter((one) => !isStandard(one))].filter(({ length }) => length > 0);
  const lines = (group: NewImport[]) => group.map((one) => `\t${specOf(one)}`).join("\n");
  const declaration = (all: NewImport[]) =>
    all.length === 1 ? `import ${lines(all).trim()}` : `import (\n${groupsOf(all).map(lines).join("\n\n")}\n)`;
  const splices: Splice[] = [];
  for (const own of groupBy(imports, ({ statement }) => statement.start).values()) {
    const { statement } = own[0] as Import;
    const gone = own.filter((one) => removed.has(one));
    if (gone.length === own.length) splices.push(cut(statement));
    else splices.push(...gone.map(({ start, end }) => cut({ start, end: nextLine(text, end) - 1 })));
  }
  const [first] = kept;
  if (added.length === 0) return splices;
  if (!first) return [...splices, inserted(text, bodyStart, declaration(added), "\n", "\n")];
  if (!textAt(text, first.statement).includes("\n"))
    return [...splices, replaced(first.statement, declaration(sorted([first, ...added])))];
  const block = kept.filter(({ statement }) => statement.start === first.statement.start);
  const after = ({ end }: Import) => nextLine(text, end);
  for (const group of groupsOf(added)) {
    const peers = block.filter((one) => isStandard(one) === group.some(isStandard));
    const last = peers.at(-1);
    for (const one of last ? group : []) {
      const next = peers.find(({ specifier }) => specifier > one.specifier);
      splices.push(inserted(text, next ? lineStart(text, next.start) : after(last as Import), lines([one])));
    }
    if (last) continue;
    splices.push(
      group.some(isStandard)
        ? inserted(text, lineStart(text, first.start), lines(group), "", "\n")
        : inserted(text, after(block.at(-1) ?? first), lines(group), "\n"),
    );
  }
  return splices;
}
