import { INERT, INSPECTORS, STRING, TEXT_METHOD } from "./builtins.ts";
import type { Builtin, FlowCall } from "./graph.ts";
import type { Heap } from "./heap.ts";

/** What a call of one of the runtime's functions does with objects. */
export function callBuiltin(heap: Heap, callee: Builtin, call: FlowCall): void {
  const { receiver, args, lookUps, to } = call;
  const [name, [first = heap.cell(), ...rest]] = [callee.builtin, args];
  if (callee === STRING) return;
  if (callee === TEXT_METHOD) {
    for (const argument of args) argument.eachObject((one) => one.callable && heap.sinks.untracked.add(one));
    to.add(STRING);
    to.add(heap.arrayOf(heap.string));
  } else if (name.startsWith("[].")) callArrayMethod(heap, name.slice(3), call);
  else if (call.spreads) heap.call(heap.untracked, call);
  else if (name === "Function.call")
    heap.call(receiver, { ...call, receiver: first, args: rest, lookUps: lookUps.slice(1) });
  else if (/^assert\.(throws|doesNotThrow)$/.test(name)) {
    heap.call(first, { ...call, args: [], to: heap.cell() });
    for (const expected of rest) heap.escape(expected);
  } else if (name === "RegExp") to.add(heap.object("regex"));
  else if (name === "Object.create" && rest.length === 0) {
    const object = heap.object();
    first.flowsTo(object.parents);
    to.add(object);
  } else if (/^Object\.(assign|freeze|setPrototypeOf)$/.test(name)) {
    for (const parent of rest) heap.inherit(first, parent);
    first.flowsTo(to);
  } else if (name === "Object.hasOwn") lookUps[1]?.(first);
  else if (name === "Object.prototype.hasOwnProperty") lookUps[0]?.(receiver);
  else if (name === "Object.keys") {
    heap.read(first, undefined);
    to.add(heap.arrayOf(heap.string));
  } else if (INSPECTORS.includes(name)) for (const argument of args) heap.escape(argument, "inspector");
  else if (INERT.includes(name)) to.add(STRING);
  else heap.call(heap.untracked, call);
}

function callArrayMethod(heap: Heap, name: string, { receiver, args, to }: FlowCall): void {
  const [arrays, elements, results] = [heap.cell(), heap.cell(), heap.cell()];
  receiver.eachObject((object) => object.kind === "array" && arrays.add(object));
  heap.iterate(arrays, elements);
  if (/^(push|unshift)$/.test(name)) for (const argument of args) heap.write(arrays, undefined, argument);
  if (/^(forEach|map|filter|find\w*|some|every|sort)$/.test(name) && args[0]) {
    const passed = [elements, name === "sort" ? elements : heap.cell(), arrays];
    const receiver = args[1] ?? heap.cell();
    heap.call(args[0], { receiver, args: passed, spreads: false, isNew: false, lookUps: [], to: results });
  }
  if (name === "map") to.add(heap.arrayOf(results));
  else if (/^(slice|filter|sort|reverse)$/.test(name)) arrays.flowsTo(to);
  else if (/^(pop|shift|at|find|findLast)$/.test(name)) elements.flowsTo(to);
  else to.add(STRING);
}
