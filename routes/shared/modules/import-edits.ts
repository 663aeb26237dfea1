import { groupBy, type Splice, uniqueBy } from "../../../core/api/index.ts";
import type { Import, ModuleText, NewImport } from "./model.ts";
import { cut, indentAt, inserted, lineStart, nextLine, replaced, startsLine } from "./text.ts";

/** How one language spells import statements. */
export interface ImportSyntax {
  /** Imports with the same key share a statement. Nothing for one that stands alone. */
  key(one: NewImport): string | undefined;
  /** A new statement, without indentation. */
  write(group: NewImport[]): string;
  /** Changes the entries of a statement of which something stays. */
  edit(entries: Import[], removed: Set<Import>, added: NewImport[]): Splice[];
  /** Puts new statements among the file's top-level imports. */
  place(groups: NewImport[][]): Splice[];
}

/** Adds to the statements that are there where it can, and removes those that are left empty. */
export function editStatements(
  module: ModuleText,
  removed: Set<Import>,
  wanted: NewImport[],
  syntax: ImportSyntax,
): Splice[] {
  const { text, imports } = module;
  const leading = leadingImports(module);
  const blockOf = (one: NewImport) => one.beside?.block;
  const identity = (one: NewImport) => JSON.stringify([one.kind, one.specifier, one.name, one.local, one.exported]);
  const kept = imports.filter((one) => !removed.has(one) && !one.isInline);
  const isThere = (one: NewImport) =>
    kept.some((old) => identity(old) === identity(one) && old.block === blockOf(one) && (one.isType || !old.isType));
  const added = uniqueBy(
    wanted.filter((one) => !isThere(one)).sort((a, b) => Number(a.isType) - Number(b.isType)),
    (one) => `${blockOf(one)} ${identity(one)}`,
  );
  const hostOf = (one: NewImport) =>
    kept.find(
      (old) =>
        syntax.key(one) !== undefined &&
        syntax.key(old) === syntax.key(one) &&
        old.block === blockOf(one) &&
        // An import further down may run too late.
        (one.beside ? old.start < one.beside.start || onlyImportsBetween(one.beside, old) : leading.includes(old)),
    )?.statement.start;
  const onlyImportsBetween = (from: Import, to: Import) => {
    const between = imports.filter(({ start }) => from.statement.start <= start && start <= to.statement.end);
    const statements = uniqueBy(between, ({ statement }) => statement.start).map(({ statement }) => statement);
    return statements.every(({ end }, at) => /^[\s;]*$/.test(text.slice(end, statements[at + 1]?.start ?? end)));
  };
  const leadingOrOwn = (one: Import) =>
    imports[0] && onlyImportsBetween(imports[0], one) ? "top" : one.statement.start;
  const joining = groupBy(added, hostOf);
  const groups = [
    ...groupBy(joining.get(undefined) ?? [], (one) => {
      const key = syntax.key(one);
      return key === undefined ? one : `${one.beside && (one.beside.block ?? leadingOrOwn(one.beside))} ${key}`;
    }).values(),
  ];

  const splices = syntax.place(groups.filter(([first]) => !first?.beside));
  for (const [start, entries] of groupBy(imports, ({ statement }) => statement.start)) {
    const { statement } = entries[0] as Import;
    const indent = indentAt(text, start);
    const isAlone = startsLine(text, start);
    const fresh = groups
      .filter(([first]) => first?.beside?.statement.start === start)
      .map((group) => syntax.write(group).replaceAll("\n", `\n${indent}`))
      .join(isAlone ? `\n${indent}` : "; ");
    const [, rest = "", comment = ""] = /^([ \t]*;?[ \t]*)((?:#|\/\/)[^\r\n]*)?/.exec(text.slice(statement.end)) ?? [];
    if (entries.every((one) => removed.has(one))) {
      splices.push(
        fresh ? replaced(statement, fresh) : cut({ start, end: statement.end + rest.length + comment.length }),
      );
      continue;
    }
    const joined = joining.get(start) ?? [];
    if (joined.length > 0 || entries.some((one) => removed.has(one)))
      splices.push(...syntax.edit(entries, removed, joined));
    if (!fresh) continue;
    // A comment that silences a linter applies to the new statement too.
    const silencer = /\b(noqa|ignore|disable-line)\b/.test(comment) ? rest + comment : "";
    const next = nextLine(text, statement.end);
    const endsLine = text.slice(statement.end + rest.length + comment.length, next).trim() === "";
    splices.push(
      isAlone && endsLine
        ? inserted(text, next, indent + fresh + silencer)
        : replaced({ start, end: start }, `${fresh.replace(/;$/, "")}; `),
    );
  }
  return splices;
}

/** The imports that open the file, up to its first other statement. */
export function leadingImports({ imports, statements }: ModuleText): Import[] {
  const own = imports.filter((one) => one.block === undefined && !one.isInline && one.exported === undefined);
  const firstCode = statements[0]?.start ?? Number.POSITIVE_INFINITY;
  return own.filter(({ start }) => start < firstCode);
}

/** Lines that go right after an import's statement, or right before it. */
export function besideImport(text: string, { statement }: Import, side: "before" | "after", lines: string, gap = "") {
  if (side === "after") return inserted(text, nextLine(text, statement.end), lines, gap);
  return inserted(text, lineStart(text, statement.start), lines, "", gap);
}
