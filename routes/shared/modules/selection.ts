import { type Span, someOf } from "../../../core/api/index.ts";
import { declarationsOf, importsOf, type ModuleGraph } from "./graph.ts";
import type { Import, ModuleText, NameUse, TopLevel } from "./model.ts";
import { holds } from "./text.ts";

/** The statements that declare the names, and those that add members to them, in the order of the file. */
export function selectStatements(graph: ModuleGraph, source: ModuleText, asked: string[]): TopLevel[] {
  const { ctx } = graph;
  const file = ctx.display(source.file);
  const names = asked.map((name) =>
    declarationsOf(source, name).length > 0 ? name : (source.exports.find((one) => one.name === name)?.local ?? name),
  );
  for (const name of names.filter((one) => declarationsOf(source, one).length === 0)) {
    const [imported] = [...importsOf(source, name), ...source.imports.filter((one) => one.exported === name)];
    if (imported)
      throw ctx.error(
        `${file} only imports ${name}, from ${imported.specifier}. Give the file that declares it as from_path.`,
        "usage",
      );
    const all = [...new Set(source.statements.flatMap(namesOf))];
    throw ctx.error(
      `${file} has no top-level declaration named ${name}. Members move with their class. It declares: ${someOf(all, 30) || "nothing"}.`,
      "usage",
    );
  }
  const chosen = source.statements.filter((one) =>
    [...namesOf(one), one.owner].some((name) => name && names.includes(name)),
  );
  for (const statement of chosen.filter(({ owner }) => !owner)) {
    const others = [...new Set(namesOf(statement))].filter((name) => !names.includes(name));
    if (others.length > 0)
      throw ctx.error(
        `The statement at ${ctx.where(graph.place(source, { start: statement.code }))} also declares ${someOf(others, 30)}. Add that to symbols, or split the statement first.`,
        "usage",
      );
  }
  return chosen;
}

export function namesOf({ names }: TopLevel): string[] {
  return names.map(({ name }) => name);
}

export function isWithin(spans: Span[], inner: Span): boolean {
  return spans.some((span) => holds(span, inner));
}

/** The top-level names that the statements need, directly or through others, and do not declare. */
export function dependenciesOf(source: ModuleText, statements: TopLevel[]): string[] {
  const all = new Set(statements);
  for (const statement of all)
    for (const { name } of source.uses.filter((use) => holds(statement, use)))
      for (const other of declarationsOf(source, name)) if (other.kind !== "imports") all.add(other);
  return [...new Set([...all].filter((one) => !statements.includes(one)).flatMap(namesOf))];
}

/** The plain imports that have uses, all of which go away, and that the file does not pass on. */
export function orphansOf({ model }: ModuleGraph, module: ModuleText, isGone: (span: Span) => boolean): Import[] {
  return module.imports.filter((one) => {
    const uses = module.uses.filter(({ via }) => via.includes(one));
    const isPassedOn =
      one.exported !== undefined ||
      module.exports.some((entry) => entry.local === one.local && !isGone(entry)) ||
      (model.exportsAll && one.target !== undefined && module.exports.length === 0 && model.isEntry?.(module.file));
    const isPlain = !one.isInline && (one.isLazy || !isWithin(module.statements, one));
    return isPlain && !isPassedOn && !isGone(one) && uses.length > 0 && uses.every(isGone);
  });
}

/** Whether a use gives the variable another value. */
export function rebinds(use: NameUse): boolean {
  return use.isAssigned === true && use.members.length === 0;
}
