import { remember } from "../../../core/api/index.ts";
import { type Beyond, type Builtin, Cell, FlowObject, type FlowValue } from "./graph.ts";
import type { FileSteps } from "./read.ts";
import { EMPTY, type Key, MODULE, OWN_EXPORTS, PRIMITIVE, type Slot, type Step, UNTRACKED } from "./steps.ts";

export interface ProgramFile extends FileSteps {
  path: string;
  /** The file that each specifier means. */
  imports: Map<string, string | undefined>;
}

/** A place that spells a member's name, and the objects in which it is looked up or declared, with their parents. */
export interface Lookup {
  path: string;
  offset: number;
  objects: Set<FlowValue>;
}

interface Call {
  receiver: Cell;
  args: Cell[];
  spreads: boolean;
  isNew: boolean;
  /** For each argument: looks it up as a key in an object. */
  lookUps: ((object: Cell) => void)[];
  to: Cell;
}

const INSPECTORS = ["console.log", "console.error", "console.warn", "assert.deepEqual", "assert.deepStrictEqual"];
/** The built-in functions that are followed. */
const BUILTINS = [
  ...INSPECTORS,
  ...["assert", "assert.ok", "assert.equal", "assert.notEqual", "assert.strictEqual", "assert.notStrictEqual"],
  ...["Array.isArray", "Boolean", "Number", "RegExp", "String", "Function.call", "Object.prototype.toString"],
  ...["assign", "create", "freeze", "hasOwn", "keys", "prototype.hasOwnProperty", "setPrototypeOf"].map(
    (name) => `Object.${name}`,
  ),
];
const ARRAY_METHOD =
  /^\[]\.(push|unshift|pop|shift|at|slice|reverse|sort|forEach|map|filter|find\w*|some|every|join|includes|indexOf)$/;
/** Any string. */
const PRIMITIVE_VALUE: Builtin = { builtin: "" };
/** A method of a string or a regular expression, which may call its arguments and keeps none. */
const TEXT_METHOD: Builtin = { builtin: "text method" };
/** A program that needs more steps than this is not followed. */
const MAX_WORK = 2_000_000;

/**
 * A points-to analysis: which objects each expression may hold, whatever the order of statements and for all calls of
 * a function together. Returns the lookups of any name. If the files are not the whole program, their exports escape.
 */
export function solve(files: ProgramFile[], isWhole: boolean): (name: string) => Lookup[] {
  const solver = new Solver(files);
  const loadsAny = files.some(({ steps }) => steps.some((step) => step.is === "import" && !step.specifier));
  for (const { path } of files) solver.escape(solver.exportsOf(path), isWhole && !loadsAny ? "outside" : "untracked");
  const lookups = solver.run() ? solver.lookups : [];
  return (name) =>
    lookups.flatMap(({ cell, ...one }) => (one.name === name ? { ...one, objects: lineageOf(cell.values) } : []));
}

function lineageOf(values: Set<FlowValue>): Set<FlowValue> {
  const all = new Set(values);
  for (const one of all) if (one instanceof FlowObject) for (const parent of one.parents.values) all.add(parent);
  return all;
}

class Solver {
  readonly lookups: { name: string; path: string; offset: number; cell: Cell }[] = [];
  private readonly work: (() => void)[] = [];
  private readonly modules = new Map<string, FlowObject>();
  private readonly builtins = new Map<string, Builtin>();
  /** Whatever gets into one of these escapes. */
  private readonly sinks = {
    untracked: new Cell(this.work),
    outside: new Cell(this.work),
    inspector: new Cell(this.work),
  };
  private readonly cell = () => new Cell(this.work, this.sinks.untracked);
  private readonly untracked = this.cell();
  private readonly primitive = this.cell();

