import { groupBy, type Splice } from "../../../core/api/index.ts";
import { besideImport, editStatements, leadingImports } from "../../shared/modules/import-edits.ts";
import { editList } from "../../shared/modules/lists.ts";
import type { Import, ModuleText, NewExport, NewImport } from "../../shared/modules/model.ts";
import { isWithin } from "../../shared/modules/selection.ts";
import { cut, holds, inserted, lineStart, nextLine, replaced, textAt } from "../../shared/modules/text.ts";

/** The default of the common formatters. */
const LINE_LENGTH = 88;
const GUARD = /if[ \t]+((?:\w+\.)?TYPE_CHECKING)[ \t]*:[^\n]*\n(?:\s*#.*\n)*\s*$/;

export function editImports(module: ModuleText, gone: Set<Import>, wanted: NewImport[], style: ModuleText): Splice[] {
  const { text, imports, uses } = module;
  const indent = /:\r?\n([ \t]+)\S/.exec(text + style.text)?.[1] ?? "    ";
  const guarded = imports.filter((one) => one.isType && !one.isLazy && !isWithin(module.statements, one));
  const added = wanted.map((one) =>
    one.isType && !one.beside && guarded[0] ? { ...one, beside: guarded.at(-1) } : one,
  );
  const removed = new Set(gone);
  const splices: Splice[] = [];
  for (const [block = 0, own] of groupBy(imports, (one) => one.block)) {
    const isEmptied =
      block > 0 && own.every((one) => removed.has(one)) && !added.some(({ beside }) => beside?.block === block);
    const [first, last] = [own[0], own.at(-1)];
    if (!isEmptied || !first || !last) continue;
    const guard = guarded.includes(first) && GUARD.exec(text.slice(0, first.statement.start));
    if (guard) {
      const span = { start: guard.index, end: nextLine(text, last.statement.end) - 1 };
      splices.push(cut(span));
      for (const one of uses.find((use) => holds(span, use))?.via ?? [])
        if (uses.every((use) => !use.via.includes(one) || holds(span, use))) removed.add(one);
    }
  }
  const needsGuard = added.some((one) => one.isType && !one.beside);
  const typing = imports.find(
    (one) => !removed.has(one) && !one.isLazy && one.specifier === "typing" && one.kind === "module",
  );
  const viaModule = typing ?? added.find((one) => one.specifier === "typing" && one.kind === "module");
  if (needsGuard && !viaModule)
    added.push({
      kind: "name",
      specifier: "typing",
      name: "TYPE_CHECKING",
      local: "TYPE_CHECKING",
      form: "from",
      isType: false,
    });

  const write = (group: NewImport[]) => statementOf(group, indent);
  const place = (groups: NewImport[][]) => {
    const leading = leadingImports(module);
    const sorted = groups.toSorted(([a], [b]) => (a && b ? compare(a, b) : 0));
    const sections = groupBy(sorted, ([first]) => (first ? sectionOf(first) : 0));
    return [...sections].flatMap(([section, own]) => {
      const lines = own.map(write).join("\n");
      const all =
        section === TYPES
          ? `if ${viaModule ? `${viaModule.local}.` : ""}TYPE_CHECKING:\n${lines.replace(/^/gm, indent)}`
          : lines;
      const peers = leading.filter((one) => sectionOf(one) === section);
      const [above, below] = [leading.findLast((one) => sectionOf(one) < section), leading[0]];
      if (peers[0])
        return own.map((group) => {
          const next = peers.find((one) => group[0] && compare(one, group[0]) > 0);
          return besideImport(text, next ?? (peers.at(-1) as Import), next ? "before" : "after", write(group));
        });
      if (above) return besideImport(text, above, "after", all, "\n");
      if (below) return besideImport(text, below, "before", all, "\n");
      const isLast = section === [...sections.keys()].at(-1);
      return inserted(
        text,
        module.bodyStart,
        all,
        "\n",
        isLast && /^\s*(#.*\s*)*(@|(async )?def |class )/.test(text.slice(module.bodyStart)) ? "\n\n" : "\n",
      );
    });
  };
  return [
    ...splices,
    ...editStatements(module, removed, added, {
      key: ({ kind, specifier, isType }) => (kind === "name" ? `${specifier} ${isType}` : undefined),
      write,
      place,
      edit: (entries, _, more) => editList(text, entries, (entry) => removed.has(entry as Import), more.map(entryOf)),
    }),
  ];
}

const TYPES = 4;

/** The usual order: future, libraries, the project by absolute and by relative names, and last what type checkers need. */
function sectionOf({ specifier, target, isType }: NewImport): number {
  if (specifier === "__future__") return 0;
  return isType ? TYPES : target || specifier.startsWith(".") ? 2 : 1;
}

function compare(one: NewImport, other: NewImport): number {
  const key = (it: NewImport) =>
    `${sectionOf(it)} ${it.specifier.startsWith(".") ? 2 : Number(it.kind !== "module")} ${it.specifier.toLowerCase()}`;
  return key(one) < key(other) ? -1 : Number(key(one) > key(other));
}

function statementOf(group: NewImport[], indent: string): string {
  const [first] = group;
  if (!first || first.kind === "module") return `import ${group.map(entryOf).join(", ")}`;
  const entries = group.map(entryOf).sort();
  const line = `from ${first.specifier} import ${entries.join(", ")}`;
  if (line.length <= LINE_LENGTH || entries.length === 1) return line;
  return `from ${first.specifier} import (\n${entries.map((entry) => `${indent}${entry},\n`).join("")})`;
}

function entryOf({ kind, specifier, name, local, exported }: NewImport): string {
  if (kind === "star") return "*";
  const written = kind === "name" ? name : specifier;
  const isPlain = !local || (local === written.split(".")[0] && exported === undefined);
  return isPlain ? written : `${written} as ${local}`;
}

export function addExports(module: ModuleText, added: NewExport[], style: ModuleText): Splice[] {
  const { text, exports, statements } = module;
  if (added.length === 0) return [];
  const example = exports[0] ? textAt(text, exports[0]) : style.exports[0] ? textAt(style.text, style.exports[0]) : "";
  const quote = /["']/.exec(example)?.[0] ?? '"';
  const entries = added.map(({ name }) => quote + name + quote);
  const list = exports[0]?.list;
  if (list) return editList(text, list, () => false, entries);
  const empty = /^(__all__\b[^=\n]*=\s*)(\[\s*\]|\(\s*\))/m.exec(text);
  const written = `[${entries.join(", ")}]`;
  if (empty)
    return [replaced({ start: empty.index + (empty[1]?.length ?? 0), end: empty.index + empty[0].length }, written)];
  if (/^__all__\b/m.test(text)) return [inserted(text, module.bodyEnd, `__all__ += ${written}`, "\n")];
  const last = module.imports.findLast((one) => !one.isLazy && one.start < (statements[0]?.start ?? 0));
  const at = last ? nextLine(text, last.statement.end) : lineStart(text, statements[0]?.start ?? 0);
  return [inserted(text, at, `__all__ = ${written}`, "\n", "\n\n")];
}
