/** The runtime's functions that objects are followed through. Any other lets its arguments escape. */
import type { Builtin, FlowObject, FlowValue } from "./graph.ts";

export const INSPECTORS = [
  "console.log",
  "console.error",
  "console.warn",
  "assert.deepEqual",
  "assert.deepStrictEqual",
];
/** These keep no argument, and read none of its keys. */
export const INERT = [
  ...["assert", "assert.ok", "assert.equal", "assert.notEqual", "assert.strictEqual", "assert.notStrictEqual"],
  ...["Array.isArray", "Boolean", "Number", "String", "Object.prototype.toString"],
];
const OF_OBJECT = ["assign", "create", "freeze", "hasOwn", "keys", "prototype.hasOwnProperty", "setPrototypeOf"];
const OF_ARRAYS = `push unshift pop shift at slice reverse sort forEach map filter find findLast findIndex some every
  join includes indexOf`.split(/\s+/);
const PATHS = [
  ...[...INSPECTORS, ...INERT, "RegExp", "Function.call", "assert.throws", "assert.doesNotThrow"],
  ...OF_OBJECT.map((name) => `Object.${name}`),
  ...OF_ARRAYS.map((name) => `[].${name}`),
];
/** With the objects on the way to them, such as `Object.prototype`. */
const BUILTINS = new Map(
  PATHS.flatMap((path) => path.split(".").map((_, index, parts) => parts.slice(0, index + 1).join("."))).map(
    (builtin) => [builtin, { builtin }],
  ),
);

export const STRING: Builtin = { builtin: "any string" };
/** It may call its arguments, and keeps none. */
export const TEXT_METHOD: Builtin = { builtin: "any method of a string or a regular expression" };

export function builtinAt(path: string): FlowValue {
  return BUILTINS.get(path) ?? "untracked";
}

export function memberOfBuiltin(object: Builtin, name: string | undefined): FlowValue | undefined {
  if (object !== STRING) return builtinAt(name === "call" ? "Function.call" : `${object.builtin}.${name}`);
  return name === undefined ? STRING : name in String.prototype ? TEXT_METHOD : undefined;
}

export function inheritedFromRuntime({ kind, callable }: FlowObject, name = "length"): FlowValue | undefined {
  if (name === "hasOwnProperty") return builtinAt("Object.prototype.hasOwnProperty");
  if (name === "length" || name in Object.prototype) return undefined;
  if (callable && /^(call|apply|bind)$/.test(name)) return builtinAt(`Function.${name}`);
  if (kind === "array" && name in Array.prototype) return builtinAt(`[].${name}`);
  return kind === "regex" && name in RegExp.prototype ? TEXT_METHOD : undefined;
}