  constructor(private readonly files: ProgramFile[]) {
    this.untracked.add("untracked");
    this.primitive.add(PRIMITIVE_VALUE);
    for (const beyond of ["untracked", "outside", "inspector"] as const)
      this.eachObject(this.sinks[beyond], (object) => this.release(object, beyond));
    for (const file of files) {
      const cells = new Map<Slot, Cell>([
        [UNTRACKED, this.untracked],
        [PRIMITIVE, this.primitive],
      ]);
      const at = (slot: Slot) => (slot === EMPTY ? this.cell() : remember(cells, slot, this.cell));
      const exports = new FlowObject(this.cell);
      at(MODULE).add(this.moduleOf(file.path));
      at(OWN_EXPORTS).add(exports);
      this.exportsOf(file.path).add(exports);
      for (const step of file.steps) this.take(step, file, at);
    }
  }

  run(): boolean {
    for (let done = 0; done < MAX_WORK && this.work.length > 0; done++) this.work.pop()?.();
    return this.work.length === 0;
  }

  exportsOf(file: string): Cell {
    return this.moduleOf(file).member("exports");
  }

  escape(cell: Cell, beyond: Beyond = "untracked"): void {
    cell.flowsTo(this.sinks[beyond]);
  }

  private take(step: Step, file: ProgramFile, at: (slot: Slot) => Cell): void {
    const note = (cell: Cell, { name, offset }: Key) =>
      name && offset !== undefined && this.lookups.push({ name, path: file.path, offset, cell });
    if (step.is === "read" || step.is === "write") note(at(step.object), step.key);
    if (step.is === "object") at(step.to).add(new FlowObject(this.cell));
    else if (step.is === "regex") at(step.to).add(this.regex());
    else if (step.is === "array") at(step.to).add(this.arrayOf(at(step.elements)));
    else if (step.is === "iterate") this.iterate(at(step.from), at(step.to));
    else if (step.is === "global") at(step.to).add(this.builtin(step.name));
    else if (step.is === "copy") at(step.from).flowsTo(at(step.to));
    else if (step.is === "read") this.read(at(step.object), step.key.name, at(step.to));
    else if (step.is === "write") this.write(at(step.object), step.key.name, at(step.from));
    else if (step.is === "inherit") this.inherit(at(step.child), at(step.parent));
    else if (step.is === "import") {
      const target = this.files.find(({ path }) => path === file.imports.get(step.specifier ?? ""));
      const exports = target ? this.exportsOf(target.path) : this.cell();
      if (!target)
        exports.add(/^(node:)?assert(\/strict)?$/.test(step.specifier ?? "") ? this.builtin("assert") : "untracked");
      if (step.asDefault && target) this.read(exports, "default", at(step.to));
      if (!step.asDefault || !target?.isEsModule) exports.flowsTo(at(step.to));
    } else if (step.is === "function") {
      const { parameters, self, result, rest, collects } = step.slots;
      const [object, instance] = [new FlowObject(this.cell), new FlowObject(this.cell, "instance")];
      const forwards = step.forwards === undefined ? undefined : at(step.forwards);
      object.callable = {
        parameters: parameters.map(at),
        self: at(self),
        result: at(result),
        rest: at(rest),
        collects,
        instance,
        forwards,
      };
      object.member("prototype").add(instance);
      object.member("prototype").flowsTo(instance.parents);
      instance.member("constructor").add(object);
      at(step.instance).add(instance);
      at(step.to).add(object);
    } else if (step.is === "call") {
      const lookUps = step.keys.map((key) => (object: Cell) => {
        note(object, key);
        this.read(object, key.name, this.cell());
      });
      this.call(at(step.callee), {
        ...step,
        receiver: at(step.receiver),
        args: step.args.map(at),
        to: at(step.to),
        lookUps,
      });
    } else if (step.is === "escape") this.escape(at(step.from));
    else this.read(at(step.from), undefined, this.cell());
  }

