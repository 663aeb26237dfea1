import { inheritedFromRuntime, memberOfBuiltin, STRING } from "./builtins.ts";
import { type Beyond, type Builtin, Cell, type FlowCall, FlowObject } from "./graph.ts";

/** A program that needs more steps than this is not followed. */
const MAX_WORK = 2_000_000;

/** What JavaScript does with objects. Each operation holds for every value that its cells ever get. */
export class Heap {
  private readonly work: (() => void)[] = [];
  private readonly reads: { lineage: Cell; to: Cell }[] = [];
  /** Whatever gets into one of these escapes. */
  readonly sinks: Record<Beyond, Cell> = {
    untracked: this.sink("untracked"),
    carried: this.sink("carried"),
    outside: this.sink("outside"),
    inspector: this.sink("inspector"),
  };
  readonly cell = () => new Cell(this.work, this.sinks.untracked);
  readonly untracked = this.cell();
  readonly string = this.cell();

  constructor(private readonly callBuiltin: (heap: Heap, callee: Builtin, call: FlowCall) => void) {
    this.untracked.add("untracked");
    this.string.add(STRING);
  }

  /** Returns false if it gave up. */
  run(): boolean {
    for (let done = 0; done < MAX_WORK && this.work.length > 0; done++) {
      this.work.pop()?.();
      // What no code here has put in an object may have been put there by the library that it was handed to.
      for (const { lineage, to } of this.work.length > 0 ? [] : this.reads)
        if (
          to.values.size === 0 &&
          [...lineage.values].some((one) => one instanceof FlowObject && one.escapes.has("untracked"))
        )
          to.add("untracked");
    }
    return this.work.length === 0;
  }

  object(kind?: FlowObject["kind"]): FlowObject {
    return new FlowObject(this.cell, kind);
  }

  arrayOf(elements: Cell): FlowObject {
    const array = this.object("array");
    elements.flowsTo(array.computed);
    return array;
  }

  escape(cell: Cell, beyond: Beyond = "untracked"): void {
    cell.flowsTo(this.sinks[beyond]);
  }

  /** A computed key has no name. */
  read(objects: Cell, name: string | undefined, to = this.cell()): void {
    const lineage = this.cell();
    objects.flowsTo(lineage);
    this.reads.push({ lineage, to });
    lineage.each((object) => {
      if (typeof object === "string") return to.add(object);
      const native = object instanceof FlowObject ? inheritedFromRuntime(object, name) : memberOfBuiltin(object, name);
      if (native) to.add(native);
      if (!(object instanceof FlowObject)) return;
      object.parents.flowsTo(lineage);
      if (name === undefined) object.isEnumerated = true;
      (name === undefined ? object.all : object.member(name)).flowsTo(to);
      object.computed.flowsTo(to);
    });
  }

  write(objects: Cell, name: string | undefined, from: Cell): void {
    objects.each((object) => {
      if (object === STRING) return;
      if (!(object instanceof FlowObject)) return this.escape(from, typeof object === "string" ? object : undefined);
      if (name === undefined) object.hasComputedKeys = true;
      else object.declared.add(name);
      from.flowsTo(name === undefined ? object.computed : name === "__proto__" ? object.parents : object.member(name));
    });
  }

  inherit(children: Cell, parents: Cell): void {
    children.each((child) => {
      if (!(child instanceof FlowObject)) return this.escape(parents, typeof child === "string" ? child : undefined);
      parents.flowsTo(child.parents);
    });
  }

  iterate(iterables: Cell, to: Cell): void {
    iterables.each((value) => {
      if (value instanceof FlowObject && value.kind === "array") return value.all.flowsTo(to);
      this.sinks.untracked.add(value);
      to.add(value === "outside" || value === STRING ? value : "untracked");
    });
  }

  call(callees: Cell, call: FlowCall): void {
    const { receiver, args, spreads, isNew, to } = call;
    callees.each((callee) => {
      if (typeof callee === "string") {
        for (const argument of args) this.escape(argument, callee);
        // A library's function that is kept in a plain object takes no notice of it, unlike a base class's method.
        if (callee === "untracked")
          receiver.eachObject((one) => (one.kind !== "plain" || one.callable) && this.sinks.untracked.add(one));
        return to.add(callee);
      }
      if (!(callee instanceof FlowObject)) return this.callBuiltin(this, callee, call);
      if (!callee.callable) return;
      const { parameters, self, result, rest, collects, instance, forwards } = callee.callable;
      for (const [index, parameter] of parameters.entries())
        (args[index] ?? (spreads ? args.at(-1) : undefined))?.flowsTo(parameter);
      for (const argument of args.slice(Math.min(parameters.length, args.length - Number(spreads))))
        argument.flowsTo(rest);
      if (collects) for (const argument of args) this.escape(argument);
      result.flowsTo(to);
      if (isNew) for (const cell of [to, self]) cell.add(instance);
      else receiver.flowsTo(self);
      if (forwards) this.call(forwards, { ...call, receiver: self, isNew: false });
    });
  }

  /** Code that is not followed may read or call anything that an object holds. */
  private sink(beyond: Beyond): Cell {
    const sink = new Cell(this.work);
    sink.eachObject((object) => {
      const { callable, all, parents, kind } = object;
      object.escapes.add(beyond);
      const isOpen = beyond === "untracked" && kind !== "regex";
      for (const cell of [all, parents]) this.escape(cell, beyond === "untracked" && !isOpen ? "carried" : beyond);
      if (!callable || beyond === "inspector") return;
      if (beyond === "carried") return this.sinks.untracked.add(object);
      for (const parameter of [...callable.parameters, callable.rest]) parameter.add(beyond);
      if (isOpen) callable.self.add(beyond);
      this.escape(callable.result, beyond);
    });
    return sink;
  }
}
