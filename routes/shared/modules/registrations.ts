import { existsSync } from "node:fs";
import { someOf } from "../../../core/api/index.ts";
import type { MoveDraft } from "./draft.ts";
import { declarationsOf, type ModuleGraph } from "./graph.ts";
import { LoadOrder } from "./load-order.ts";
import type { NameUse, TopLevel } from "./model.ts";
import { isWithin } from "./selection.ts";
import { holds, textAt } from "./text.ts";

/** What follows a collection's name where something is put in. */
const ADDS = /^(\[.*\]\s*=[^=]|\.(append|add|push|set|setdefault|register|update)\()/;

/** Code that registers something runs only if its file is loaded, and a move changes who loads which file. */
export async function doubtLostRegistrations(move: MoveDraft): Promise<void> {
  const { graph, source, destination } = move;
  if (move.options.isWhole) return;
  const imports = (file: string, target: string) => {
    const { module, removed, added = [] } = move.files.get(file) ?? {};
    const kept = module?.imports.filter((one) => !removed?.has(one)) ?? [];
    return [...kept, ...added].some((one) => one.target === target && !one.isType && !one.beside?.isLazy);
  };
  const leaver = move.others.find(
    ({ file }) => [...(move.files.get(file)?.removed ?? [])].some((one) => !one.isType) && !imports(file, source.file),
  );
  const effects = source.statements.flatMap((one) => one.effects);
  for (const use of source.uses.filter((one) => one.when === "load" && move.moves(one) !== move.names.has(one.name))) {
    const isEffect = isWithin(effects, use);
    if (move.moves(use)) {
      const isMethod =
        isEffect && use.members.length > 0 && effects.some(({ start }) => use.start <= start + 1 && start <= use.start);
      if (!imports(source.file, destination.file) && (await registers(move, use, isMethod)))
        move.doubt(source, use, "this registers the moved code only if something imports the destination");
    } else if (leaver && !imports(destination.file, source.file)) {
      if (await registers(move, use, isEffect && (use.members.length > 0 || !use.isCalled)))
        move.doubt(
          source,
          use,
          `this runs when its file is loaded, which ${graph.ctx.display(leaver.file)} no longer does`,
        );
    }
  }
}

/** A file that comes to load the source or the destination runs all that those do on loading, such as their tests. */
export async function doubtNewEffects(move: MoveDraft, after: ModuleGraph): Promise<void> {
  const { graph, source, destination } = move;
  for (const target of [destination, source]) {
    const isRun = (one: TopLevel) => one.names.length === 0 && !one.owner && !move.statements.includes(one);
    const [effect] = target.statements.filter(isRun).flatMap(({ effects }) => effects);
    if (!effect) continue;
    for (const file of [...move.files.keys()].filter((one) => one !== target.file && existsSync(one))) {
      if ((await LoadOrder.of(graph, file)).has(target.file) || !(await LoadOrder.of(after, file)).has(target.file))
        continue;
      move.doubt(target, effect, `this would now also run when ${graph.ctx.display(file)} is loaded`);
      break;
    }
  }
}

/** An entry may leave a module out on purpose, since the libraries that it needs are optional or slow to load. */
export async function doubtNewLibraries(move: MoveDraft, after: ModuleGraph): Promise<void> {
  const { graph, source, destination } = move;
  const above = [source, destination].flatMap(({ file }) => graph.model.packagesAbove?.(file) ?? []);
  const isEntry = (file: string) => existsSync(file) && graph.model.isEntry?.(file);
  for (const entry of new Set([...above, ...move.files.keys()].filter(isEntry))) {
    const [old, fresh] = [await LoadOrder.of(graph, entry), await LoadOrder.of(after, entry)];
    const added = [...fresh.libraries].filter((one) => !old.libraries.has(one));
    for (const module of [destination, source]) {
      const first = module.imports.find(({ specifier }) => added.includes(specifier));
      if (first) return move.doubt(module, first, `${graph.ctx.display(entry)} would now load ${someOf(added)}`);
    }
  }
}

/** Whether a use of one of the project's own names keeps a record. `isLikely` says so from the use alone. */
async function registers({ graph, source }: MoveDraft, use: NameUse, isLikely: boolean): Promise<boolean> {
  const origin = await graph.meaning(source, use.name);
  const home = origin?.name ? await graph.module(origin.module) : undefined;
  if (!home || !origin?.name) return false;
  return declarationsOf(home, origin.name).some(
    (declaration) =>
      isLikely ||
      graph.model.recordsSubclasses?.test(textAt(home.text, declaration)) ||
      (use.isCalled &&
        home.uses.some((one) => holds(declaration, one) && ADDS.test(home.text.slice(one.end, declaration.end)))),
  );
}