  private read(objects: Cell, name: string | undefined, to: Cell): void {
    const lineage = this.cell();
    objects.flowsTo(lineage);
    lineage.each((object) => {
      if (typeof object === "string") return to.add(object);
      if (object === PRIMITIVE_VALUE)
        return name && !(name in Object(""))
          ? undefined
          : to.add(name && name !== "length" ? TEXT_METHOD : PRIMITIVE_VALUE);
      if (!(object instanceof FlowObject))
        return to.add(this.builtin(name === "call" ? "Function.call" : `${object.builtin}.${name}`));
      object.parents.flowsTo(lineage);
      if (name === undefined) object.isEnumerated = true;
      (name === undefined ? object.all : object.member(name)).flowsTo(to);
      object.computed.flowsTo(to);
      if (name && name in object.native && !(name in Object.prototype) && name !== "length")
        to.add(
          object.kind === "array"
            ? remember(this.builtins, `[].${name}`, () => ({ builtin: `[].${name}` }))
            : TEXT_METHOD,
        );
      if (name === "hasOwnProperty") to.add(this.builtin("Object.prototype.hasOwnProperty"));
      if (object.callable && /^(call|apply|bind)$/.test(name ?? "")) to.add(this.builtin(`Function.${name}`));
    });
  }

  private write(objects: Cell, name: string | undefined, from: Cell): void {
    objects.each((object) => {
      if (object === PRIMITIVE_VALUE) return;
      if (!(object instanceof FlowObject)) return this.escape(from, typeof object === "string" ? object : undefined);
      if (name === undefined) object.hasComputedKeys = true;
      else object.declared.add(name);
      from.flowsTo(name === undefined ? object.computed : name === "__proto__" ? object.parents : object.member(name));
    });
  }

  private inherit(children: Cell, parents: Cell): void {
    children.each((child) => {
      if (!(child instanceof FlowObject)) return this.escape(parents, typeof child === "string" ? child : undefined);
      parents.flowsTo(child.parents);
    });
  }

  private call(callees: Cell, call: Call): void {
    const all = this.cell();
    callees.flowsTo(all);
    all.each((callee) => {
      if (typeof callee === "string") {
        for (const argument of call.args) this.escape(argument, callee);
        // A library's function that is kept in a plain object takes no notice of it, unlike a base class's method.
        this.eachObject(call.receiver, (object) => {
          if (callee === "untracked" && (object.kind !== "plain" || object.callable)) this.sinks.untracked.add(object);
        });
        return call.to.add(callee);
      }
      if (callee === PRIMITIVE_VALUE) return;
      if (!(callee instanceof FlowObject)) return this.callBuiltin(callee.builtin, call);
      if (!callee.callable) return;
      const { parameters, self, result, rest, collects, instance, forwards } = callee.callable;
      for (const [index, parameter] of parameters.entries())
        (call.args[index] ?? (call.spreads ? call.args.at(-1) : undefined))?.flowsTo(parameter);
      for (const argument of call.args.slice(Math.min(parameters.length, call.args.length - Number(call.spreads))))
        argument.flowsTo(rest);
      if (collects) for (const argument of call.args) this.escape(argument);
      result.flowsTo(call.to);
      if (call.isNew) call.to.add(instance);
      if (call.isNew) self.add(instance);
      else call.receiver.flowsTo(self);
      if (forwards) this.call(forwards, { ...call, receiver: self, isNew: false });
    });
  }

