import { remember } from "../../../core/api/index.ts";
import { callBuiltin } from "./builtin-calls.ts";
import { builtinAt } from "./builtins.ts";
import { type Cell, FlowObject, type FlowValue } from "./graph.ts";
import { Heap } from "./heap.ts";
import type { FileSteps } from "./read.ts";
import { EMPTY, type FlowStep, type Key, MODULE, OWN_EXPORTS, PRIMITIVE, type Slot, UNTRACKED } from "./steps.ts";

export interface ProgramFile extends FileSteps {
  path: string;
  /** The file that each specifier means. */
  imports: Map<string, string | undefined>;
}

/** A place that spells a member's name, and the objects in which it is looked up or declared, with their parents. */
export interface FlowLookup {
  path: string;
  offset: number;
  objects: Set<FlowValue>;
}

/**
 * A points-to analysis: which objects each expression may hold, whatever the order of statements and for all calls of
 * a function together. Returns the lookups of any name. If the files are not the whole program, their exports escape.
 */
export function solve(files: ProgramFile[], isWhole: boolean): (name: string) => FlowLookup[] {
  const heap = new Heap(callBuiltin);
  const modules = new Map(files.map((file) => [file.path, { file, module: heap.object() }]));
  const lookups: { name: string; path: string; offset: number; cell: Cell }[] = [];
  const loadsAny = files.some(({ steps }) => steps.some((step) => step.is === "import" && !step.specifier));
  for (const { file, module } of modules.values()) {
    const cells = new Map<Slot, Cell>().set(UNTRACKED, heap.untracked).set(PRIMITIVE, heap.string);
    const at = (slot: Slot) => (slot === EMPTY ? heap.cell() : remember(cells, slot, heap.cell));
    const note = (cell: Cell, { name, offset }: Key) => {
      if (name && offset !== undefined) lookups.push({ name, path: file.path, offset, cell });
    };
    at(MODULE).add(module);
    at(OWN_EXPORTS).add(heap.object());
    at(OWN_EXPORTS).flowsTo(module.member("exports"));
    heap.escape(module.member("exports"), isWhole && !loadsAny ? "outside" : "untracked");
    for (const step of file.steps) {
      if (step.is !== "import") {
        take(step, heap, at, note);
        continue;
      }
      const { specifier = "", asDefault, to } = step;
      const target = modules.get(file.imports.get(specifier) ?? "");
      if (!target) at(to).add(/^(node:)?assert(\/strict)?$/.test(specifier) ? builtinAt("assert") : "untracked");
      if (target && asDefault) heap.read(target.module.member("exports"), "default", at(to));
      if (!asDefault || !target?.file.isEsModule) target?.module.member("exports").flowsTo(at(to));
    }
  }
  const solved = heap.run() ? lookups : [];
  return (name) =>
    solved.flatMap(({ cell, ...one }) => (one.name === name ? { ...one, objects: lineageOf(cell.values) } : []));
}

function take(step: FlowStep, heap: Heap, at: (slot: Slot) => Cell, note: (objects: Cell, key: Key) => void): void {
  if (step.is === "read" || step.is === "write") note(at(step.object), step.key);
  if (step.is === "object") at(step.to).add(heap.object());
  else if (step.is === "regex") at(step.to).add(heap.object("regex"));
  else if (step.is === "array") at(step.to).add(heap.arrayOf(at(step.elements)));
  else if (step.is === "global") at(step.to).add(builtinAt(step.name));
  else if (step.is === "copy") at(step.from).flowsTo(at(step.to));
  else if (step.is === "iterate") heap.iterate(at(step.from), at(step.to));
  else if (step.is === "read") heap.read(at(step.object), step.key.name, at(step.to));
  else if (step.is === "write") heap.write(at(step.object), step.key.name, at(step.from));
  else if (step.is === "inherit") heap.inherit(at(step.child), at(step.parent));
  else if (step.is === "escape") heap.escape(at(step.from));
  else if (step.is === "enumerate") heap.read(at(step.from), undefined);
  else if (step.is === "function") {
    const { parameters, self, result, rest, collects } = step.slots;
    const [object, instance] = [heap.object(), heap.object("instance")];
    const cells = { parameters: parameters.map(at), self: at(self), result: at(result), rest: at(rest) };
    object.callable = { ...cells, collects, instance, forwards: step.forwards ? at(step.forwards) : undefined };
    object.member("prototype").add(instance);
    object.member("prototype").flowsTo(instance.parents);
    instance.member("constructor").add(object);
    at(step.instance).add(instance);
    at(step.to).add(object);
  } else if (step.is === "call") {
    const { callee, receiver, args, keys, spreads, isNew, to } = step;
    const lookUps = keys.map((key) => (objects: Cell) => {
      note(objects, key);
      heap.read(objects, key.name);
    });
    heap.call(at(callee), { receiver: at(receiver), args: args.map(at), spreads, isNew, lookUps, to: at(to) });
  }
}

function lineageOf(values: Set<FlowValue>): Set<FlowValue> {
  const all = new Set(values);
  for (const one of all) if (one instanceof FlowObject) for (const parent of one.parents.values) all.add(parent);
  return all;
}
