import type { Range } from "vscode-languageserver-protocol";
import { remember } from "./lists.ts";
import { contains, type Place, placeKey, samePlace } from "./place.ts";

/** A declaration in a file's outline. Its place is that of its name. */
export interface Declared extends Place {
  name: string;
  kind: string;
  /** The names of what encloses it, outermost first. */
  scope: string[];
  range: Range;
  /** Declared in the body of a function. */
  local: boolean;
  parent: Declared | undefined;
  children: Declared[];
}

/** A symbol that a server has bound. */
export interface CodeSymbol {
  name: string;
  kind: string;
  /** The names of what encloses its declaration, outermost first. */
  scope: string[];
  /** Where to ask about it: its declaration if that is in the workspace, else a use. */
  at: Place;
  /** Nothing when no server can find it. */
  declaration: Place | undefined;
  /** Its entry in the outline, which parameters and some variables lack. */
  declared: Declared | undefined;
  /** For a name that is visible only in one function, that function's extent. */
  within: Range | undefined;
}

export function isCallable({ kind }: { kind: string }): boolean {
  return kind === "function" || kind === "method" || kind === "constructor";
}

export function isType({ kind }: { kind: string }): boolean {
  return kind === "class" || kind === "interface" || kind === "struct" || kind === "enum";
}

export function qualifiedName({ scope, name }: { scope: string[]; name: string }): string {
  return [...scope, name].join("::");
}

/** The same for all uses of one symbol. */
export function symbolKey({ declaration, at }: CodeSymbol): string {
  return placeKey(declaration ?? at);
}

/** All that `next` leads to from the start, however indirectly: nearest first, once each, and without the start. */
export async function reachable<T>(start: T, key: (one: T) => string, next: (one: T) => Promise<T[]>): Promise<T[]> {
  const found = new Map([[key(start), start]]);
  for (const one of found.values()) for (const other of await next(one)) remember(found, key(other), () => other);
  return [...found.values()].slice(1);
}

export function declaredAt(outline: Declared[], place: Place): Declared | undefined {
  return outline.findLast((declared) => samePlace(declared, place));
}

/** The innermost function, type or top-level declaration around a place, other than the one declared there. */
export function enclosing(outline: Declared[], place: Place): Declared | undefined {
  const counts = (declared: Declared) =>
    (isCallable(declared) || isType(declared) || (!declared.local && (!declared.parent || hasBody(declared)))) &&
    isNamed(declared);
  return outline.findLast(
    (declared) => contains(declared.range, place) && !samePlace(declared, place) && counts(declared),
  );
}

/** An accessor, or a property that holds a function, is a place of its own like a method. */
function hasBody({ kind, range }: Declared): boolean {
  return kind === "property" && range.start.line < range.end.line;
}

/** Servers make up labels for callbacks and other anonymous things. */
export function isNamed({ name }: Declared): boolean {
  return !/^<|[()]|\s/.test(name);
}

export function symbolOf(declared: Declared): CodeSymbol {
  const { name, kind, scope, local, parent } = declared;
  return {
    name,
    kind,
    scope,
    at: declared,
    declaration: declared,
    declared,
    within: local && parent && isCallable(parent) && kind === "variable" ? parent.range : undefined,
  };
}

/** By the protocol's SymbolKind, from 1. */
export const SYMBOL_KINDS =
  "file module namespace package class method property field constructor enum interface function variable constant string number boolean array object key null member struct event operator type".split(
    " ",
  );

export function kindName(kind: number): string {
  return SYMBOL_KINDS[kind - 1] ?? "symbol";
}