  private callBuiltin(name: string, call: Call): void {
    const { receiver, args, lookUps, to } = call;
    const [first = this.cell(), ...rest] = args;
    if (name === TEXT_METHOD.builtin) {
      for (const argument of args) this.eachObject(argument, (one) => one.callable && this.sinks.untracked.add(one));
      to.add(PRIMITIVE_VALUE);
      to.add(this.arrayOf(this.primitive));
    } else if (call.spreads && !name.startsWith("[]")) this.call(this.untracked, call);
    else if (name === "Function.call")
      this.call(receiver, { ...call, receiver: first, args: rest, lookUps: lookUps.slice(1) });
    else if (ARRAY_METHOD.test(name)) this.callArrayMethod(name.slice(3), call);
    else if (name === "Object.create" && rest.length === 0) {
      const object = new FlowObject(this.cell);
      first.flowsTo(object.parents);
      to.add(object);
    } else if (name === "RegExp") to.add(this.regex());
    else if (/^Object\.(assign|freeze|setPrototypeOf)$/.test(name)) {
      for (const parent of rest) this.inherit(first, parent);
      first.flowsTo(to);
    } else {
      to.add("untracked");
      if (name === "Object.hasOwn") lookUps[1]?.(first);
      else if (name === "Object.prototype.hasOwnProperty") lookUps[0]?.(receiver);
      else if (INSPECTORS.includes(name)) for (const argument of args) this.escape(argument, "inspector");
      else if (name === "Object.keys") this.read(first, undefined, this.cell());
      else if (name === "Object.create" || !BUILTINS.includes(name))
        for (const argument of [receiver, ...args]) this.escape(argument);
    }
  }

  private callArrayMethod(name: string, { receiver, args, to }: Call): void {
    const [arrays, elements, results] = [this.cell(), this.cell(), this.cell()];
    this.eachObject(receiver, (object) => object.kind === "array" && arrays.add(object));
    this.iterate(arrays, elements);
    if (/^(push|unshift)$/.test(name)) for (const argument of args) this.write(arrays, undefined, argument);
    if (/^(forEach|map|filter|find\w*|some|every|sort)$/.test(name) && args[0]) {
      const passed = [elements, name === "sort" ? elements : this.cell(), arrays];
      const receiver = args[1] ?? this.cell();
      this.call(args[0], { receiver, args: passed, spreads: false, isNew: false, lookUps: [], to: results });
    }
    if (name === "map") to.add(this.arrayOf(results));
    else if (/^(slice|filter|sort|reverse)$/.test(name)) arrays.flowsTo(to);
    else if (/^(pop|shift|at|find|findLast)$/.test(name)) elements.flowsTo(to);
    else to.add("untracked");
  }

  private regex(): FlowObject {
    return Object.assign(new FlowObject(this.cell), { native: /./ });
  }

  private arrayOf(elements: Cell): FlowObject {
    const array = new FlowObject(this.cell, "array");
    array.native = Array.prototype;
    elements.flowsTo(array.computed);
    return array;
  }

  private iterate(iterables: Cell, to: Cell): void {
    iterables.each((value) => {
      if (value instanceof FlowObject && value.kind === "array") return value.all.flowsTo(to);
      this.sinks.untracked.add(value);
      to.add(value === "outside" || value === PRIMITIVE_VALUE ? value : "untracked");
    });
  }

  /** Code that is not followed may read or call anything that the object holds, and a library may replace it. */
  private release(object: FlowObject, beyond: Beyond): void {
    object.escapes.add(beyond);
    if (beyond === "untracked") object.computed.add(beyond);
    this.escape(object.all, beyond);
    this.escape(object.parents, beyond);
    if (!object.callable || beyond === "inspector") return;
    for (const parameter of [...object.callable.parameters, object.callable.rest]) parameter.add(beyond);
    if (beyond === "untracked") object.callable.self.add(beyond);
    this.escape(object.callable.result, beyond);
  }

  private builtin(path: string): FlowValue {
    const isKnown = BUILTINS.some((one) => one === path || one.startsWith(`${path}.`));
    return isKnown ? remember(this.builtins, path, () => ({ builtin: path })) : "untracked";
  }

  private moduleOf(file: string): FlowObject {
    return remember(this.modules, file, () => new FlowObject(this.cell));
  }

  private eachObject(cell: Cell, listener: (object: FlowObject) => void): void {
    cell.each((value) => value instanceof FlowObject && listener(value));
  }
}
