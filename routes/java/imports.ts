import type { Position, Range, TextEdit } from "vscode-languageserver-protocol";
import { type Context, contains, groupBy, type Source } from "../../core/api/index.ts";
import { type CompilationUnit, type JavaImport, unitOf } from "./compilation-unit.ts";

export interface Destination {
  packageName: string;
  name: string;
}

/** Where types and packages are once files have moved. */
export interface PackageLayout {
  /** By the old path of each file that moves. */
  packageOf: Map<string, string>;
  /** By the old qualified name of each type that gets a new one. */
  types: Map<string, Destination>;
  /** The packages that are left with no file, and those that their files go to. */
  emptied: Map<string, string[]>;
  /** The project's top-level types in a package, before the move. */
  typesIn(packageName: string): Promise<string[]>;
}

export function qualified(packageName: string, name: string): string {
  return packageName ? `${packageName}.${name}` : name;
}

/** The edits of a file's package, imports and qualified names after which each name means the type that it did. */
export async function importEdits(ctx: Context, file: string, layout: PackageLayout): Promise<TextEdit[]> {
  const source = ctx.source(file);
  const unit = await unitOf(ctx, file);
  const home = layout.packageOf.get(file) ?? unit.packageName;
  const isSingle = ({ isWildcard, isStatic }: JavaImport) => !isWildcard && !isStatic;
  const isNeedless = (one: JavaImport) => {
    if (one.isWildcard) return !one.isStatic && layout.emptied.has(one.name);
    const from = one.name.replace(/\.[^.]*$/, "");
    const to = layout.types.get(one.name)?.packageName ?? from;
    return isSingle(one) && to === home && (from !== to || home !== unit.packageName);
  };
  const dropped = unit.imports.filter(isNeedless);
  const wildcards = unit.imports.filter(({ isWildcard, isStatic }) => isWildcard && !isStatic).map(({ name }) => name);
  const followed = wildcards.flatMap((name) => soleSuccessor(layout, name) ?? []).filter((name) => name !== home);

  const added = new Set(followed.filter((name) => !wildcards.includes(name)).map((name) => `${name}.*`));
  const pending = new Set(unit.simpleNames);
  for (const one of unit.imports) if (!one.isWildcard) pending.delete(one.name.split(".").at(-1) ?? "");
  for (const packageName of [unit.packageName, ...wildcards])
    for (const name of await layout.typesIn(packageName)) {
      if (!pending.delete(name)) continue;
      const to = layout.types.get(qualified(packageName, name)) ?? { packageName, name };
      // A wildcard is outweighed by other names, so it stands in for no type that the file had from its own package.
      const isSeen = packageName !== unit.packageName && [...wildcards, ...followed].includes(to.packageName);
      if (to.packageName && to.packageName !== home && !isSeen) added.add(qualified(to.packageName, to.name));
    }

  const requalified = unit.qualifiedNames.flatMap(({ qualifier, name, qualifierRange: range }) => {
    const newText = layout.types.get(qualified(qualifier, name))?.packageName;
    const isDropped = dropped.some((one) => contains(one.range, range.start));
    return newText && newText !== qualifier && !isDropped ? { range, newText } : [];
  });
  const exported = unit.exported.flatMap(({ name, range }) => {
    const newText = soleSuccessor(layout, name);
    return newText ? { range, newText } : [];
  });
  return [...headerEdits(source, unit, home, dropped, [...added].sort()), ...requalified, ...exported];
}

function soleSuccessor({ emptied }: PackageLayout, packageName: string): string | undefined {
  const successors = emptied.get(packageName);
  return successors?.length === 1 ? successors[0] : undefined;
}

function headerEdits(source: Source, unit: CompilationUnit, home: string, dropped: JavaImport[], added: string[]) {
  const { header, packageName, imports } = unit;
  const insert = (at: Position, newText: string): TextEdit => ({ range: { start: at, end: at }, newText });
  const statements = (names: string[]) => names.map((name) => `import ${name};`).join("\n");
  const edits: TextEdit[] = [];
  if (header && home !== packageName)
    edits.push(home ? { range: header.nameRange, newText: home } : removal(source, header.range, true));
  const start = { line: 0, character: 0 };
  const top = !header && home ? `package ${home};\n\n` : "";
  const kept = imports.filter((one) => !dropped.includes(one));
  const plain = kept.filter(({ isStatic }) => !isStatic);
  const [reused] = plain.length === 0 && added.length > 0 ? dropped : [];
  for (const one of dropped) {
    const isLast = kept.length === 0 && added.length === 0 && one === imports.at(-1);
    edits.push(one === reused ? { range: one.range, newText: statements(added) } : removal(source, one.range, isLast));
  }
  if (reused || added.length === 0) return top ? [insert(start, top), ...edits] : edits;
  const last = plain.at(-1);
  const anchor = kept.at(-1) ?? (home ? header : undefined);
  // Each goes before the first import that sorts after it.
  if (last)
    for (const [next, names] of groupBy(added, (name) => plain.find((one) => one.name > name)))
      edits.push(
        next ? insert(next.range.start, `${statements(names)}\n`) : insert(last.range.end, `\n${statements(names)}`),
      );
  else if (anchor) edits.push(insert(anchor.range.end, `\n\n${statements(added)}`));
  else
    return [
      insert(header ? removal(source, header.range, true).range.end : start, `${top}${statements(added)}\n\n`),
      ...edits,
    ];
  return top ? [insert(start, top), ...edits] : edits;
}

/** Takes out a statement with the rest of its line, if that is blank, and `withGap` the blank lines below. */
function removal(source: Source, { start, end }: Range, withGap: boolean): TextEdit {
  const offset = source.offsetAt(end);
  const [blank = ""] = (withGap ? /^([ \t]*\r?\n)*/ : /^([ \t]*\r?\n)?/).exec(source.text.slice(offset)) ?? [];
  return { range: { start, end: source.positionAt(offset + blank.length) }, newText: "" };
}
