/** By the protocol's SymbolKind, from 1. */
const KINDS =
  "file module namespace package class method property field constructor enum interface function variable constant string number boolean array object key null member struct event operator type".split(
    " ",
  );

export function kindName(kind: number): string {
  return KINDS[kind - 1] ?? "symbol";
}

export function kindNumber(name: string): number {
  return KINDS.indexOf(name) + 1;
}
